/* strict_floats.c: floating operations that heed the rounding mode and set exception flags.
 *
 * The operands and the result pass through volatile memory. So no pass can fold, merge, drop or
 * move the operation, and none needs to know of it. */
#include "front/lower/lower.h"

static Value pinned(Lowering *l, Type *type, Value value) {
    Place place = lower_temporary(l, type);
    place.type = type_with_qualifiers(&l->f->types, type, QUAL_VOLATILE);
    place_store(l, place, value);
    return place_load(l, place);
}

/* A target's comparison may be a quiet one. 0/0 is invalid, and 1/1 signals nothing. */
static void signal_if_unordered(Lowering *l, Type *type, const Value *args) {
    Value are_ordered = build_compare(&l->b, OP_ORDERED, args[0], args[1]);
    Value zero_or_one = pinned(l, type, build_unary(&l->b, OP_FLOAT, type->mode, are_ordered));
    pinned(l, type, build_binary(&l->b, OP_DIV, zero_or_one, zero_or_one));
}

Value lower_strictly(Lowering *l, const Expr *expr) {
    Type *operand_type = expr->left->type;
    Value args[2] = {pinned(l, operand_type, lower_value(l, expr->left))};
    if (expr->right)
        args[1] = pinned(l, operand_type, lower_value(l, expr->right));
    if (op_is(expr->op, OPF_COMPARES))
        signal_if_unordered(l, operand_type, args);
    return pinned(l, expr->type, build_op(&l->b, expr->op, expr->type->mode, args, 0));
}
