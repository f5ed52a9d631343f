/* substitute.c: one use of a macro: its arguments, and its body with them put in, # and ## done. */
#include "front/pp/state.h"

enum { FEW_ARGUMENTS = 16 };

typedef struct {
    uint32_t first, count;
} Range;

typedef struct {
    Range raw, expanded;
    bool is_expanded;
    bool has_macros;
    uint8_t spacing_before, spacing_after; /* left by macros at its ends that give no tokens */
} Argument;

typedef struct {
    Preprocessor *pp;
    const Macro *macro;
    SourceLoc loc;
    TokenVec raw, expanded; /* of all the arguments */
    Argument *arguments;
    bool omits_variadic; /* which differs from passing an empty one */
} Call;

/* A replacement on its way. */
typedef struct {
    TokenVec *tokens;
    bool is_pasting; /* ## comes before the next operand */
    bool has_left;   /* and what came before the ## was not empty */
    uint8_t spacing; /* for the next token that is added */
} Output;

/* Reads one argument, and gives the token that ends it. */
static Token read_argument(Call *call, Argument *argument, bool takes_commas) {
    *argument = (Argument){.raw.first = call->raw.count};
    for (uint32_t depth = 0;;) {
        Token token = pp_next_unexpanded(call->pp);
        bool is_separator = token.kind == TOKEN_COMMA && !takes_commas;
        if (token.kind == TOKEN_END || (depth == 0 && (token.kind == TOKEN_RPAREN || is_separator)))
            return token;
        depth += (token.kind == TOKEN_LPAREN) - (token.kind == TOKEN_RPAREN);
        if (token.flags & FLAG_LINE_START)
            token.flags = (token.flags & ~FLAG_LINE_START) | FLAG_SPACE;
        if (token.kind == TOKEN_NAME && macro_find(call->pp, token.text))
            argument->has_macros = true;
        VEC_PUSH(NULL, &call->raw, token);
        argument->raw.count++;
    }
}

static bool check_argument_count(Call *call, uint32_t count) {
    const Macro *macro = call->macro;
    bool is_empty = count == 1 && call->raw.count == 0;
    if (macro->is_variadic && count + 1 == macro->parameter_count) {
        call->arguments[count] = (Argument){0};
        call->omits_variadic = true;
        return true;
    }
    if (count == macro->parameter_count || (is_empty && macro->parameter_count == 0)) {
        call->omits_variadic = is_empty && call->pp->options.dialect->is_gnu;
        return true;
    }
    uint32_t needed = macro->parameter_count - macro->is_variadic;
    diag_error(call->pp->context, call->loc, "macro '%s' takes %s%u argument%s, but is given %u",
               pp_text(call->pp, macro->name), macro->is_variadic ? "at least " : "", needed,
               needed == 1 ? "" : "s", count);
    diag_note(call->pp->context, macro->loc, "it is defined here");
    return false;
}

static bool read_arguments(Call *call) {
    const Macro *macro = call->macro;
    uint32_t count = 0;
    pp_next_unexpanded(call->pp); /* the '(' */
    Token last;
    do {
        Argument surplus;
        Argument *argument = count < macro->parameter_count ? &call->arguments[count] : &surplus;
        count++;
        last = read_argument(call, argument, macro->is_variadic && count == macro->parameter_count);
    } while (last.kind == TOKEN_COMMA);
    if (last.kind == TOKEN_RPAREN)
        return check_argument_count(call, count);
    diag_error(call->pp->context, call->loc, "unterminated call of macro '%s'",
               pp_text(call->pp, macro->name));
    return false;
}

static TokenSpan span_of(const TokenVec *tokens, Range range) {
    return (TokenSpan){range.count ? tokens->items + range.first : NULL, range.count};
}

static TokenSpan raw_argument(const Call *call, uint32_t index) {
    return span_of(&call->raw, call->arguments[index].raw);
}

/* Valid until another argument is expanded. */
static TokenSpan expanded_argument(Call *call, uint32_t index) {
    Argument *argument = &call->arguments[index];
    if (!argument->has_macros)
        return raw_argument(call, index);
    if (!argument->is_expanded) {
        uint32_t first = call->expanded.count;
        Token *opening = &call->raw.items[argument->raw.first], as_written = *opening;
        opening->flags &= ~FLAG_SPACE;
        argument->spacing_after =
            pp_expand_alone(call->pp, raw_argument(call, index), &call->expanded);
        *opening = as_written;
        if (call->expanded.count > first)
            argument->spacing_before = call->expanded.items[first].flags & FLAG_SPACE;
        argument->expanded = (Range){first, call->expanded.count - first};
        argument->is_expanded = true;
    }
    return span_of(&call->expanded, argument->expanded);
}

static void write_escaped(Buffer *out, const Names *names, Name literal) {
    const char *text = name_text(names, literal);
    for (uint32_t i = 0; i < name_length(names, literal); i++) {
        if (text[i] == '"' || text[i] == '\\')
            buffer_char(out, '\\');
        buffer_char(out, text[i]);
    }
}

static Token stringify(const Call *call, TokenSpan tokens) {
    Names *names = &call->pp->context->names;
    Buffer *text = &call->pp->scratch;
    text->length = 0;
    buffer_char(text, '"');
    for (uint32_t i = 0; i < tokens.count; i++) {
        Token token = tokens.items[i];
        if (i > 0 && token.flags & FLAG_SPACE)
            buffer_char(text, ' ');
        if (token.kind == TOKEN_STRING || token.kind == TOKEN_CHARACTER)
            write_escaped(text, names, token.text);
        else
            token_write(text, names, token);
    }
    size_t backslashes = 0;
    while (text->data[text->length - 1 - backslashes] == '\\')
        backslashes++;
    if (backslashes % 2) {
        diag_warning(call->pp->context, call->loc, NULL, "'#' drops a final backslash");
        text->length--;
    }
    buffer_char(text, '"');
    return (Token){TOKEN_STRING, 0, name_intern(names, text->data, text->length), call->loc};
}

/* False, with `left` unchanged, if the two don't make one token. */
static bool paste(const Call *call, Token *left, Token right) {
    Preprocessor *pp = call->pp;
    Buffer *text = &pp->scratch;
    text->length = 0;
    token_write(text, &pp->context->names, *left);
    token_write(text, &pp->context->names, right);
    if (lexer_first_length(&pp->input.lexer, text) != text->length) {
        if (pp->options.language != INPUT_ASSEMBLY)
            diag_error(pp->context, call->loc, "pasting gives '%s', which is not a token",
                       buffer_string(text));
        return false;
    }
    Token token = lexer_first_token(&pp->input.lexer, text);
    token.flags |= left->flags & FLAG_SPACE;
    token.loc = call->loc;
    *left = token;
    return true;
}

static void add_operand(const Call *call, Output *out, TokenSpan operand) {
    if (operand.count == 0)
        return;
    TokenVec *tokens = out->tokens;
    pp_check_token_count(call->pp, call->loc, (size_t)tokens->count + operand.count);
    Token first = operand.items[0];
    if (!out->is_pasting || !out->has_left || !paste(call, &VEC_LAST(tokens), first)) {
        first.flags = (first.flags & (FLAG_DIGRAPH | FLAG_FINAL)) | out->spacing;
        VEC_PUSH(NULL, tokens, first);
    }
    VEC_RESERVE(NULL, tokens, (size_t)tokens->count + operand.count);
    for (uint32_t i = 1; i < operand.count; i++)
        tokens->items[tokens->count++] = operand.items[i];
    out->has_left = true;
    out->spacing = 0;
}

/* Adds `operand`, or the string that it makes, in place of `item` of the body. */
static void add_for_item(const Call *call, Output *out, Token item, TokenSpan operand) {
    if (item.flags & FLAG_STRINGIFY) {
        Token string = stringify(call, operand);
        add_operand(call, out, (TokenSpan){&string, 1});
    } else {
        add_operand(call, out, operand);
    }
}

/* GNU C's `, ## __VA_ARGS__` pastes nothing, and drops the comma if the argument is left out. */
static void handle_optional_comma(const Call *call, Output *out, TokenSpan operand) {
    if (!out->is_pasting || !out->has_left || VEC_LAST(out->tokens).kind != TOKEN_COMMA)
        return;
    out->has_left = false;
    out->tokens->count -= call->omits_variadic;
    if (operand.count)
        out->spacing = operand.items[0].flags & FLAG_SPACE;
}

static void add_argument(Call *call, Output *out, Token item) {
    bool is_raw = out->is_pasting || item.flags & (FLAG_PASTE | FLAG_STRINGIFY);
    TokenSpan operand = is_raw ? raw_argument(call, item.text) : expanded_argument(call, item.text);
    if (call->macro->is_variadic && item.text + 1 == call->macro->parameter_count &&
        !(item.flags & FLAG_STRINGIFY))
        handle_optional_comma(call, out, operand);
    const Argument *argument = &call->arguments[item.text];
    out->spacing |= is_raw ? 0 : argument->spacing_before;
    add_for_item(call, out, item, operand);
    out->spacing |= is_raw ? 0 : argument->spacing_after;
}

static uint8_t substitute(Call *call, TokenSpan body, TokenVec *tokens);

static void add_va_opt(Call *call, Output *out, const Token *item) {
    TokenVec content = pp_take_tokens(call->pp);
    if (expanded_argument(call, call->macro->parameter_count - 1).count)
        substitute(call, (TokenSpan){item + 1, item->text}, &content);
    add_for_item(call, out, *item, (TokenSpan){content.items, content.count});
    pp_return_tokens(call->pp, content);
}

static uint8_t substitute(Call *call, TokenSpan body, TokenVec *tokens) {
    Output out = {.tokens = tokens};
    for (uint32_t i = 0; i < body.count; i++) {
        Token item = body.items[i];
        if (!out.is_pasting) {
            out.has_left = false;
            out.spacing |= item.flags & FLAG_SPACE;
        }
        if (item.kind == (TokenKind)BODY_PARAMETER) {
            add_argument(call, &out, item);
        } else if (item.kind == (TokenKind)BODY_VA_OPT) {
            add_va_opt(call, &out, &body.items[i]);
            i += item.text;
        } else {
            item.loc = call->loc;
            add_operand(call, &out, (TokenSpan){&item, 1});
        }
        out.is_pasting = item.flags & FLAG_PASTE;
    }
    return out.spacing;
}

uint8_t macro_substitute(Preprocessor *pp, const Macro *macro, Token name, TokenVec *out) {
    Argument few[FEW_ARGUMENTS];
    Argument *many = NULL;
    if (macro->parameter_count > FEW_ARGUMENTS)
        many = heap_resize(NULL, macro->parameter_count * sizeof *many);
    Call call = {.pp = pp,
                 .macro = macro,
                 .loc = name.loc,
                 .raw = pp_take_tokens(pp),
                 .expanded = pp_take_tokens(pp),
                 .arguments = many ? many : few};
    uint8_t spacing = 0;
    if (!macro->takes_arguments || read_arguments(&call)) {
        spacing = substitute(&call, macro->body, out);
    } else {
        name.flags = FLAG_FINAL;
        VEC_PUSH(NULL, out, name);
    }
    pp_return_tokens(pp, call.expanded);
    pp_return_tokens(pp, call.raw);
    free(many);
    return spacing;
}
