/* sexp.h: a description as it was written, before anything is known of what it means. */
#ifndef MD_SEXP_H
#define MD_SEXP_H

#include "base/buffer.h"
#include "base/source.h"

typedef enum {
    SEXP_LIST,   /* ( ) */
    SEXP_VECTOR, /* [ ]; a range such as r0..r15 is already spelled out */
    SEXP_NAME,   /* with its mode, if it has one: "plus:SI" */
    SEXP_INT,
    SEXP_STRING, /* escapes are decoded; one that starts with @ has its lines as items */
    SEXP_CODE,   /* { }, with the braces */
} SexpKind;

typedef struct Sexp {
    SexpKind kind;
    SourceLoc loc;
    uint32_t count;
    struct Sexp **items;
    const char *text; /* of any atom; "" for a list or vector */
    int64_t value;
} Sexp;

typedef VEC(Sexp *) SexpVec;

Sexp *sexp_atom(Arena *arena, SexpKind kind, SourceLoc loc, const char *text);
Sexp *sexp_integer(Arena *arena, SourceLoc loc, int64_t value);
/* A list or a vector, with a copy of the array. */
Sexp *sexp_group(Arena *arena, SexpKind kind, SourceLoc loc, Sexp *const *items, uint32_t count);

/* The parts of a string between separators, without spaces around them. A blank one has none. */
SexpVec sexp_split(Arena *arena, const Sexp *string, char separator);
/* On one line, but for the lines of C and of a template with @. */
void sexp_print(Buffer *out, const Sexp *x);

/* The name that a list starts with, or "". */
const char *sexp_head(const Sexp *list);
bool sexp_is(const Sexp *list, const char *head);
/* The first item of `list` that is a list with this head, or null. */
const Sexp *sexp_find(const Sexp *list, const char *head);

/* Each gives item `index`, or null after reporting that `what` ("a mode") was expected there. */
const Sexp *sexp_item(Context *context, const Sexp *list, uint32_t index, const char *what);
const Sexp *sexp_expect(Context *context, const Sexp *list, uint32_t index, SexpKind kind,
                        const char *what);
bool sexp_equal(const Sexp *a, const Sexp *b);
/* Reports each item from `first` on that is not a list with one of the heads, which end in null. */
void sexp_check_clauses(Context *context, const Sexp *list, uint32_t first,
                        const char *const *heads);

/* A file and those it includes, parsed but not yet expanded. */
typedef struct {
    SexpVec directives;
    VEC(const SourceFile *) files;
} Description;

Description md_load(Context *context, const char *path);
/* Where the shipped descriptions and their plug-ins are. */
const char *md_shipped_directory(Context *context);

/* The directives that loading and expanding use up. They end in null. */
extern const char *const md_reader_directives[];

/* Applies `remove`, expands iterators and define_subst, and
 * replaces attributes and constants. Of the definitions of
 * those, only define_constants remains, with enumerations turned into it. An iterator's condition
 * joins a pattern's condition string, or ends a define_instruction as one more (condition "...").
 */
SexpVec md_expand(Context *context, SexpVec directives);

/* Parts each define_insn_and_split and define_insn_and_rewrite, and applies define_cond_exec. */
SexpVec md_add_implied_patterns(Context *context, SexpVec directives);

/* Loads and expands. Errors are reported and counted. */
SexpVec md_read(Context *context, const char *path);

#endif
