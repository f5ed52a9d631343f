/* macro.c: #define. A system header's macros are only noted, and parsed when first used; the user's
 * are parsed at once, so that mistakes in them are reported. */
#include "front/pp/state.h"

typedef struct {
    Preprocessor *pp;
    Lexer *lexer;
    Macro *macro;
    VEC(Name) parameters;
    TokenVec body;
    bool in_va_opt;
} Definition;

/* Makes `name` an index of a heap vector, with zeroes in the new items. */
#define COVER_NAME(vec, name)                                                                      \
    do {                                                                                           \
        if ((name) >= (vec)->count) {                                                              \
            VEC_RESERVE(NULL, vec, (size_t)(name) + 1);                                            \
            memset((vec)->items + (vec)->count, 0,                                                 \
                   ((name) + 1 - (vec)->count) * sizeof *(vec)->items);                            \
            (vec)->count = (name) + 1;                                                             \
        }                                                                                          \
    } while (0)

void macro_set(Preprocessor *pp, Name name, Macro *macro) {
    COVER_NAME(&pp->macros, name);
    pp->macros.items[name] = macro;
}

Name macro_read_name(Preprocessor *pp) {
    Token token = lexer_next(&pp->input.lexer);
    if (token.kind == TOKEN_END)
        diag_error(pp->context, token.loc, "macro name missing");
    else if (token.kind != TOKEN_NAME)
        diag_error(pp->context, token.loc, "macro name must be an identifier");
    return token.kind == TOKEN_NAME ? token.text : NO_NAME;
}

static bool fail(const Definition *definition, Token token, const char *message) {
    diag_error(definition->pp->context, token.loc, "%s", message);
    return false;
}

static bool add_parameter(Definition *definition, Token token, Name name) {
    IndexVec *numbers = &definition->pp->parameter_of_name;
    COVER_NAME(numbers, name);
    if (numbers->items[name])
        return fail(definition, token, "duplicate macro parameter");
    VEC_PUSH(&definition->pp->context->arena, &definition->parameters, name);
    numbers->items[name] = definition->parameters.count;
    return true;
}

/* parameters: ')' | { name ',' } ( name | name? '...' ) ')' */
static bool parse_parameters(Definition *definition) {
    Token token = lexer_next(definition->lexer);
    if (token.kind == TOKEN_RPAREN)
        return true;
    for (;; token = lexer_next(definition->lexer)) {
        if (token.kind != TOKEN_NAME && token.kind != TOKEN_ELLIPSIS)
            return fail(definition, token, "expected a parameter name");
        bool is_named = token.kind == TOKEN_NAME;
        if (!add_parameter(definition, token, is_named ? token.text : definition->pp->va_args_name))
            return false;
        if (is_named)
            token = lexer_next(definition->lexer);
        if (token.kind == TOKEN_ELLIPSIS) {
            definition->macro->is_variadic = true;
            token = lexer_next(definition->lexer);
        }
        if (token.kind == TOKEN_RPAREN)
            return true;
        if (token.kind != TOKEN_COMMA || definition->macro->is_variadic)
            return fail(definition, token, "expected ')' after the macro's parameters");
    }
}

static Token next_body_token(const Definition *definition) {
    const Preprocessor *pp = definition->pp;
    Token token = lexer_next(definition->lexer);
    if (token.kind != TOKEN_NAME)
        return token;
    if (token.text < pp->parameter_of_name.count && pp->parameter_of_name.items[token.text]) {
        token.kind = (TokenKind)BODY_PARAMETER;
        token.text = pp->parameter_of_name.items[token.text] - 1;
    } else if (token.text == pp->va_opt_name && definition->macro->is_variadic) {
        token.kind = (TokenKind)BODY_VA_OPT;
    }
    return token;
}

static bool parse_replacement(Definition *definition);

static bool parse_va_opt(Definition *definition, Token keyword) {
    if (definition->in_va_opt)
        return fail(definition, keyword, "'__VA_OPT__' cannot appear inside '__VA_OPT__'");
    if (lexer_next(definition->lexer).kind != TOKEN_LPAREN)
        return fail(definition, keyword, "expected '(' after '__VA_OPT__'");
    uint32_t first = definition->body.count;
    definition->in_va_opt = true;
    bool is_sound = parse_replacement(definition);
    definition->in_va_opt = false;
    definition->body.items[first - 1].text = definition->body.count - first;
    return is_sound;
}

/* Adds one operand of ##: a token, `# parameter` or a __VA_OPT__. */
static bool parse_operand(Definition *definition, Token token) {
    if (token.kind == TOKEN_HASH && definition->macro->takes_arguments) {
        Lexer before = *definition->lexer;
        Token operand = next_body_token(definition);
        if (operand.kind >= TOKEN_KIND_COUNT) {
            operand.flags = FLAG_STRINGIFY | (token.flags & FLAG_SPACE);
            token = operand;
        } else if (before.rules.is_assembly) {
            *definition->lexer = before;
        } else {
            return fail(definition, token, "'#' is not followed by a macro parameter");
        }
    }
    VEC_PUSH(NULL, &definition->body, token);
    return token.kind != (TokenKind)BODY_VA_OPT || parse_va_opt(definition, token);
}

/* Up to the end of the line, or to the ')' of a __VA_OPT__. Each ## becomes a flag. */
static bool parse_replacement(Definition *definition) {
    static const char misplaced_paste[] = "'##' cannot appear at either end of a macro expansion";
    TokenVec *body = &definition->body;
    uint32_t first = body->count, last_operand = first;
    Token token = next_body_token(definition);
    token.flags &= ~FLAGS_SPACING;
    for (int depth = 0; token.kind != TOKEN_END; token = next_body_token(definition)) {
        depth += (token.kind == TOKEN_LPAREN) - (token.kind == TOKEN_RPAREN);
        if (depth < 0 && definition->in_va_opt)
            break;
        if (token.kind != TOKEN_HASH_HASH) {
            last_operand = body->count;
            if (!parse_operand(definition, token))
                return false;
        } else if (body->count == first) {
            return fail(definition, token, misplaced_paste);
        } else {
            body->items[last_operand].flags |= FLAG_PASTE;
            definition->macro->has_paste = true;
        }
    }
    if (definition->in_va_opt && token.kind == TOKEN_END)
        return fail(definition, token, "unterminated '__VA_OPT__'");
    if (body->count > first && body->items[last_operand].flags & FLAG_PASTE)
        return fail(definition, token, misplaced_paste);
    return true;
}

/* From just after the name. After an error the macro is an empty one. */
static void parse_definition(Preprocessor *pp, Lexer *lexer, Macro *macro) {
    Definition definition = {.pp = pp, .lexer = lexer, .macro = macro, .body = pp_take_tokens(pp)};
    macro->takes_arguments = lexer_peek(lexer) == '(' && !(lexer->next_flags & FLAG_SPACE);
    if (macro->takes_arguments)
        lexer_next(lexer);
    if ((!macro->takes_arguments || parse_parameters(&definition)) &&
        parse_replacement(&definition)) {
        TokenVec body = definition.body;
        macro->body.items = arena_copy(&pp->context->arena, body.items, body.count * sizeof(Token));
        macro->body.count = body.count;
    }
    macro->parameters = definition.parameters.items;
    macro->parameter_count = definition.parameters.count;
    VEC_FOR_EACH (name, &definition.parameters)
        pp->parameter_of_name.items[*name] = 0;
    pp_return_tokens(pp, definition.body);
}

void macro_parse(Preprocessor *pp, Macro *macro) {
    if (macro->unparsed == NO_LOC)
        return;
    const SourceFile *file = source_file_of(pp->context, macro->unparsed);
    Lexer lexer = lexer_new(pp->context, file, pp->input.lexer.rules);
    lexer.at += macro->unparsed - file->start;
    lexer.in_directive = true;
    macro->unparsed = NO_LOC;
    parse_definition(pp, &lexer, macro);
}

static bool are_tokens_alike(const Preprocessor *pp, Token left, Token right) {
    if (left.kind != right.kind || left.flags != right.flags)
        return false;
    if (left.kind == TOKEN_NUMBER)
        return strcmp(pp_text(pp, left.text), pp_text(pp, right.text)) == 0;
    return left.text == right.text;
}

static bool are_alike(const Preprocessor *pp, const Macro *a, const Macro *b) {
    if (a->builtin || a->takes_arguments != b->takes_arguments ||
        a->is_variadic != b->is_variadic || a->parameter_count != b->parameter_count ||
        a->body.count != b->body.count)
        return false;
    for (uint32_t i = 0; i < a->parameter_count; i++)
        if (a->parameters[i] != b->parameters[i])
            return false;
    for (uint32_t i = 0; i < a->body.count; i++)
        if (!are_tokens_alike(pp, a->body.items[i], b->body.items[i]))
            return false;
    return true;
}

static void check_redefinition(Preprocessor *pp, const Macro *macro) {
    Macro *old = macro_find(pp, macro->name);
    if (!old)
        return;
    macro_parse(pp, old);
    if (are_alike(pp, old, macro))
        return;
    diag_warning(pp->context, macro->loc, "macro-redefined", "'%s' macro redefined",
                 pp_text(pp, macro->name));
    if (old->loc != NO_LOC)
        diag_note(pp->context, old->loc, "previous definition is here");
}

Macro *macro_define(Preprocessor *pp) {
    Lexer *lexer = &pp->input.lexer;
    lexer_peek(lexer);
    SourceLoc loc = lexer_loc(lexer);
    Name name = macro_read_name(pp);
    if (name == pp->defined_name)
        diag_error(pp->context, loc, "'defined' cannot be used as a macro name");
    if (name == NO_NAME || name == pp->defined_name)
        return NULL;
    Macro *macro = ARENA_NEW(&pp->context->arena, Macro);
    macro->name = name;
    macro->loc = loc;
    if (pp->input.is_system) {
        macro->unparsed = lexer_loc(lexer);
    } else {
        parse_definition(pp, lexer, macro);
        check_redefinition(pp, macro);
    }
    macro_set(pp, name, macro);
    return macro;
}

Name pp_macro_at(Preprocessor *pp, SourceLoc loc) {
    loc = source_untagged(pp->context, loc);
    const SourceFile *file = source_file_of(pp->context, loc);
    if (loc - file->start >= file->length)
        return NO_NAME;
    Name name = name_intern(&pp->context->names, file->text + (loc - file->start),
                            diag_token_end(pp->context, loc) - loc);
    return macro_find(pp, name) ? name : NO_NAME;
}

static void note_expansion(Preprocessor *pp, Name name) {
    const Macro *macro = macro_find(pp, name);
    if (macro && macro->loc)
        diag_note(pp->context, macro->loc, "in the expansion of macro '%s'", pp_text(pp, name));
}

/* A place has a tag for each macro between it and the one that the file names. */
void pp_explain_macro(void *data, SourceLoc loc) {
    enum { MAX_INNER_NOTES = 8 };
    Preprocessor *pp = data;
    if (pp->input.lexer.in_directive || pp->call_depth)
        return;
    Name outermost = pp_macro_at(pp, loc), inner;
    for (int i = 0; i < MAX_INNER_NOTES && (inner = source_take_tag(pp->context, &loc)); i++)
        if (inner != outermost)
            note_expansion(pp, inner);
    note_expansion(pp, outermost);
}
