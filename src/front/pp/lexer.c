/* lexer.c: tokens, comments and line splices, straight from the file's text.
 *
 * Splices are never removed from the text. Between tokens they are skipped. The measuring functions
 * know nothing of them and just stop at a backslash; a token that ends there is measured again in
 * a copy without splices. */
#include "front/pp/lexer.h"

#include "base/diag.h"

#include <ctype.h>

enum {
    CHAR_LETTER = 1 << 0,
    CHAR_DOLLAR = 1 << 1,
    CHAR_DIGIT = 1 << 2,
    CHAR_BLANK = 1 << 3,
    CHAR_NOTABLE = 1 << 4, /* may start a comment, literal or splice, or end a line */
};

/* In UTF-8 it starts a few letters, and the no-break space, which text pasted from the web has. */
enum { LATIN_LEAD = 0xc2 };

static const uint8_t char_classes[256] = {
    ['a' ... 'z'] = CHAR_LETTER,
    ['A' ... 'Z'] = CHAR_LETTER,
    [0x80 ... LATIN_LEAD - 1] = CHAR_LETTER,
    [LATIN_LEAD] = CHAR_NOTABLE,
    [LATIN_LEAD + 1 ... 0xff] = CHAR_LETTER,
    ['_'] = CHAR_LETTER,
    ['$'] = CHAR_DOLLAR,
    ['0' ... '9'] = CHAR_DIGIT,
    [' '] = CHAR_BLANK,
    ['\t'] = CHAR_BLANK,
    ['\f'] = CHAR_BLANK,
    ['\v'] = CHAR_BLANK,
    ['\n'] = CHAR_NOTABLE,
    ['/'] = CHAR_NOTABLE,
    ['"'] = CHAR_NOTABLE,
    ['\''] = CHAR_NOTABLE,
    ['\\'] = CHAR_NOTABLE,
    ['\0'] = CHAR_NOTABLE,
};

static const uint8_t punctuator_of[256] = {
    ['('] = TOKEN_LPAREN,  [')'] = TOKEN_RPAREN,    ['['] = TOKEN_LBRACKET, [']'] = TOKEN_RBRACKET,
    ['{'] = TOKEN_LBRACE,  ['}'] = TOKEN_RBRACE,    ['.'] = TOKEN_DOT,      ['&'] = TOKEN_AMPERSAND,
    ['*'] = TOKEN_STAR,    ['+'] = TOKEN_PLUS,      ['-'] = TOKEN_MINUS,    ['~'] = TOKEN_TILDE,
    ['!'] = TOKEN_BANG,    ['/'] = TOKEN_SLASH,     ['%'] = TOKEN_PERCENT,  ['<'] = TOKEN_LESS,
    ['>'] = TOKEN_GREATER, ['^'] = TOKEN_CARET,     ['|'] = TOKEN_BAR,      ['?'] = TOKEN_QUESTION,
    [':'] = TOKEN_COLON,   [';'] = TOKEN_SEMICOLON, ['='] = TOKEN_ASSIGN,   [','] = TOKEN_COMMA,
    ['#'] = TOKEN_HASH,
};

enum { AS_DIGRAPH = 0x80 };

/* What a punctuator becomes when a character follows it. */
static const uint8_t longer_punctuator[TOKEN_KIND_COUNT][128] = {
    [TOKEN_PLUS] = {['+'] = TOKEN_INCREMENT, ['='] = TOKEN_PLUS_ASSIGN},
    [TOKEN_MINUS] = {['-'] = TOKEN_DECREMENT, ['='] = TOKEN_MINUS_ASSIGN, ['>'] = TOKEN_ARROW},
    [TOKEN_AMPERSAND] = {['&'] = TOKEN_AND_AND, ['='] = TOKEN_AMPERSAND_ASSIGN},
    [TOKEN_BAR] = {['|'] = TOKEN_OR_OR, ['='] = TOKEN_BAR_ASSIGN},
    [TOKEN_STAR] = {['='] = TOKEN_STAR_ASSIGN},
    [TOKEN_SLASH] = {['='] = TOKEN_SLASH_ASSIGN},
    [TOKEN_CARET] = {['='] = TOKEN_CARET_ASSIGN},
    [TOKEN_BANG] = {['='] = TOKEN_NOT_EQUAL},
    [TOKEN_ASSIGN] = {['='] = TOKEN_EQUAL},
    [TOKEN_HASH] = {['#'] = TOKEN_HASH_HASH},
    [TOKEN_GREATER] = {['>'] = TOKEN_SHIFT_RIGHT, ['='] = TOKEN_GREATER_EQUAL},
    [TOKEN_SHIFT_LEFT] = {['='] = TOKEN_SHIFT_LEFT_ASSIGN},
    [TOKEN_SHIFT_RIGHT] = {['='] = TOKEN_SHIFT_RIGHT_ASSIGN},
    [TOKEN_COLON] = {['>'] = TOKEN_RBRACKET | AS_DIGRAPH},
    [TOKEN_LESS] = {['<'] = TOKEN_SHIFT_LEFT,
                    ['='] = TOKEN_LESS_EQUAL,
                    [':'] = TOKEN_LBRACKET | AS_DIGRAPH,
                    ['%'] = TOKEN_LBRACE | AS_DIGRAPH},
    [TOKEN_PERCENT] = {['='] = TOKEN_PERCENT_ASSIGN,
                       [':'] = TOKEN_HASH | AS_DIGRAPH,
                       ['>'] = TOKEN_RBRACE | AS_DIGRAPH},
};

/* A token before its text is interned. */
typedef struct {
    const char *end;
    TokenKind kind;
    uint8_t flags;
} Extent;

static bool has_class(char c, unsigned classes) {
    return char_classes[(uint8_t)c] & classes;
}

Lexer lexer_new(Context *context, const SourceFile *file, LexerRules rules) {
    return (Lexer){.at = file->text,
                   .text = file->text,
                   .end = file->text + file->length,
                   .context = context,
                   .start = file->start,
                   .next_flags = FLAG_LINE_START,
                   .rules = rules};
}

static SourceLoc loc_at(const Lexer *lexer, const char *at) {
    return lexer->start + (uint32_t)(at - lexer->text);
}

/* As in GCC, blanks may come between the backslash and the newline. */
static const char *skip_splices(const char *at) {
    while (*at == '\\') {
        const char *next = at + 1;
        while (has_class(*next, CHAR_BLANK))
            next++;
        if (*next != '\n')
            break;
        at = next + 1;
    }
    return at;
}

/* The character before `at`, splices apart. Never goes below `first`. */
static const char *step_back(const char *at, const char *first) {
    while (at > first && *--at == '\n') {
        const char *backslash = at;
        while (backslash > first && has_class(backslash[-1], CHAR_BLANK))
            backslash--;
        if (backslash == first || backslash[-1] != '\\')
            break;
        at = backslash - 1;
    }
    return at;
}

static const char *skip_block_comment(const Lexer *lexer, const char *slash, const char *star) {
    for (const char *at = star; (at = memchr(at, '/', (size_t)(lexer->end - at))); at++) {
        const char *before = step_back(at, star);
        if (*before == '*' && before != star)
            return at + 1;
    }
    diag_error(lexer->context, loc_at(lexer, slash), "unterminated comment");
    return lexer->end - 1;
}

/* Stops at the newline. */
static const char *skip_line_comment(const Lexer *lexer, const char *at) {
    for (const char *first = at;; at++) {
        at = memchr(at, '\n', (size_t)(lexer->end - at));
        if (at + 1 == lexer->end || step_back(at + 1, first) == at)
            return at;
    }
}

/* Gives `slash` itself if no comment starts there. */
static const char *skip_comment(const Lexer *lexer, const char *slash) {
    const char *second = skip_splices(slash + 1);
    if (*second == '*')
        return skip_block_comment(lexer, slash, second);
    if (*second == '/' && lexer->rules.has_line_comments)
        return skip_line_comment(lexer, second);
    return slash;
}

static bool is_no_break_space(const char *at) {
    return at[0] == (char)LATIN_LEAD && at[1] == '\xa0';
}

static bool is_latin_letter(const char *at) {
    return at[0] == (char)LATIN_LEAD && !is_no_break_space(at);
}

/* Passes one newline, comment, splice or odd blank. Gives `at` itself if a token starts there. */
static const char *skip_notable(Lexer *lexer, const char *at) {
    const char *next = at;
    switch (*at) {
    case '\n':
        if (lexer->in_directive)
            return at;
        lexer->next_flags = FLAG_LINE_START;
        return at + 1;
    case '\\': return skip_splices(at);
    case '/':
        next = skip_comment(lexer, at);
        if (lexer->comments && next != at && !lexer->in_directive)
            VEC_PUSH(&lexer->context->arena, lexer->comments,
                     (Comment){at, (uint32_t)(next - at), loc_at(lexer, at)});
        break;
    case '\0':
        if (at == lexer->end)
            return at;
        diag_warning(lexer->context, loc_at(lexer, at), "null-character", "null character ignored");
        next = at + 1;
        break;
    default:
        if (!is_no_break_space(at))
            return at;
        diag_warning(lexer->context, loc_at(lexer, at), "unicode-whitespace",
                     "character treated as white space");
        next = at + 2;
    }
    if (next != at)
        lexer->next_flags |= FLAG_SPACE;
    return next;
}

static inline const char *skip_to_token(Lexer *lexer) {
    const char *at = lexer->at;
    for (;;) {
        if (has_class(*at, CHAR_BLANK)) {
            lexer->next_flags |= FLAG_SPACE;
            while (has_class(*++at, CHAR_BLANK))
                continue;
        }
        const char *next = has_class(*at, CHAR_NOTABLE) ? skip_notable(lexer, at) : at;
        if (next == at)
            return at;
        at = next;
    }
}

char lexer_peek(Lexer *lexer) {
    lexer->at = skip_to_token(lexer);
    return *lexer->at;
}

/* An unclosed literal ends with its line. */
static const char *skip_literal(const Lexer *lexer, const char *at) {
    char quote = *at++;
    for (bool is_escaped = false;; at++) {
        at = skip_splices(at);
        if (*at == '\n' || at == lexer->end)
            return at;
        if (*at == quote && !is_escaped)
            return at + 1;
        is_escaped = *at == '\\' && !is_escaped;
    }
}

void lexer_skip_line(Lexer *lexer) {
    const char *at = lexer->at;
    for (;;) {
        while (!has_class(*at, CHAR_NOTABLE))
            at++;
        if (*at == '\n' || at == lexer->end)
            break;
        const char *next = at;
        if (*at == '/')
            next = skip_comment(lexer, at);
        else if (*at == '\\')
            next = skip_splices(at);
        else if (*at == '"' || *at == '\'')
            next = skip_literal(lexer, at);
        at = next == at ? at + 1 : next;
    }
    lexer->at = at;
}

static unsigned letter_classes(const Lexer *lexer) {
    return lexer->rules.is_assembly ? CHAR_LETTER : CHAR_LETTER | CHAR_DOLLAR;
}

/* The length of the \uXXXX or \UXXXXXXXX at `at`, or 0. */
static size_t universal_name_length(const char *at) {
    if (at[0] != '\\' || (at[1] != 'u' && at[1] != 'U'))
        return 0;
    size_t length = at[1] == 'u' ? 6 : 10;
    for (size_t i = 2; i < length; i++)
        if (!isxdigit((uint8_t)at[i]))
            return 0;
    return length;
}

static inline const char *skip_name_characters(const Lexer *lexer, const char *at) {
    unsigned classes = letter_classes(lexer) | CHAR_DIGIT;
    while (has_class(*at, classes))
        at++;
    return at;
}

static Extent measure_literal(const char *at) {
    char quote = *at++;
    for (; *at != quote; at++) {
        bool is_cut = *at == '\\' && (skip_splices(at) != at || skip_splices(at + 1) != at + 1);
        if (*at == '\n' || is_cut)
            return (Extent){at, TOKEN_STRAY, 0};
        at += *at == '\\';
    }
    return (Extent){at + 1, quote == '"' ? TOKEN_STRING : TOKEN_CHARACTER, 0};
}

static bool is_literal_prefix(const Lexer *lexer, const char *start, const char *quote) {
    if (*quote != '"' && *quote != '\'')
        return false;
    bool is_unicode = lexer->rules.has_unicode_literals;
    if (quote - start == 1)
        return *start == 'L' || (is_unicode && (*start == 'u' || *start == 'U'));
    return is_unicode && quote - start == 2 && start[0] == 'u' && start[1] == '8' && *quote == '"';
}

static Extent measure_name(const Lexer *lexer, const char *start) {
    const char *at = skip_name_characters(lexer, start);
    for (size_t length; (length = is_latin_letter(at) ? 1 : universal_name_length(at));)
        at = skip_name_characters(lexer, at + length);
    return is_literal_prefix(lexer, start, at) ? measure_literal(at) : (Extent){at, TOKEN_NAME, 0};
}

static Extent measure_number(const Lexer *lexer, const char *at) {
    for (;; at++) {
        at = skip_name_characters(lexer, at);
        bool is_exponent_sign = (*at == '+' || *at == '-') &&
                                strchr(lexer->rules.has_hex_floats ? "eEpP" : "eE", at[-1]);
        bool is_separator = *at == '\'' && lexer->rules.has_digit_separators &&
                            skip_name_characters(lexer, at + 1) != at + 1;
        if (!is_separator && *at != '.' && !is_exponent_sign)
            return (Extent){at, TOKEN_NUMBER, 0};
    }
}

static Extent digraph_extent(const char *end, TokenKind kind) {
    if (kind == TOKEN_HASH && end[0] == '%' && end[1] == ':')
        return (Extent){end + 2, TOKEN_HASH_HASH, FLAG_DIGRAPH};
    return (Extent){end, kind, FLAG_DIGRAPH};
}

static inline Extent measure_punctuator(const char *at) {
    unsigned kind = punctuator_of[(uint8_t)*at++];
    while ((uint8_t)*at < 128 && longer_punctuator[kind][(uint8_t)*at]) {
        kind = longer_punctuator[kind][(uint8_t)*at++];
        if (kind & AS_DIGRAPH)
            return digraph_extent(at, kind & ~AS_DIGRAPH);
    }
    return (Extent){at, kind, 0};
}

static Extent measure(const Lexer *lexer, const char *at) {
    if (has_class(*at, CHAR_DIGIT) || (*at == '.' && has_class(at[1], CHAR_DIGIT)))
        return measure_number(lexer, at);
    if (at[0] == '.' && at[1] == '.' && at[2] == '.')
        return (Extent){at + 3, TOKEN_ELLIPSIS, 0};
    if (punctuator_of[(uint8_t)*at])
        return measure_punctuator(at);
    if (*at == '"' || *at == '\'')
        return measure_literal(at);
    if (has_class(*at, letter_classes(lexer)) || is_latin_letter(at) || universal_name_length(at))
        return measure_name(lexer, at);
    return (Extent){at + 1, TOKEN_STRAY, 0};
}

static void append_utf8(Buffer *out, uint32_t code) {
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    int followers = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    buffer_char(out, (char)(leads[followers] | code >> 6 * followers));
    while (followers--)
        buffer_char(out, (char)(0x80 | (code >> 6 * followers & 0x3f)));
}

/* Turns universal character names into UTF-8, so that both spellings are one name. */
static Name intern_universal_name(const Lexer *lexer, const char *at, const char *end) {
    Buffer name = {0};
    while (at < end) {
        size_t length = universal_name_length(at);
        if (length == 0) {
            buffer_char(&name, *at++);
            continue;
        }
        char digits[9] = {0};
        uint32_t code = (uint32_t)strtoul(memcpy(digits, at + 2, length - 2), NULL, 16);
        if ((code < 0xa0 && code != '$') || (code >= 0xd800 && code < 0xe000) || code > 0x10ffff) {
            diag_error(lexer->context, lexer_loc(lexer), "'%.*s' cannot be part of a name",
                       (int)length, at);
            code = '_';
        }
        append_utf8(&name, code);
        at += length;
    }
    Name result = name_intern(&lexer->context->names, name.data, name.length);
    buffer_free(&name);
    return result;
}

static Token make_token(const Lexer *lexer, const char *start, Extent extent) {
    Token token = {.kind = extent.kind, .flags = extent.flags};
    size_t length = (size_t)(extent.end - start);
    if (token.kind == TOKEN_NAME && memchr(start, '\\', length))
        token.text = intern_universal_name(lexer, start, extent.end);
    else if (token.kind == TOKEN_NUMBER)
        token.text = name_keep(&lexer->context->names, start, length);
    else if (token_has_text(token))
        token.text = name_intern(&lexer->context->names, start, length);
    return token;
}

static void pad(Buffer *text) {
    static const char padding[SOURCE_PADDING] = "\n";
    buffer_append(text, padding, sizeof padding);
    text->length -= sizeof padding;
}

Token lexer_first_token(const Lexer *lexer, Buffer *text) {
    pad(text);
    return make_token(lexer, text->data, measure(lexer, text->data));
}

size_t lexer_first_length(const Lexer *lexer, Buffer *text) {
    pad(text);
    return (size_t)(measure(lexer, text->data).end - text->data);
}

/* Appends the logical line at `at` until `out` has `limit` characters. Gives where it stopped. */
static const char *copy_logical(const Lexer *lexer, const char *at, Buffer *out, size_t limit) {
    while (out->length < limit) {
        const char *next = skip_splices(at);
        if (*next == '\n' || next == lexer->end)
            break;
        buffer_char(out, *next);
        at = next + 1;
    }
    return at;
}

/* Copies ever more of the line, until the token and the longest look-ahead fit. */
static Token read_spliced_token(Lexer *lexer) {
    Buffer copy = {0};
    const char *rest = lexer->at;
    Extent extent;
    for (size_t limit = 64;; limit *= 2) {
        rest = copy_logical(lexer, rest, &copy, limit);
        pad(&copy);
        extent = measure(lexer, copy.data);
        if (copy.length < limit || (size_t)(extent.end - copy.data) + SOURCE_PADDING < limit)
            break;
    }
    Token token = make_token(lexer, copy.data, extent);
    size_t length = (size_t)(extent.end - copy.data);
    copy.length = 0;
    lexer->at = copy_logical(lexer, lexer->at, &copy, length);
    buffer_free(&copy);
    return token;
}

static void check_closed(const Lexer *lexer, Token token, SourceLoc loc) {
    const char *quote = strpbrk(name_text(&lexer->context->names, token.text), "\"'");
    if (quote && !lexer->rules.is_assembly)
        diag_warning(lexer->context, loc, "invalid-pp-token", "missing terminating %c character",
                     *quote);
}

/* Whether a splice at or just after `end` might hide more of the token. */
static inline bool may_go_on(const char *end) {
    return end[0] == '\\' || (end[1] == '\\' && (end[0] == '.' || end[0] == '%'));
}

static __attribute__((noinline)) Token read_any_token(Lexer *lexer) {
    const char *start = lexer->at;
    SourceLoc loc = lexer_loc(lexer);
    if (*start == '\n' || start == lexer->end)
        return (Token){.kind = TOKEN_END};
    Extent extent = measure(lexer, start);
    Token token;
    if (may_go_on(extent.end)) {
        token = read_spliced_token(lexer);
    } else {
        token = make_token(lexer, start, extent);
        lexer->at = extent.end;
    }
    if (token.kind == TOKEN_STRAY)
        check_closed(lexer, token, loc);
    return token;
}

/* Plain names and punctuators are nine tokens in ten, and take a short cut. */
static inline Token read_token(Lexer *lexer, const char *start) {
    if (has_class(*start, CHAR_LETTER)) {
        const char *end = skip_name_characters(lexer, start + 1);
        if (!has_class(*end, CHAR_NOTABLE) || *end == '\n') {
            lexer->at = end;
            Name name = name_intern(&lexer->context->names, start, (size_t)(end - start));
            return (Token){.kind = TOKEN_NAME, .text = name};
        }
    } else if (punctuator_of[(uint8_t)*start] && *start != '.') {
        Extent extent = measure_punctuator(start);
        if (!may_go_on(extent.end)) {
            lexer->at = extent.end;
            return (Token){.kind = extent.kind, .flags = extent.flags};
        }
    }
    lexer->at = start;
    return read_any_token(lexer);
}

Token lexer_next(Lexer *lexer) {
    const char *start = skip_to_token(lexer);
    Token token = read_token(lexer, start);
    token.flags |= lexer->next_flags;
    token.loc = loc_at(lexer, start);
    lexer->next_flags = 0;
    return token;
}

Name lexer_header_name(Lexer *lexer) {
    char opener = lexer_peek(lexer);
    if (opener != '"' && opener != '<')
        return NO_NAME;
    Buffer text = {0};
    copy_logical(lexer, lexer->at, &text, SIZE_MAX);
    const char *closer = memchr(text.data + 1, opener == '<' ? '>' : '"', text.length - 1);
    Name name = NO_NAME;
    if (closer) {
        size_t length = (size_t)(closer + 1 - text.data);
        name = name_intern(&lexer->context->names, text.data, length);
        text.length = 0;
        lexer->at = copy_logical(lexer, lexer->at, &text, length);
        lexer->next_flags = 0;
    }
    buffer_free(&text);
    return name;
}
