/* directive.c: tells directives apart, and obeys the small ones. */
#include "front/pp/state.h"

static const char *const directive_names[DIRECTIVE_UNKNOWN] = {
    [DIRECTIVE_DEFINE] = "define",
    [DIRECTIVE_ENDIF] = "endif",
    [DIRECTIVE_IF] = "if",
    [DIRECTIVE_IFDEF] = "ifdef",
    [DIRECTIVE_IFNDEF] = "ifndef",
    [DIRECTIVE_ELSE] = "else",
    [DIRECTIVE_INCLUDE] = "include",
    [DIRECTIVE_UNDEF] = "undef",
    [DIRECTIVE_ELIF] = "elif",
    [DIRECTIVE_ELIFDEF] = "elifdef",
    [DIRECTIVE_ELIFNDEF] = "elifndef",
    [DIRECTIVE_INCLUDE_NEXT] = "include_next",
    [DIRECTIVE_INCLUDE_MACROS] = INCLUDE_MACROS_DIRECTIVE,
    [DIRECTIVE_EMBED] = "embed",
    [DIRECTIVE_LINE] = "line",
    [DIRECTIVE_ERROR] = "error",
    [DIRECTIVE_WARNING] = "warning",
    [DIRECTIVE_PRAGMA] = "pragma",
    [DIRECTIVE_IDENT] = "ident",
    [DIRECTIVE_SCCS] = "sccs",
};

void pp_intern_directives(Preprocessor *pp) {
    for (Directive directive = 0; directive < DIRECTIVE_UNKNOWN; directive++)
        pp->directive_names[directive] = name_of(&pp->context->names, directive_names[directive]);
}

Directive pp_classify_directive(const Preprocessor *pp, Token name) {
    Directive directive = name.kind == TOKEN_NAME ? 0 : DIRECTIVE_UNKNOWN;
    while (directive < DIRECTIVE_UNKNOWN && pp->directive_names[directive] != name.text)
        directive++;
    return directive;
}

void pp_expect_line_end(Preprocessor *pp, Directive directive) {
    Token token = pp_next_unexpanded(pp);
    if (token.kind != TOKEN_END)
        diag_warning(pp->context, token.loc, "extra-tokens", "extra tokens at the end of #%s",
                     directive_names[directive]);
}

void pp_end_directive(Preprocessor *pp) {
    pp_pop_frames(pp);
    pp->pending_flags = 0;
    lexer_skip_line(&pp->input.lexer);
    pp->input.lexer.in_directive = false;
}

SourceLoc pp_next_line(Preprocessor *pp) {
    Lexer *lexer = &pp->input.lexer;
    lexer_skip_line(lexer);
    return lexer_loc(lexer) + (lexer->at != lexer->end);
}

static void run_define(Preprocessor *pp) {
    Macro *macro = macro_define(pp);
    if (macro && pp->printer)
        printer_show_definition(pp->printer, macro->name, macro);
}

static void run_include_macros(Preprocessor *pp) {
    Printer *printer = pp->printer;
    uint32_t depth = pp->outer_inputs.count;
    pp->printer = NULL;
    pp_run_include(pp, DIRECTIVE_INCLUDE);
    TokenKind kind;
    do
        kind = pp_next_unexpanded(pp).kind;
    while (kind != TOKEN_END && pp->outer_inputs.count > depth);
    pp->printer = printer;
    pp->comments.count = 0;
}

static void run_undef(Preprocessor *pp) {
    Name name = macro_read_name(pp);
    if (name == NO_NAME)
        return;
    if (macro_find(pp, name))
        macro_set(pp, name, NULL);
    if (pp->printer)
        printer_show_definition(pp->printer, name, NULL);
    pp_expect_line_end(pp, DIRECTIVE_UNDEF);
}

/* The message is not cut into tokens, since it may well hold a lone quote. */
static void run_message(Preprocessor *pp, Directive directive, Token name) {
    Lexer *lexer = &pp->input.lexer;
    lexer_peek(lexer);
    const char *at = lexer->at;
    lexer_skip_line(lexer);
    Buffer *text = &pp->scratch;
    text->length = 0;
    for (; at < lexer->at; at++) {
        if (at[0] == '\\' && at[1] == '\n')
            at++;
        else
            buffer_char(text, *at);
    }
    if (directive == DIRECTIVE_ERROR)
        diag_error(pp->context, name.loc, "#error %s", buffer_string(text));
    else
        diag_warning(pp->context, name.loc, "cpp", "#warning %s", buffer_string(text));
}

static bool parse_line_number(Preprocessor *pp, Token token, uint32_t *line) {
    const char *digits = token.kind == TOKEN_NUMBER ? pp_text(pp, token.text) : "none";
    unsigned long long value = strtoull(digits, NULL, 10);
    if (digits[strspn(digits, "0123456789")] || value > INT32_MAX) {
        diag_error(pp->context, token.loc, "expected a line number, up to %d", INT32_MAX);
        return false;
    }
    *line = (uint32_t)value;
    return true;
}

static const char *decode_path(Preprocessor *pp, const char *literal) {
    Buffer *path = &pp->scratch;
    path->length = 0;
    for (const char *at = literal + 1; *at && *at != '"';)
        buffer_char(path, (char)(*at == '\\' ? pp_read_escape(&at) : (uint8_t)*at++));
    return pp_text(pp, name_of(&pp->context->names, buffer_string(path)));
}

/* line: number [ "path" ], and in a line marker also flags, of which 3 means a system header. */
static void run_line(Preprocessor *pp, Token number, bool is_marker) {
    SourcePlace place = source_place(pp->context, number.loc);
    if (!parse_line_number(pp, number, &place.line))
        return;
    Token token = pp_next(pp);
    if (token.kind == TOKEN_STRING && pp_text(pp, token.text)[0] == '"') {
        place.path = decode_path(pp, pp_text(pp, token.text));
        place.is_system &= !is_marker;
    } else if (token.kind != TOKEN_END) {
        diag_error(pp->context, token.loc, "expected a file name in double quotes");
        return;
    }
    if (!is_marker)
        pp_expect_line_end(pp, DIRECTIVE_LINE);
    while (is_marker && (token = pp_next(pp)).kind == TOKEN_NUMBER)
        place.is_system |= strcmp(pp_text(pp, token.text), "3") == 0;
    SourceLoc next_line = pp_next_line(pp);
    source_rename(pp->context, next_line, place);
    if (pp->printer)
        printer_change_file(pp->printer, next_line, CHANGE_NONE);
}

static void run_unknown(Preprocessor *pp, Token name) {
    if (name.kind == TOKEN_NUMBER)
        run_line(pp, name, true);
    else if (name.kind != TOKEN_END)
        diag_error(pp->context, name.loc, "invalid preprocessing directive '#%s'",
                   pp_spelling(pp, name));
}

/* #include, #embed and #pragma end the directive themselves, as they leave something to be read. */
static void obey(Preprocessor *pp, Directive directive, Token hash, Token name) {
    switch (directive) {
    case DIRECTIVE_INCLUDE:
    case DIRECTIVE_INCLUDE_NEXT: pp_run_include(pp, directive); return;
    case DIRECTIVE_EMBED: pp_run_embed(pp, hash.loc); return;
    case DIRECTIVE_PRAGMA: pp_run_pragma(pp, &pp->input.lexer, hash.loc); return;
    case DIRECTIVE_INCLUDE_MACROS: run_include_macros(pp); return;
    case DIRECTIVE_DEFINE: run_define(pp); break;
    case DIRECTIVE_UNDEF: run_undef(pp); break;
    case DIRECTIVE_LINE: run_line(pp, pp_next(pp), false); break;
    case DIRECTIVE_ERROR:
    case DIRECTIVE_WARNING: run_message(pp, directive, name); break;
    case DIRECTIVE_IDENT:
    case DIRECTIVE_SCCS: break;
    case DIRECTIVE_UNKNOWN: run_unknown(pp, name); break;
    default: pp_run_conditional(pp, directive, hash); break;
    }
    pp_end_directive(pp);
}

bool pp_run_directive(Preprocessor *pp, Token hash) {
    Lexer *lexer = &pp->input.lexer;
    const char *after_hash = lexer->at;
    lexer->in_directive = true;
    Token name = lexer_next(lexer);
    Directive directive = pp_classify_directive(pp, name);
    if (directive == DIRECTIVE_UNKNOWN && lexer->rules.is_assembly) {
        lexer->at = after_hash;
        lexer->in_directive = false;
        return false;
    }
    obey(pp, directive, hash, name);
    return true;
}
