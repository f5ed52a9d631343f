/* values.c: scalar expressions, and expressions that run only for their effects. */
#include "front/check/builtins.h"
#include "front/lower/lower.h"

static Value reduced(Lowering *l, const Type *type, Value value) {
    return type->bit_width ? lower_reduce(l, value, type->bit_width, type->is_unsigned) : value;
}

static Value lower_conversion(Lowering *l, const Expr *expr) {
    if (!expr->type->mode) {
        lower_effects(l, expr->left);
        return 0;
    }
    Value value = lower_value(l, expr->left);
    Op op = conversion_op(expr->left->type, expr->type);
    return reduced(l, expr->type,
                   op == OP_NOP ? value : build_unary(&l->b, op, expr->type->mode, value));
}

static bool overflow_is_undefined(const Lowering *l, const Type *type) {
    return type_is_integer(type) && !type->is_unsigned && !l->wraps;
}

static uint16_t arithmetic_flags(const Lowering *l, const Expr *expr) {
    bool can_wrap =
        expr->op == OP_PLUS || expr->op == OP_MINUS || expr->op == OP_MULT || expr->op == OP_NEG;
    return can_wrap && overflow_is_undefined(l, expr->type) ? INST_NO_SIGNED_WRAP : 0;
}

/* 0 unless the operation can overflow. */
static Value lower_trapping(Lowering *l, Op op, Value x, Value y) {
    Value zero = ir_int(l->fn, ir_mode(l->fn, x), 0);
    switch (op) {
    case OP_PLUS: return build_binary(&l->b, OP_ADDV, x, y);
    case OP_MINUS: return build_binary(&l->b, OP_SUBV, x, y);
    case OP_MULT: return build_binary(&l->b, OP_MULV, x, y);
    case OP_NEG: return build_binary(&l->b, OP_SUBV, zero, x);
    case OP_ABS: return build_binary(&l->b, OP_SMAX, x, build_binary(&l->b, OP_SUBV, zero, x));
    default: return 0;
    }
}

static Value lower_arithmetic(Lowering *l, const Expr *expr) {
    Value args[2] = {lower_value(l, expr->left)};
    if (expr->kind == EXPR_BINARY)
        args[1] = lower_value(l, expr->right);
    Value value = 0;
    if (l->f->dialect->traps_on_overflow && overflow_is_undefined(l, expr->type))
        value = lower_trapping(l, expr->op, args[0], args[1]);
    if (!value)
        value = build_op(&l->b, expr->op, expr->type->mode, args, arithmetic_flags(l, expr));
    return reduced(l, expr->type, value);
}

static Value lower_offset(Lowering *l, const Expr *expr) {
    Mode mode = expr->type->mode;
    Value pointer = lower_value(l, expr->left);
    Value units = build_resize(&l->b, lower_value(l, expr->right), mode, true);
    return build_op(&l->b, OP_PLUS, mode, (Value[]){pointer, units}, INST_IN_BOUNDS);
}

static Value lower_overflow(Lowering *l, const Expr *expr) {
    Mode mode = expr->left->type->mode;
    Value args[2] = {lower_value(l, expr->left)};
    args[1] = lower_value(l, expr->right);
    Value tuple = build_raw(&l->b, expr->op, mode, args, 2);
    Value wrapped = build_project(&l->b, tuple, 0, mode);
    Value wraps = build_project(&l->b, tuple, 1, expr->type->mode);
    place_store(l, lower_place(l, expr->wrapped), wrapped);
    return wraps;
}

static Value lower_question(Lowering *l, const Expr *expr) {
    Value subject = lower_value(l, expr->left);
    l->f->module->has_questions = true;
    return build_raw(&l->b, expr->op, expr->type->mode, &subject, 1);
}

/* The right operand's truth is a value, so only the left one branches. */
static Value lower_logical(Lowering *l, const Expr *expr) {
    bool is_or = expr->kind == EXPR_OR;
    BlockId decided = 0, undecided = 0;
    Join join = {0};
    lower_condition(l, expr->left, is_or ? &decided : &undecided, is_or ? &undecided : &decided, 0);
    if ((l->b.block = undecided)) {
        Value right = lower_value(l, expr->right);
        lower_join_add(
            l, &join,
            build_compare(&l->b, OP_NE, right, ir_int(l->fn, expr->right->type->mode, 0)));
    }
    if ((l->b.block = decided))
        lower_join_add(l, &join, ir_int(l->fn, expr->type->mode, is_or));
    return lower_join_finish(l, &join);
}

static void lower_arm(Lowering *l, BlockId block, const Expr *arm, const Place *result,
                      Join *join) {
    l->b.block = block;
    if (!block)
        return;
    Value value = 0;
    if (result)
        lower_into(l, *result, arm);
    else
        value = lower_value(l, arm);
    lower_join_add(l, join, value);
}

Value lower_choice(Lowering *l, const Expr *expr, const Place *result) {
    BlockId if_true = 0, if_false = 0;
    Join join = {0};
    lower_condition(l, expr->condition, &if_true, &if_false, 0);
    lower_arm(l, if_true, expr->left, result, &join);
    lower_arm(l, if_false, expr->right, result, &join);
    return lower_join_finish(l, &join);
}

static Value lower_assignment(Lowering *l, const Expr *expr) {
    Value value = lower_value(l, expr->right);
    return place_store(l, lower_place(l, expr->left), value);
}

static Value lower_modification(Lowering *l, const Expr *expr) {
    Place place = lower_place(l, expr->left);
    if (place.type->qualifiers & QUAL_ATOMIC)
        return atomic_modify(l, place, expr);
    Value old = l->old_value = place_load(l, place);
    if (place.variable && expr->left->kind == EXPR_ENTITY)
        unset_note_read(l, expr->left, old);
    Value new = place_store(l, place, lower_value(l, expr->right));
    return expr->kind == EXPR_POSTFIX ? old : new;
}

static Value lower_load(Lowering *l, const Expr *object) {
    Place place = lower_place(l, object);
    Value value = object->type->mode ? place_load(l, place) : 0;
    if (place.variable && object->kind == EXPR_ENTITY)
        unset_note_read(l, object, value);
    return value;
}

Value lower_value(Lowering *l, const Expr *expr) {
    if (expr->is_strict)
        return reduced(l, expr->type, lower_strictly(l, expr));
    switch (expr->kind) {
    case EXPR_CONSTANT: return ir_const(l->fn, expr->type->mode, expr->bits);
    case EXPR_ADDRESS:
    case EXPR_DECAY: return lower_place(l, expr->left).address;
    case EXPR_LABEL_ADDRESS: return ir_symbol(l->fn, expr->label->symbol);
    case EXPR_CONVERT: return lower_conversion(l, expr);
    case EXPR_UNARY:
    case EXPR_BINARY: return lower_arithmetic(l, expr);
    case EXPR_OFFSET: return lower_offset(l, expr);
    case EXPR_AND:
    case EXPR_OR: return lower_logical(l, expr);
    case EXPR_CHOICE: return lower_choice(l, expr, NULL);
    case EXPR_COMMA: lower_effects(l, expr->left); return lower_value(l, expr->right);
    case EXPR_ASSIGN: return lower_assignment(l, expr);
    case EXPR_MODIFY:
    case EXPR_POSTFIX: return lower_modification(l, expr);
    case EXPR_OLD_VALUE: return l->old_value;
    case EXPR_CALL: return lower_call(l, expr, 0);
    case EXPR_STATEMENTS: return lower_statement_expression(l, expr, NULL);
    case EXPR_EXPECT: return lower_value(l, expr->left);
    case EXPR_OPERATION: return lower_operation(l, expr);
    case EXPR_QUESTION: return lower_question(l, expr);
    case EXPR_OVERFLOW: return lower_overflow(l, expr);
    case EXPR_VA_START: abi_va_start(&l->b, l->entry, lower_value(l, expr->left)); return 0;
    case EXPR_ARGUMENT_COUNT:
        return ir_int(l->fn, expr->type->mode, instance_extra_params(l).count);
    case EXPR_ARGUMENT_PACK:
        diag_fatal(l->f->context, expr->loc,
                   "__builtin_va_arg_pack can only be the last of a call's variable arguments");
    default: return lower_load(l, expr);
    }
}

Value lower_operand(Lowering *l, const Expr *expr) {
    return type_is_aggregate(expr->type) ? place_aligned_address(l, lower_place(l, expr))
                                         : lower_value(l, expr);
}

void lower_into(Lowering *l, Place place, const Expr *expr) {
    if (type_is_aggregate(expr->type))
        place_copy(l, place, lower_place(l, expr), expr->type->size);
    else
        place_store(l, place, lower_value(l, expr));
}

void lower_effects(Lowering *l, const Expr *expr) {
    if (!expr->has_effects)
        return;
    if (expr->kind == EXPR_CALL)
        expr = builtin_for_effect(l->f, expr);
    if (expr->kind == EXPR_COMMA) {
        lower_effects(l, expr->left);
        lower_effects(l, expr->right);
    } else if (type_is_aggregate(expr->type)) {
        lower_place(l, expr);
    } else {
        lower_value(l, expr);
    }
}
