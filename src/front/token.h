/* token.h: what the preprocessor hands to the parser. */
#ifndef FRONT_TOKEN_H
#define FRONT_TOKEN_H

#include "base/source.h"

/* Digraphs come as the tokens that they stand for. */
/* clang-format off */
#define PUNCTUATORS(X) \
    X(LPAREN, "(") X(RPAREN, ")") X(LBRACKET, "[") X(RBRACKET, "]") X(LBRACE, "{") \
    X(RBRACE, "}") X(DOT, ".") X(ARROW, "->") X(INCREMENT, "++") X(DECREMENT, "--") \
    X(AMPERSAND, "&") X(STAR, "*") X(PLUS, "+") X(MINUS, "-") X(TILDE, "~") X(BANG, "!") \
    X(SLASH, "/") X(PERCENT, "%") X(SHIFT_LEFT, "<<") X(SHIFT_RIGHT, ">>") X(LESS, "<") \
    X(GREATER, ">") X(LESS_EQUAL, "<=") X(GREATER_EQUAL, ">=") X(EQUAL, "==") \
    X(NOT_EQUAL, "!=") X(CARET, "^") X(BAR, "|") X(AND_AND, "&&") X(OR_OR, "||") \
    X(QUESTION, "?") X(COLON, ":") X(SEMICOLON, ";") X(ELLIPSIS, "...") X(ASSIGN, "=") \
    X(STAR_ASSIGN, "*=") X(SLASH_ASSIGN, "/=") X(PERCENT_ASSIGN, "%=") X(PLUS_ASSIGN, "+=") \
    X(MINUS_ASSIGN, "-=") X(SHIFT_LEFT_ASSIGN, "<<=") X(SHIFT_RIGHT_ASSIGN, ">>=") \
    X(AMPERSAND_ASSIGN, "&=") X(CARET_ASSIGN, "^=") X(BAR_ASSIGN, "|=") X(COMMA, ",") \
    X(HASH, "#") X(HASH_HASH, "##")
/* clang-format on */

typedef enum __attribute__((packed)) {
    TOKEN_END,
    TOKEN_NAME,   /* keywords too */
    TOKEN_NUMBER, /* equal spellings may have different names */
    TOKEN_CHARACTER,
    TOKEN_STRING,
    TOKEN_STRAY,  /* a character that starts no token */
    TOKEN_PRAGMA, /* one for the parser: its tokens follow, up to TOKEN_PRAGMA_END */
    TOKEN_PRAGMA_END,
#define X(id, spelling) TOKEN_##id,
    PUNCTUATORS(X)
#undef X
        TOKEN_KIND_COUNT
} TokenKind;

/* Aligned to fill two words: at 12 bytes it would be returned through memory, and stall. */
typedef struct __attribute__((aligned(8))) {
    TokenKind kind;
    uint8_t flags; /* the preprocessor's own */
    Name text;     /* of a name, or a literal as spelled, with its prefix and quotes */
    SourceLoc loc;
} Token;

const char *token_spelling(const Names *names, Token token);

#endif
