/* calls.c: function calls and their arguments. */
#include "front/check/builtins.h"
#include "front/warn/warn.h"

/* A transparent union is passed as its first member, and takes a value for any of them. */
static Expr *transparent_argument(Front *f, Expr *value, Type *param) {
    Type *first = param->tag->members[0].type->main;
    if (value->type->main == param->main)
        return expr_part(f, value, first, 0);
    for (uint32_t i = 0; i < param->tag->member_count; i++)
        if (first->mode == value->type->mode &&
            type_compatible_unqualified(param->tag->members[i].type, value->type))
            return expr_convert(f, value, first);
    if (first->kind == TYPE_POINTER && value->type->kind == TYPE_POINTER)
        return expr_convert(f, value, first);
    return check_assignable(f, value, first, "argument");
}

static Expr *argument(Front *f, Expr *expr, Type *param) {
    Expr *value = check_value(f, expr);
    if (value->type->kind == TYPE_VOID)
        FAIL(f, expr->loc, "an argument cannot be void");
    if (!param)
        return expr_convert(f, value, type_promoted_argument(&f->types, value->type));
    if (!param->is_complete)
        FAIL(f, expr->loc, "parameter has incomplete type '%s'", described(f, param));
    if (param->kind == TYPE_UNION && param->tag->is_transparent)
        return transparent_argument(f, value, param);
    return check_assignable(f, value, param, "argument");
}

void check_arguments(Front *f, const Type *function, Expr **args, uint32_t count, SourceLoc loc) {
    uint32_t wanted = function->length;
    if (count < wanted || (count > wanted && function->has_prototype && !function->is_variadic))
        FAIL(f, loc, "too %s arguments to function: expected %u, have %u",
             count < wanted ? "few" : "many", wanted, count);
    for (uint32_t i = 0; i < count; i++)
        args[i] = argument(f, args[i], i < wanted ? function->params[i] : NULL);
}

static Entity *named_function(const Expr *callee) {
    bool is_named = callee->kind == EXPR_ADDRESS && callee->left->kind == EXPR_ENTITY;
    return is_named ? callee->left->entity : NULL;
}

Entity *call_target(const Expr *call) {
    return named_function(call->args[0]);
}

Expr *expr_call(Front *f, Expr *callee, Expr *const *args, uint32_t count) {
    Expr **operands = ARENA_RAW(f->at.trees, Expr *, count + 1);
    operands[0] = callee;
    for (uint32_t i = 0; i < count; i++)
        operands[i + 1] = args[i];
    Expr *call =
        expr_list(f, EXPR_CALL, callee->type->base->base, operands, count + 1, callee->loc);
    call->has_effects = true;
    return call;
}

Expr *check_call(Front *f, Expr *callee, Expr **args, uint32_t count, SourceLoc loc) {
    callee = check_value(f, callee);
    if (callee->type->kind != TYPE_POINTER || callee->type->base->kind != TYPE_FUNCTION)
        FAIL(f, loc, "called object of type '%s' is not a function", described(f, callee->type));
    Type *type = callee->type->base;
    if (!type->base->is_complete && type->base->kind != TYPE_VOID)
        FAIL(f, loc, "called function returns incomplete type '%s'", described(f, type->base));
    if (type->base->size_variable)
        FAIL(f, loc, "a function cannot return a value of variable size");
    Entity *function = named_function(callee);
    if (function && function->builtin)
        warn_of_library_call(f, function, args, count);
    check_arguments(f, type, args, count, loc);

    if (function && warns(f, WARN_NONNULL))
        warn_of_null_arguments(f, function, args, count);
    if (function && count && (warns(f, WARN_FORMAT) || warns(f, WARN_FORMAT_SECURITY)))
        warn_of_format(f, function, args, count);
    if (function && function->builtin && !function->wrapper_body) {
        Expr *expansion = builtin_expand_library(f, function, args, count, loc);
        if (expansion)
            return expansion;
    }
    if (function && function->traits.flags & SYMF_RETURNS_TWICE && f->at.body)
        f->at.body->calls_returns_twice = true;
    return expr_call(f, callee, args, count);
}

Expr *expr_routine_call(Front *f, const char *name, Type *result, Expr *const *args,
                        uint32_t count) {
    Type *type = type_function(&f->types, result);
    type->has_prototype = true;
    type->length = count;
    type->params = ARENA_RAW(f->types.arena, Type *, count);
    for (uint32_t i = 0; i < count; i++)
        type->params[i] = args[i]->type;
    Entity *routine =
        entity_new(f, ENTITY_FUNCTION, name_of(&f->context->names, name), type, args[0]->loc);
    routine->is_external = true;
    return expr_call(f, check_value(f, expr_entity(f, routine, routine->loc)), args, count);
}
