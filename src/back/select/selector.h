/* selector.h: the state of instruction selection for one function.
 *
 * Each value becomes a tree node. A node hangs under its user if a tile could cover both; else the
 * user sees a register. Three walks follow: forward to label the nodes, backward to mark those that
 * some tile needs in a register, and forward to emit these where they stand. So selection keeps the
 * order of the code, and drops what every user has absorbed. */
#ifndef BACK_SELECT_SELECTOR_H
#define BACK_SELECT_SELECTOR_H

#include "back/select/tiler.h"
#include "ir/loops.h"

typedef struct {
    Rtx *node;
    VReg vreg;
    uint32_t use_count;
    Value last_user;
    Value twin; /* what the same instruction may compute too */
    Value step; /* of an access: the sum that it must compute too */
    /* The count of writes so far, if a load hangs under the node: it can't move past another. */
    uint32_t load_epoch;
    uint32_t region; /* of a constant: where `vreg` may be used again */
    uint8_t bank;    /* where it is needed, if is_needed */
    bool is_needed : 1;
    bool has_value_use : 1; /* other than as the condition of a branch or a select */
    bool has_data_use : 1;  /* other than as a part of an address */
    bool has_far_use : 1;   /* in another block */
    bool feeds_phi : 1;
    bool has_whole_use : 1; /* other than as all of the address of a load or a store */
    bool is_split : 1;      /* a symbol's address, of which its register holds only `high` */
} ValueInfo;

typedef struct {
    Reducer reducer; /* first, for its callbacks */
    Func *fn;
    MFunc *mf;
    Tiler *tiler;
    Arena *arena;
    const DomTree *dom;
    const Loops *loops;
    IndexVec order;
    BlockId *mblock_of;
    ValueInfo *values;
    BlockId block;
    uint32_t epoch;
    uint32_t region;           /* counts blocks and calls */
    Map hoisted;               /* from a constant and a block to its register */
    VEC(MInst *) definitions;  /* by virtual register, of those that a tile wrote */
    VReg global_base;          /* 0 until an instruction wants it */
    BlockId global_base_block; /* dominates those that do */
} Selector;

/* uses.c */
IndexVec uses_order_blocks(const Selector *selector);
void uses_analyze(Selector *selector);

/* trees.c */
/* Of a load that is volatile or steps its pointer. Such an extension stands for the load, since
 * some machines have only the two together. It stays where it is, and is never dropped. */
bool trees_extends_fixed_load(const Selector *selector, Value value);
/* A volatile load from a fixed address whose bits are at once changed there, or branched on. It
 * joins that statement's tree, since one instruction may do it all. */
bool trees_reads_port_bits(const Selector *selector, Value value);
void trees_build(Selector *selector, Value value);
/* Whether it is made where it is used: a leaf, the address of a part of a slot, or a split one. */
bool trees_is_constant(const Selector *selector, Value value);
Rtx *trees_constant(Selector *selector, Value value);
Rtx *trees_register(Selector *selector, Value value);
/* The bank that holds a value whose users see only a register. */
unsigned trees_bank(const Selector *selector, Value value);

/* values.c */
void values_init(Selector *selector);
void values_need(Selector *selector, Value value);
/* Marks what the cover of `x` takes in registers. */
void values_mark(Selector *selector, Rtx *x, unsigned nonterminal);
void values_emit(Selector *selector, Value value);
/* For a call, a phi or a return. A constant is made anew, right here. */
VReg values_pass(Selector *selector, Value value, unsigned bank);
VReg values_move_to_bank(Selector *selector, VReg vreg, Mode mode, unsigned bank);
VReg values_new_register(Selector *selector, unsigned bank, Mode mode);
void values_append(Selector *selector, MInst *inst);
void values_note_definition(Selector *selector, VReg vreg, MInst *inst);
/* Null unless one was noted. */
MInst *values_definition(const Selector *selector, VReg vreg);
/* Appends to a block that is already selected, before the instruction that ends it. */
void values_append_to(Selector *selector, BlockId block, const MInstVec *insts);
/* Emits the cover of a value's node as a statement. */
MInst *values_emit_statement(Selector *selector, Value value);
_Noreturn void values_refuse(const Selector *selector, Value value);

/* twins.c */
void twins_find(Selector *selector);
/* Emits a value together with its twin, or finds that done. False if it must go alone. */
bool twins_emit(Selector *selector, Value value);

/* steps.c */
/* The step that a load or a store takes too, or 0. */
Value steps_of_access(const Func *fn, Value access);
Rtx *steps_address(Selector *selector, Value step);
/* Just after any value is emitted: finds the register of a step that was taken with it. */
void steps_note_result(Selector *selector, Value value);

static inline bool steps_is_step(const Func *fn, Value value) {
    return ir_op(fn, value) == OP_PLUS &&
           ir_inst(fn, value)->flags & (INST_POST_STEP | INST_PRE_STEP);
}

/* global_base.c */
VReg global_base_use(Reducer *reducer);
/* After all else is selected. */
void global_base_define(Selector *selector);

/* calls.c */
void calls_emit_entry(Selector *selector);
void calls_emit_call(Selector *selector, Value call);
void calls_emit_return(Selector *selector, Value ret);

/* pairs.c */
void pairs_emit_half(Selector *selector, Value half);
void pairs_emit_join(Selector *selector, Value join);
/* Once all is selected: makes users read a half in its pair, and drops the moves left unread. */
void pairs_read_in_place(Selector *selector);

/* chains.c */
unsigned chains_needed_links(const Selector *selector, Value chain);
void chains_emit(Selector *selector, Value chain);
/* The condition of the branch on an OP_CHAIN_TEST. */
Rtx *chains_last_compare(Selector *selector, Value test);
MInst *chains_emit_branch(Selector *selector, Value branch);

static inline bool is_pair_operation(Op op) {
    return op == OP_LOW_HALF || op == OP_HIGH_HALF || op == OP_JOIN;
}

/* asm.c */
void asm_mark(Selector *selector, Value statement);
void asm_emit(Selector *selector, Value statement);

#endif
