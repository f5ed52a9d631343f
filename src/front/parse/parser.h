/* parser.h: the recursive-descent parser's tokens, and what its parts offer each other. */
#ifndef FRONT_PARSE_PARSER_H
#define FRONT_PARSE_PARSER_H

#include "front/check/check.h"
#include "front/warn/warn.h"

typedef enum {
    /* Storage classes. */
    KW_TYPEDEF = TOKEN_KIND_COUNT,
    KW_EXTERN,
    KW_STATIC,
    KW_AUTO,
    KW_REGISTER,
    KW_CONSTEXPR,
    KW_THREAD_LOCAL,
    KW_INLINE,
    KW_NORETURN,
    /* Those that can start a type name. The qualifiers are in the order of their QUAL bits. */
    KW_CONST,
    KW_VOLATILE,
    KW_RESTRICT,
    KW_ATOMIC,
    KW_CODE_SPACE, /* which the description names */
    KW_ALIGNAS,
    KW_ATTRIBUTE,
    KW_VOID,
    KW_BOOL,
    KW_CHAR,
    KW_INT,
    KW_INT128,
    KW_FLOAT,
    KW_DOUBLE,
    KW_FLOAT32,
    KW_FLOAT64,
    KW_FLOAT128,
    KW_FLOAT32X,
    KW_FLOAT64X,
    KW_SHORT,
    KW_LONG,
    KW_SIGNED,
    KW_UNSIGNED,
    KW_COMPLEX,
    KW_STRUCT,
    KW_UNION,
    KW_ENUM,
    KW_TYPEOF,
    KW_TYPEOF_UNQUAL,
    KW_AUTO_TYPE,
    KW_UNSUPPORTED_TYPE,
    /* The rest. */
    KW_IF,
    KW_ELSE,
    KW_WHILE,
    KW_DO,
    KW_FOR,
    KW_SWITCH,
    KW_CASE,
    KW_DEFAULT,
    KW_GOTO,
    KW_BREAK,
    KW_CONTINUE,
    KW_RETURN,
    KW_ASM,
    KW_LABEL,
    KW_STATIC_ASSERT,
    KW_EXTENSION,
    KW_SIZEOF,
    KW_ALIGNOF,
    KW_GENERIC,
    KW_REAL,
    KW_IMAG,
    KW_TRUE,
    KW_FALSE,
    KW_NULLPTR,
    KW_FUNCTION_NAME,
    KW_VA_ARG,
    KW_OFFSETOF,
    KW_TYPES_COMPATIBLE,
    KW_CHOOSE_EXPR,
    KW_CONVERT_VECTOR,
} Keyword;

typedef struct {
    SymbolTraits traits;
    uint32_t align;
    Mode mode;
    uint8_t convention;     /* as in a Type */
    Name resolver, version; /* of `ifunc` and `symver` */
    bool is_packed, may_alias, is_transparent, may_be_unused;
    uint64_t vector_size;
    Entity *cleanup;
} Attributes;

typedef struct {
    Type *type;                 /* null if it comes from the initializer */
    const Entity *typedef_name; /* that it is written with, or null */
    Keyword storage;            /* or 0 */
    bool is_inline, is_constexpr;
    bool is_implicit_int;
    unsigned qualifiers;
    Attributes attributes;
} Specifiers;

/* Of a function declarator, for its definition. */
typedef struct {
    EntityVec entities; /* without types yet, in an old-style list */
    VEC(Type *) tags;   /* these two: what else the list declares */
    EntityVec enumerators;
    Expr *sizes;
    bool is_old_style;
} Parameters;

typedef struct {
    Name name;
    SourceLoc loc;
    Type *type;
    Attributes attributes; /* with the specifiers' */
    Name assembly_name;
    Parameters *parameters;    /* if it declares a function by a list of its own */
    unsigned array_qualifiers; /* between the brackets of a parameter */
} Declarator;

typedef struct {
    Stmt *first, *last;
    Stmt *last_expression; /* the latest expression statement */
} StmtList;

/* tokens.c */
void parser_start(Front *f);
void parser_advance(Front *f);
Lexeme parser_peek(Front *f);
_Noreturn void parser_expected(Front *f, const char *what);
/* Returns if the token is a semicolon that was just forgotten. */
void parser_expected_token(Front *f, int kind);
Name parser_expect_name(Front *f);
/* Skips the current bracket and all up to its partner. */
void parser_skip_brackets(Front *f);
/* Runs `parse`. If that fails, skips the rest of the statement or declaration. */
void parser_attempt(Front *f, void (*parse)(Front *, void *), void *list);
bool parser_is_builtin_keyword(const char *name);

static inline bool at(const Front *f, int kind) {
    return f->token.kind == kind;
}

static inline bool accept(Front *f, int kind) {
    if (!at(f, kind))
        return false;
    parser_advance(f);
    return true;
}

static inline void expect(Front *f, int kind) {
    if (!accept(f, kind))
        parser_expected_token(f, kind);
}

/* Every cycle of the parser's recursion passes through a pair of these. */
static inline void nest(Front *f) {
    if (++f->at.nesting > MAX_NESTING)
        diag_fatal(f->context, f->token.loc, "nesting is more than %d levels deep", MAX_NESTING);
}

static inline void unnest(Front *f) {
    f->at.nesting--;
}

static inline Expr *take_pending_sizes(Front *f) {
    Expr *sizes = f->at.pending_sizes;
    f->at.pending_sizes = NULL;
    return sizes;
}

/* pragmas.c: reads the rest of a pragma from the preprocessor. */
void parse_pragma(Front *f, SourceLoc loc);

/* numbers.c and strings.c */
Expr *parse_number(Front *f);
Expr *parse_character(Front *f);
Expr *parse_string(Front *f);
/* A string for the compiler or the assembler to read, not for the program. */
Name parse_text(Front *f);
Expr *string_of_text(Front *f, const char *text, Type *element, SourceLoc loc);

/* attributes.c */
bool at_attributes(Front *f);
/* Any number of lists, in either syntax. */
void parse_attributes(Front *f, Attributes *attributes);
void parse_ignored_attributes(Front *f);
uint32_t parse_alignment(Front *f);
/* Applies `mode` and `vector_size`. */
/* Most options of `optimize` are hints, but some change what a program means. False if it is one of
 * those, and cannot be honoured. */
bool read_optimize_option(SymbolTraits *traits, const char *option);
Type *attributes_resize(Front *f, const Attributes *attributes, Type *type, SourceLoc loc);

/* specifiers.c */
bool starts_type(Front *f, Lexeme token);
bool at_declaration(Front *f);
void parse_specifiers(Front *f, Specifiers *specifiers);
/* Adds to attributes that are read already. */
void parse_more_specifiers(Front *f, Specifiers *specifiers);
unsigned parse_qualifiers(Front *f, Attributes *attributes);

/* tagged.c */
Type *parse_record(Front *f);
Type *parse_enum(Front *f);

/* variable_records.c: adds to the pending sizes, if the record has such members. */
void lay_out_variable_members(Front *f, Type *record);

/* declarators.c */
typedef enum { NAME_REQUIRED, NAME_OPTIONAL, NAME_FORBIDDEN } Naming;
void parse_declarator(Front *f, const Specifiers *specifiers, Naming naming,
                      Declarator *declarator);
/* `*sizes` must run before a variably modified type is used. */
Type *parse_type_name(Front *f, Expr **sizes);
Type *parameter_type(Front *f, const Declarator *declarator);

/* declarations.c */
void parse_declaration(Front *f, StmtList *list);
/* With specifiers that are read already. */
void parse_declarators(Front *f, const Specifiers *specifiers, StmtList *list);
Cleanup *push_cleanup(Front *f, Expr *action, bool frees_array);
void parse_static_assertion(Front *f);
Expr *parse_compound_literal(Front *f, Type *type, SourceLoc loc);

/* linkage.c */
/* An entity that is new to the innermost scope. */
Entity *declare_unlinked(Front *f, EntityKind kind, Name name, Type *type, SourceLoc loc);
Entity *declare_linked(Front *f, const Specifiers *specifiers, const Declarator *declarator);
Entity *declare_implicitly(Front *f, Name name, SourceLoc loc);
void declare_traits(Front *f, Entity *entity, const Declarator *declarator);

/* functions.c */
void parse_function_definition(Front *f, const Specifiers *specifiers, Declarator *declarator);

/* initializers.c: these complete an array type that lacks its length. */
Initializer *parse_initializer(Front *f, Type **type);
void parse_static_initializer(Front *f, Entity *entity);
/* For an object whose value is parsed already. */
void define_static_value(Front *f, Entity *entity, Expr *value);
Expr *parse_scalar_initializer(Front *f, Type *type);

/* expressions.c and primary.c */
Expr *parse_expression(Front *f);
Expr *parse_assignment(Front *f);
Expr *parse_integer_constant(Front *f, const char *role);
Expr *parse_primary(Front *f);
ExprVec parse_arguments(Front *f);
Label *parse_label_name(Front *f);
/* Where code goes to it or takes its address. */
Label *parse_label_use(Front *f);

/* statements.c */
/* Does nothing if `expr` is null. */
void stmt_append_expression(Front *f, StmtList *list, Expr *expr);
/* The braces and what is between them, after what `list` holds, in the current scope. */
Stmt *parse_block_into(Front *f, StmtList *list);
Expr *parse_statement_expression(Front *f);

/* cases.c */
void parse_case(Front *f, Label *label);
void cases_finish(Front *f, Switch *selection);

/* assembly.c */
void parse_asm_statement(Front *f, Stmt *stmt);

#endif
