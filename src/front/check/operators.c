/* operators.c: the arithmetic, comparing, logical and conditional operators. */
#include "front/check/check.h"

typedef struct {
    Op op, unsigned_op;
    bool needs_integers;
} Operator;

static const Operator operators[TOKEN_KIND_COUNT] = {
    [TOKEN_PLUS] = {OP_PLUS, OP_PLUS, false},
    [TOKEN_MINUS] = {OP_MINUS, OP_MINUS, false},
    [TOKEN_STAR] = {OP_MULT, OP_MULT, false},
    [TOKEN_SLASH] = {OP_DIV, OP_UDIV, false},
    [TOKEN_PERCENT] = {OP_MOD, OP_UMOD, true},
    [TOKEN_AMPERSAND] = {OP_AND, OP_AND, true},
    [TOKEN_BAR] = {OP_IOR, OP_IOR, true},
    [TOKEN_CARET] = {OP_XOR, OP_XOR, true},
    [TOKEN_SHIFT_LEFT] = {OP_ASHIFT, OP_ASHIFT, true},
    [TOKEN_SHIFT_RIGHT] = {OP_ASHIFTRT, OP_LSHIFTRT, true},
    [TOKEN_EQUAL] = {OP_EQ, OP_EQ, false},
    [TOKEN_NOT_EQUAL] = {OP_NE, OP_NE, false},
    [TOKEN_LESS] = {OP_LT, OP_LTU, false},
    [TOKEN_LESS_EQUAL] = {OP_LE, OP_LEU, false},
    [TOKEN_GREATER] = {OP_GT, OP_GTU, false},
    [TOKEN_GREATER_EQUAL] = {OP_GE, OP_GEU, false},
};

static const char *operator_spelling(const Front *f, TokenKind operator) {
    return token_spelling(&f->context->names, (Token){.kind = operator});
}

void check_refuse_operands(Front *f, TokenKind operator, const Expr * left, const Expr *right,
                           SourceLoc loc) {
    highlight_from(f, right ? left->loc : loc);
    if (!right)
        FAIL(f, loc, "invalid operand to unary '%s': '%s'", operator_spelling(f, operator),
             described(f, left->type));
    FAIL(f, loc, "invalid operands to binary '%s': '%s' and '%s'", operator_spelling(f, operator),
         described(f, left->type), described(f, right->type));
}

Expr *check_unary(Front *f, TokenKind operator, Expr * operand, SourceLoc loc) {
    if (operator== TOKEN_BANG)
        return check_binary(f, TOKEN_EQUAL, check_condition(f, operand), expr_int(f, 0, loc), loc);
    operand = check_promote(f, operand);
    Type *type = operand->type;
    if (type->kind == TYPE_COMPLEX)
        return complex_unary(f, operator, operand);
    if (type->kind == TYPE_VECTOR)
        return vector_unary(f, operator, operand, loc);
    if (operator== TOKEN_TILDE ? !type_is_integer(type) : !type_is_real(type))
        check_refuse_operands(f, operator, operand, NULL, loc);
    if (operator== TOKEN_PLUS)
        return check_cast(f, operand, type, loc);
    return expr_unary(f, operator== TOKEN_MINUS ? OP_NEG : OP_NOT, type, operand);
}

/* Applies the operator to both operands as `type`. */
static Expr *apply(Front *f, TokenKind operator, Type * type, Expr *left, Expr *right) {
    Op op = type->is_unsigned ? operators[operator].unsigned_op : operators[operator].op;
    return expr_binary(f, op, op_is(op, OPF_COMPARES) ? basic_type(f, TYPE_INT) : type,
                       expr_convert(f, left, type), expr_convert(f, right, type));
}

/* A shift by the width or more is undefined, but programs count on it being a constant. */
static Expr *shift(Front *f, TokenKind operator, Expr * left, Expr *count, SourceLoc loc) {
    left = check_promote(f, left);
    Type *type = left->type;
    if (expr_is_constant(left) && expr_is_constant(count) && count->bits >= mode_bits(type->mode)) {
        bool keeps_sign = operator== TOKEN_SHIFT_RIGHT && expr_integer(left) < 0;
        return expr_constant(f, type, keeps_sign ? ~(Bits)0 : 0, loc);
    }
    return apply(f, operator, type, left, count);
}

static Expr *real_binary(Front *f, TokenKind operator, Expr * left, Expr *right, SourceLoc loc) {
    if (operators[operator].needs_integers &&
        !(type_is_integer(left->type) && type_is_integer(right->type)))
        check_refuse_operands(f, operator, left, right, loc);
    if (operator== TOKEN_SHIFT_LEFT || operator== TOKEN_SHIFT_RIGHT)
        return shift(f, operator, left, right, loc);
    return apply(f, operator, type_common(&f->types, left->type, right->type), left, right);
}

static Expr *stride(Front *f, const Expr *pointer, SourceLoc loc) {
    Type *base = pointer->type->base;
    if (!base->is_complete && base->kind != TYPE_VOID && base->kind != TYPE_FUNCTION)
        FAIL(f, loc, "arithmetic on a pointer to incomplete type '%s'", described(f, base));
    return expr_convert(f, expr_size_of(f, base, loc), f->types.ptrdiff);
}

static Expr *move_pointer(Front *f, Expr *pointer, Expr *count, bool is_backward, SourceLoc loc) {
    Type *ptrdiff = f->types.ptrdiff;
    Expr *step = stride(f, pointer, loc), *units = expr_convert(f, count, ptrdiff);
    if (!expr_is_constant(step) || step->bits != 1)
        units = expr_binary(f, OP_MULT, ptrdiff, units, step);
    if (is_backward)
        units = expr_unary(f, OP_NEG, ptrdiff, units);
    if (expr_is_constant(pointer) && expr_is_constant(units))
        return expr_constant(f, pointer->type, pointer->bits + expr_integer(units), loc);
    return expr_node(f, EXPR_OFFSET, pointer->type, pointer, units);
}

static Expr *pointer_difference(Front *f, Expr *left, Expr *right, SourceLoc loc) {
    if (!type_compatible_unqualified(left->type->base, right->type->base))
        check_refuse_operands(f, TOKEN_MINUS, left, right, loc);
    Type *ptrdiff = f->types.ptrdiff;
    Expr *step = stride(f, left, loc);
    Expr *units = expr_convert(f, apply(f, TOKEN_MINUS, f->types.uintptr, left, right), ptrdiff);
    if (!expr_is_constant(step) || __builtin_popcountll(step->bits) != 1)
        return expr_binary(f, OP_DIV, ptrdiff, units, step);
    /* The division is exact, so a shift does it. */
    Expr *count = expr_constant(f, ptrdiff, __builtin_ctzll(step->bits), loc);
    return count->bits ? expr_binary(f, OP_ASHIFTRT, ptrdiff, units, count) : units;
}

static bool targets_agree(const Type *a, const Type *b) {
    return a->base->kind == TYPE_VOID || b->base->kind == TYPE_VOID ||
           type_compatible_unqualified(a->base, b->base);
}

static bool is_never_null(const Expr *pointer) {
    while (pointer->kind == EXPR_CONVERT && pointer->left->type->kind == TYPE_POINTER)
        pointer = pointer->left;
    if (pointer->kind != EXPR_ADDRESS && pointer->kind != EXPR_DECAY)
        return false;
    const Expr *object = pointer->left;
    if (object->kind != EXPR_ENTITY)
        return object->kind == EXPR_STRING;
    const Entity *entity = object->entity;
    return entity->kind == ENTITY_LOCAL || entity->is_defined ||
           (!entity->is_external && !entity->traits.is_weak_reference);
}

static Expr *compare_pointers(Front *f, TokenKind operator, Expr * left, Expr *right,
                              SourceLoc loc) {
    Expr *pointer = left->type->kind == TYPE_POINTER ? left : right;
    Expr *other = pointer == left ? right : left;
    if (other->type->kind != TYPE_POINTER && !expr_is_zero(other))
        WARN(f, loc, "pointer-integer-compare", "comparison between a pointer and an integer");
    if (other->type->kind == TYPE_POINTER && !targets_agree(left->type, right->type))
        WARN(f, loc, "compare-distinct-pointer-types", "comparison of '%s' with '%s' lacks a cast",
             described(f, left->type), described(f, right->type));
    bool is_equality = operator== TOKEN_EQUAL || operator== TOKEN_NOT_EQUAL;
    if (is_equality && expr_is_zero(other) && is_never_null(pointer))
        return expr_int(f, operator== TOKEN_NOT_EQUAL, loc);
    return apply(f, operator, pointer->type, left, right);
}

/* Each operand is a pointer or an integer. */
static Expr *pointer_binary(Front *f, TokenKind operator, Expr * left, Expr *right, SourceLoc loc) {
    bool left_points = left->type->kind == TYPE_POINTER;
    bool right_points = right->type->kind == TYPE_POINTER;
    if (!expr_is_null_pointer(left))
        check_same_space(f, right, left->type, "this operation", loc);
    if (op_is(operators[operator].op, OPF_COMPARES))
        return compare_pointers(f, operator, left, right, loc);
    if (operator== TOKEN_PLUS && left_points != right_points)
        return move_pointer(f, left_points ? left : right, left_points ? right : left, false, loc);
    if (operator!= TOKEN_MINUS || !left_points)
        check_refuse_operands(f, operator, left, right, loc);
    return right_points ? pointer_difference(f, left, right, loc)
                        : move_pointer(f, left, right, true, loc);
}

static Expr *logical(Front *f, bool is_or, Expr *left, Expr *right, SourceLoc loc) {
    left = check_condition(f, left);
    right = check_condition(f, right);
    if (!expr_is_constant(left))
        return expr_node(f, is_or ? EXPR_OR : EXPR_AND, basic_type(f, TYPE_INT), left, right);
    if ((left->bits != 0) == is_or)
        return expr_int(f, is_or, loc);
    return check_binary(f, TOKEN_NOT_EQUAL, right, expr_int(f, 0, loc), loc);
}

Expr *check_binary(Front *f, TokenKind operator, Expr * left, Expr *right, SourceLoc loc) {
    if (operator== TOKEN_AND_AND || operator== TOKEN_OR_OR)
        return logical(f, operator== TOKEN_OR_OR, left, right, loc);
    left = check_value(f, left);
    right = check_value(f, right);
    const Type *a = left->type, *b = right->type;
    if (type_is_real(a) && type_is_real(b))
        return real_binary(f, operator, left, right, loc);
    if (mode_is_int(a->mode) && mode_is_int(b->mode))
        return pointer_binary(f, operator, left, right, loc);
    if (type_is_arithmetic(a) && type_is_arithmetic(b))
        return complex_binary(f, operator, left, right, loc);
    if (a->kind == TYPE_VECTOR || b->kind == TYPE_VECTOR)
        return vector_binary(f, operator, left, right, loc);
    check_refuse_operands(f, operator, left, right, loc);
}

static Type *common_pointer(Front *f, const Expr *left, const Expr *right, SourceLoc loc) {
    Type *a = left->type, *b = right->type;
    if (a->kind == TYPE_POINTER && expr_is_null_pointer(right))
        return a;
    if (b->kind == TYPE_POINTER && expr_is_null_pointer(left))
        return b;
    check_same_space(f, right, a, "conditional expression", loc);
    if (a->kind != b->kind || !targets_agree(a, b))
        WARN(f, loc, "conditional-type-mismatch", "conditional expression mixes '%s' and '%s'",
             described(f, a), described(f, b));
    if (a->kind != b->kind)
        return a->kind == TYPE_POINTER ? a : b;
    Type *base = type_compatible_unqualified(a->base, b->base)
                     ? type_composite(&f->types, a->base, b->base)
                     : basic_type(f, TYPE_VOID);
    unsigned qualifiers = a->base->qualifiers | b->base->qualifiers;
    return type_pointer(&f->types, type_add_qualifiers(&f->types, base, qualifiers));
}

static Type *conditional_type(Front *f, const Expr *left, const Expr *right, SourceLoc loc) {
    Type *a = left->type, *b = right->type;
    if (type_is_real(a) && type_is_real(b))
        return type_common(&f->types, a, b);
    if (type_is_arithmetic(a) && type_is_arithmetic(b))
        return complex_common_type(f, a, b);
    if (a->kind == TYPE_VOID || b->kind == TYPE_VOID)
        return basic_type(f, TYPE_VOID);
    if (mode_is_int(a->mode) && mode_is_int(b->mode))
        return common_pointer(f, left, right, loc);
    if (!type_compatible_unqualified(a, b))
        FAIL(f, loc, "conditional expression mixes '%s' and '%s'", described(f, a),
             described(f, b));
    return a;
}

Expr *check_conditional(Front *f, Expr *condition, Expr *if_true, Expr *if_false, SourceLoc loc) {
    Expr *setup = NULL;
    if (!if_true) {
        condition = check_value(f, condition);
        bool is_kept = condition->has_effects && type_is_scalar(condition->type);
        if_true = condition = is_kept ? expr_save(f, condition, &setup) : condition;
    }
    condition = check_condition(f, condition);
    if_true = check_value(f, if_true);
    if_false = check_value(f, if_false);
    Type *type = conditional_type(f, if_true, if_false, loc);
    return expr_then(
        f, setup,
        expr_choice(f, condition, expr_convert(f, if_true, type), expr_convert(f, if_false, type)));
}
