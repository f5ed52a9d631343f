/* mir.h: machine instructions.
 *
 * The selector makes them in SSA form over virtual registers, with no critical edge. The allocator
 * gives each register operand its place, removes the phis and adds copies. After that the frame is
 * laid out, and copies and slots become real instructions and operands. */
#ifndef BACK_MIR_H
#define BACK_MIR_H

#include "ir/ir.h"

typedef uint32_t VReg; /* 0 is none */

typedef enum __attribute__((packed)) {
    /* `id` is the virtual register. With id 0 it is just `reg`, which is not allocatable. */
    MO_REG,
    MO_SPILLED,     /* a register operand that the allocator left in slot `value`; `id` stays */
    MO_INT,         /* `value` */
    MO_SYMBOL,      /* symbol `id` plus `value` */
    MO_BLOCK,       /* block `id` */
    MO_FRAME,       /* the register that slot `id` is addressed from */
    MO_SLOT_OFFSET, /* the distance from there to slot `id`, plus `value` */
    MO_FORM,        /* a case of a choice: form `id`, whose operands start at index `value` */
    MO_FOLLOWER,    /* until allocation ends: the register of operand `value`, or its `part` */
} MOperandKind;

/* Until allocation ends: which register of a pair an instruction sees. */
typedef enum __attribute__((packed)) {
    PART_WHOLE,
    PART_FIRST,
    PART_SECOND,
    PART_KEPT, /* a last, tied use: the pair whose other half the result keeps */
} Part;

typedef struct {
    MOperandKind kind;
    Mode mode; /* as this instruction sees it, which may not be the register's own mode */
    uint8_t role;
    uint8_t tied; /* index of the operand that must be in the same place, on both; or NO_OPERAND */
    HardReg reg;  /* before allocation, the one register that will do, or NO_REG */
    bool may_spill; /* one such operand, with its tied partner, may become MO_SPILLED */
    uint16_t reg_class;
    uint16_t type; /* its OperandType; 0 if no form has it */
    Part part;
    uint32_t id;
    int64_t value;
} MOperand;

typedef enum __attribute__((packed)) {
    MI_FORM,
    /* Operand 0 from operand 1, within a bank. The source may also be a number for a pair, or an
     * MO_FRAME; with an MO_SLOT_OFFSET after it, that is a whole address. */
    MI_COPY,
    MI_MOVE,  /* until allocation ends: a copy to or from half of a pair */
    MI_PHI,   /* operand 0 from one more for each predecessor; at the start of its block */
    MI_ENTRY, /* first in the entry block: defines the parameters that come in registers */
    MI_UNDEF, /* defines operand 0, with no code */
    MI_ASM,   /* its operands start with the statement's own, in order */
    MI_NOTE,  /* a line for the assembler that takes no room: `text`, then its operands */
    MI_NOP,   /* the instruction that the description calls "nop" */
} MInstKind;

enum {
    MIF_CALL = 1 << 0,
    MIF_RETURN = 1 << 1,   /* leaves the function, after the epilogue; a tail call too */
    MIF_BRANCH = 1 << 2,   /* to the block's successor 0, or else on to successor 1 */
    MIF_INDIRECT = 1 << 3, /* an indirect jump; or an asm goto, which may go on to successor 0 */
    MIF_JUMP = 1 << 4,     /* only after layout; before it, one successor needs no instruction */
    MIF_ENDS = MIF_RETURN | MIF_BRANCH | MIF_INDIRECT | MIF_JUMP,
    MIF_READS = 1 << 5,
    MIF_WRITES = 1 << 6,
    MIF_EFFECT = 1 << 7,
    /* Has one definition and reads no virtual register, and gives the same value anywhere. */
    MIF_REMATERIALIZABLE = 1 << 8,
    MIF_RETURNS_TWICE = 1 << 9,
    MIF_POPS = 1 << 10, /* a call that comes back with a word less on the stack */
    MIF_TAIL_CALL = 1 << 11,
    MIF_TESTS_ZERO = 1 << 15, /* a branch on a flag that is set if the registers it reads are 0 */
};

/* The form's operands come first. Those of nested forms, and a call's arguments and results,
 * follow. Uses are read, then `clobbers` are destroyed, then definitions are written. In an asm
 * statement no operand may be in a clobbered register. */
typedef struct MInst {
    MInstKind kind;
    uint8_t line; /* unless 0, it is only that line of a divisible form, counting from 1 */
    uint16_t flags;
    FormId form;
    uint32_t operand_count;
    SourceLoc loc;
    Value access; /* the IR's load or store, if that is all that it does to memory; else 0 */
    MOperand *operands;
    const RegSet *clobbers; /* or null */
    union {
        const Asm *assembly;
        const char *text;
        uint32_t pushed_size; /* of a call: the arguments to take off the stack after it */
    };
} MInst;

typedef VEC(MInst *) MInstVec;

/* An instruction that ends a block defines nothing that lives on. A block with no successor and
 * no such instruction is never left. */
typedef struct {
    MInstVec insts;
    IndexVec preds, succs;
    float frequency; /* runs for each call of the function */
    uint32_t loop;   /* the innermost one, as a LoopId */
    uint32_t loop_depth;
    SymbolId label; /* if its address is taken */
    /* Layout sets the rest. */
    IndexVec labels; /* every symbol that it defines, those of bypassed blocks too */
    bool is_jump_target, is_aligned;
} MBlock;

typedef struct {
    Mode mode; /* in which to copy and spill it */
    uint8_t bank;
} VRegInfo;

typedef struct {
    Func *source; /* for its symbol, flags and slots; spill slots are added there */
    const Target *target;
    Arena *arena;
    /* Block 0 is unused and ENTRY_BLOCK is first. Dominators come before what they dominate, and
     * the blocks of a loop are in one run. */
    VEC(MBlock) blocks;
    VEC(VRegInfo) vregs;
    bool has_calls;
    bool has_parts;     /* some operand is half of a pair, or follows another */
    bool has_detours;   /* allocation copies some value to a small class and back */
    RegSet allocatable; /* set before allocation */
    /* If `has_transit`: kept from the allocator, for values on their way between other banks and
     * memory, or through arithmetic that their own bank lacks. */
    HardReg transit;
    bool has_transit;
    RegSet written; /* by allocation: the registers that the function's own code writes */
} MFunc;

static inline MInst *mir_new(MFunc *mf, MInstKind kind, uint32_t operand_count) {
    MInst *inst = ARENA_NEW(mf->arena, MInst);
    inst->kind = kind;
    inst->operand_count = operand_count;
    inst->operands = ARENA_ARRAY(mf->arena, MOperand, operand_count);
    return inst;
}

static inline MInst *mir_clone(MFunc *mf, const MInst *inst) {
    MInst *clone = ARENA_RAW(mf->arena, MInst, 1);
    *clone = *inst;
    clone->access = 0; /* elsewhere, the IR's values may be those of another iteration */
    clone->operands = ARENA_RAW(mf->arena, MOperand, inst->operand_count);
    for (uint32_t i = 0; i < inst->operand_count; i++)
        clone->operands[i] = inst->operands[i];
    return clone;
}

/* Whether control may reach what follows it. */
static inline bool mir_may_go_on(const MInst *inst) {
    return !(inst->flags & (MIF_JUMP | MIF_RETURN)) &&
           (inst->kind == MI_ASM || !(inst->flags & MIF_INDIRECT));
}

/* Room for `count` more operands, which are zeroed; gives the first. */
static inline MOperand *mir_add_operands(MFunc *mf, MInst *inst, uint32_t count) {
    MOperand *operands = ARENA_ARRAY(mf->arena, MOperand, inst->operand_count + count);
    memcpy(operands, inst->operands, inst->operand_count * sizeof *operands);
    inst->operands = operands;
    inst->operand_count += count;
    return operands + inst->operand_count - count;
}

/* Makes operand `place` of `whole` stand for another instruction. Gives where its operands are. */
static inline uint32_t mir_nest(MFunc *mf, MInst *whole, uint32_t place, const MInst *inner) {
    uint32_t first = whole->operand_count;
    MOperand *added = mir_add_operands(mf, whole, inner->operand_count);
    for (uint32_t i = 0; i < inner->operand_count; i++) {
        added[i] = inner->operands[i];
        added[i].value += added[i].kind == MO_FORM ? first : 0;
        added[i].tied += added[i].tied != NO_OPERAND ? first : 0;
    }
    MOperand *nested = &whole->operands[place];
    *nested = (MOperand){MO_FORM,           .tied = NO_OPERAND, .reg = NO_REG, .type = nested->type,
                         .id = inner->form, .value = first};
    return first;
}

static inline VReg mir_new_vreg(MFunc *mf, unsigned bank, Mode mode) {
    VEC_PUSH(mf->arena, &mf->vregs, (VRegInfo){.mode = mode, .bank = (uint8_t)bank});
    return mf->vregs.count - 1;
}

static inline void mir_make_follower(MFunc *mf, MOperand *operand, uint32_t leader, Part part) {
    operand->kind = MO_FOLLOWER;
    operand->id = 0;
    operand->value = leader;
    operand->part = part;
    mf->has_parts = true;
}

/* An operand that takes any register of the value's bank. */
static inline MOperand mir_vreg_operand(const MFunc *mf, VReg vreg, uint8_t role) {
    VRegInfo info = mf->vregs.items[vreg];
    return (MOperand){.kind = MO_REG,
                      .mode = info.mode,
                      .role = role,
                      .tied = NO_OPERAND,
                      .reg = NO_REG,
                      .reg_class = mf->target->machine->class_of_mode[info.bank][info.mode],
                      .id = vreg};
}

#endif
