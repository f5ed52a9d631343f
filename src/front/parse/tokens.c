/* tokens.c: the parser's stream of tokens, its keywords, and recovery from errors. */
#include "front/parse/parser.h"

typedef enum { ALWAYS, GNU, GNU_OR_C99, C99, GNU_OR_C23, C23 } Availability;

static const struct {
    const char *name;
    Keyword keyword;
    Availability availability;
} keywords[] = {
#define KEYWORD(name, id) {name, KW_##id, ALWAYS},
#define GNU_SPELLINGS(name, id) KEYWORD("__" name, id) KEYWORD("__" name "__", id)
#define KEYWORD_IN(availability, name, id) {name, KW_##id, availability},
#include "front/parse/keywords.def"
};

static bool is_available(const Dialect *dialect, Availability availability) {
    switch (availability) {
    case GNU: return dialect->is_gnu;
    case GNU_OR_C99: return dialect->is_gnu || dialect->standard >= STD_C99;
    case C99: return dialect->standard >= STD_C99;
    case GNU_OR_C23: return dialect->is_gnu || dialect->standard >= STD_C23;
    case C23: return dialect->standard >= STD_C23;
    default: return true;
    }
}

bool parser_is_builtin_keyword(const char *name) {
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (keywords[i].keyword >= KW_VA_ARG && !strcmp(keywords[i].name, name))
            return true;
    return false;
}

static Lexeme read_token(Front *f) {
    Token token = pp_next(f->pp);
    while (token.kind == TOKEN_PRAGMA) {
        parse_pragma(f, token.loc);
        token = pp_next(f->pp);
    }
    int keyword = token.kind == TOKEN_NAME ? name_info(f, token.text)->keyword : 0;
    return (Lexeme){keyword ? keyword : token.kind, token.text, token.loc};
}

void parser_start(Front *f) {
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (is_available(f->dialect, keywords[i].availability))
            name_info(f, name_of(&f->context->names, keywords[i].name))->keyword =
                keywords[i].keyword;
    f->types.code_space = target_code_space(f->module->target);
    if (f->types.code_space)
        name_info(f, name_of(&f->context->names, f->types.code_space))->keyword = KW_CODE_SPACE;
    f->token = read_token(f);
}

void parser_advance(Front *f) {
    f->open_braces += at(f, TOKEN_LBRACE) - at(f, TOKEN_RBRACE);
    f->previous_loc = f->token.loc;
    f->token_count++;
    f->token = f->has_next_token ? f->next_token : read_token(f);
    f->has_next_token = false;
}

Lexeme parser_peek(Front *f) {
    if (!f->has_next_token)
        f->next_token = read_token(f);
    f->has_next_token = true;
    return f->next_token;
}

static const char *spelling(const Front *f, int kind, Name text) {
    Token token = {.kind = kind >= TOKEN_KIND_COUNT ? TOKEN_NAME : kind, .text = text};
    return token_spelling(&f->context->names, token);
}

void parser_expected(Front *f, const char *what) {
    Lexeme token = f->token;
    if (token.kind == TOKEN_END)
        diag_fatal(f->context, token.loc, "expected %s at the end of the file", what);
    FAIL(f, token.loc, "expected %s before '%s'", what, spelling(f, token.kind, token.text));
}

static bool starts_line(const Front *f) {
    return source_place(f->context, f->token.loc).line !=
           source_place(f->context, f->previous_loc).line;
}

void parser_expected_token(Front *f, int kind) {
    if (kind == TOKEN_SEMICOLON && f->previous_loc && !at(f, TOKEN_END) &&
        (at(f, TOKEN_RBRACE) || starts_line(f))) {
        diag_error(f->context, diag_token_end(f->context, f->previous_loc), "expected ';'");
        return;
    }
    parser_expected(f, arena_printf(f->at.trees, "'%s'", spelling(f, kind, NO_NAME)));
}

Name parser_expect_name(Front *f) {
    Name name = f->token.text;
    if (!accept(f, TOKEN_NAME))
        parser_expected(f, "an identifier");
    return name;
}

void parser_skip_brackets(Front *f) {
    uint32_t depth = 0;
    do {
        if (at(f, TOKEN_END))
            parser_expected(f, "a closing bracket");
        depth += at(f, TOKEN_LPAREN) || at(f, TOKEN_LBRACKET) || at(f, TOKEN_LBRACE);
        depth -= at(f, TOKEN_RPAREN) || at(f, TOKEN_RBRACKET) || at(f, TOKEN_RBRACE);
        parser_advance(f);
    } while (depth);
}

/* What follows a closing brace belongs to the same statement if it cannot start another. */
static bool continues_statement(const Front *f) {
    return at(f, KW_ELSE) || at(f, TOKEN_RPAREN) || at(f, TOKEN_COMMA) || at(f, TOKEN_SEMICOLON);
}

static void skip_statement(Front *f, uint32_t open_braces) {
    while (!at(f, TOKEN_END)) {
        if (at(f, TOKEN_RBRACE) && f->open_braces == open_braces &&
            (f->at.scope || f->at.in_record))
            return;
        if (at(f, TOKEN_NAME))
            name_info(f, f->token.text)->is_spoiled = true;
        bool may_end = at(f, TOKEN_SEMICOLON) || at(f, TOKEN_RBRACE);
        parser_advance(f);
        if (may_end && (int32_t)(f->open_braces - open_braces) <= 0 && !continues_statement(f))
            return;
    }
}

static bool succeeds(Front *f, void (*parse)(Front *, void *), void *list) {
    jmp_buf recovery;
    f->recovery = &recovery;
    if (setjmp(recovery))
        return false;
    parse(f, list);
    return true;
}

void parser_attempt(Front *f, void (*parse)(Front *, void *), void *list) {
    jmp_buf *outer = f->recovery;
    Position start = f->at;
    uint32_t open_braces = f->open_braces;
    if (!succeeds(f, parse, list)) {
        while (f->at.scope > start.scope)
            scope_leave(f);
        f->at = start;
        skip_statement(f, open_braces);
    }
    f->recovery = outer;
}
