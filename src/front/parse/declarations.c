/* declarations.c: declarations of types, objects and functions, in a block or in the file. */
#include "front/parse/parser.h"

void parse_static_assertion(Front *f) {
    SourceLoc loc = f->token.loc;
    parser_advance(f);
    expect(f, TOKEN_LPAREN);
    bool holds = parse_integer_constant(f, "the condition of a static assertion")->bits;
    const char *message = accept(f, TOKEN_COMMA) ? spelled(f, parse_text(f)) : "";
    expect(f, TOKEN_RPAREN);
    expect(f, TOKEN_SEMICOLON);
    if (!holds)
        diag_error(f->context, loc, "static assertion failed%s%s", *message ? ": " : "", message);
}

static void declare_typedef(Front *f, const Declarator *declarator) {
    const Attributes *attributes = &declarator->attributes;
    Type *type = declarator->type;
    if (attributes->align)
        type = type_with_attributes(&f->types, type, attributes->align, false);
    if (attributes->is_transparent && type->kind == TYPE_UNION && type->tag->member_count)
        type->tag->is_transparent = true;
    declare_unlinked(f, ENTITY_TYPEDEF, declarator->name, type, declarator->loc);
}

static void require_size(Front *f, const Entity *entity) {
    if (!entity->type->is_complete)
        FAIL(f, entity->loc, "'%s' has incomplete type '%s'", spelled(f, entity->name),
             described(f, entity->type));
}

static bool accept_initializer(Front *f, const Entity *entity) {
    if (!accept(f, TOKEN_ASSIGN))
        return false;
    if (entity->type->kind != TYPE_ARRAY)
        require_size(f, entity);
    return true;
}

static void require_fixed_size(Front *f, const Type *type, SourceLoc loc) {
    if (type->size_variable)
        FAIL(f, loc, "an object with static storage cannot have a variable size");
}

/* `value` is the initializer, if it had to be read to learn the type. */
static bool define_static(Front *f, Entity *entity, Expr *value, SourceLoc loc) {
    if (!value && !accept_initializer(f, entity))
        return false;
    if (entity->is_defined)
        FAIL(f, loc, "redefinition of '%s'", spelled(f, entity->name));
    entity->is_tentative = false;
    if (value)
        define_static_value(f, entity, value);
    else
        parse_static_initializer(f, entity);
    return true;
}

static void declare_global(Front *f, const Specifiers *specifiers, const Declarator *declarator,
                           Expr *value) {
    bool is_function = declarator->type->kind == TYPE_FUNCTION;
    Keyword storage = specifiers->storage;
    if ((storage == KW_AUTO && !value) || (storage == KW_STATIC && f->at.scope) ||
        storage == KW_REGISTER)
        FAIL(f, declarator->loc, "'%s' cannot have this storage class here",
             spelled(f, declarator->name));
    require_fixed_size(f, declarator->type, declarator->loc);
    Entity *entity = declare_linked(f, specifiers, declarator);
    if (is_function || f->at.scope)
        return;
    bool was_listed = entity->is_defined || entity->is_tentative || entity->traits.alias;
    bool is_defined = define_static(f, entity, value, declarator->loc);
    if (was_listed || (!is_defined && storage == KW_EXTERN))
        return;
    entity->is_tentative = !is_defined;
    VEC_PUSH(NULL, &f->definitions, entity);
}

static void declare_global_register(Front *f, const Declarator *declarator) {
    const Target *target = f->module->target;
    SourceLoc loc = declarator->loc;
    Mode mode = declarator->type->mode;
    if (!declarator->assembly_name)
        FAIL(f, loc, "a global register variable needs the name of its register");
    HardReg reg = target_find_register(target, spelled(f, declarator->assembly_name));
    if (reg == NO_REG)
        FAIL(f, loc, "unknown register '%s'", spelled(f, declarator->assembly_name));
    if (!mode_is_int(mode) || mode != target->banks[target->registers[reg].bank].mode)
        FAIL(f, loc, "a global register variable must be an integer or pointer of its full width");
    Entity *entity = declare_unlinked(f, ENTITY_STATIC, declarator->name, declarator->type, loc);
    entity->is_register = true;
    entity->traits.assembly_name = declarator->assembly_name;
    regset_add(&f->module->global_registers, reg);
}

static void declare_local_static(Front *f, const Declarator *declarator, Expr *value) {
    require_fixed_size(f, declarator->type, declarator->loc);
    Entity *entity =
        declare_unlinked(f, ENTITY_STATIC, declarator->name, declarator->type, declarator->loc);
    const char *unique =
        arena_printf(f->at.trees, "%s.%u", spelled(f, entity->name), f->local_static_count++);
    entity->traits.assembly_name = name_of(&f->context->names, unique);
    declare_traits(f, entity, declarator);
    if (define_static(f, entity, value, declarator->loc))
        return;
    require_size(f, entity);
    entity->is_defined = true;
    if (entity->traits.flags & SYMF_USED)
        entity_symbol(f, entity);
}

Cleanup *push_cleanup(Front *f, Expr *action, bool frees_array) {
    Cleanup *cleanup = ARENA_NEW(f->at.trees, Cleanup);
    const Cleanup *outer = f->at.cleanups;
    *cleanup = (Cleanup){outer, action, outer ? outer->depth + 1 : 1, frees_array, false};
    f->at.cleanups = cleanup;
    return cleanup;
}

static Expr *allocate_aligned(Front *f, Expr *size, uint32_t align) {
    Type *number = f->types.uintptr;
    Expr *slack =
        expr_constant(f, number, align > f->types.layout->max_align ? align - 1 : 0, size->loc);
    size = expr_binary(f, OP_PLUS, number, expr_convert(f, size, number), slack);
    Expr *start = expr_operation(f, OP_ALLOCA, number, &size, 1, size->loc);
    return expr_binary(f, OP_AND, number, expr_binary(f, OP_PLUS, number, start, slack),
                       expr_unary(f, OP_NOT, number, slack));
}

static void allocate_variable_array(Front *f, Entity *array, StmtList *list) {
    SourceLoc loc = array->loc;
    bool is_cleared = accept(f, TOKEN_ASSIGN);
    if (is_cleared && !(accept(f, TOKEN_LBRACE) && accept(f, TOKEN_RBRACE)))
        FAIL(f, loc, "an object of variable size can have only an empty initializer");
    Expr *setup = NULL;
    Expr *stack =
        expr_save(f, expr_operation(f, OP_STACK_SAVE, f->types.uintptr, NULL, 0, loc), &setup);
    Expr *start = allocate_aligned(f, expr_size_of(f, array->type, loc), entity_align(array));
    array->array_pointer =
        expr_save(f, expr_convert(f, start, f->types.void_pointer), &setup)->entity;
    stmt_append_expression(f, list, setup);
    if (is_cleared) {
        Expr *args[] = {expr_entity(f, array->array_pointer, loc),
                        expr_constant(f, basic_type(f, TYPE_UNSIGNED_CHAR), 0, loc),
                        expr_size_of(f, array->type, loc)};
        stmt_append_expression(f, list,
                               expr_operation(f, OP_SET_MEMORY, args[0]->type, args, 3, loc));
    }
    push_cleanup(f, expr_operation(f, OP_STACK_RESTORE, basic_type(f, TYPE_VOID), &stack, 1, loc),
                 true);
}

static Expr *initialize_local(Front *f, Entity *entity, Expr *value) {
    if (!value && !accept_initializer(f, entity))
        return NULL;
    if (!value && type_is_aggregate(entity->type))
        return expr_initialized(f, entity, parse_initializer(f, &entity->type));
    if (!value)
        value = parse_scalar_initializer(f, entity->type);
    if (expr_is_constant(value) && entity->type->qualifiers == QUAL_CONST) {
        entity->has_constant = true;
        entity->constant = value->bits;
    }
    return expr_store(f, expr_entity(f, entity, entity->loc), value);
}

static void declare_local(Front *f, const Specifiers *specifiers, const Declarator *declarator,
                          Expr *value, StmtList *list) {
    SourceLoc loc = declarator->loc;
    const Attributes *attributes = &declarator->attributes;
    if (attributes->traits.flags & SYMF_IN_CODE_SPACE)
        FAIL(f, loc, "a variable in a block must be static to be in code memory");
    if (attributes->traits.flags & SYMF_THREAD_LOCAL)
        FAIL(f, loc, "a thread-local variable in a block must be static or extern");
    Entity *entity = declare_unlinked(f, ENTITY_LOCAL, declarator->name, declarator->type, loc);
    entity->align = attributes->align;
    entity->is_written = entity->has_initializer =
        value || at(f, TOKEN_ASSIGN) || declarator->assembly_name;
    warn_of_declaration(f, entity, attributes->may_be_unused || attributes->cleanup);
    entity->is_register = specifiers->storage == KW_REGISTER;
    entity->register_name = entity->is_register ? declarator->assembly_name : NO_NAME;
    if (entity->type->size_variable)
        allocate_variable_array(f, entity, list);
    else
        stmt_append_expression(f, list, initialize_local(f, entity, value));
    require_size(f, entity);
    if (attributes->cleanup) {
        Expr *address = check_address(f, expr_entity(f, entity, loc), loc);
        push_cleanup(f, check_call(f, expr_entity(f, attributes->cleanup, loc), &address, 1, loc),
                     false);
    }
}

static void declare(Front *f, const Specifiers *specifiers, const Declarator *declarator,
                    Expr *value, StmtList *list) {
    Keyword storage = specifiers->storage;
    stmt_append_expression(f, list, take_pending_sizes(f));
    if (storage == KW_TYPEDEF)
        declare_typedef(f, declarator);
    else if (storage == KW_REGISTER && !f->at.scope)
        declare_global_register(f, declarator);
    else if (!f->at.scope || storage == KW_EXTERN || declarator->type->kind == TYPE_FUNCTION)
        declare_global(f, specifiers, declarator, value);
    else if (storage == KW_STATIC || specifiers->is_constexpr)
        declare_local_static(f, declarator, value);
    else
        declare_local(f, specifiers, declarator, value, list);
    name_info(f, declarator->name)->entity->is_constexpr = specifiers->is_constexpr;
}

static void parse_inferred(Front *f, const Specifiers *specifiers, StmtList *list) {
    Declarator declarator = {.loc = f->token.loc, .attributes = specifiers->attributes};
    declarator.name = parser_expect_name(f);
    parse_attributes(f, &declarator.attributes);
    expect(f, TOKEN_ASSIGN);
    Expr *value = check_value(f, parse_assignment(f));
    declarator.type = type_add_qualifiers(&f->types, value->type, specifiers->qualifiers);
    declare(f, specifiers, &declarator, check_assignable(f, value, value->type, "initialization"),
            list);
}

static bool at_function_body(Front *f, const Declarator *declarator) {
    const Parameters *parameters = declarator->parameters;
    if (!parameters)
        return false;
    return at(f, TOKEN_LBRACE) ||
           (parameters->is_old_style && parameters->entities.count && at_declaration(f));
}

/* False if it was a function's definition, which ends the declaration. */
static bool parse_init_declarator(Front *f, const Specifiers *specifiers, StmtList *list) {
    Declarator declarator;
    parse_declarator(f, specifiers, NAME_REQUIRED, &declarator);
    if (specifiers->is_implicit_int && f->dialect->standard >= STD_C99)
        WARN(f, declarator.loc, "implicit-int", "type of '%s' defaults to 'int'",
             spelled(f, declarator.name));
    if (!at_function_body(f, &declarator)) {
        declare(f, specifiers, &declarator, NULL, list);
        return true;
    }
    if (f->at.scope)
        FAIL(f, declarator.loc, "nested functions are not supported");
    parse_function_definition(f, specifiers, &declarator);
    return false;
}

void parse_declarators(Front *f, const Specifiers *specifiers, StmtList *list) {
    if (accept(f, TOKEN_SEMICOLON)) {
        stmt_append_expression(f, list, take_pending_sizes(f));
        return;
    }
    do {
        if (!specifiers->type)
            parse_inferred(f, specifiers, list);
        else if (!parse_init_declarator(f, specifiers, list))
            return;
    } while (accept(f, TOKEN_COMMA));
    expect(f, TOKEN_SEMICOLON);
}

void parse_declaration(Front *f, StmtList *list) {
    Specifiers specifiers;
    parse_specifiers(f, &specifiers);
    /* An inline function's tree may have to wait for its first use. */
    if (specifiers.is_inline && !f->at.scope)
        f->at.trees = &f->context->arena;
    parse_declarators(f, &specifiers, list);
}

Expr *parse_compound_literal(Front *f, Type *type, SourceLoc loc) {
    if (type->size_variable || (!type->is_complete && type->kind != TYPE_ARRAY))
        FAIL(f, loc, "a compound literal cannot have type '%s'", described(f, type));
    bool is_static =
        !f->at.body || f->at.in_static_initializer || type->qualifiers & QUAL_CODE_SPACE;
    Entity *entity = entity_new(f, is_static ? ENTITY_STATIC : ENTITY_LOCAL, NO_NAME, type, loc);
    entity->is_address_taken = true;
    if (!is_static)
        return expr_initialized(f, entity, parse_initializer(f, &entity->type));
    parse_static_initializer(f, entity);
    return expr_entity(f, entity, loc);
}
