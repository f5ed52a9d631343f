/* complex.c: arithmetic on complex numbers, spelled out on their two parts. */
#include "front/check/check.h"

#include <ctype.h>

/* Parts that may be used repeatedly. A real operand has no imaginary one. */
typedef struct {
    Expr *real, *imaginary;
} Parts;

Expr *expr_complex(Front *f, Expr *real, Expr *imaginary) {
    return expr_list(f, EXPR_ELEMENTS, type_complex(&f->types, real->type),
                     (Expr *[]){real, imaginary}, 2, real->loc);
}

Expr *expr_element(Front *f, Expr *aggregate, uint64_t index) {
    if (aggregate->kind == EXPR_ELEMENTS && !aggregate->has_effects &&
        expr_is_constant(aggregate->args[index]))
        return aggregate->args[index];
    Type *element = aggregate->type->base;
    unsigned inherited = aggregate->type->qualifiers & QUAL_INHERITED;
    return expr_part(f, aggregate, type_add_qualifiers(&f->types, element, inherited),
                     index * element->size);
}

Expr *complex_part(Front *f, Expr *operand, bool is_imaginary, SourceLoc loc) {
    if (operand->type->kind == TYPE_COMPLEX)
        return expr_element(f, operand, is_imaginary);
    if (!type_is_real(operand->type))
        FAIL(f, loc, "'%s' has no real or imaginary part", described(f, operand->type));
    if (!is_imaginary)
        return operand;
    return expr_then(f, operand->has_effects ? operand : NULL,
                     expr_constant(f, operand->type->main, 0, loc));
}

static Parts split(Front *f, Expr *value, Type *part, Expr **setup) {
    if (value->has_effects || !f->at.in_static_initializer)
        value = expr_save(f, value, setup);
    if (value->type->kind != TYPE_COMPLEX)
        return (Parts){expr_convert(f, value, part), NULL};
    return (Parts){expr_convert(f, expr_element(f, value, 0), part),
                   expr_convert(f, expr_element(f, value, 1), part)};
}

static Parts with_zero(Front *f, Parts z) {
    if (!z.imaginary)
        z.imaginary = expr_constant(f, z.real->type, 0, z.real->loc);
    return z;
}

static Expr *join(Front *f, Parts z, Type *part) {
    return expr_complex(f, expr_convert(f, z.real, part), expr_convert(f, z.imaginary, part));
}

Expr *complex_convert(Front *f, Expr *value, Type *type) {
    if (type->kind != TYPE_COMPLEX)
        return expr_convert(f, expr_element(f, value, 0), type);
    if (value->type->kind != TYPE_COMPLEX)
        return expr_complex(f, expr_convert(f, value, type->base),
                            expr_constant(f, type->base, 0, value->loc));
    Expr *setup = NULL;
    Expr *result = join(f, split(f, value, type->base, &setup), type->base);
    return expr_then(f, setup, result);
}

static Expr *negated(Front *f, Expr *value) {
    return check_unary(f, TOKEN_MINUS, value, value->loc);
}

Expr *complex_unary(Front *f, TokenKind operator, Expr * value) {
    Expr *setup = NULL;
    Parts z = split(f, value, value->type->base, &setup);
    if (operator== TOKEN_MINUS)
        z.real = negated(f, z.real);
    if (operator!= TOKEN_PLUS)
        z.imaginary = negated(f, z.imaginary);
    return expr_then(f, setup, join(f, z, value->type->base));
}

static Type *part_type(Type *type) {
    return type->kind == TYPE_COMPLEX ? type->base : type;
}

Type *complex_common_type(Front *f, Type *a, Type *b) {
    if (a->main == b->main)
        return a->main;
    return type_complex(&f->types, type_common(&f->types, part_type(a), part_type(b)));
}

static Expr *combine(Front *f, Expr *left, TokenKind operator, Expr * right) {
    return check_binary(f, operator, left, right, left->loc);
}

static Parts add(Front *f, Parts x, TokenKind operator, Parts y) {
    Expr *real = combine(f, x.real, operator, y.real);
    if (!y.imaginary)
        return (Parts){real, x.imaginary};
    if (!x.imaginary)
        return (Parts){real, operator== TOKEN_PLUS ? y.imaginary : negated(f, y.imaginary)};
    return (Parts){real, combine(f, x.imaginary, operator, y.imaginary)};
}

static Parts scale(Front *f, Parts z, TokenKind operator, Expr * factor) {
    return (Parts){combine(f, z.real, operator, factor), combine(f, z.imaginary, operator, factor)};
}

static Parts multiply(Front *f, Parts x, Parts y) {
    Parts by_real = scale(f, x, TOKEN_STAR, y.real);
    Parts by_imaginary = scale(f, x, TOKEN_STAR, y.imaginary);
    return (Parts){combine(f, by_real.real, TOKEN_MINUS, by_imaginary.imaginary),
                   combine(f, by_real.imaginary, TOKEN_PLUS, by_imaginary.real)};
}

static Parts divide(Front *f, Parts x, Parts y) {
    Parts conjugate = {y.real, negated(f, y.imaginary)};
    return scale(f, multiply(f, x, conjugate), TOKEN_SLASH, multiply(f, y, conjugate).real);
}

/* The runtime's routines take care of infinities and of overflow on the way. */
static Expr *call_routine(Front *f, const char *stem, Parts x, Parts y) {
    Type *part = x.real->type;
    char letter = tolower(*mode_rtl_name(part->mode, 8));
    return expr_routine_call(f, arena_printf(f->at.trees, "__%s%cc3", stem, letter),
                             type_complex(&f->types, part),
                             (Expr *[]){x.real, x.imaginary, y.real, y.imaginary}, 4);
}

static Expr *product(Front *f, Parts x, TokenKind operator, Parts y, Type *part) {
    if (!y.imaginary)
        return join(f, scale(f, x, operator, y.real), part);
    if (!x.imaginary && operator== TOKEN_STAR)
        return join(f, scale(f, y, operator, x.real), part);
    x = with_zero(f, x);
    if (type_is_float(part) && !f->at.in_static_initializer)
        return call_routine(f, operator== TOKEN_STAR ? "mul" : "div", x, y);
    return join(f, operator== TOKEN_STAR ? multiply(f, x, y) : divide(f, x, y), part);
}

static Expr *compare(Front *f, Parts x, TokenKind operator, Parts y) {
    return combine(
        f,
        combine(f, x.real, operator, y.real), operator== TOKEN_EQUAL ? TOKEN_AND_AND : TOKEN_OR_OR,
        combine(f, x.imaginary, operator, y.imaginary));
}

Expr *complex_binary(Front *f, TokenKind operator, Expr * left, Expr *right, SourceLoc loc) {
    Type *part = complex_common_type(f, left->type, right->type)->base;
    Expr *setup = NULL;
    Parts x = split(f, left, part, &setup);
    Parts y = split(f, right, part, &setup);
    switch (operator) {
    case TOKEN_PLUS:
    case TOKEN_MINUS: return expr_then(f, setup, join(f, add(f, x, operator, y), part));
    case TOKEN_STAR:
    case TOKEN_SLASH: return expr_then(f, setup, product(f, x, operator, y, part));
    case TOKEN_EQUAL:
    case TOKEN_NOT_EQUAL:
        return expr_then(f, setup, compare(f, with_zero(f, x), operator, with_zero(f, y)));
    default: check_refuse_operands(f, operator, left, right, loc);
    }
}
