/* describe.c: types as C writes them, for messages. */
#include "front/types/type.h"

#include <inttypes.h>

static const char *const basic_names[BASIC_TYPE_COUNT] = {
    [TYPE_VOID] = "void",
    [TYPE_BOOL] = "_Bool",
    [TYPE_CHAR] = "char",
    [TYPE_SIGNED_CHAR] = "signed char",
    [TYPE_UNSIGNED_CHAR] = "unsigned char",
    [TYPE_SHORT] = "short",
    [TYPE_UNSIGNED_SHORT] = "unsigned short",
    [TYPE_INT] = "int",
    [TYPE_UNSIGNED] = "unsigned int",
    [TYPE_LONG] = "long",
    [TYPE_UNSIGNED_LONG] = "unsigned long",
    [TYPE_LONG_LONG] = "long long",
    [TYPE_UNSIGNED_LONG_LONG] = "unsigned long long",
    [TYPE_INT128] = "__int128",
    [TYPE_UNSIGNED_INT128] = "unsigned __int128",
    [TYPE_FLOAT32X] = "_Float32x",
    [TYPE_FLOAT64X] = "_Float64x",
    [TYPE_FLOAT] = "float",
    [TYPE_DOUBLE] = "double",
    [TYPE_LONG_DOUBLE] = "long double",
    [TYPE_FLOAT32] = "_Float32",
    [TYPE_FLOAT64] = "_Float64",
    [TYPE_FLOAT128] = "_Float128",
};

static const char *qualifier_words(const Types *types, const Type *type) {
    bool is_in_code = type->qualifiers & QUAL_CODE_SPACE;
    return arena_printf(types->arena, "%s%s%s%s%s", type->qualifiers & QUAL_CONST ? "const " : "",
                        type->qualifiers & QUAL_VOLATILE ? "volatile " : "",
                        type->qualifiers & QUAL_ATOMIC ? "_Atomic " : "",
                        is_in_code ? types->code_space : "", is_in_code ? " " : "");
}

static const char *specifier(const Types *types, const Type *type) {
    if (type->tag) {
        const char *record = type->kind == TYPE_STRUCT ? "struct" : "union";
        Name name = type->tag->name;
        return arena_printf(types->arena, "%s %s", type_is_record(type) ? record : "enum",
                            name ? name_text(types->names, name) : "<anonymous>");
    }
    if (type->kind == TYPE_COMPLEX)
        return arena_printf(types->arena, "_Complex %s", basic_names[type->base->kind]);
    if (type->kind == TYPE_VECTOR)
        return arena_printf(types->arena, "vector of %" PRIu64 " %s", type->length,
                            basic_names[type->base->kind]);
    return basic_names[type->kind];
}

static const char *parameter_list(const Types *types, const Type *function) {
    const char *list = function->has_prototype && !function->length ? "void" : "";
    for (uint64_t i = 0; i < function->length; i++)
        list = arena_printf(types->arena, "%s%s%s", list, i ? ", " : "",
                            type_describe(types, function->params[i]));
    return arena_printf(types->arena, "(%s%s)", list, function->is_variadic ? ", ..." : "");
}

/* The declarator that makes `inner` a thing of this derived type. */
static const char *derive(const Types *types, const Type *type, const char *inner) {
    Arena *arena = types->arena;
    if (type->kind == TYPE_POINTER) {
        const char *format = type->base->kind >= TYPE_ARRAY ? "(*%s%s)" : "*%s%s";
        return arena_printf(arena, format, qualifier_words(types, type), inner);
    }
    if (type->kind == TYPE_FUNCTION)
        return arena_printf(arena, "%s%s", inner, parameter_list(types, type));
    if (type->is_complete && !type->size_variable)
        return arena_printf(arena, "%s[%" PRIu64 "]", inner, type->length);
    return arena_printf(arena, "%s[%s]", inner, type->size_variable ? "*" : "");
}

const char *type_describe(const Types *types, const Type *type) {
    const char *declarator = "";
    for (; type->kind == TYPE_POINTER || type->kind >= TYPE_ARRAY; type = type->base)
        declarator = derive(types, type, declarator);
    return arena_printf(types->arena, "%s%s%s%s", qualifier_words(types, type),
                        specifier(types, type), *declarator ? " " : "", declarator);
}
