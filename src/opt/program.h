/* program.h: who refers to whom in a module, and what its callers need to know of each function. */
#ifndef OPT_PROGRAM_H
#define OPT_PROGRAM_H

#include "opt/pass.h"

typedef struct {
    SymbolId symbol;
    bool is_call; /* direct, and with the signature of the definition */
} Reference;

/* What the inliner knows of an optimized body. */
typedef struct {
    bool can_inline;
    uint32_t size;            /* roughly, in instructions */
    uint32_t deciding_params; /* a bit for each one that a test or an indirect call depends on */
    uint64_t frame_size;
} BodyCost;

typedef struct {
    VEC(Reference) references;    /* from its body or data, as of the last scan */
    uint32_t calls, address_uses; /* the references to it */
    bool is_ready;                /* its early passes are done */
    bool is_measured;
    BodyCost cost;
    uint32_t nesting;        /* how deep the bodies inlined into it lie */
    uint32_t indirect_calls; /* in its body, when the inliner last looked */
    uint32_t pending;        /* the pipeline's: the clean-ups that are due */
} Summary;

struct Program {
    Module *module;
    Arena arena;
    VEC(Summary) summaries; /* by SymbolId */
};

void program_init(Program *program, Module *module);
void program_free(Program *program);

/* The pointer is good until the next scan. */
static inline Summary *program_summary(const Program *program, SymbolId symbol) {
    return &program->summaries.items[symbol];
}

/* Makes every clean-up due. */
static inline void program_mark_changed(Program *program, SymbolId symbol) {
    program_summary(program, symbol)->pending = UINT32_MAX;
}

/* Counts the references of a changed function anew. Frees the bodies that are left without any. */
void program_rescan(Program *program, SymbolId symbol);
/* Frees a body or gives up data, and whatever only that referred to. */
void program_drop(Program *program, SymbolId symbol);

/* Whether nothing outside the module's own references needs it. */
bool program_may_drop(const Program *program, SymbolId symbol);
/* The function with a body that a call surely enters with the right signature; or 0. */
SymbolId program_callee(const Func *fn, Value call);

/* The functions with bodies, each after those that it calls, except around cycles. */
IndexVec program_order(const Program *program, Arena *arena);

#endif
