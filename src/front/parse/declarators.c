/* declarators.c: pointers, arrays and functions around a name.
 *
 * A declarator is read into a list of steps, in the order in which they apply to the base type. */
#include "front/debug/debug.h"
#include "front/parse/parser.h"

typedef struct Step {
    TypeKind kind;
    SourceLoc loc;
    unsigned qualifiers;
    Expr *length;
    bool has_star, has_prototype, is_variadic;
    Parameters parameters;
    struct Step *next;
} Step;

static Step *new_step(Front *f, TypeKind kind) {
    Step *step = ARENA_NEW(f->at.trees, Step);
    step->kind = kind;
    step->loc = f->token.loc;
    parser_advance(f);
    return step;
}

static Step *parse_array_step(Front *f, Attributes *attributes) {
    Step *step = new_step(f, TYPE_ARRAY);
    do
        step->qualifiers |= parse_qualifiers(f, attributes);
    while (accept(f, KW_STATIC));
    if (at(f, TOKEN_STAR) && parser_peek(f).kind == TOKEN_RBRACKET)
        step->has_star = accept(f, TOKEN_STAR);
    else if (!at(f, TOKEN_RBRACKET))
        step->length = check_value(f, parse_assignment(f));
    expect(f, TOKEN_RBRACKET);
    return step;
}

Type *parameter_type(Front *f, const Declarator *declarator) {
    Type *type = declarator->type;
    if (type->kind == TYPE_VOID)
        FAIL(f, declarator->loc, "a parameter cannot be void");
    if (type->kind == TYPE_ARRAY)
        return type_add_qualifiers(&f->types, type_pointer(&f->types, type->base),
                                   declarator->array_qualifiers);
    return type->kind == TYPE_FUNCTION ? type_pointer(&f->types, type) : type;
}

static void parse_parameter(Front *f, Parameters *parameters) {
    Specifiers specifiers;
    Declarator declarator;
    if (!at_declaration(f) && !at_attributes(f) && !at(f, TOKEN_NAME))
        parser_expected(f, "a parameter");
    parse_specifiers(f, &specifiers);
    parse_declarator(f, &specifiers, NAME_OPTIONAL, &declarator);
    if (specifiers.storage && specifiers.storage != KW_REGISTER)
        FAIL(f, declarator.loc, "a parameter cannot have this storage class");
    if (declarator.type->kind == TYPE_VOID && !declarator.name && !parameters->entities.count &&
        at(f, TOKEN_RPAREN))
        return;
    Entity *entity = declare_unlinked(f, ENTITY_LOCAL, declarator.name,
                                      parameter_type(f, &declarator), declarator.loc);
    entity->is_register = specifiers.storage == KW_REGISTER;
    entity->may_be_unused = declarator.attributes.may_be_unused;
    entity->is_array_parameter =
        declarator.type->kind == TYPE_ARRAY && declarator.type != specifiers.type;
    VEC_PUSH(f->at.trees, &parameters->entities, entity);
}

static void note_other_declarations(Front *f, Parameters *parameters) {
    for (uint32_t i = f->hidden.count; i-- > 0 && f->hidden.items[i].hidden_in == f->at.scope;) {
        const NameInfo *info = name_info(f, f->hidden.items[i].name);
        if (f->hidden.items[i].kind == BINDING_TAG)
            VEC_PUSH(f->at.trees, &parameters->tags, info->tag);
        else if (info->entity && info->entity->kind == ENTITY_ENUMERATOR)
            VEC_PUSH(f->at.trees, &parameters->enumerators, info->entity);
    }
}

static void parse_prototype(Front *f, Step *step) {
    Position outer = f->at;
    scope_enter(f);
    f->at.in_prototype = true;
    f->at.pending_sizes = NULL;
    do {
        step->is_variadic = accept(f, TOKEN_ELLIPSIS);
        if (!step->is_variadic)
            parse_parameter(f, &step->parameters);
    } while (!step->is_variadic && accept(f, TOKEN_COMMA));
    step->parameters.sizes = f->at.pending_sizes;
    note_other_declarations(f, &step->parameters);
    scope_leave(f);
    f->at = outer;
}

static void parse_identifier_list(Front *f, Parameters *parameters) {
    do {
        SourceLoc loc = f->token.loc;
        VEC_PUSH(f->at.trees, &parameters->entities,
                 entity_new(f, ENTITY_LOCAL, parser_expect_name(f), NULL, loc));
    } while (accept(f, TOKEN_COMMA));
}

static bool at_identifier_list(Front *f) {
    return at(f, TOKEN_NAME) && !starts_type(f, f->token) &&
           (parser_peek(f).kind == TOKEN_COMMA || parser_peek(f).kind == TOKEN_RPAREN);
}

static Step *parse_function_step(Front *f) {
    Step *step = new_step(f, TYPE_FUNCTION);
    if (at(f, TOKEN_RPAREN)) {
        step->has_prototype = f->dialect->standard >= STD_C23;
    } else if (at_identifier_list(f)) {
        parse_identifier_list(f, &step->parameters);
    } else {
        step->has_prototype = true;
        parse_prototype(f, step);
    }
    step->parameters.is_old_style = !step->has_prototype;
    expect(f, TOKEN_RPAREN);
    return step;
}

/* Whether a parenthesis groups a declarator, and does not start a list of parameters. */
static bool at_grouping(Front *f, Naming naming) {
    if (!at(f, TOKEN_LPAREN))
        return false;
    Lexeme next = parser_peek(f);
    if (naming == NAME_REQUIRED || next.kind == KW_ATTRIBUTE)
        return true;
    return next.kind == TOKEN_STAR || next.kind == TOKEN_LPAREN || next.kind == TOKEN_LBRACKET ||
           (next.kind == TOKEN_NAME && !starts_type(f, next));
}

static Step *parse_steps(Front *f, Naming naming, Declarator *declarator);

static Step *parse_direct_steps(Front *f, Naming naming, Declarator *declarator) {
    Step *steps = NULL;
    if (at_grouping(f, naming)) {
        parser_advance(f);
        parse_attributes(f, &declarator->attributes);
        steps = parse_steps(f, naming, declarator);
        expect(f, TOKEN_RPAREN);
    } else if (naming == NAME_REQUIRED || (naming == NAME_OPTIONAL && at(f, TOKEN_NAME))) {
        declarator->loc = f->token.loc;
        declarator->name = parser_expect_name(f);
    }
    while (at(f, TOKEN_LPAREN) || at(f, TOKEN_LBRACKET)) {
        if (at_attributes(f)) {
            parse_attributes(f, &declarator->attributes);
            continue;
        }
        Step *suffix = at(f, TOKEN_LPAREN) ? parse_function_step(f)
                                           : parse_array_step(f, &declarator->attributes);
        suffix->next = steps;
        steps = suffix;
    }
    return steps;
}

static Step *parse_steps(Front *f, Naming naming, Declarator *declarator) {
    Step *steps;
    nest(f);
    if (at(f, TOKEN_STAR)) {
        steps = new_step(f, TYPE_POINTER);
        steps->qualifiers = parse_qualifiers(f, &declarator->attributes);
        steps->next = parse_steps(f, naming, declarator);
    } else {
        steps = parse_direct_steps(f, naming, declarator);
    }
    unnest(f);
    return steps;
}

static Type *variable_array(Front *f, Type *element, Expr *length, SourceLoc loc) {
    WARN_OF(f, WARN_VLA, loc, "array has a variable length");
    Expr *size = expr_temporary(f, f->types.size, loc);
    if (length) {
        Expr *product = expr_binary(f, OP_MULT, size->type, expr_convert(f, length, size->type),
                                    expr_size_of(f, element, loc));
        f->at.pending_sizes = expr_then(f, f->at.pending_sizes, expr_store(f, size, product));
    }
    return type_variable_array(&f->types, element, size->entity);
}

static Type *apply_array(Front *f, const Step *step, Type *element) {
    Expr *length = step->length;
    if (!element->is_complete)
        FAIL(f, step->loc, "an array cannot have elements of type '%s'", described(f, element));
    if (!length && !step->has_star)
        return type_unsized_array(&f->types, element);
    if (step->has_star && !f->at.in_prototype)
        FAIL(f, step->loc, "'[*]' is allowed only in a prototype");
    if (length && !type_is_integer(length->type))
        FAIL(f, length->loc, "the length of an array must be an integer");
    if (!f->at.body && !f->at.in_prototype)
        length = check_integer_constant(f, length, "the length of an array outside a function");
    if (!length || !expr_is_constant(length) || element->size_variable)
        return variable_array(f, element, length, step->loc);
    if (expr_integer(length) < 0)
        FAIL(f, length->loc, "the length of an array cannot be negative");
    if (length->bits > type_size_limit(&f->types) / (element->size ? element->size : 1))
        FAIL(f, length->loc, "array is too large");
    return type_array(&f->types, element, length->bits);
}

static Type *apply_function(Front *f, const Step *step, Type *result) {
    if (result->kind == TYPE_ARRAY || result->kind == TYPE_FUNCTION)
        FAIL(f, step->loc, "a function cannot return '%s'", described(f, result));
    Type *type = type_function(&f->types, type_unqualified(&f->types, result));
    if (!step->has_prototype)
        return type;
    type->has_prototype = true;
    type->is_variadic = step->is_variadic;
    type->length = step->parameters.entities.count;
    type->params = ARENA_RAW(f->types.arena, Type *, type->length);
    for (uint64_t i = 0; i < type->length; i++) {
        type->params[i] = type_unqualified(&f->types, step->parameters.entities.items[i]->type);
        if (type->params[i]->depth >= type->depth)
            type->depth = type->params[i]->depth + 1;
    }
    return type;
}

static void apply_step(Front *f, Step *step, Declarator *declarator) {
    Type *type = declarator->type;
    if (type->depth > MAX_NESTING)
        FAIL(f, step->loc, "type is more than %d levels deep", MAX_NESTING);
    declarator->parameters = step->kind == TYPE_FUNCTION ? &step->parameters : NULL;
    declarator->array_qualifiers = step->qualifiers;
    if (step->kind == TYPE_POINTER)
        declarator->type =
            type_add_qualifiers(&f->types, type_pointer(&f->types, type), step->qualifiers);
    else if (step->kind == TYPE_ARRAY)
        declarator->type = apply_array(f, step, type);
    else
        declarator->type = apply_function(f, step, type);
}

/* It is that of the function that is nearest to the name. */
static void give_convention(Front *f, const Declarator *declarator, const Type *specified) {
    Type *type = declarator->type;
    while (type != specified && type->kind != TYPE_FUNCTION)
        type = type->base;
    if (type != specified)
        type->convention = declarator->attributes.convention;
    else if (type->convention != declarator->attributes.convention)
        FAIL(f, declarator->loc, "a calling convention needs a function's own declarator");
}

void parse_declarator(Front *f, const Specifiers *specifiers, Naming naming,
                      Declarator *declarator) {
    *declarator = (Declarator){.loc = f->token.loc, .attributes = specifiers->attributes};
    Attributes *attributes = &declarator->attributes;
    if (!specifiers->type)
        FAIL(f, declarator->loc, "an inferred type needs a plain name and an initializer");
    parse_attributes(f, attributes);
    Step *steps = parse_steps(f, naming, declarator);
    if (accept(f, KW_ASM)) {
        expect(f, TOKEN_LPAREN);
        declarator->assembly_name = parse_text(f);
        expect(f, TOKEN_RPAREN);
    }
    parse_attributes(f, attributes);
    if (attributes->mode && steps)
        FAIL(f, declarator->loc, "attribute 'mode' is supported only on arithmetic types");
    declarator->type = attributes_resize(f, attributes, specifiers->type, declarator->loc);
    if (attributes->may_alias)
        declarator->type = type_with_attributes(&f->types, declarator->type, 0, true);
    const Type *specified = declarator->type;
    for (; steps; steps = steps->next)
        apply_step(f, steps, declarator);
    if (attributes->convention)
        give_convention(f, declarator, specified);
    if (f->debug && specifiers->typedef_name && declarator->name)
        debug_note_typedef(f, declarator->name, declarator->loc, specifiers->typedef_name);
}

Type *parse_type_name(Front *f, Expr **sizes) {
    Expr *outer_sizes = take_pending_sizes(f);
    Specifiers specifiers;
    Declarator declarator;
    if (!starts_type(f, f->token))
        parser_expected(f, "a type name");
    parse_specifiers(f, &specifiers);
    parse_declarator(f, &specifiers, NAME_FORBIDDEN, &declarator);
    if (specifiers.storage)
        FAIL(f, declarator.loc, "a type name cannot have a storage class");
    *sizes = f->at.pending_sizes;
    f->at.pending_sizes = outer_sizes;
    uint32_t align = declarator.attributes.align;
    return align ? type_with_attributes(&f->types, declarator.type, align, false) : declarator.type;
}
