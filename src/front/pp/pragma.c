/* pragma.c: #pragma and _Pragma. Some are ours, a few are the parser's, and the rest mean nothing
 * to mdcc, though -E keeps them. */
#include "front/pp/state.h"

typedef struct {
    TokenSpan operands; /* what follows the pragma's name */
    SourceLoc loc;
} Pragma;

/* The contents of the first string among the operands, or null after an error. */
static const char *string_operand(Preprocessor *pp, Pragma pragma) {
    for (uint32_t i = 0; i < pragma.operands.count; i++) {
        Token token = pragma.operands.items[i];
        const char *text = pp_spelling(pp, token);
        if (token.kind == TOKEN_STRING && text[0] == '"')
            return arena_strndup(&pp->context->arena, text + 1, strlen(text + 2));
    }
    diag_error(pp->context, pragma.loc, "expected a string in this pragma");
    return NULL;
}

static void run_once(Preprocessor *pp, Pragma pragma) {
    (void)pragma;
    pp_set_once_only(pp);
}

static void run_push_macro(Preprocessor *pp, Pragma pragma) {
    const char *text = string_operand(pp, pragma);
    if (!text)
        return;
    Name name = name_of(&pp->context->names, text);
    VEC_PUSH(&pp->context->arena, &pp->saved_macros, (SavedMacro){name, macro_find(pp, name)});
}

static void run_pop_macro(Preprocessor *pp, Pragma pragma) {
    const char *text = string_operand(pp, pragma);
    if (!text)
        return;
    Name name = name_of(&pp->context->names, text);
    for (uint32_t i = pp->saved_macros.count; i-- > 0;) {
        SavedMacro *saved = &pp->saved_macros.items[i];
        if (saved->name == name) {
            macro_set(pp, name, saved->macro);
            memmove(saved, saved + 1, (--pp->saved_macros.count - i) * sizeof *saved);
            return;
        }
    }
}

static void run_system_header(Preprocessor *pp, Pragma pragma) {
    if (!pp->input.header)
        return;
    SourcePlace place = source_place(pp->context, pragma.loc);
    place.is_system = pp->input.is_system = true;
    source_rename(pp->context, pragma.loc, place);
}

static void run_warning(Preprocessor *pp, Pragma pragma) {
    const char *text = string_operand(pp, pragma);
    if (text)
        diag_warning(pp->context, pragma.loc, "cpp", "%s", text);
}

static void run_error(Preprocessor *pp, Pragma pragma) {
    const char *text = string_operand(pp, pragma);
    if (text)
        diag_error(pp->context, pragma.loc, "%s", text);
}

/* For one that would change what the program means. */
static void refuse(Preprocessor *pp, Pragma pragma) {
    diag_error(pp->context, pragma.loc, "this pragma is not supported");
}

typedef struct {
    bool is_gnu; /* "GCC" comes before the name */
    const char *name;
    void (*run)(Preprocessor *pp, Pragma pragma); /* null if it is the parser's */
} KnownPragma;

static const KnownPragma known_pragmas[] = {
    {false, "once", run_once},
    {false, "push_macro", run_push_macro},
    {false, "pop_macro", run_pop_macro},
    {true, "system_header", run_system_header},
    {true, "warning", run_warning},
    {true, "error", run_error},
    {false, "scalar_storage_order", refuse},
    {false, "redefine_extname", refuse},
    {false, "pack", NULL},
    {false, "weak", NULL},
    {false, "STDC", NULL},
    {true, "visibility", NULL},
    {true, "diagnostic", NULL},
    {true, "optimize", NULL},
};

/* Moves `words` past the name, if it is known. */
static const KnownPragma *identify(const Preprocessor *pp, TokenSpan *words) {
    bool is_gnu = words->count > 0 && pp_is_word(pp, words->items[0], "GCC");
    uint32_t length = is_gnu ? 2 : 1;
    for (size_t i = 0; words->count >= length && i < COUNT_OF(known_pragmas); i++) {
        const KnownPragma *known = &known_pragmas[i];
        if (known->is_gnu == is_gnu && pp_is_word(pp, words->items[length - 1], known->name)) {
            *words = (TokenSpan){words->items + length, words->count - length};
            return known;
        }
    }
    return NULL;
}

void pp_run_pragma(Preprocessor *pp, Lexer *lexer, SourceLoc loc) {
    TokenVec tokens = pp_take_tokens(pp);
    VEC_PUSH(NULL, &tokens, (Token){.kind = TOKEN_PRAGMA, .loc = loc});
    for (Token token; (token = lexer_next(lexer)).kind != TOKEN_END;) {
        token.flags = (token.flags & ~FLAG_LINE_START) | FLAG_FINAL;
        VEC_PUSH(NULL, &tokens, token);
    }
    lexer->in_directive = false;

    Pragma pragma = {{tokens.items + 1, tokens.count - 1}, loc};
    const KnownPragma *known = identify(pp, &pragma.operands);
    if (known && known->run)
        known->run(pp, pragma);
    if (known ? !known->run : pp->printer != NULL) {
        VEC_PUSH(NULL, &tokens, (Token){.kind = TOKEN_PRAGMA_END, .loc = loc});
        pp_push_tokens(pp, tokens, NULL);
    } else {
        pp_return_tokens(pp, tokens);
    }
}

/* The text of a _Pragma's string, as a file that `loc` includes. */
static const SourceFile *destringize(Preprocessor *pp, Name literal, SourceLoc loc) {
    Buffer *text = &pp->scratch;
    text->length = 0;
    for (const char *at = strchr(pp_text(pp, literal), '"') + 1; *at && *at != '"'; at++) {
        at += at[0] == '\\' && (at[1] == '"' || at[1] == '\\');
        buffer_char(text, *at);
    }
    const SourceFile *file = source_from_text(pp->context, "<_Pragma>", text->data, text->length);
    return source_reopen(pp->context, file, loc);
}

/* In an argument it waits for the rescan, so that it acts where, and as often as, it is used. */
bool pp_pragma_operator(Preprocessor *pp, Token *token) {
    if (pp->call_depth > 0 || pp->input.lexer.in_directive)
        return true;
    pp_deepen_calls(pp, token->loc);
    Token string = {0};
    bool is_sound = pp_next(pp).kind == TOKEN_LPAREN &&
                    (string = pp_next(pp)).kind == TOKEN_STRING && pp_next(pp).kind == TOKEN_RPAREN;
    pp->call_depth--;
    if (!is_sound) {
        diag_error(pp->context, token->loc, "_Pragma takes a string in parentheses");
        return false;
    }
    const SourceFile *file = destringize(pp, string.text, token->loc);
    Lexer lexer = lexer_new(pp->context, file, pp->input.lexer.rules);
    lexer.in_directive = true;
    pp_run_pragma(pp, &lexer, token->loc);
    return false;
}
