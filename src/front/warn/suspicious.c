/* suspicious.c: expressions that seldom mean what they say. */
#include "front/parse/parser.h"
#include "front/warn/warn.h"

static bool is_comparison(int kind) {
    return kind >= TOKEN_LESS && kind <= TOKEN_NOT_EQUAL;
}

static bool is_shift(int kind) {
    return kind == TOKEN_SHIFT_LEFT || kind == TOKEN_SHIFT_RIGHT;
}

static bool may_be_negative(const Expr *operand) {
    bool is_opaque = operand->kind < EXPR_CONSTANT || operand->kind == EXPR_CALL;
    return is_opaque && !operand->type->is_unsigned && !operand->type->tag &&
           !(operand->type->qualifiers & QUAL_CONST) && !expr_bit_field(operand);
}

static void warn_of_signs(Front *f, Lexeme operation, const Expr *left, const Expr *right) {
    const Expr *other = may_be_negative(left) ? right : may_be_negative(right) ? left : NULL;
    if (!other || !type_common(&f->types, left->type, right->type)->is_unsigned ||
        other->type->tag || expr_bit_field(other) ||
        (operation.kind >= TOKEN_EQUAL && other->kind >= EXPR_CONSTANT))
        return;
    WARN_OF(f, WARN_SIGN_COMPARE, operation.loc, "comparison of '%s' with '%s' ignores the sign",
            described(f, left->type), described(f, right->type));
}

static void warn_of_same_operands(Front *f, Lexeme operation, const Expr *left, const Expr *right) {
    if (left->kind == EXPR_ENTITY && right->kind == EXPR_ENTITY && left->entity == right->entity &&
        !left->has_effects && !pp_macro_at(f->pp, left->loc) && !pp_macro_at(f->pp, right->loc) &&
        !pp_macro_at(f->pp, operation.loc))
        WARN_OF(f, WARN_TAUTOLOGICAL, operation.loc, "'%s' is compared with itself",
                spelled(f, left->entity->name));
}

static void warn_of_integers(Front *f, Lexeme operation, const Expr *left, const Expr *right) {
    int kind = operation.kind;
    /* Code that a constant condition skips, as in a macro for any type, may do anything. */
    if (f->at.is_maybe_skipped)
        return;
    if (kind == TOKEN_SLASH)
        warn_of_element_count(f, operation.loc, left, right);
    if (is_comparison(kind) && warns(f, WARN_TAUTOLOGICAL))
        warn_of_same_operands(f, operation, left, right);
    if (is_comparison(kind) && warns(f, WARN_SIGN_COMPARE))
        warn_of_signs(f, operation, left, right);
    if ((kind == TOKEN_SLASH || kind == TOKEN_PERCENT) && expr_is_zero(right))
        WARN_OF(f, WARN_DIV_BY_ZERO, operation.loc, "division by zero");
    if (is_shift(kind) && expr_is_constant(right) &&
        right->bits >= mode_bits(type_promoted(&f->types, left->type)->mode))
        WARN_OF(f, WARN_SHIFT_COUNT, operation.loc, "shift count is out of range for '%s'",
                described(f, type_promoted(&f->types, left->type)));
}

void warn_of_operands(Front *f, Lexeme operation, const Expr *left, const Expr *right) {
    if (type_is_integer(left->type) && type_is_integer(right->type)) {
        warn_of_integers(f, operation, left, right);
        return;
    }
    const Expr *other = left->kind == EXPR_STRING    ? right
                        : right->kind == EXPR_STRING ? left
                                                     : NULL;
    if (other && is_comparison(operation.kind) && !expr_is_constant(other) &&
        !pp_macro_at(f->pp, operation.loc))
        WARN_OF(f, WARN_ADDRESS, operation.loc,
                "comparison with a string literal compares addresses; use strcmp");
}

static bool is_confusing(int outer, int inner) {
    bool is_bitwise = outer == TOKEN_AMPERSAND || outer == TOKEN_BAR || outer == TOKEN_CARET;
    bool adds = inner == TOKEN_PLUS || inner == TOKEN_MINUS;
    return (outer == TOKEN_OR_OR && inner == TOKEN_AND_AND) || (is_shift(outer) && adds) ||
           ((is_bitwise || is_comparison(outer)) && is_comparison(inner));
}

void warn_of_precedence(Front *f, Lexeme outer, Lexeme inner) {
    if (!warns(f, WARN_PARENTHESES) || !is_confusing(outer.kind, inner.kind) ||
        pp_macro_at(f->pp, inner.loc))
        return;
    const Names *names = &f->context->names;
    WARN_OF(f, WARN_PARENTHESES, inner.loc, "'%s' is applied before '%s'; add parentheses",
            token_spelling(names, (Token){.kind = inner.kind}),
            token_spelling(names, (Token){.kind = outer.kind}));
}

void warn_of_negated_operand(Front *f, Lexeme operation) {
    if (!is_comparison(operation.kind) || !warns(f, WARN_LOGICAL_NOT))
        return;
    Lexeme right = parser_peek(f);
    if (right.kind == TOKEN_NUMBER && strcmp(spelled(f, right.text), "0") != 0)
        WARN_OF(f, WARN_LOGICAL_NOT, operation.loc,
                "'!' applies only to the left of this comparison; add parentheses");
}

void warn_of_condition(Front *f, const Expr *condition) {
    if (condition == f->latest_parenthesized || condition->kind != EXPR_ASSIGN)
        return;
    if (warns(f, WARN_PARENTHESES))
        highlight_from(f, condition->loc);
    WARN_OF(f, WARN_PARENTHESES, condition->loc,
            "assignment is used as a condition; write '==', or add parentheses");
}

/* A value may be meant as a pattern of bits, so either sign will do. */
void warn_of_changed_constant(Front *f, const Expr *value, const Type *type) {
    if (!type_is_integer(value->type) || !type_is_integer(type) || type->kind == TYPE_BOOL ||
        type_bits(type) >= type_bits(value->type) || f->at.is_maybe_skipped)
        return;
    __int128 number = expr_integer(value), most = bits_mask(type->mode);
    if (number > most || number < -most - 1)
        WARN_OF(f, WARN_OVERFLOW, value->loc, "constant does not fit in '%s'", described(f, type));
}

void warn_of_returned(Front *f, const Expr *value) {
    if (value->type->kind != TYPE_POINTER)
        return;
    while (value->kind == EXPR_CONVERT && value->left->type->kind == TYPE_POINTER)
        value = value->left;
    if (value->kind != EXPR_ADDRESS && value->kind != EXPR_DECAY)
        return;
    const Expr *object = value->left;
    while (object->kind == EXPR_MEMBER)
        object = object->left;
    if (object->kind == EXPR_ENTITY && object->entity->kind == ENTITY_LOCAL)
        WARN_OF(f, WARN_RETURN_LOCAL_ADDRESS, value->loc,
                "function returns the address of local variable '%s'",
                spelled(f, object->entity->name));
}
