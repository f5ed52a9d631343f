/* sequence.c: a variable that one operand changes while another uses it.
 *
 * The search stays below operators that order nothing, and visits a bounded number of nodes. */
#include "front/warn/warn.h"

enum { MOST_VISITS = 400 };

static bool is_assignment(const Expr *expr) {
    return expr->kind >= EXPR_ASSIGN && expr->kind <= EXPR_POSTFIX;
}

static uint32_t count_unordered(int *budget, const Expr *expr) {
    if ((*budget)-- <= 0)
        return 0;
    switch (expr->kind) {
    case EXPR_DEREFERENCE:
    case EXPR_MEMBER:
    case EXPR_CONVERT:
    case EXPR_UNARY: return 1;
    case EXPR_ADDRESS:
    case EXPR_DECAY: return expr->left->kind == EXPR_DEREFERENCE;
    case EXPR_BINARY:
    case EXPR_OFFSET: return 2;
    case EXPR_CALL: return expr->arg_count;
    default: return is_assignment(expr) ? 2 : 0;
    }
}

static const Expr *operand_of(const Expr *expr, uint32_t index) {
    return expr->kind == EXPR_CALL ? expr->args[index] : index ? expr->right : expr->left;
}

static bool mentions(int *budget, const Expr *expr, const Entity *variable) {
    for (uint32_t i = count_unordered(budget, expr); i-- > 0;)
        if (mentions(budget, operand_of(expr, i), variable))
            return true;
    return expr->kind == EXPR_ENTITY && expr->entity == variable;
}

/* An assignment within `expr` to a variable that `other` uses. A call's arguments are done with
 * before its result is stored, so there it `stops_at_calls`. */
static const Expr *find_clash(int *budget, const Expr *expr, const Expr *other,
                              bool stops_at_calls) {
    if (!expr->has_effects || (stops_at_calls && expr->kind == EXPR_CALL))
        return NULL;
    if (is_assignment(expr) && expr->left->kind == EXPR_ENTITY && expr->left->entity->name &&
        mentions(budget, other, expr->left->entity))
        return expr;
    const Expr *clash = NULL;
    for (uint32_t i = count_unordered(budget, expr); i-- > 0 && !clash;)
        clash = find_clash(budget, operand_of(expr, i), other, stops_at_calls);
    return clash;
}

static const Expr *search(int *budget, const Expr *expr) {
    uint32_t count = expr->has_effects ? count_unordered(budget, expr) : 0;
    bool sets_variable = is_assignment(expr) && expr->left->kind == EXPR_ENTITY;
    const Expr *clash = NULL;
    for (uint32_t i = 0; i < count && !clash && *budget > 0; i++) {
        const Expr *operand = operand_of(expr, i);
        clash = search(budget, operand);
        for (uint32_t k = 0; k < count && !clash && operand->has_effects; k++)
            clash = k == i ? NULL : find_clash(budget, operand, operand_of(expr, k), sets_variable);
    }
    return clash;
}

void warn_of_sequence(Front *f, const Expr *expr) {
    if (!warns(f, WARN_SEQUENCE_POINT) || f->at.is_maybe_skipped)
        return;
    const Expr *clash = search(&(int){MOST_VISITS}, expr);
    if (clash)
        WARN_OF(f, WARN_SEQUENCE_POINT, clash->left->loc,
                "'%s' is changed here and used in the same expression, in no defined order",
                spelled(f, clash->left->entity->name));
}
