/* primary.c: names, literals, and the built-ins that have a syntax of their own. */
#include "front/check/builtins.h"
#include "front/parse/parser.h"

/* Any function of the library can be called by its prefixed name, once it is declared. */
static Entity *declared_library_function(Front *f, Lexeme name) {
    const char *text = spelled(f, name.text), *prefix = "__builtin_";
    const char *plain = strncmp(text, prefix, strlen(prefix)) ? text : text + strlen(prefix);
    Entity *function = name_info(f, name_of(&f->context->names, plain))->linked;
    if (!function || function->kind != ENTITY_FUNCTION || !function->is_external ||
        !source_place(f->context, function->loc).is_system)
        FAIL(f, name.loc, "built-in '%s' is not supported", text);
    return function;
}

static _Noreturn void refuse_undeclared(Front *f, Lexeme name) {
    if (name_info(f, name.text)->is_spoiled)
        front_abandon(f);
    name_info(f, name.text)->is_spoiled = true;
    FAIL(f, name.loc, at(f, TOKEN_NAME) ? "unknown type name '%s'%s" : "'%s' is not declared%s",
         spelled(f, name.text), suggest_entity(f, name.text));
}

static Expr *parse_undeclared(Front *f, Lexeme name) {
    const Builtin *builtin = builtin_find(f, name.text);
    if (builtin && builtin->is_library)
        return expr_entity(f, builtin_entity(f, builtin, name.text), name.loc);
    if (!at(f, TOKEN_LPAREN) && builtin)
        FAIL(f, name.loc, "built-in '%s' can only be called", spelled(f, name.text));
    if (!at(f, TOKEN_LPAREN))
        refuse_undeclared(f, name);
    if (builtin) {
        ExprVec args = parse_arguments(f);
        return builtin_call(f, builtin, args.items, args.count, name.loc);
    }
    if (builtin_has_prefix(spelled(f, name.text)))
        return expr_entity(f, declared_library_function(f, name), name.loc);
    return expr_entity(f, declare_implicitly(f, name.text, name.loc), name.loc);
}

static Expr *parse_name(Front *f) {
    Lexeme name = f->token;
    Entity *entity = name_info(f, name.text)->entity;
    if (entity && entity->kind == ENTITY_TYPEDEF)
        parser_expected(f, "an expression");
    bool starts_statement = f->statement_start == f->token_count;
    parser_advance(f);
    if (!entity)
        return parse_undeclared(f, name);
    entity->is_named = true;
    entity->is_read |= !at(f, TOKEN_ASSIGN) || !starts_statement;
    bool has_traits = entity->kind == ENTITY_FUNCTION || entity->kind == ENTITY_STATIC;
    if (has_traits && entity->traits.is_deprecated)
        WARN_OF(f, WARN_DEPRECATED, name.loc, "'%s' is deprecated", spelled(f, name.text));
    return expr_entity(f, entity, name.loc);
}

static Expr *parse_parenthesized(Front *f) {
    parser_advance(f);
    Expr *expr = at(f, TOKEN_LBRACE) ? parse_statement_expression(f) : parse_expression(f);
    expect(f, TOKEN_RPAREN);
    f->latest_parenthesized = expr;
    return expr;
}

static Type *parse_plain_type(Front *f) {
    Expr *sizes;
    return parse_type_name(f, &sizes);
}

static Expr *parse_generic(Front *f, SourceLoc loc) {
    Type *type =
        starts_type(f, f->token) ? parse_plain_type(f) : check_value(f, parse_assignment(f))->type;
    Expr *chosen = NULL, *fallback = NULL;
    while (accept(f, TOKEN_COMMA)) {
        SourceLoc association = f->token.loc;
        Expr *dropped = NULL;
        Expr **slot = accept(f, KW_DEFAULT)                        ? &fallback
                      : type_compatible(parse_plain_type(f), type) ? &chosen
                                                                   : &dropped;
        if (*slot)
            FAIL(f, association, "_Generic has two associations for '%s'", described(f, type));
        expect(f, TOKEN_COLON);
        *slot = parse_assignment(f);
    }
    if (!chosen && !fallback)
        FAIL(f, loc, "_Generic has no association for '%s'", described(f, type));
    return chosen ? chosen : fallback;
}

static Expr *parse_va_arg(Front *f, SourceLoc loc) {
    Expr *list = builtin_va_list_address(f, parse_assignment(f)), *sizes;
    expect(f, TOKEN_COMMA);
    Type *type = type_unqualified(&f->types, parse_type_name(f, &sizes));
    if (!type->is_complete || type->kind == TYPE_ARRAY || type->size_variable)
        FAIL(f, loc, "an argument cannot have type '%s'", described(f, type));
    Expr *argument = expr_node(f, EXPR_VA_ARG, type_promoted_argument(&f->types, type), list, NULL);
    argument->has_effects = true;
    return expr_then(f, sizes, expr_convert(f, argument, type));
}

static Expr *parse_offsetof(Front *f, SourceLoc loc) {
    Expr *origin = expr_constant(f, type_pointer(&f->types, parse_plain_type(f)), 0, loc);
    expect(f, TOKEN_COMMA);
    Expr *part = check_member(f, check_dereference(f, origin, loc), parser_expect_name(f), loc);
    while (!at(f, TOKEN_RPAREN)) {
        if (accept(f, TOKEN_DOT)) {
            part = check_member(f, part, parser_expect_name(f), loc);
        } else {
            expect(f, TOKEN_LBRACKET);
            part = check_index(f, part, parse_expression(f), loc);
            expect(f, TOKEN_RBRACKET);
        }
    }
    return expr_convert(f, check_address(f, part, loc), f->types.size);
}

static Expr *parse_types_compatible(Front *f, SourceLoc loc) {
    Type *first = parse_plain_type(f);
    expect(f, TOKEN_COMMA);
    return expr_int(f, type_compatible_unqualified(first, parse_plain_type(f)), loc);
}

static Expr *parse_choose_expr(Front *f, SourceLoc loc) {
    (void)loc;
    bool takes_first = parse_integer_constant(f, "the condition of __builtin_choose_expr")->bits;
    expect(f, TOKEN_COMMA);
    Expr *first = parse_assignment(f);
    expect(f, TOKEN_COMMA);
    Expr *second = parse_assignment(f);
    return takes_first ? first : second;
}

static Expr *parse_convert_vector(Front *f, SourceLoc loc) {
    Expr *value = check_value(f, parse_assignment(f));
    expect(f, TOKEN_COMMA);
    return vector_convert(f, value, type_unqualified(&f->types, parse_plain_type(f)), loc);
}

/* A keyword, and in parentheses what `parse` reads. */
static Expr *parse_form(Front *f, Expr *(*parse)(Front *, SourceLoc)) {
    SourceLoc loc = f->token.loc;
    parser_advance(f);
    expect(f, TOKEN_LPAREN);
    Expr *expr = parse(f, loc);
    expect(f, TOKEN_RPAREN);
    return expr;
}

static Expr *parse_constant_word(Front *f) {
    Lexeme word = f->token;
    parser_advance(f);
    if (word.kind == KW_FUNCTION_NAME) {
        Type *element = type_add_qualifiers(&f->types, basic_type(f, TYPE_CHAR), QUAL_CONST);
        const char *name = f->at.body ? spelled(f, f->at.body->function->name) : "";
        Expr *string = string_of_text(f, name, element, word.loc);
        string->is_function_name = true;
        return string;
    }
    Type *type = word.kind == KW_NULLPTR ? f->types.void_pointer : basic_type(f, TYPE_BOOL);
    return expr_constant(f, type, word.kind == KW_TRUE, word.loc);
}

Expr *parse_primary(Front *f) {
    switch (f->token.kind) {
    case TOKEN_NAME: return parse_name(f);
    case TOKEN_NUMBER: return parse_number(f);
    case TOKEN_CHARACTER: return parse_character(f);
    case TOKEN_STRING: return parse_string(f);
    case TOKEN_LPAREN: return parse_parenthesized(f);
    case KW_GENERIC: return parse_form(f, parse_generic);
    case KW_VA_ARG: return parse_form(f, parse_va_arg);
    case KW_OFFSETOF: return parse_form(f, parse_offsetof);
    case KW_TYPES_COMPATIBLE: return parse_form(f, parse_types_compatible);
    case KW_CHOOSE_EXPR: return parse_form(f, parse_choose_expr);
    case KW_CONVERT_VECTOR: return parse_form(f, parse_convert_vector);
    case KW_TRUE:
    case KW_FALSE:
    case KW_NULLPTR:
    case KW_FUNCTION_NAME: return parse_constant_word(f);
    default: parser_expected(f, "an expression");
    }
}
