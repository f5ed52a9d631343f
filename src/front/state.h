/* state.h: what the parts of the front end share while they work on one file.
 *
 * The parser (parse/) reads tokens and has each construct checked (check/), which makes its tree.
 * A function's tree is then lowered to the IR (lower/) and dropped. An error abandons the statement
 * or declaration at hand. */
#ifndef FRONT_STATE_H
#define FRONT_STATE_H

#include "front/front.h"
#include "front/tree.h"

#include <setjmp.h>

enum {
    MAX_NESTING = 1024,         /* of brackets, statements, declarators and types */
    MAX_EXPRESSION_DEPTH = 8192 /* of operators, one the operand of the next */
};

/* A token whose kind is a TokenKind or a Keyword. */
typedef struct {
    int kind;
    Name text;
    SourceLoc loc;
} Lexeme;

/* All that a name means at this point. */
typedef struct {
    uint8_t keyword;
    uint8_t attribute; /* 1 + its place in the table, once looked up */
    bool is_spoiled;   /* an error has told of it, or has cost it its declaration */
    uint16_t builtin;  /* 1 + its place in the table, if it needs no prefix */
    uint16_t entity_scope, tag_scope;
    Entity *entity;
    Entity *linked; /* what it names with linkage, visible or not */
    Type *tag;
    Label *label;
} NameInfo;

typedef enum { BINDING_ENTITY, BINDING_TAG, BINDING_LABEL } BindingKind;

/* A binding that an inner scope hides. */
typedef struct {
    Name name;
    uint8_t kind;
    uint16_t scope, hidden_in;
    void *meaning;
} HiddenBinding;

/* A declaration with the attribute `ifunc` or `symver`. */
typedef struct {
    Entity *entity;
    Name resolver, version;
} DynamicSymbol;

/* Where the parser is. Recovery from an error restores it. */
typedef struct {
    Arena *trees; /* where expressions, statements and locals go */
    uint32_t nesting;
    uint16_t scope; /* 0 is the file's */
    bool in_static_initializer, in_prototype, in_record, in_statement_expression;
    bool is_maybe_skipped; /* under a constant condition, or in sizeof */
    bool takes_address;    /* in the operand of & */
    Body *body;            /* null outside functions */
    const Cleanup *cleanups;
    Label *break_label, *continue_label;
    Switch *selection;
    Expr *pending_sizes; /* computes the sizes of variable-length arrays just declared */
} Position;

typedef struct {
    Context *context;
    Module *module;
    const Dialect *dialect;
    Types types;
    struct Describer *debug; /* null without -g */

    Preprocessor *pp;
    Lexeme token, next_token;
    bool has_next_token;
    SourceLoc previous_loc;                /* of the token before `token` */
    uint32_t token_count, statement_start; /* so far, and before the latest expression statement */
    const Expr *latest_parenthesized, *latest_negation;
    uint64_t warnings; /* a bit for each Warning that is on */
    uint32_t open_braces;
    Position at;
    jmp_buf *recovery;
    uint16_t deepest_expression;

    VEC(NameInfo) names;
    VEC(HiddenBinding) hidden;

    bool accesses_float_environment; /* #pragma STDC FENV_ACCESS */
    SymbolTraits optimizing;         /* what #pragma GCC optimize gives to the functions after it */
    uint32_t pack;                   /* #pragma pack; 0 is none */
    IndexVec pack_stack, visibility_stack, diagnostic_stack;
    IndexVec weak_names; /* #pragma weak: pairs of a name and its target, or none */

    EntityVec definitions; /* to be settled at the end of the file */
    VEC(DynamicSymbol) dynamic_symbols;
    VEC(Body *) needed_bodies;
    Map string_symbols;
    uint32_t local_static_count;
    Entity *jump_helpers[2]; /* of __builtin_setjmp and __builtin_longjmp, once they are made */

    Arena declaration_arena; /* reset after each external declaration */
    Arena element_arena;     /* after each element of a static initializer */
    Arena lowering_arena;    /* after each function */
} Front;

/* Goes back to the innermost point of recovery. */
static inline _Noreturn void front_abandon(Front *f) {
    longjmp(*f->recovery, 1);
}

#define FAIL(f, loc, ...) (diag_error((f)->context, loc, __VA_ARGS__), front_abandon(f))
#define WARN(f, loc, flag, ...) diag_warning((f)->context, loc, flag, __VA_ARGS__)

/* The next message underlines from there to the token just read. */
static inline void highlight_from(const Front *f, SourceLoc loc) {
    diag_highlight(f->context, loc, f->previous_loc);
}

static inline const char *spelled(const Front *f, Name name) {
    return name ? name_text(&f->context->names, name) : "<anonymous>";
}

static inline const char *described(const Front *f, const Type *type) {
    return type_describe(&f->types, type);
}

static inline Type *basic_type(const Front *f, TypeKind kind) {
    return f->types.basic[kind];
}

/* scope.c */
void scope_grow_names(Front *f);
void scope_enter(Front *f);
void scope_leave(Front *f);
/* Where the names that the innermost scope binds begin in `hidden`. */
uint32_t scope_first_hidden(const Front *f);
void scope_bind_entity(Front *f, Name name, Entity *entity);
void scope_bind_tag(Front *f, Name name, Type *type);
/* A label of the innermost block only. */
void scope_bind_label(Front *f, Name name, Label *label);

/* Valid until the next token is read. */
static inline NameInfo *name_info(Front *f, Name name) {
    if (name >= f->names.count)
        scope_grow_names(f);
    return &f->names.items[name];
}

/* symbols.c */
Entity *entity_new(Front *f, EntityKind kind, Name name, Type *type, SourceLoc loc);
uint32_t entity_align(const Entity *entity);
/* Makes the symbol when first asked, and then has a waiting body lowered. */
SymbolId entity_symbol(Front *f, Entity *entity);
/* Brings the symbol, if there is one, up to date with the declarations. */
void entity_update_symbol(Front *f, Entity *entity);
/* Whether its body here serves only for inlining. */
bool entity_is_inline_only(const Front *f, const Entity *entity);
/* Shared with the table of names, so never to be written. */
Data string_data(const Front *f, const Expr *string);
SymbolId string_symbol(Front *f, const Expr *string);
SymbolId label_symbol(Front *f, Label *label);
/* Settles tentative definitions, aliases and inline functions at the end of the file. */
void symbols_finish(Front *f);

/* dynamic_symbols.c */
void dynamic_symbols_finish(Front *f);

#endif
