/* builtin_float.c: built-ins that make, compare and classify floating and complex numbers. */
#include "front/check/builtins.h"

static Expr *infinity(Front *f, Type *type, SourceLoc loc) {
    return expr_constant(f, type, eval_infinity(type->mode), loc);
}

Expr *expand_infinity(Front *f, const BuiltinCall *call) {
    return infinity(f, call->result, call->loc);
}

Expr *expand_nan(Front *f, const BuiltinCall *call) {
    const Expr *text = call->args[0];
    while (text->kind == EXPR_CONVERT || text->kind == EXPR_DECAY)
        text = text->left;
    if (text->kind != EXPR_STRING || (text->type->length > 1 && type_bits(text->type->base) != 8))
        return NULL;
    char *end;
    Bits payload = strtoull(spelled(f, text->octets), &end, 0);
    if (*end)
        return NULL;
    return expr_constant(f, call->result,
                         eval_nan(call->result->mode, payload, call->builtin->detail), call->loc);
}

Expr *expand_copysign(Front *f, const BuiltinCall *call) {
    return expr_binary(f, OP_COPYSIGN, call->result, call->args[0], call->args[1]);
}

/* A float that is rounded to a whole number is still a float, so the cheaper function serves. */
Expr *expand_rounding(Front *f, const BuiltinCall *call) {
    const Expr *value = call->args[0];
    if (!f->module->options.level || value->kind != EXPR_CONVERT ||
        value->left->type->kind != TYPE_FLOAT || value->type->kind == TYPE_FLOAT)
        return NULL;
    return builtin_call_library(f, arena_printf(f->at.trees, "%sf", call->builtin->name),
                                (Expr *[]){value->left}, 1, call->loc);
}

Expr *expand_integer_power(Front *f, const BuiltinCall *call) {
    const char *name = arena_printf(f->at.trees, "pow%s", call->builtin->name + strlen("powi"));
    return builtin_call_named(f, name, call->args, 2, call->loc);
}

/* Quietly, where that matters: no NaN gets as far as an operator that would signal. */
static Expr *compare(Front *f, Op op, Expr *left, Expr *right) {
    Type *truth = basic_type(f, TYPE_INT);
    right = expr_convert(f, right, left->type);
    if (!floats_are_strict(f) || !type_is_float(left->type) ||
        !(op_may_signal(op) || op == OP_LTGT))
        return expr_binary(f, op, truth, left, right);
    Expr *setup = NULL;
    left = expr_save(f, left, &setup);
    right = expr_save(f, right, &setup);
    Expr *answer = expr_binary(f, op == OP_LTGT ? OP_NE : op, truth, left, right);
    Expr *are_ordered = expr_binary(f, OP_ORDERED, truth, left, right);
    return expr_then(f, setup, check_binary(f, TOKEN_AND_AND, are_ordered, answer, left->loc));
}

static Expr *least_normal(Front *f, Type *type, SourceLoc loc) {
    const char *text = type->mode == MODE_F16   ? "0x1p-14"
                       : type->mode == MODE_F32 ? "0x1p-126"
                       : type->mode == MODE_F64 ? "0x1p-1022"
                                                : "0x1p-16382";
    Bits bits = 0;
    eval_parse_float(type->mode, text, &bits);
    return expr_constant(f, type, bits, loc);
}

static Expr *has_sign(Front *f, Expr *x) {
    Expr *zero = expr_int(f, 0, x->loc);
    Type *integer = type_integer(&f->types, type_bits(x->type), false);
    if (integer && type_bits(integer) == type_bits(x->type))
        return compare(f, OP_LT, expr_unary(f, OP_BITCAST, integer, x), zero);
    Expr *one = expr_convert(f, expr_int(f, 1, x->loc), x->type);
    return compare(f, OP_LT, expr_binary(f, OP_COPYSIGN, x->type, one, x), zero);
}

/* `x` may be used repeatedly. */
static Expr *test(Front *f, unsigned question, Expr *x) {
    SourceLoc loc = x->loc;
    Expr *size = expr_unary(f, OP_ABS, x->type, x);
    switch (question) {
    case TEST_NAN: return compare(f, OP_UNORDERED, x, x);
    case TEST_INFINITE: return compare(f, OP_EQ, size, infinity(f, x->type, loc));
    case TEST_FINITE: return compare(f, OP_LT, size, infinity(f, x->type, loc));
    case TEST_SIGN: return has_sign(f, x);
    case TEST_NORMAL:
        return check_binary(f, TOKEN_AND_AND, test(f, TEST_FINITE, x),
                            compare(f, OP_GE, size, least_normal(f, x->type, loc)), loc);
    default:
        return expr_choice(
            f, test(f, TEST_INFINITE, x),
            expr_choice(f, has_sign(f, x), expr_int(f, -1, loc), expr_int(f, 1, loc)),
            expr_int(f, 0, loc));
    }
}

static Expr *float_argument(Front *f, const BuiltinCall *call, uint32_t index) {
    Expr *value = check_value(f, call->args[index]);
    if (!type_is_float(value->type))
        builtin_refuse_argument(f, call, index);
    return value;
}

Expr *expand_float_test(Front *f, const BuiltinCall *call) {
    Expr *setup = NULL, *x = expr_save(f, float_argument(f, call, 0), &setup);
    return expr_then(f, setup, test(f, call->builtin->detail, x));
}

Expr *expand_fpclassify(Front *f, const BuiltinCall *call) {
    enum { IF_NAN, IF_INFINITE, IF_NORMAL, IF_SUBNORMAL, IF_ZERO, VALUE };
    Expr **args = call->args, *setup = NULL;
    Expr *x = expr_save(f, float_argument(f, call, VALUE), &setup);
    Expr *class = expr_choice(f, check_condition(f, x), args[IF_SUBNORMAL], args[IF_ZERO]);
    class = expr_choice(f, test(f, TEST_NORMAL, x), args[IF_NORMAL], class);
    class = expr_choice(f, test(f, TEST_INFINITE, x), args[IF_INFINITE], class);
    return expr_then(f, setup, expr_choice(f, test(f, TEST_NAN, x), args[IF_NAN], class));
}

Expr *expand_quiet_compare(Front *f, const BuiltinCall *call) {
    Expr *left = check_value(f, call->args[0]), *right = check_value(f, call->args[1]);
    if (!type_is_real(left->type) || !type_is_real(right->type) ||
        !(type_is_float(left->type) || type_is_float(right->type)))
        builtin_refuse_argument(f, call, type_is_real(left->type));
    return compare(f, call->builtin->detail,
                   expr_convert(f, left, type_common(&f->types, left->type, right->type)), right);
}

Expr *expand_complex(Front *f, const BuiltinCall *call) {
    Expr *real = float_argument(f, call, 0), *imaginary = float_argument(f, call, 1);
    if (real->type->kind != imaginary->type->kind)
        builtin_refuse_argument(f, call, 1);
    return expr_complex(f, real, imaginary);
}

Expr *expand_complex_part(Front *f, const BuiltinCall *call) {
    return expr_element(f, call->args[0], call->builtin->detail);
}

Expr *expand_conjugate(Front *f, const BuiltinCall *call) {
    return complex_unary(f, TOKEN_TILDE, call->args[0]);
}
