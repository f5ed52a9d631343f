/* finish.h: what the steps of finishing share. A depth is a distance below the start of the
 * incoming stack arguments, and counts units. From the top down, a frame holds:
 *
 *   the return address, if a call pushes it
 *   argument registers saved for va_arg
 *   saved registers
 *   the guard of -fstack-protector, and then the arrays
 *   locals and spills, the small ones nearest to the register that they are addressed from
 *   (what alloca takes)
 *   outgoing stack arguments */
#ifndef BACK_FINISH_FINISH_H
#define BACK_FINISH_FINISH_H

#include "back/back.h"
#include "back/fragment/view.h"

enum { MAX_SCRATCH = 4 };

typedef struct {
    HardReg reg;
    Mode mode;
    int64_t depth;
} SavedRegister;

typedef struct {
    HardReg base;
    int64_t offset;
} FrameAddress;

struct Frame {
    /* Decided before allocation. */
    bool has_frame_pointer;
    bool moves_stack_pointer; /* by an amount that is not known here */
    uint32_t align;           /* that of the stack, unless the prologue must raise it */
    HardReg local_base;
    HardReg scratch[MAX_SCRATCH]; /* for offsets that no instruction holds */
    uint32_t scratch_count;
    bool has_far_register; /* the one that far jumps destroy is kept for them */

    /* Decided after it. */
    RegSet saved_set;
    VEC(SavedRegister) saved; /* the pushed ones first */
    uint32_t pushed_count;
    int64_t frame_pointer_depth;
    /* Of the stack pointer: before the pushes, after them, at the other saves, and in the body. */
    int64_t push_start, push_end, save_depth, depth;
    FrameAddress *slots;
};

typedef enum { MOVE_COPY, MOVE_LOAD, MOVE_STORE, MOVE_PUSH, MOVE_POP, MOVE_KINDS } MoveKind;

/* Between `reg` and a register to copy, the memory at a register plus `offset`, or the stack. */
typedef struct {
    MoveKind kind;
    Mode mode;
    HardReg reg, other;
    int64_t offset;
} Move;

typedef struct {
    Tiler *tiler;
    MFunc *mf;
    const Machine *machine;
    const CodeOptions *options;
    Frame *frame;
    Arena *scratch;
    bool *is_frameless; /* by block: it runs before the prologue, or never reaches it */
    BlockId prologue_block;
    const struct MoveModel *models[MOVE_KINDS][MAX_BANKS][MODE_COUNT];
} Finisher;

/* emit.c: real instructions over hard registers. An emit_ function that the target can't serve is
 * an internal error, and a try_ function then appends nothing. */
uint32_t count_lines(const Finisher *f, MInstVec insts);
Rtx *address_tree(const MFunc *mf, FrameAddress address);
void emit_tree(Finisher *f, MInstVec *out, Rtx *statement, HardReg scratch);
bool try_move(Finisher *f, MInstVec *out, Move move);
void emit_move(Finisher *f, MInstVec *out, Move move);
void emit_pair_constant(Finisher *f, MInstVec *out, const MOperand *pair, int64_t value);
/* Sets `reg` to the address. */
void emit_address(Finisher *f, MInstVec *out, HardReg reg, FrameAddress address);
/* Brings an address that is out of reach into the scratch register of that index. */
FrameAddress emit_far_address(Finisher *f, MInstVec *out, uint32_t index, FrameAddress address);
void append_insts(MFunc *mf, MInstVec *out, MInstVec insts);

/* frame.c */
/* Whether one instruction reaches the word at that offset from the base of the slots. */
bool frame_reaches(Tiler *tiler, MFunc *mf, int64_t offset);
/* Whether the stack pointer can also move that far with no other register. */
bool frame_spans(Tiler *tiler, MFunc *mf, int64_t distance);
/* Rounds the stack pointer down. */
Rtx *stack_alignment_tree(const MFunc *mf, uint32_t align);

/* apart.c: for a stack pointer in a bank apart. */
/* Adds to a register in place. */
bool try_add(Finisher *f, MInstVec *out, HardReg reg, int64_t amount);
void emit_pointer_copy(Finisher *f, MInstVec *out, HardReg to, HardReg from);
/* What lies between the saved registers and the frame pointer, which making it sets. Dropping it
 * tells whether it reset the stack pointer from there, and so dropped what else was pushed. */
void apart_make_locals(Finisher *f, MInstVec *out);
bool apart_drop_locals(Finisher *f, MInstVec *out);
/* After the call at `index`. `pushed` counts what earlier calls of the block left on the stack. */
void apart_release_arguments(Finisher *f, MInstVec *out, const MBlock *block, uint32_t index,
                             int64_t *pushed);

/* zero_tests.c */
void drop_zero_tests(Finisher *f, IndexVec order);

/* copies.c */
void merge_copies(Finisher *f);

/* slots.c: fills in what a Frame decides after allocation. */
void lay_out_frame(Finisher *f);

/* shrink_wrap.c: sets is_frameless and prologue_block. */
void shrink_wrap(Finisher *f);

/* repeats.c and rename.c work on allocated code, before lower.c. */
void remove_repeats(Finisher *f);
void rename_saved_registers(Finisher *f);

/* lower.c: makes copies, spills and slots real. */
void lower_blocks(Finisher *f);

/* share.c: adds blocks at the end. Predecessors are then stale. */
void share_ends(Finisher *f);
bool insts_agree(const MInst *a, const MInst *b);

/* prologue.c */
void insert_prologue_and_epilogues(Finisher *f);
/* Makes the unwind notes, which the assembler reads in order, agree with the layout. */
void mend_unwind_notes(Finisher *f, IndexVec order);

typedef struct {
    MInst *note;
    const MInst *subject; /* the instruction that it tells of, or null */
    uint32_t rank;        /* of its block in the order, from 1 */
} NoteAside;

typedef struct {
    VEC(NoteAside) notes;
    Map rank_of_block;
} NotesAside;

/* notes.c */
NotesAside notes_set_aside(Finisher *f, IndexVec order);
void notes_restore(Finisher *f, const NotesAside *aside, IndexVec order);

/* What the layout knows of a block. */
typedef struct {
    float weights[2]; /* how often it goes to each successor, if it has no more than two */
    bool is_reachable, is_warm;
} Flow;

/* asm_goto.c */
void rejoin_asm_gotos(Finisher *f);

/* flow.c: bypasses empty blocks, and weighs the edges that remain. Predecessors are then stale. */
Flow *simplify_flow(Finisher *f);
/* order.c */
IndexVec order_blocks(Finisher *f, const Flow *flows);
/* jumps.c: makes control follow the edges in that order, from which it may drop blocks. */
void link_blocks(Finisher *f, const Flow *flows, IndexVec *order);

/* delay.c: puts after each jump what its delay slots hold. Gives the new order, since it divides
 * blocks; their edges are then stale. */
IndexVec add_delay_slots(Finisher *f, IndexVec order);

/* skips.c */
void skip_single_instructions(Finisher *f, IndexVec order);

/* far_jumps.c */
/* Before allocation, in a function that may grow too long for a plain jump. */
void reserve_far_register(MFunc *mf, Frame *frame);
/* Gives the new order. */
IndexVec lengthen_jumps(Finisher *f, IndexVec order);

static inline MBlock *block_at(const Finisher *f, BlockId block) {
    return &f->mf->blocks.items[block];
}

static inline bool block_ends_in(const MBlock *block, unsigned flags) {
    return block->insts.count > 0 && (VEC_LAST(&block->insts)->flags & flags) != 0;
}

static inline bool optimizes_for_speed(const Finisher *f) {
    return f->options->level >= 2 && !f->options->for_size;
}

static inline uint32_t own_symbol_flags(const MFunc *mf) {
    return module_symbol(mf->source->module, mf->source->symbol)->flags;
}

static inline bool has_no_frame(const MFunc *mf) {
    return mf->source->flags & FUNC_SWITCHES_CONTEXT || own_symbol_flags(mf) & SYMF_NAKED;
}

/* Null unless the function handles interrupts. */
static inline const Handler *handler_of(const MFunc *mf) {
    uint32_t flags = own_symbol_flags(mf);
    const Handler *handlers = mf->target->machine->convention.handlers;
    return flags & SYMF_INTERRUPT ? &handlers[HANDLER_INTERRUPT]
           : flags & SYMF_SIGNAL  ? &handlers[HANDLER_SIGNAL]
                                  : NULL;
}

/* The depth at which the prologue starts to save registers. */
static inline int64_t entry_depth(const MFunc *mf) {
    return mf->target->machine->frame.return_address_size +
           (handler_of(mf) ? handler_of(mf)->pushed_size : 0);
}

static inline RegSet frame_pointer_registers(const Target *target) {
    return hard_registers_of(target, target->machine->frame_pointer,
                             target->machine->layout.pointer_mode);
}

static inline int64_t round_up(int64_t size, uint32_t align) {
    return (size + align - 1) / align * align;
}

static inline bool operand_accepts(const Target *target, const MOperand *operand, HardReg reg) {
    uint16_t reg_class = operand->type ? target->operand_types[operand->type].reg_class : 0;
    return !reg_class || regset_has(target->classes[reg_class].firsts, reg);
}

#define FOR_EACH_OPERAND(operand, inst)                                                            \
    for (MOperand *operand = (inst)->operands;                                                     \
         (operand) != (inst)->operands + (inst)->operand_count; (operand)++)

#endif
