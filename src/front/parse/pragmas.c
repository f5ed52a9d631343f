/* pragmas.c: the pragmas that bear on declarations: pack, weak, STDC, and some of GCC's.
 *
 * They may stand between any two tokens, so they read the preprocessor directly. */
#include "front/parse/parser.h"

enum { MAX_PRAGMA_TOKENS = 64 };

typedef struct {
    Token tokens[MAX_PRAGMA_TOKENS];
    uint32_t count, next;
} Pragma;

static bool take(Pragma *pragma, TokenKind kind) {
    bool is_there = pragma->next < pragma->count && pragma->tokens[pragma->next].kind == kind;
    pragma->next += is_there;
    return is_there;
}

static Name taken_text(const Pragma *pragma) {
    return pragma->tokens[pragma->next - 1].text;
}

static bool take_word(Front *f, Pragma *pragma, const char *word) {
    if (!take(pragma, TOKEN_NAME))
        return false;
    bool is_there = !strcmp(spelled(f, taken_text(pragma)), word);
    pragma->next -= !is_there;
    return is_there;
}

static bool read_pack(Front *f, Pragma *pragma) {
    if (!take(pragma, TOKEN_LPAREN))
        return false;
    if (take_word(f, pragma, "pop")) {
        f->pack = f->pack_stack.count ? VEC_POP(&f->pack_stack) : 0;
        return take(pragma, TOKEN_RPAREN);
    }
    if (take_word(f, pragma, "push")) {
        VEC_PUSH(NULL, &f->pack_stack, f->pack);
        take(pragma, TOKEN_COMMA);
    } else {
        f->pack = 0;
    }
    if (take(pragma, TOKEN_NUMBER)) {
        unsigned long pack = strtoul(spelled(f, taken_text(pragma)), NULL, 0);
        if (pack > 16 || pack & (pack - 1))
            return false;
        f->pack = pack;
    }
    return take(pragma, TOKEN_RPAREN);
}

static bool read_weak(Front *f, Pragma *pragma) {
    if (!take(pragma, TOKEN_NAME))
        return false;
    VEC_PUSH(NULL, &f->weak_names, taken_text(pragma));
    bool has_target = take(pragma, TOKEN_ASSIGN) && take(pragma, TOKEN_NAME);
    VEC_PUSH(NULL, &f->weak_names, has_target ? taken_text(pragma) : NO_NAME);
    return true;
}

static bool read_visibility(Front *f, Pragma *pragma) {
    if (take_word(f, pragma, "pop")) {
        f->visibility_stack.count -= f->visibility_stack.count > 0;
        return true;
    }
    Visibility visibility;
    if (!take_word(f, pragma, "push") || !take(pragma, TOKEN_LPAREN) || !take(pragma, TOKEN_NAME) ||
        !visibility_from_name(spelled(f, taken_text(pragma)), &visibility))
        return false;
    VEC_PUSH(NULL, &f->visibility_stack, visibility);
    return true;
}

static void set_warning(Front *f, const char *prefix, const char *literal) {
    const char *start = "\"-W";
    if (strncmp(literal, start, strlen(start)))
        return;
    const char *flag = literal + strlen(start);
    diag_warning_option(f->context, arena_printf(&f->context->arena, "%s%.*s", prefix,
                                                 (int)strcspn(flag, "\"="), flag));
}

static void read_diagnostic(Front *f, Pragma *pragma) {
    if (take_word(f, pragma, "push")) {
        VEC_PUSH(NULL, &f->diagnostic_stack, diag_mark_options(f->context));
    } else if (take_word(f, pragma, "pop") && f->diagnostic_stack.count) {
        diag_restore_options(f->context, VEC_POP(&f->diagnostic_stack));
    } else if (take_word(f, pragma, "ignored") && take(pragma, TOKEN_STRING)) {
        set_warning(f, "no-", spelled(f, taken_text(pragma)));
    } else if (take_word(f, pragma, "error") && take(pragma, TOKEN_STRING)) {
        set_warning(f, "error=", spelled(f, taken_text(pragma)));
    } else if (take_word(f, pragma, "warning") && take(pragma, TOKEN_STRING)) {
        set_warning(f, "", spelled(f, taken_text(pragma)));
        set_warning(f, "no-error=", spelled(f, taken_text(pragma)));
    }
    warnings_update(f);
}

/* Strictness is never wrong, so within a function it is never turned off. The other standard
 * pragmas only permit. */
static bool read_standard(Front *f, Pragma *pragma) {
    if (!take_word(f, pragma, "FENV_ACCESS"))
        return !take_word(f, pragma, "FENV_ROUND");
    bool is_on = take_word(f, pragma, "ON");
    f->accesses_float_environment = is_on || (f->accesses_float_environment && f->open_braces);
    return is_on || take_word(f, pragma, "OFF") || take_word(f, pragma, "DEFAULT");
}

/* Its options only make the optimizer more careful, so they may outlast a pop_options. */
static bool read_optimize(Front *f, Pragma *pragma) {
    bool is_honoured = pragma->count < MAX_PRAGMA_TOKENS;
    for (const Token *token = pragma->tokens; token != pragma->tokens + pragma->count; token++)
        if (token->kind == TOKEN_STRING)
            is_honoured &= read_optimize_option(&f->optimizing, spelled(f, token->text));
    return is_honoured;
}

static bool is_understood(Front *f, Pragma *pragma) {
    if (take_word(f, pragma, "STDC"))
        return read_standard(f, pragma);
    if (take_word(f, pragma, "pack"))
        return read_pack(f, pragma);
    if (take_word(f, pragma, "weak"))
        return read_weak(f, pragma);
    take_word(f, pragma, "GCC");
    if (take_word(f, pragma, "optimize"))
        return read_optimize(f, pragma);
    if (take_word(f, pragma, "diagnostic"))
        read_diagnostic(f, pragma);
    return !take_word(f, pragma, "visibility") || read_visibility(f, pragma);
}

void parse_pragma(Front *f, SourceLoc loc) {
    Pragma pragma = {0};
    for (Token token; (token = pp_next(f->pp)).kind != TOKEN_PRAGMA_END && token.kind != TOKEN_END;)
        if (pragma.count < MAX_PRAGMA_TOKENS)
            pragma.tokens[pragma.count++] = token;
    if (!is_understood(f, &pragma))
        diag_error(f->context, loc, "this form of '#pragma %s' is not supported",
                   spelled(f, pragma.tokens[0].text));
}
