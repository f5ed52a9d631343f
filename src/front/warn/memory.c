/* memory.c: subscripts, sizes and calls that seem to reach the wrong memory. */
#include "front/check/builtins.h"
#include "front/warn/warn.h"

/* An array at the end of a struct, or in a union, may stand for a longer one. */
static bool has_firm_length(const Expr *array) {
    const Type *type = array->type;
    if (type->kind != TYPE_ARRAY || !type->is_complete || type->size_variable || !type->length)
        return false;
    if (array->kind != EXPR_MEMBER)
        return array->kind == EXPR_ENTITY;
    const Type *record = array->left->type;
    return record->kind == TYPE_STRUCT &&
           array->member != &record->tag->members[record->tag->member_count - 1];
}

void warn_of_subscript(Front *f, const Expr *base, const Expr *index) {
    if (f->at.is_maybe_skipped || !type_is_integer(index->type))
        return;
    if (index->type->kind == TYPE_CHAR && index->kind < EXPR_CONSTANT)
        WARN_OF(f, WARN_CHAR_SUBSCRIPTS, index->loc,
                "subscript has type 'char', which may be negative");
    if (!warns(f, WARN_ARRAY_BOUNDS) || !expr_is_constant(index) || !has_firm_length(base))
        return;
    __int128 position = expr_integer(index);
    bool may_pass_end = f->at.takes_address || base->type->base->kind == TYPE_ARRAY;
    if ((position < 0 || position >= (__int128)base->type->length + may_pass_end) &&
        !pp_macro_at(f->pp, base->loc))
        WARN_OF(f, WARN_ARRAY_BOUNDS, index->loc, "index %lld is outside '%s'", (long long)position,
                described(f, base->type));
}

/* The pointer variable whose size this is; or null. */
static const Entity *measured_pointer(const Expr *size) {
    const Expr *operand = expr_is_constant(size) ? size->measured : NULL;
    bool is_pointer =
        operand && operand->kind == EXPR_ENTITY && operand->type->kind == TYPE_POINTER;
    return is_pointer ? operand->entity : NULL;
}

void warn_of_element_count(Front *f, SourceLoc loc, const Expr *left, const Expr *right) {
    const Entity *pointer = measured_pointer(left);
    if (pointer && !pointer->is_array_parameter && expr_is_constant(right) && right->measured &&
        right->measured->type == pointer->type->base && pointer->type->base->kind != TYPE_POINTER)
        WARN_OF(f, WARN_SIZEOF_POINTER_DIV, loc,
                "'%s' is a pointer, so this is not the length of an array",
                spelled(f, pointer->name));
}

static void warn_of_pointer_size(Front *f, Expr *const *args) {
    const Entity *pointer = measured_pointer(args[2]);
    for (int i = 0; pointer && i < 2; i++) {
        if (args[i]->kind == EXPR_ENTITY && args[i]->entity == pointer) {
            WARN_OF(f, WARN_SIZEOF_POINTER_MEMACCESS, args[2]->loc,
                    "this is the size of the pointer '%s', not of what it points to",
                    spelled(f, pointer->name));
            return;
        }
    }
}

static void warn_of_freed(Front *f, const Expr *pointer) {
    const Expr *object = pointer->kind == EXPR_ADDRESS ? pointer->left : pointer;
    bool is_address = object != pointer || object->type->kind == TYPE_ARRAY;
    if (is_address && object->kind == EXPR_ENTITY && !pp_macro_at(f->pp, pointer->loc))
        WARN_OF(f, WARN_FREE_NONHEAP, pointer->loc, "'%s' is freed, but was not allocated",
                spelled(f, object->entity->name));
}

void warn_of_library_call(Front *f, const Entity *function, Expr *const *args, uint32_t count) {
    const char *name = builtin_of(function)->name;
    if (f->at.is_maybe_skipped)
        return;
    if (count == 1 && !strcmp(name, "free"))
        warn_of_freed(f, args[0]);
    if (count == 3 && (!strncmp(name, "mem", 3) || !strncmp(name, "strnc", 5)) &&
        strcmp(name, "memchr") && strcmp(name, "mempcpy"))
        warn_of_pointer_size(f, args);
}

void warn_of_null_arguments(Front *f, const Entity *function, Expr *const *args, uint32_t count) {
    uint32_t marked = f->at.is_maybe_skipped ? 0 : function->traits.nonnull_parameters;
    for (uint32_t i = 0; marked && i < count && i < function->type->length; i++, marked >>= 1)
        if (marked & 1 && args[i]->type->kind == TYPE_POINTER && expr_is_zero(args[i]))
            WARN_OF(f, WARN_NONNULL, args[i]->loc, "argument %u of '%s' must not be null", i + 1,
                    spelled(f, function->name));
}
