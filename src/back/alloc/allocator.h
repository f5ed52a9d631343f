/* allocator.h: what the parts of the register allocator share. docs/allocator.md has the overview.
 *
 * Code is numbered in steps: one for each block's label, each instruction, and the end of a block
 * that no instruction ends. Step i has two positions: operands are read at 2i, and written at
 * 2i + 1. Before each step is a gap, where all moves happen at once. */
#ifndef BACK_ALLOC_ALLOCATOR_H
#define BACK_ALLOC_ALLOCATOR_H

#include "back/alloc/occupancy.h"
#include "back/mir.h"

typedef VEC(Range) RangeVec;

typedef struct {
    MInst *inst; /* null for a label or an end */
    BlockId block;
    uint8_t tied_use; /* the first use that is tied to a definition, or NO_OPERAND */
    bool has_folded;  /* an operand has been left in memory */
} Step;

/* A virtual register. */
typedef struct {
    Range *ranges;
    uint32_t range_count;
    uint32_t use_count; /* no fewer than its Uses */
    Pos def;            /* where its life starts */
    VReg web;
    MInst *recipe; /* the instruction that makes it anew, instead of a reload */
    /* It starts in the gap after its instruction: moved from `source`, or made by `recipe`. */
    bool arrives;
    HardReg source;
    bool is_ignored; /* its bank has registers, but none is ours */
    bool is_carried; /* it is a phi, or is tied to one through a chain */
    /* It lives in memory between blocks, and its ranges cover only the blocks that name it. */
    bool is_confined;
    bool is_stored_at_def;
    float store_frequency; /* of the moves that would store it */
} Virtual;

enum {
    USE_READS = 1 << 0,
    USE_WRITES = 1 << 1,
    USE_NEEDS_REGISTER = 1 << 2, /* an operand; the other uses are ends of moves */
    USE_MAY_FOLD = 1 << 3,       /* an operand that may be left in memory */
    USE_SHARES_HINT = 1 << 4,    /* `hint` is reserved here for this very value */
};

/* A place where a register is needed, or would save time. */
typedef struct {
    Pos pos;
    float frequency;
    VReg partner; /* the other end of a move, or 0 */
    uint16_t reg_class;
    uint8_t flags;
    HardReg hint; /* the other end of a move, or NO_REG */
    int8_t shift; /* from the partner's register to ours, where the move is of half a pair */
} Use;

typedef struct {
    Pos from, to;
    HardReg reg;
} Stay;

/* Virtual registers that are never live together, and share a slot and, if they can, a register.
 * It is known by one of them. */
typedef struct {
    RangeVec ranges;
    Use *uses;
    VReg next_run; /* only within coalesce.c */
    uint32_t use_count;
    float write_frequency;
    Mode mode; /* the widest of its members' */
    uint8_t bank, span;
    HardReg reg; /* where it is, or where a part of it went last */
    bool is_split, is_confined, has_recipe, has_slot;
    VEC(Stay) stays; /* if it is split: in order, and in memory between them */
    SlotId slot;
} Web;

typedef enum __attribute__((packed)) {
    STAGE_FIRST,    /* may take a register or evict; else it waits for the others */
    STAGE_WAITED,   /* may be split */
    STAGE_SMALLEST, /* one operand, which must have a register */
} Stage;

/* A part of a web that gets one register. */
typedef struct Bundle {
    const Range *ranges;
    const Use *uses;
    uint32_t range_count, use_count;
    RegSet usable;   /* first registers that suit its operands, and that nothing fixed is in */
    RegSet suitable; /* the same, regardless of what is fixed */
    Web *web;
    uint32_t length;
    float cost;   /* of living in memory */
    float weight; /* cost for each position: the heavier evicts the lighter */
    HardReg reg;
    Stage stage;
    uint8_t round; /* how many region splits have left it over */
    bool has_hints;
} Bundle;

typedef VEC(Bundle *) BundleVec;

typedef struct {
    uint64_t priority;
    Bundle *bundle;
} QueueEntry;

typedef struct {
    MFunc *mf;
    const Machine *machine;
    Arena *arena;
    CodeOptions options;

    Step *steps;
    uint32_t step_count;
    Pos *block_start;     /* by block, and one more */
    float *frequency;     /* by block */
    double *calls_before; /* by step: the frequency of all earlier calls */

    Virtual *virtuals;
    Web *webs;

    RegisterMap fixed; /* operands in fixed registers, and clobbers */
    Occupancy occupancy;
    RegSet unsaved; /* callee-saved registers that nothing uses yet */
    VEC(QueueEntry) queue;
    BundleVec parts;      /* every bundle that splitting made */
    int64_t split_budget; /* the work that careful splitting may still take */
    int64_t evict_budget; /* the positions that evicted bundles may still add up to */
    struct RegionSplitter *regions;
} Allocator;

/* The passes, in their order. */
void steps_number(Allocator *a);
void liveness_compute(Allocator *a);
void webs_coalesce(Allocator *a);
void uses_collect(Allocator *a);
void bundles_assign(Allocator *a);
void slots_assign(Allocator *a);
void code_rewrite(Allocator *a);

/* assign.c */
void bundle_enqueue(Allocator *a, Bundle *bundle);
void bundle_place(Allocator *a, Bundle *bundle, HardReg reg);
/* The best of a set that is not empty: by hints, then by the target's order. */
HardReg bundle_choose(const Allocator *a, const Bundle *bundle, RegSet choices);
/* What saving and restoring a callee-saved register is taken to cost. */
float save_cost(const Allocator *a);

/* bundle.c */
typedef struct {
    Pos from, to; /* within one range */
    uint32_t group;
} Cut;
typedef VEC(Cut) CutVec;

/* Keeps the two arrays. */
void bundle_init(const Allocator *a, Bundle *bundle, Web *web, const Range *ranges,
                 uint32_t range_count, const Use *uses, uint32_t use_count);
Bundle *bundle_part(Allocator *a, const Bundle *whole, const Range *ranges, uint32_t range_count,
                    const Use *uses, uint32_t use_count);
/* Gives a bundle for each group from 1 to `group_count`, and at index 0 one for the rest, or null
 * if nothing is left. The cuts are in order. */
Bundle **bundle_divide(Allocator *a, const Bundle *whole, const CutVec *cuts, uint32_t group_count);

/* Each replaces the bundle with smaller ones, if it gives true. */
bool split_off_loops(Allocator *a, const Bundle *bundle);
bool split_by_region(Allocator *a, const Bundle *bundle);
bool split_by_class(Allocator *a, const Bundle *bundle);
void split_at_uses(Allocator *a, const Bundle *bundle);

/* split_classes.c: whether its operands rule out some of the registers for its mode. */
bool bundle_is_choosy(const Allocator *a, const Bundle *bundle);

/* split_uses.c */
/* The gaps around a use, as far as the value is live. */
Range use_surroundings(const Use *use, Range live);
/* How far from `first` one register could serve. A run never parts the uses of one step. */
const Use *run_end(const Allocator *a, const Bundle *whole, Range live, const Use *first,
                   const Use *end, bool avoids_others);

/* slots.c */
Slot spill_slot_for(const Allocator *a, Mode mode);

/* steps.c: reports that an instruction's operands can't all have registers. */
_Noreturn void fail_constraints(const Allocator *a, const MInst *inst);

static inline Pos gap_before(Pos pos) {
    return pos & ~1u;
}

static inline Pos gap_after(Pos pos) {
    return (pos | 1) + 1;
}

static inline Pos pos_min(Pos x, Pos y) {
    return x < y ? x : y;
}

static inline Pos pos_max(Pos x, Pos y) {
    return x > y ? x : y;
}

static inline BlockId block_at(const Allocator *a, Pos pos) {
    return a->steps[pos / 2].block;
}

static inline Pos block_end(const Allocator *a, BlockId block) {
    return a->block_start[block + 1];
}

static inline const MBlock *block_of(const Allocator *a, BlockId block) {
    return &a->mf->blocks.items[block];
}

static inline Web *web_of(const Allocator *a, VReg vreg) {
    return &a->webs[a->virtuals[vreg].web];
}

static inline bool is_virtual(const Allocator *a, const MOperand *operand) {
    return operand->kind == MO_REG && operand->id && !a->virtuals[operand->id].is_ignored;
}

static inline bool bank_is_memory(const Allocator *a, unsigned bank) {
    return regset_is_empty(a->mf->target->banks[bank].registers);
}

static inline const RegClass *class_of_mode(const Allocator *a, unsigned bank, Mode mode) {
    return &a->mf->target->classes[a->machine->class_of_mode[bank][mode]];
}

static inline RegSet bundle_any_register(const Allocator *a, const Web *web) {
    return regset_avoiding(class_of_mode(a, web->bank, web->mode)->firsts,
                           regset_not(a->mf->allocatable), web->span);
}

static inline unsigned span_of(const Allocator *a, VReg vreg) {
    VRegInfo info = a->mf->vregs.items[vreg];
    unsigned span = class_of_mode(a, info.bank, info.mode)->span;
    return span ? span : 1;
}

static inline bool bundle_is_local(const Allocator *a, const Bundle *bundle) {
    Pos last = bundle->ranges[bundle->range_count - 1].to - 1;
    return block_at(a, bundle->ranges[0].from) == block_at(a, last);
}

/* Whether a use is read from the register of the tied use, which has the same value. */
static inline bool shares_tie(const Step *step, uint32_t index) {
    if (step->tied_use == NO_OPERAND)
        return false;
    const MOperand *operands = step->inst->operands;
    const MOperand *use = &operands[index], *tied = &operands[step->tied_use];
    return use->id == tied->id && use->tied == NO_OPERAND && use->reg == NO_REG &&
           !(operands[tied->tied].role & ROLE_EARLY);
}

/* Whether a use is copied to its place in the gap before, so that the value may be anywhere. */
static inline bool is_moved_in(const Step *step, uint32_t index) {
    const MOperand *use = &step->inst->operands[index];
    return use->reg != NO_REG || use->tied != NO_OPERAND || shares_tie(step, index);
}

/* The first range that ends after `pos`, or `count`. */
static inline uint32_t range_search(const Range *ranges, uint32_t count, Pos pos) {
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = (low + count) / 2;
        if (ranges[middle].to <= pos)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

/* The range of the value that holds `pos`, or null. */
static inline Range *range_at(const Virtual *value, Pos pos) {
    uint32_t index = range_search(value->ranges, value->range_count, pos);
    bool is_live = index < value->range_count && value->ranges[index].from <= pos;
    return is_live ? &value->ranges[index] : NULL;
}

/* Once evictions have used up their budget, only short bundles get registers. */
static inline bool is_too_long(const Allocator *a, uint32_t length) {
    enum { LONG_BUNDLE = 256 };
    return a->evict_budget < 0 && length > LONG_BUNDLE;
}

/* The phis of a block come first. */
static inline uint32_t phi_count(const MBlock *block) {
    uint32_t count = 0;
    while (count < block->insts.count && block->insts.items[count]->kind == MI_PHI)
        count++;
    return count;
}

#endif
