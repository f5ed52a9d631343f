/* functions.c: function definitions, with prototypes and in the old style. */
#include "front/lower/lower.h"
#include "front/parse/parser.h"

static void bind_parameters(Front *f, const Parameters *parameters) {
    VEC_FOR_EACH (each, &parameters->entities) {
        Entity *param = *each;
        if (!param->type)
            param->type = basic_type(f, TYPE_INT);
        param->is_parameter = param->is_written = true;
        warn_of_declaration(f, param, false);
        if (param->name)
            scope_bind_entity(f, param->name, param);
    }
    VEC_FOR_EACH (type, &parameters->tags)
        scope_bind_tag(f, (*type)->tag->name, *type);
    VEC_FOR_EACH (enumerator, &parameters->enumerators)
        scope_bind_entity(f, (*enumerator)->name, *enumerator);
}

static void parse_old_style_declaration(Front *f) {
    Specifiers specifiers;
    parse_specifiers(f, &specifiers);
    do {
        Declarator declarator;
        parse_declarator(f, &specifiers, NAME_REQUIRED, &declarator);
        const NameInfo *info = name_info(f, declarator.name);
        if (info->entity_scope != f->at.scope || info->entity->kind != ENTITY_LOCAL)
            FAIL(f, declarator.loc, "'%s' is not a parameter", spelled(f, declarator.name));
        info->entity->type = parameter_type(f, &declarator);
        info->entity->may_be_unused |= declarator.attributes.may_be_unused;
    } while (accept(f, TOKEN_COMMA));
    expect(f, TOKEN_SEMICOLON);
}

/* What callers pass, which an old-style parameter or a transparent union is made from. */
static Type *passed_type(Front *f, const Type *function, const Entity *param, uint32_t index) {
    Type *type = function->has_prototype ? function->params[index]
                                         : type_promoted_argument(&f->types, param->type);
    bool is_transparent = type->kind == TYPE_UNION && type->tag->is_transparent;
    return is_transparent ? type->tag->members[0].type : type;
}

static void receive_parameter(Front *f, Body *body, Entity *param, StmtList *list) {
    SourceLoc loc = param->loc;
    if (!param->type->is_complete)
        FAIL(f, loc, "parameter '%s' has incomplete type '%s'", spelled(f, param->name),
             described(f, param->type));
    if (param->type->size_variable)
        FAIL(f, loc, "parameter '%s' cannot have a variable size", spelled(f, param->name));
    Type *passed = passed_type(f, body->function->type, param, body->params.count);
    if (passed->kind == param->type->kind) {
        VEC_PUSH(f->at.trees, &body->params, param);
        return;
    }
    Expr *value = expr_temporary(f, passed->main, loc), *object = expr_entity(f, param, loc);
    VEC_PUSH(f->at.trees, &body->params, value->entity);
    if (param->type->kind == TYPE_UNION)
        object = expr_part(f, object, value->type, 0);
    stmt_append_expression(
        f, list, expr_store(f, object, check_assignable(f, value, object->type, "parameter")));
}

static void finish_labels(Front *f, const Body *body) {
    for (const Label *label = body->labels; label; label = label->next) {
        name_info(f, label->name)->label = NULL;
        if (!label->is_defined && label->loc)
            diag_error(f->context, label->loc, "label '%s' is used but not defined",
                       spelled(f, label->name));
        else if (label->is_defined && !label->is_used && !diag_has_true_errors(f->context))
            WARN_OF(f, WARN_UNUSED_LABEL, label->loc, "unused label '%s'", spelled(f, label->name));
    }
}

static void parse_body(Front *f, Body *body, const Parameters *parameters) {
    const Type *type = body->function->type;
    StmtList list = {0};
    f->at.body = body;
    body->warnings = f->warnings;
    body->function->traits.wraps |= f->optimizing.wraps;
    body->function->traits.ignores_alias_types |= f->optimizing.ignores_alias_types;
    scope_enter(f);
    bind_parameters(f, parameters);
    while (parameters->is_old_style && at_declaration(f))
        parse_old_style_declaration(f);
    if (type->has_prototype && type->length != parameters->entities.count)
        FAIL(f, body->function->loc, "the number of parameters does not match the prototype");
    VEC_FOR_EACH (param, &parameters->entities)
        receive_parameter(f, body, *param, &list);
    stmt_append_expression(f, &list, parameters->sizes);
    stmt_append_expression(f, &list, take_pending_sizes(f));
    body->block = parse_block_into(f, &list);
    scope_leave(f);
    finish_labels(f, body);
    f->at.body = NULL;
}

static Entity *declare_definition(Front *f, const Specifiers *specifiers,
                                  const Declarator *declarator) {
    Entity *previous = name_info(f, declarator->name)->linked;
    bool was_inline_only = previous && entity_is_inline_only(f, previous);
    if (!previous && specifiers->storage != KW_STATIC && !specifiers->is_inline &&
        strcmp(spelled(f, declarator->name), "main"))
        WARN_OF(f, WARN_MISSING_PROTOTYPES, declarator->loc, "no prototype comes before '%s'",
                spelled(f, declarator->name));
    /* A definition in the old style goes by the prototype before it, though promotions differ. */
    Declarator effective = *declarator;
    if (declarator->parameters->is_old_style && previous && previous->type->has_prototype &&
        !previous->is_implicit && type_compatible(previous->type->base, declarator->type->base))
        effective.type = previous->type;
    Entity *function = declare_linked(f, specifiers, &effective);
    if (function->is_defined && (!was_inline_only || specifiers->is_inline))
        FAIL(f, declarator->loc, "redefinition of '%s'", spelled(f, function->name));
    /* A prototype that was only taken from the built-in of this name does not bind a definition. */
    if (function->builtin)
        function->type = effective.type;
    function->is_defined = true;
    function->is_old_style = !function->type->has_prototype;
    function->is_inline &=
        specifiers->is_inline || !was_inline_only || !function->has_extern_inline;
    function->waiting_body = function->wrapper_body = NULL;
    function->loc = declarator->loc;
    return function;
}

static bool takes_label_addresses(const Body *body) {
    for (const Label *label = body->labels; label; label = label->next)
        if (label->symbol)
            return true;
    return false;
}

static bool is_wrapper(const Front *f, const Body *body) {
    const Entity *function = body->function;
    if (!body->can_wait || body->uses_va_start || !function->type->has_prototype)
        return false;
    return body->passes_on_arguments ||
           (function->traits.flags & SYMF_ALWAYS_INLINE && entity_is_inline_only(f, function) &&
            !function->type->is_variadic);
}

void parse_function_definition(Front *f, const Specifiers *specifiers, Declarator *declarator) {
    const Type *result = declarator->type->base;
    if (specifiers->storage && specifiers->storage != KW_STATIC && specifiers->storage != KW_EXTERN)
        FAIL(f, declarator->loc, "a function definition cannot have this storage class");
    if (!result->is_complete && result->kind != TYPE_VOID)
        FAIL(f, declarator->loc, "function returns incomplete type '%s'", described(f, result));
    Body *body = ARENA_NEW(f->at.trees, Body);
    Entity *function = body->function = declare_definition(f, specifiers, declarator);
    if (function->traits.flags & SYMF_HANDLER &&
        (result->kind != TYPE_VOID || declarator->parameters->entities.count))
        FAIL(f, declarator->loc, "a handler of interrupts can have no parameters and no result");
    parse_body(f, body, declarator->parameters);

    VEC_PUSH(NULL, &f->definitions, function);
    function->waiting_body = body;
    /* Static data may already refer to its labels. */
    body->can_wait = specifiers->is_inline && !takes_label_addresses(body);
    if (is_wrapper(f, body))
        function->wrapper_body = body;
    else if (body->passes_on_arguments)
        FAIL(f, function->loc, "only an inline function can pass on its variable arguments");
    if (!body->can_wait || function->symbol)
        entity_symbol(f, function);
    lower_needed_bodies(f);
}
