/* convert.c: the conversions of C, implicit and explicit. */
#include "front/check/check.h"
#include "front/warn/warn.h"

Op conversion_op(const Type *from, const Type *to) {
    if (from->mode == to->mode)
        return OP_NOP;
    if (type_is_float(from) && type_is_float(to))
        return to->mode > from->mode ? OP_FLOAT_EXTEND : OP_FLOAT_TRUNCATE;
    if (type_is_float(from))
        return to->is_unsigned ? OP_UNSIGNED_FIX : OP_FIX;
    if (type_is_float(to))
        return from->is_unsigned ? OP_UNSIGNED_FLOAT : OP_FLOAT;
    if (to->mode < from->mode)
        return OP_TRUNCATE;
    return from->is_unsigned && from->kind != TYPE_POINTER ? OP_ZERO_EXTEND : OP_SIGN_EXTEND;
}

/* A float that is out of range becomes the nearest integer of the type, and a NaN zero. */
static Bits saturate(const Expr *value, const Type *type) {
    Mode from = value->type->mode;
    Bits operands[] = {value->bits, 0}, is_above, is_below;
    eval_op(OP_GT, MODE_I8, from, operands, &is_above);
    eval_op(OP_LT, MODE_I8, from, operands, &is_below);
    Bits greatest = bits_mask(type->mode) >> !type->is_unsigned;
    return is_above ? greatest : is_below ? ~greatest : 0;
}

/* Null if it is left for run time. */
static Expr *convert_constant(Front *f, const Expr *value, Type *type) {
    Op op = conversion_op(value->type, type);
    Bits bits = value->bits;
    if (op != OP_NOP && !eval_op(op, type->mode, value->type->mode, (Bits[]){value->bits}, &bits))
        bits = saturate(value, type);
    if (expr_must_run(f, op, type, value, (Bits[]){value->bits}, bits))
        return NULL;
    return expr_constant(f, type, bits, value->loc);
}

static Expr *is_not_zero(Front *f, Expr *value) {
    return check_binary(f, TOKEN_NOT_EQUAL, value, expr_int(f, 0, value->loc), value->loc);
}

/* Targets convert between floats and integers no narrower than int. */
static bool needs_int_between(const Front *f, const Type *from, const Type *to) {
    Mode least = basic_type(f, TYPE_INT)->mode;
    return type_is_float(from) ? to->mode < least : type_is_float(to) && from->mode < least;
}

Expr *expr_convert(Front *f, Expr *value, Type *type) {
    Type *from = value->type;
    if (from == type)
        return value;
    if (type->kind == TYPE_VOID)
        return expr_node(f, EXPR_CONVERT, type, value, NULL);
    if (type->kind == TYPE_BOOL && from->kind != TYPE_BOOL)
        value = is_not_zero(f, value);
    else if ((from->kind == TYPE_COMPLEX || type->kind == TYPE_COMPLEX) && from->main != type->main)
        return complex_convert(f, value, type);
    Expr *constant = expr_is_constant(value) ? convert_constant(f, value, type) : NULL;
    if (constant)
        return constant;
    if (type->mode && needs_int_between(f, value->type, type))
        value = expr_convert(f, value, basic_type(f, TYPE_INT));
    Op op = type->mode ? conversion_op(value->type, type) : OP_NOP;
    return expr_computed(f, EXPR_CONVERT, op, type, value, NULL);
}

static Type *bit_field_value_type(Front *f, const Member *member) {
    Type *declared = member->type->main, *plain = basic_type(f, TYPE_INT);
    if (member->bit_width < type_bits(plain))
        return plain;
    if (member->bit_width == type_bits(declared))
        return declared;
    if (member->bit_width == type_bits(plain))
        return basic_type(f, TYPE_INT + declared->is_unsigned);
    return type_with_bit_width(&f->types, declared, member->bit_width);
}

Expr *check_value(Front *f, Expr *expr) {
    Type *type = expr->type;
    if (type->kind == TYPE_ARRAY)
        return check_decay(f, expr);
    if (type->kind == TYPE_FUNCTION)
        return check_address(f, expr, expr->loc);
    if (!type->is_complete && type->kind != TYPE_VOID)
        FAIL(f, expr->loc, "use of a value of incomplete type '%s'", described(f, type));
    if (type->size_variable)
        FAIL(f, expr->loc, "a value of variable size can only be assigned");
    LinkConstant known;
    if (expr->kind == EXPR_ENTITY && expr->entity->is_constexpr && type->mode &&
        constant_evaluate(f, expr, &known) && !known.symbol)
        return expr_constant(f, type_unqualified(&f->types, type), known.bits, expr->loc);
    bool is_assignment = expr->kind >= EXPR_ASSIGN && expr->kind <= EXPR_POSTFIX;
    const Member *bit_field = expr_bit_field(is_assignment ? expr->left : expr);
    if (bit_field)
        return expr_node(f, EXPR_CONVERT, bit_field_value_type(f, bit_field), expr, NULL);
    if (type->qualifiers)
        return expr_node(f, EXPR_CONVERT, type_unqualified(&f->types, type), expr, NULL);
    return expr;
}

Expr *check_promote(Front *f, Expr *expr) {
    expr = check_value(f, expr);
    return expr_convert(f, expr, type_promoted(&f->types, expr->type));
}

Expr *check_condition(Front *f, Expr *expr) {
    expr = check_value(f, expr);
    if (!type_is_scalar(expr->type))
        FAIL(f, expr->loc, "'%s' is used where a scalar is required", described(f, expr->type));
    return type_is_integer(expr->type) ? expr : is_not_zero(f, expr);
}

bool expr_is_null_pointer(const Expr *value) {
    const Type *type = value->type;
    bool is_void_pointer =
        type->kind == TYPE_POINTER && type->base->kind == TYPE_VOID && !type->base->qualifiers;
    return expr_is_zero(value) && (type_is_integer(type) || is_void_pointer);
}

static Expr *cast_to_union(Front *f, Expr *value, Type *type, SourceLoc loc) {
    for (uint32_t i = 0; i < type->tag->member_count; i++) {
        Type *member = type->tag->members[i].type;
        if (!type_compatible_unqualified(member, value->type))
            continue;
        Initializer *initializer = ARENA_NEW(f->at.trees, Initializer);
        VEC_PUSH(f->at.trees, &initializer->items, (InitItem){.type = member, .value = value});
        Expr *object =
            expr_initialized(f, entity_new(f, ENTITY_LOCAL, NO_NAME, type, loc), initializer);
        return expr_node(f, EXPR_CONVERT, type, object, NULL);
    }
    FAIL(f, loc, "'%s' has no member of type '%s'", described(f, type), described(f, value->type));
}

static bool can_cast(const Type *from, const Type *to) {
    if (to->kind == TYPE_VOID)
        return true;
    if (from->kind == TYPE_POINTER || to->kind == TYPE_POINTER)
        return mode_is_int(from->mode) && mode_is_int(to->mode);
    if (type_is_arithmetic(from) && type_is_arithmetic(to))
        return to->is_complete;
    return from->main == to->main;
}

Expr *check_cast(Front *f, Expr *expr, Type *type, SourceLoc loc) {
    type = type_unqualified(&f->types, type);
    expr = check_value(f, expr);
    if (!can_cast(expr->type, type)) {
        if (type->kind == TYPE_UNION)
            return cast_to_union(f, expr, type, loc);
        if (type->kind == TYPE_VECTOR || expr->type->kind == TYPE_VECTOR)
            return vector_reinterpret(f, expr, type);
        FAIL(f, loc, "cannot cast '%s' to '%s'", described(f, expr->type), described(f, type));
    }
    expr = expr_convert(f, expr, type);
    return expr_is_lvalue(expr) ? expr_node(f, EXPR_CONVERT, type, expr, NULL) : expr;
}

/* Arguments are converted once all are read; anything else has just been. */
static void highlight_converted(Front *f, const Expr *value, const char *action) {
    if (strcmp(action, "argument"))
        highlight_from(f, value->loc);
}

static void warn_of_conversion(Front *f, const char *flag, const char *problem, const Expr *value,
                               const Type *type, const char *action) {
    highlight_converted(f, value, action);
    WARN(f, value->loc, flag, "%s of '%s' from '%s' %s", action, described(f, type),
         described(f, value->type), problem);
}

static bool differ_only_in_sign(Front *f, const Type *a, const Type *b) {
    return type_is_integer(a) && type_is_integer(b) &&
           type_unsigned(&f->types, a) == type_unsigned(&f->types, b);
}

static void check_pointer_targets(Front *f, const Expr *value, const Type *type,
                                  const char *action) {
    const Type *from = value->type->base, *to = type->base;
    check_same_space(f, value, type, action, value->loc);
    bool agree = from->kind == TYPE_VOID || to->kind == TYPE_VOID ||
                 type_compatible_unqualified(from, to) || differ_only_in_sign(f, from, to);
    if (!agree)
        warn_of_conversion(f, "incompatible-pointer-types", "mixes incompatible pointer types",
                           value, type, action);
    else if (from->qualifiers & ~to->qualifiers & (QUAL_CONST | QUAL_VOLATILE))
        warn_of_conversion(f, "discarded-qualifiers", "discards qualifiers", value, type, action);
    else if (warns(f, WARN_POINTER_SIGN) && differ_only_in_sign(f, from, to) &&
             !type_compatible_unqualified(from, to))
        warn_of_conversion(f, warning_flag(WARN_POINTER_SIGN), "changes the sign of the target",
                           value, type, action);
}

Expr *check_assignable(Front *f, Expr *expr, Type *type, const char *action) {
    type = type_unqualified(&f->types, type);
    expr = check_value(f, expr);
    Type *from = expr->type;
    if (from == type && type->kind != TYPE_VOID)
        return expr;
    if (from->kind == TYPE_VECTOR && type->kind == TYPE_VECTOR && from->size == type->size)
        return vector_reinterpret(f, expr, type);
    if (from->kind == TYPE_VOID || type->kind == TYPE_VOID || !can_cast(from, type)) {
        highlight_converted(f, expr, action);
        FAIL(f, expr->loc, "incompatible types in %s of '%s' from '%s'", action, described(f, type),
             described(f, from));
    }
    if (expr_is_constant(expr))
        warn_of_changed_constant(f, expr, type);
    if (from->kind == TYPE_POINTER && type->kind == TYPE_POINTER)
        check_pointer_targets(f, expr, type, action);
    else if (type->kind == TYPE_POINTER && !expr_is_null_pointer(expr))
        warn_of_conversion(f, "int-conversion", "makes a pointer from an integer without a cast",
                           expr, type, action);
    else if (from->kind == TYPE_POINTER && type->kind != TYPE_BOOL)
        warn_of_conversion(f, "int-conversion", "makes an integer from a pointer without a cast",
                           expr, type, action);
    return expr_convert(f, expr, type);
}
