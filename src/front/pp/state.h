/* state.h: what the parts of the preprocessor share. */
#ifndef FRONT_PP_STATE_H
#define FRONT_PP_STATE_H

#include "front/pp/lexer.h"
#include "front/pp/pp.h"

#include <time.h>

typedef VEC(Token) TokenVec;

typedef struct {
    const Token *items;
    uint32_t count;
} TokenSpan;

/* Two more kinds of token, found only in a macro's body. */
enum {
    BODY_PARAMETER = TOKEN_KIND_COUNT, /* `text` is its index */
    BODY_VA_OPT,                       /* `text` counts the tokens in it, which follow */
};

typedef struct Macro Macro;

/* Makes `token`, which is the macro's name, its value. False if there is none to hand on. */
typedef bool BuiltinMacro(Preprocessor *pp, Token *token);

struct Macro {
    Name name;
    SourceLoc loc;
    SourceLoc unparsed; /* of what follows the name; none once the fields below are filled in */
    bool takes_arguments, is_variadic, has_paste;
    bool is_active; /* being rescanned, and so not replaced again */
    uint32_t parameter_count;
    const Name *parameters;
    TokenSpan body;
    BuiltinMacro *builtin;
};

/* Tokens that are read before the file's next one. */
typedef struct {
    const Token *next, *end;
    Macro *macro;          /* active until the frame is popped; may be null */
    TokenVec owned;        /* returns to the pool then */
    SourceLoc loc;         /* if set, where all the tokens appear to be */
    bool is_argument;      /* reading past its end gives TOKEN_END */
    uint8_t spacing_after; /* that empty arguments at its end leave to the next token */
} Frame;

typedef struct Header Header;

enum { NO_DIRECTORY = UINT32_MAX };

/* A file that is being read. */
typedef struct {
    Lexer lexer;
    const char *path;
    Header *header;     /* null unless it was included */
    uint32_t directory; /* where the search found it */
    uint32_t outer_conditionals;
    SourceLoc first_token;
    bool is_system;
    bool is_hidden; /* from -E */
} Input;

typedef struct {
    SourceLoc loc;
    Name guard; /* set if it may be the file's include guard */
    bool was_taken, has_else;
} Conditional;

typedef struct {
    Name name;
    Macro *macro;
} SavedMacro;

typedef enum {
    DIRECTIVE_DEFINE,
    DIRECTIVE_ENDIF,
    DIRECTIVE_IF,
    DIRECTIVE_IFDEF,
    DIRECTIVE_IFNDEF,
    DIRECTIVE_ELSE,
    DIRECTIVE_INCLUDE,
    DIRECTIVE_UNDEF,
    DIRECTIVE_ELIF,
    DIRECTIVE_ELIFDEF,
    DIRECTIVE_ELIFNDEF,
    DIRECTIVE_INCLUDE_NEXT,
    DIRECTIVE_INCLUDE_MACROS,
    DIRECTIVE_EMBED,
    DIRECTIVE_LINE,
    DIRECTIVE_ERROR,
    DIRECTIVE_WARNING,
    DIRECTIVE_PRAGMA,
    DIRECTIVE_IDENT,
    DIRECTIVE_SCCS,
    DIRECTIVE_UNKNOWN
} Directive;

typedef struct Printer Printer;

struct Preprocessor {
    Context *context;
    PpOptions options;
    const SourceFile *main_file;
    Printer *printer;  /* null unless the tokens become text */
    Comments comments; /* that it has yet to print */

    Input input;
    VEC(Input) outer_inputs;
    VEC(Conditional) conditionals;

    VEC(Macro *) macros; /* by Name */
    VEC(SavedMacro) saved_macros;
    IndexVec parameter_of_name; /* 1 + its index, while a definition is being parsed */
    VEC(Frame) frames;
    VEC(TokenVec) token_pool;
    uint8_t pending_flags; /* the spacing of a macro's name, for the token that replaces it */
    uint32_t call_depth;
    uint32_t counter;
    time_t start_time;

    VEC(Header *) headers;
    Map header_of_path;     /* to 1 + an index */
    Map directory_presence; /* of the directories in which a file was missing */
    Map once_only_files;    /* by device and inode */
    Dependencies dependencies;

    Buffer scratch; /* holds nothing across calls that read tokens */
    Name directive_names[DIRECTIVE_UNKNOWN];
    Name defined_name, va_args_name, va_opt_name;
};

static inline const char *pp_text(const Preprocessor *pp, Name name) {
    return name_text(&pp->context->names, name);
}

static inline const char *pp_spelling(const Preprocessor *pp, Token token) {
    return token.kind == TOKEN_END ? "end of line" : token_spelling(&pp->context->names, token);
}

static inline bool pp_is_word(const Preprocessor *pp, Token token, const char *word) {
    return token.kind == TOKEN_NAME && strcmp(pp_text(pp, token.text), word) == 0;
}

static inline Macro *macro_find(const Preprocessor *pp, Name name) {
    return name < pp->macros.count ? pp->macros.items[name] : NULL;
}

/* macro.c */
void macro_set(Preprocessor *pp, Name name, Macro *macro);
/* Reads the name that a directive is about. NO_NAME after an error. */
Name macro_read_name(Preprocessor *pp);
/* Null after an error. */
Macro *macro_define(Preprocessor *pp);
/* Fills in a macro whose text has not been read yet. */
void macro_parse(Preprocessor *pp, Macro *macro);

/* expand.c */
/* The next token, with directives obeyed but macros left alone. */
Token pp_next_unexpanded(Preprocessor *pp);
/* Whether the next token comes from the file, and not from a macro. */
bool pp_reads_file(Preprocessor *pp);
/* Whether the next token is '(', without reading it. */
bool pp_sees_parenthesis(Preprocessor *pp);
/* Adds one to call_depth, within its limit. */
void pp_deepen_calls(Preprocessor *pp, SourceLoc loc);

/* A few nested calls can ask for more tokens than any memory holds. */
static inline void pp_check_token_count(Preprocessor *pp, SourceLoc loc, size_t count) {
    if (count > MAX_MACRO_TOKENS)
        diag_fatal(pp->context, loc, "this expands to more than the limit of %d tokens",
                   MAX_MACRO_TOKENS);
}
/* Appends what `tokens` become when they are expanded on their own, and gives the spacing that is
 * left after the last. So does macro_substitute. */
uint8_t pp_expand_alone(Preprocessor *pp, TokenSpan tokens, TokenVec *out);
/* Empty vectors on the heap are pooled. Pushing one to be read next gives it back later. */
TokenVec pp_take_tokens(Preprocessor *pp);
void pp_return_tokens(Preprocessor *pp, TokenVec tokens);
void pp_push_tokens(Preprocessor *pp, TokenVec tokens, Macro *macro);
void pp_pop_frames(Preprocessor *pp);

/* substitute.c: reads the arguments, if the macro takes any, and appends its replacement. */
uint8_t macro_substitute(Preprocessor *pp, const Macro *macro, Token name, TokenVec *out);

/* builtin.c */
void pp_define_builtins(Preprocessor *pp);

/* predefine.c: appends a #define for each macro that follows from the options. */
void pp_write_predefines(Buffer *out, const PpOptions *options);

/* directive.c */
void pp_intern_directives(Preprocessor *pp);
Directive pp_classify_directive(const Preprocessor *pp, Token name);
/* Obeys the directive that `hash` starts. False if the line is text after all, as in assembly. */
bool pp_run_directive(Preprocessor *pp, Token hash);
/* Warns if the line has more tokens. */
void pp_expect_line_end(Preprocessor *pp, Directive directive);
/* Leaves the directive, dropping what is left of it. */
void pp_end_directive(Preprocessor *pp);
/* The place at which the line after this directive starts. */
SourceLoc pp_next_line(Preprocessor *pp);

/* conditional.c */
void pp_run_conditional(Preprocessor *pp, Directive directive, Token hash);
/* At the end of a file: reports each #if that is still open. */
void pp_close_conditionals(Preprocessor *pp);

/* expression.c: reads and evaluates the rest of an #if. False after an error. */
bool pp_evaluate(Preprocessor *pp);
/* The same, up to and with a closing parenthesis, for what must not be negative. */
uint64_t pp_evaluate_count(Preprocessor *pp);
/* Passes the escape sequence at `*at`, and gives its value. */
uint32_t pp_read_escape(const char **at);

/* include.c */
/* Suspends the current file, if any, and starts to read `file`. */
void pp_enter_file(Preprocessor *pp, const SourceFile *file, bool is_system);
/* Goes back to the file that was suspended last. False if there is none. */
bool pp_leave_file(Preprocessor *pp);
void pp_run_include(Preprocessor *pp, Directive directive);
/* Reads a header's name, and tells whether #include or #include_next would find it. */
bool pp_has_include(Preprocessor *pp, bool is_next);
/* Reads the name of a file to embed, and gives its path; or null. */
const char *pp_find_resource(Preprocessor *pp, bool must_exist);
/* Both are about the current file. */
void pp_set_guard(Preprocessor *pp, Name guard);
void pp_set_once_only(Preprocessor *pp);

/* embed.c */
typedef enum { EMBED_NOT_FOUND, EMBED_FOUND, EMBED_EMPTY } EmbedPresence;
void pp_run_embed(Preprocessor *pp, SourceLoc loc);
/* Reads up to and with the closing parenthesis. */
EmbedPresence pp_has_embed(Preprocessor *pp);

/* pragma.c: reads a pragma from `lexer`, and obeys it or pushes it for the parser. */
void pp_run_pragma(Preprocessor *pp, Lexer *lexer, SourceLoc loc);
BuiltinMacro pp_pragma_operator;

/* output.c */
typedef enum { CHANGE_NONE, CHANGE_ENTER, CHANGE_RETURN } FileChange;
void printer_change_file(Printer *printer, SourceLoc loc, FileChange change);
/* For -dD. Without a macro, it is an #undef. */
void printer_show_definition(Printer *printer, Name name, Macro *macro);

#endif
