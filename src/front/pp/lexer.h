/* lexer.h: cuts text into preprocessing tokens. */
#ifndef FRONT_PP_LEXER_H
#define FRONT_PP_LEXER_H

#include "base/buffer.h"
#include "base/vec.h"
#include "front/token.h"

/* Token.flags */
enum {
    FLAG_SPACE = 1 << 0,      /* white space comes before it */
    FLAG_LINE_START = 1 << 1, /* it is the first of its line */
    FLAG_DIGRAPH = 1 << 2,
    FLAG_FINAL = 1 << 3,     /* a name that is never replaced as a macro */
    FLAG_PASTE = 1 << 4,     /* in a macro's body: ## follows it */
    FLAG_STRINGIFY = 1 << 5, /* in a macro's body: # comes before it */
    FLAGS_SPACING = FLAG_SPACE | FLAG_LINE_START,
};

/* What dialects differ in. */
typedef struct {
    bool has_line_comments, has_hex_floats, has_unicode_literals, has_digit_separators;
    bool is_assembly; /* $ is no letter, and a lone quote is no mistake */
} LexerRules;

typedef struct {
    const char *text;
    uint32_t length;
    SourceLoc loc;
} Comment;

typedef VEC(Comment) Comments;

/* The text must end as a SourceFile's does. */
typedef struct {
    const char *at, *text, *end;
    Context *context;
    Comments *comments; /* unless null, gets those that are passed outside directives */
    SourceLoc start;
    uint8_t next_flags; /* the spacing seen since the last token */
    bool in_directive;  /* the end of the line counts as the end of the text */
    LexerRules rules;
} Lexer;

Lexer lexer_new(Context *context, const SourceFile *file, LexerRules rules);

static inline SourceLoc lexer_loc(const Lexer *lexer) {
    return lexer->start + (uint32_t)(lexer->at - lexer->text);
}

Token lexer_next(Lexer *lexer);

/* Moves to the next token, and gives its first character: '\n' at the end of a directive and NUL
 * at the end of the text. */
char lexer_peek(Lexer *lexer);

/* Moves to the newline that ends the logical line, without making tokens. */
void lexer_skip_line(Lexer *lexer);

/* Reads "name" or <name>, with its delimiters, in which a backslash is no escape. Gives NO_NAME and
 * reads nothing if something else comes next. */
Name lexer_header_name(Lexer *lexer);

/* The token that `text` starts with, and its length. Both write past the end of `text`. */
Token lexer_first_token(const Lexer *lexer, Buffer *text);
size_t lexer_first_length(const Lexer *lexer, Buffer *text);

/* Appends the token as it was written, digraphs too. */
void token_write(Buffer *out, const Names *names, Token token);

static inline bool token_has_text(Token token) {
    return token.kind >= TOKEN_NAME && token.kind <= TOKEN_STRAY;
}

#endif
