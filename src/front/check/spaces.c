/* spaces.c: the rules of TR 18037 for the named address space of code memory. */
#include "front/check/check.h"

static bool points_to_code_space(const Expr *pointer) {
    return pointer->type->base->qualifiers & QUAL_CODE_SPACE;
}

void check_same_space(Front *f, const Expr *value, const Type *other, const char *action,
                      SourceLoc loc) {
    if (value->type->kind != TYPE_POINTER || other->kind != TYPE_POINTER ||
        expr_is_null_pointer(value))
        return;
    if (points_to_code_space(value) != !!(other->base->qualifiers & QUAL_CODE_SPACE))
        FAIL(f, loc, "%s mixes '%s' and '%s', which point into different address spaces", action,
             described(f, other), described(f, value->type));
}

void check_in_data_space(Front *f, const Type *type, const char *what, SourceLoc loc) {
    if (type->qualifiers & QUAL_CODE_SPACE)
        FAIL(f, loc, "%s cannot be in '%s': only an object with static storage can", what,
             f->types.code_space);
}
