/* nodes.c: the nodes of expression trees, folded where their operands are constant. */
#include "front/check/check.h"

Expr *expr_new(Front *f, ExprKind kind, Type *type, SourceLoc loc) {
    Expr *expr = ARENA_RAW(f->at.trees, Expr, 1);
    bool is_watched = type->qualifiers & (QUAL_VOLATILE | QUAL_ATOMIC);
    *expr = (Expr){.kind = kind, .has_effects = is_watched, .loc = loc, .type = type};
    return expr;
}

static void adopt(Front *f, Expr *parent, const Expr *child) {
    parent->has_effects |= child->has_effects;
    if (child->depth < parent->depth)
        return;
    if (child->depth >= MAX_EXPRESSION_DEPTH)
        FAIL(f, child->loc, "expression is more than %d operators deep", MAX_EXPRESSION_DEPTH);
    parent->depth = child->depth + 1;
    if (parent->depth > f->deepest_expression)
        f->deepest_expression = parent->depth;
}

Expr *expr_node(Front *f, ExprKind kind, Type *type, Expr *left, Expr *right) {
    Expr *expr = expr_new(f, kind, type, left->loc);
    expr->left = left;
    expr->right = right;
    adopt(f, expr, left);
    if (right)
        adopt(f, expr, right);
    return expr;
}

Expr *expr_list(Front *f, ExprKind kind, Type *type, Expr *const *args, uint32_t count,
                SourceLoc loc) {
    Expr *expr = expr_new(f, kind, type, loc);
    expr->args = ARENA_RAW(f->at.trees, Expr *, count);
    expr->arg_count = count;
    for (uint32_t i = 0; i < count; i++)
        adopt(f, expr, expr->args[i] = args[i]);
    return expr;
}

Expr *expr_constant(Front *f, Type *type, Bits bits, SourceLoc loc) {
    Expr *expr = expr_new(f, EXPR_CONSTANT, type, loc);
    expr->bits = constant_reduce(type, bits);
    return expr;
}

Expr *expr_int(Front *f, int value, SourceLoc loc) {
    return expr_constant(f, basic_type(f, TYPE_INT), (Bits)value, loc);
}

Expr *expr_entity(Front *f, Entity *entity, SourceLoc loc) {
    if (entity->kind == ENTITY_ENUMERATOR)
        return expr_constant(f, entity->type, entity->constant, loc);
    if (entity->kind == ENTITY_LOCAL && entity->array_pointer)
        return expr_node(f, EXPR_DEREFERENCE, entity->type,
                         expr_entity(f, entity->array_pointer, loc), NULL);
    Expr *expr = expr_new(f, EXPR_ENTITY, entity->type, loc);
    expr->entity = entity;
    return expr;
}

static bool is_in_code(const Front *f) {
    return f->at.body && !f->at.in_static_initializer;
}

bool floats_are_strict(const Front *f) {
    return (f->accesses_float_environment || f->dialect->has_strict_floats) && is_in_code(f);
}

static bool is_strict(const Front *f, Op op, const Type *type, const Expr *operand) {
    return floats_are_strict(f) && op_may_signal(op) &&
           (type_is_float(type) || type_is_float(operand->type));
}

bool expr_must_run(const Front *f, Op op, const Type *type, const Expr *left, const Bits *operands,
                   Bits result) {
    return is_strict(f, op, type, left) ||
           (module_heeds_float_flags(f->module, type->mode) && is_in_code(f) &&
            eval_signals(op, type->mode, left->type->mode, operands, result));
}

Expr *expr_computed(Front *f, ExprKind kind, Op op, Type *type, Expr *left, Expr *right) {
    Expr *expr = expr_node(f, kind, type, left, right);
    expr->op = op;
    expr->is_strict = is_strict(f, op, type, left);
    expr->has_effects |= expr->is_strict;
    return expr;
}

/* Null if it is left for run time. */
static Expr *fold(Front *f, Op op, Type *type, const Expr *left, const Expr *right) {
    if (!expr_is_constant(left) || !expr_is_constant(right))
        return NULL;
    Bits operands[] = {left->bits, right->bits}, result;
    if (!eval_op(op, type->mode, left->type->mode, operands, &result) ||
        expr_must_run(f, op, type, left, operands, result))
        return NULL;
    return expr_constant(f, type, result, left->loc);
}

Expr *expr_unary(Front *f, Op op, Type *type, Expr *operand) {
    Expr *folded = fold(f, op, type, operand, operand);
    return folded ? folded : expr_computed(f, EXPR_UNARY, op, type, operand, NULL);
}

Expr *expr_binary(Front *f, Op op, Type *type, Expr *left, Expr *right) {
    Expr *folded = fold(f, op, type, left, right);
    return folded ? folded : expr_computed(f, EXPR_BINARY, op, type, left, right);
}

Expr *expr_choice(Front *f, Expr *condition, Expr *if_true, Expr *if_false) {
    if (expr_is_constant(condition)) {
        Expr *chosen = condition->bits ? if_true : if_false;
        return expr_is_lvalue(chosen) ? expr_node(f, EXPR_CONVERT, chosen->type, chosen, NULL)
                                      : chosen;
    }
    Expr *expr = expr_node(f, EXPR_CHOICE, if_true->type, if_true, if_false);
    expr->loc = condition->loc;
    adopt(f, expr, expr->condition = condition);
    return expr;
}

Expr *expr_operation(Front *f, Op op, Type *type, Expr *const *args, uint32_t count,
                     SourceLoc loc) {
    Expr *expr = expr_list(f, EXPR_OPERATION, type, args, count, loc);
    expr->op = op;
    expr->has_effects = true;
    return expr;
}

Expr *expr_store(Front *f, Expr *object, Expr *value) {
    Expr *expr =
        expr_node(f, EXPR_ASSIGN, type_unqualified(&f->types, object->type), object, value);
    expr->has_effects = true;
    return expr;
}

Expr *expr_initialized(Front *f, Entity *local, Initializer *initializer) {
    Expr *expr = expr_new(f, EXPR_INITIALIZED, local->type, local->loc);
    expr->entity = local;
    expr->initializer = initializer;
    expr->has_effects = true;
    VEC_FOR_EACH (item, &initializer->items)
        if (item->value)
            adopt(f, expr, item->value);
    return expr;
}

Expr *expr_part(Front *f, Expr *aggregate, Type *type, uint64_t offset) {
    Expr *expr = expr_node(f, EXPR_PART, type, aggregate, NULL);
    expr->offset = offset;
    return expr;
}

Expr *expr_then(Front *f, Expr *first, Expr *second) {
    return first ? expr_node(f, EXPR_COMMA, second->type, first, second) : second;
}

Expr *expr_temporary(Front *f, Type *type, SourceLoc loc) {
    return expr_entity(f, entity_new(f, ENTITY_LOCAL, NO_NAME, type, loc), loc);
}

static bool is_made_of_constants(const Expr *expr) {
    if (expr->kind != EXPR_ELEMENTS)
        return expr_is_constant(expr);
    for (uint32_t i = 0; i < expr->arg_count; i++)
        if (!expr_is_constant(expr->args[i]))
            return false;
    return true;
}

Expr *expr_save(Front *f, Expr *value, Expr **setup) {
    if (is_made_of_constants(value))
        return value;
    Expr *temporary = expr_temporary(f, type_unqualified(&f->types, value->type), value->loc);
    *setup = expr_then(f, *setup, expr_store(f, temporary, value));
    return temporary;
}

Expr *expr_size_of(Front *f, Type *type, SourceLoc loc) {
    if (type->size_variable)
        return expr_node(f, EXPR_CONVERT, f->types.size, expr_entity(f, type->size_variable, loc),
                         NULL);
    return expr_constant(f, f->types.size, type->size, loc);
}

bool expr_is_lvalue(const Expr *expr) {
    while (expr->kind == EXPR_MEMBER || expr->kind == EXPR_PART)
        expr = expr->left;
    return expr->kind < EXPR_CONSTANT;
}

const Member *expr_bit_field(const Expr *expr) {
    return expr->kind == EXPR_MEMBER && expr->member->is_bit_field ? expr->member : NULL;
}
