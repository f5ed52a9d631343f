/* builder.h: what the files that build the ISA's tables share. */
#ifndef MD_ISA_BUILDER_H
#define MD_ISA_BUILDER_H

#include "md/grammar/builder.h"
#include "target/isa/reader.h"

typedef struct {
    const char *name;   /* "" for the one that the choice's bare name stands for */
    unsigned width;     /* 0 unless it is one word of this width in each case that has it */
    SourceLoc odd_case; /* the first that makes it so */
    bool has_words;     /* some case gives it as whole words, which the others may lack */
} PartInfo;

typedef struct {
    OperandDecl *decl;
    VEC(PartInfo) parts;
    bool is_being_read, is_read;
    uint16_t modes; /* a bit for each in which its cases have their meanings */
} OperandInfo;

typedef struct {
    const Sexp *directive; /* or the case */
    Draft *draft;          /* its operands in the entry's order, then those that are not shown */
    VEC(IsaSpelling) spellings;
} EntryInfo;

typedef struct {
    Generator *gen;
    GrammarBuilder *grammar;
    Context *context;
    Arena *arena;
    OperandInfo *operands;
    VEC(EntryInfo) entries;
    IsaTerms terms;
    VEC(const char *) flags;
    const Sexp **function_operands; /* by function: the names of the operands that it fills */
    bool has_unsound_choice;        /* so that no encoding can be laid out */
    SexpVec shorthands;             /* each define_encoding */
    Target view;
} IsaBuilder;

static inline IsaEntry *entry_at(const IsaBuilder *b, unsigned id) {
    return &b->gen->isa_entries.items[id];
}

static inline uint16_t operand_id(const IsaBuilder *b, unsigned id, unsigned index) {
    return b->gen->isa_operand_ids.items[entry_at(b, id)->first_operand + index];
}

static inline const char *text_at(const IsaBuilder *b, Text text) {
    return b->gen->strings.items + text;
}

/* isa.c */
/* The tables so far, as the library wants them. Stale once one of them grows. */
const Target *isa_view(IsaBuilder *b);
/* The assembler's flag that item 1 names. */
uint16_t flag_bit(IsaBuilder *b, const Sexp *clause);

/* entries.c */
void entries_read(IsaBuilder *b);
uint16_t operand_id_of(const IsaBuilder *b, const OperandDecl *decl);
/* Reads RTL over the draft's operands, all numbers, into patterns. */
uint32_t formula_read(IsaBuilder *b, Draft *draft, const Sexp *formula, Mode mode);
void formula_add_name(IsaBuilder *b, Draft *draft, const char *name, SourceLoc loc);

/* shorthands.c */
void shorthands_declare(IsaBuilder *b);
/* "; did you mean ..." for a list that uses no define_encoding. */
const char *shorthands_hint(const IsaBuilder *b, const Sexp *use);
/* The list, with each use of a define_encoding replaced by its items. */
const Sexp *shorthands_expand(IsaBuilder *b, const Sexp *list);

/* words.c */
/* The words of an (encoding ...) or a (part ...), from item `first` on. */
IsaRange words_read(IsaBuilder *b, IsaId id, const Sexp *clause, uint32_t first);
void words_read_parts(IsaBuilder *b, uint16_t choice);

/* decoding.c: checks each encoding as a whole and against the others, and files it. */
void decoding_build(IsaBuilder *b);

/* lexicon.c: the table of mnemonics and registers. */
void lexicon_build(IsaBuilder *b);

/* templates.c */
typedef struct {
    const char *text; /* as a form's */
    SourceLoc loc;    /* NO_LOC to fail in silence */
    IsaHole holes[ISA_MAX_ARGS];
    unsigned hole_count;
    unsigned argument_count;  /* the holes after these are computed */
    const IsaOperand *choice; /* if it is a case of that, and no line of its own */
    bool is_form;
} TemplateSource;

/* 0 if some line is no instruction. */
uint32_t template_build(IsaBuilder *b, TemplateSource *source);
/* The same, with the operands of an entry. */
uint32_t template_of_entry(IsaBuilder *b, IsaId id, const char *text, SourceLoc loc);
/* A string with the draft's operands by name, as a form's text. */
const char *template_text(IsaBuilder *b, const Draft *draft, const Sexp *string);
IsaHole template_hole(IsaBuilder *b, unsigned index, OperandKind kind, uint16_t choice, Mode mode);

/* forms.c: the template of each of the compiler's forms. */
void forms_match(IsaBuilder *b);

/* spellings.c: aliases' templates, and what each instruction may be shortened to or shown as. */
void spellings_build(IsaBuilder *b);

/* shortenings.c: what define_linker's (shorten_calls) lets the linker do. */
void shortenings_derive(IsaBuilder *b);

/* interrupts.c */
void interrupts_read(IsaBuilder *b);

/* far.c */
void far_branches_derive(IsaBuilder *b);

/* relocations.c */
void relocations_read_functions(IsaBuilder *b);
void relocations_build(IsaBuilder *b);

#endif
