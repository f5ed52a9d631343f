/* relations.c: compatible, composite, promoted and common types. */
#include "front/types/type.h"

static bool has_known_length(const Type *array) {
    return array->is_complete && !array->size_variable;
}

static bool survives_promotion(const Type *type) {
    return type->kind != TYPE_FLOAT && !(type_is_integer(type) && type->kind < TYPE_INT);
}

/* A transparent union stands for any of its members. */
static bool matches_transparently(const Type *wrapper, const Type *other) {
    if (wrapper->kind != TYPE_UNION || !wrapper->tag->is_transparent)
        return false;
    for (uint32_t i = 0; i < wrapper->tag->member_count; i++)
        if (type_compatible_unqualified(wrapper->tag->members[i].type, other))
            return true;
    return false;
}

static bool parameters_compatible(const Type *a, const Type *b) {
    if (!a->has_prototype || !b->has_prototype) {
        const Type *prototype = a->has_prototype ? a : b;
        for (uint64_t i = 0; i < prototype->length; i++)
            if (!survives_promotion(prototype->params[i]))
                return false;
        return !prototype->is_variadic;
    }
    if (a->length != b->length || a->is_variadic != b->is_variadic)
        return false;
    for (uint64_t i = 0; i < a->length; i++) {
        const Type *x = a->params[i], *y = b->params[i];
        if (!type_compatible_unqualified(x, y) && !matches_transparently(x, y) &&
            !matches_transparently(y, x))
            return false;
    }
    return true;
}

bool type_compatible_unqualified(const Type *a, const Type *b) {
    if (a->main == b->main)
        return true;
    if (a->kind != b->kind)
        return false;
    switch (a->kind) {
    case TYPE_POINTER: return type_compatible(a->base, b->base);
    case TYPE_COMPLEX:
    case TYPE_VECTOR: return a->length == b->length && a->base == b->base;
    case TYPE_ARRAY:
        if (has_known_length(a) && has_known_length(b) && a->length != b->length)
            return false;
        return type_compatible_unqualified(a->base, b->base);
    case TYPE_FUNCTION:
        return a->convention == b->convention && type_compatible_unqualified(a->base, b->base) &&
               parameters_compatible(a, b);
    default: return !a->tag || !b->tag;
    }
}

bool type_compatible(const Type *a, const Type *b) {
    return a->qualifiers == b->qualifiers && type_compatible_unqualified(a, b);
}

static Type *composite_array(Types *types, Type *a, Type *b) {
    Type *sized = has_known_length(a) || !b->is_complete ? a : b;
    Type *element = type_composite(types, sized->base, sized == a ? b->base : a->base);
    if (element == sized->base || !has_known_length(sized))
        return sized;
    return type_array(types, element, sized->length);
}

Type *type_composite(Types *types, Type *a, Type *b) {
    if (a == b)
        return a;
    switch (a->kind) {
    case TYPE_POINTER: {
        Type *base = type_composite(types, a->base, b->base);
        return base == a->base
                   ? a
                   : type_add_qualifiers(types, type_pointer(types, base), a->qualifiers);
    }
    case TYPE_ARRAY: return composite_array(types, a, b);
    case TYPE_FUNCTION: return a->has_prototype ? a : b;
    default: return a;
    }
}

bool type_holds(const Type *wide, const Type *narrow) {
    if (wide->is_unsigned == narrow->is_unsigned)
        return type_bits(wide) >= type_bits(narrow);
    return narrow->is_unsigned && type_bits(wide) > type_bits(narrow);
}

Type *type_promoted(Types *types, Type *type) {
    if (!type_is_real(type) || type->bit_width)
        return type;
    if (type->kind >= TYPE_INT)
        return types->basic[type->kind];
    bool fits = type->kind == TYPE_BOOL || type_holds(types->basic[TYPE_INT], type);
    return types->basic[fits ? TYPE_INT : TYPE_UNSIGNED];
}

Type *type_promoted_argument(Types *types, Type *type) {
    return type->kind == TYPE_FLOAT ? types->basic[TYPE_DOUBLE] : type_promoted(types, type);
}

static Type *common_float(Type *a, Type *b) {
    if (!type_is_float(a) || !type_is_float(b))
        return type_is_float(a) ? a : b;
    if (a->mode != b->mode)
        return a->mode > b->mode ? a : b;
    return a->kind > b->kind ? a : b;
}

Type *type_common(Types *types, Type *a, Type *b) {
    a = type_promoted(types, a);
    b = type_promoted(types, b);
    if (a == b)
        return a;
    if (type_is_float(a) || type_is_float(b))
        return common_float(a, b);
    if (type_bits(a) != type_bits(b))
        return type_bits(a) > type_bits(b) ? a : b;
    if (a->bit_width)
        return a->is_unsigned ? a : b;
    Type *higher = a->kind > b->kind ? a : b;
    return a->is_unsigned || b->is_unsigned ? type_unsigned(types, higher) : higher;
}
