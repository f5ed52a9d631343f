/* ir.h: functions in SSA form.
 *
 * An instruction is the value that it computes. Instructions and blocks live in arrays, so adding
 * one makes pointers to the others stale: hold indices across anything that builds.
 *
 * Leaves (constants, symbols, slots) are in no block, and equal ones are the same Value.
 * There are no lists of uses. ir_replace leaves a forward behind, which ir_arg follows.
 *
 * Memory operations depend on each other in the order of the code. */
#ifndef IR_IR_H
#define IR_IR_H

#include "ir/module.h"
#include "ir/signature.h"
#include "rtl/eval.h"

typedef uint32_t Value;   /* 0 is none */
typedef uint32_t BlockId; /* 0 is none */
typedef uint32_t SlotId;
enum { ENTRY_BLOCK = 1, INLINE_ARGS = 4 };

enum {
    INST_VOLATILE = 1 << 0,
    /* plus, minus, mult, neg, and ashift as a product: signed overflow is undefined */
    INST_NO_SIGNED_WRAP = 1 << 1,
    /* plus: a pointer and an offset; what is reached through the sum is in the pointer's object */
    INST_IN_BOUNDS = 1 << 2,
    INST_LIKELY = 1 << 3, /* branch: the program expects successor 0 */
    INST_UNLIKELY = 1 << 4,
    /* plus, after expansion: one instruction does it and the access just before it, or after it */
    INST_POST_STEP = 1 << 13,
    INST_PRE_STEP = 1 << 14,
    /* call: an argument or the result goes through memory, even if the callee is const or pure */
    INST_PASSES_MEMORY = 1 << 15,
};

/* Of a load, a store, or a block operation, where it holds for both areas. */
typedef struct {
    AliasSet alias_set;
    uint32_t align; /* known, in units */
} Access;

/* Inclusive, as signed values of the operand's mode. */
typedef struct {
    int64_t low, high;
    uint32_t successor;
} SwitchCase;

/* Sorted and apart. Never changed once made, so copies of a switch share it. */
typedef struct {
    uint32_t count;
    SwitchCase cases[];
} SwitchTable;

typedef enum { ASM_REGISTER, ASM_MEMORY, ASM_IMMEDIATE } AsmOperandKind;

/* An operand in the statement's order: outputs, then inputs. */
typedef struct {
    AsmOperandKind kind;
    const char *constraint; /* its letters, without = + & */
    Mode mode;
    bool is_early;
    HardReg reg;    /* of a register variable, or NO_REG */
    int32_t arg;    /* the argument with its value, or its address if it is memory; or -1 */
    int32_t result; /* the part of the tuple that it defines, or -1 */
    int32_t tied;   /* the output whose register an input shares, or -1 */
    /* If it is two words in two registers: the operand, after the statement's own, that holds the
     * second word in memory order. Else 0. */
    uint32_t second;
} AsmOperand;

typedef struct {
    const char *text; /* operands are by number: names are already resolved */
    bool is_basic;    /* no operands, so % is an ordinary character */
    bool touches_memory;
    RegSet clobbers;
    uint32_t operand_count;
    const AsmOperand *operands;
} Asm;

typedef struct {
    Op op;
    Mode mode; /* void for a call or asm, and for an operation with no value but a store */
    uint16_t flags;
    uint32_t arg_count;
    BlockId block;
    SourceLoc loc;
    Value prev, next;
    union {
        Value args[INLINE_ARGS]; /* if arg_count <= INLINE_ARGS; see ir_args */
        struct {
            Value *items;
            uint32_t capacity;
        } many;
        struct {
            uint64_t low, high;
        } bits; /* OP_CONST, sign-extended if an integer */
    };
    union {
        uint32_t index; /* of a symbol, slot, parameter, tuple's part or unspec */
        Access access;
        const Signature *signature; /* OP_CALL, OP_TAIL_CALL */
        const SwitchTable *table;   /* OP_SWITCH */
        const Asm *assembly;        /* OP_ASM */
    };
} Inst;

/* No block is a successor of another twice, and the entry has no predecessor. */
typedef struct {
    Value first, last;
    IndexVec preds, succs;
    /* Set if its address is taken. Then its only predecessor ends in an indirect jump, so that edge
     * never needs splitting. Such a block is neither copied nor merged, and while unreachable
     * ones may go, their labels stay defined. */
    SymbolId label;
    bool is_removed;
} Block;

typedef enum __attribute__((packed)) {
    SLOT_LOCAL,
    SLOT_SPILL,
    SLOT_INCOMING, /* at `offset` from the stack arguments; below 0, the callee makes the room */
    SLOT_OUTGOING, /* at `offset` among the stack arguments of a call */
} SlotKind;

/* In the order of their addresses in a guarded frame, so that an overrun meets the guard first. */
typedef enum __attribute__((packed)) {
    SLOT_HOLDS_SCALARS,
    SLOT_HOLDS_ARRAY,
    SLOT_HOLDS_TEXT, /* an array of characters, long enough for plain -fstack-protector */
    SLOT_HOLDS_GUARD,
} SlotContent;

typedef struct {
    SlotKind kind;
    SlotContent content;
    uint32_t align;
    uint64_t size;
    int64_t offset;
} Slot;

enum {
    FUNC_CALLS_RETURNS_TWICE = 1 << 0,
    FUNC_HAS_ALLOCA = 1 << 1,
    FUNC_USES_FRAME = 1 << 2,   /* variable arguments, or the frame or return address */
    FUNC_TAKES_LABELS = 1 << 3, /* for a computed goto, or for static data */
    /* It has no frame, and the allocator leaves the registers that calls preserve alone. */
    FUNC_SWITCHES_CONTEXT = 1 << 4,
};

struct Func {
    Module *module;
    SymbolId symbol;
    const Signature *signature;
    uint32_t flags;
    Arena arena; /* all but the three arrays below, which are on the heap */
    VEC(Inst) insts;
    VEC(Block) blocks;
    VEC(Slot) slots;
    IndexVec labels; /* the label symbols that it defines */
    Map leaves;
};

/* With an empty entry block, as the body of `symbol`. Signatures, switch tables and Asms live in
 * the context's arena. */
Func *func_new(Module *module, SymbolId symbol, const Signature *signature);
/* Frees the body, and clears the symbol's `func`. */
void func_free(Func *fn);
/* Drops what was removed or replaced, and numbers blocks and values anew, in reverse postorder. */
void func_compact(Func *fn, Arena *scratch);

static inline Inst *ir_inst(const Func *fn, Value value) {
    return &fn->insts.items[value];
}

static inline Block *ir_block(const Func *fn, BlockId block) {
    return &fn->blocks.items[block];
}

static inline Op ir_op(const Func *fn, Value value) {
    return ir_inst(fn, value)->op;
}

static inline Mode ir_mode(const Func *fn, Value value) {
    return ir_inst(fn, value)->mode;
}

/* The operands as stored: some may be forwards. */
static inline Value *ir_args(Inst *inst) {
    return inst->arg_count <= INLINE_ARGS ? inst->args : inst->many.items;
}

static inline Value ir_resolve(const Func *fn, Value value) {
    while (ir_op(fn, value) == OP_FORWARD)
        value = ir_inst(fn, value)->args[0];
    return value;
}

static inline Value ir_arg(const Func *fn, Value value, uint32_t index) {
    Value *arg = &ir_args(ir_inst(fn, value))[index];
    return *arg = ir_resolve(fn, *arg);
}

/* A constant's low 64 bits, as a signed number. */
static inline int64_t ir_int_value(const Func *fn, Value constant) {
    return (int64_t)ir_inst(fn, constant)->bits.low;
}

/* A constant, zero-extended from its mode. */
static inline Bits ir_bits(const Func *fn, Value constant) {
    const Inst *inst = ir_inst(fn, constant);
    return ((Bits)inst->bits.high << 64 | inst->bits.low) & bits_mask(inst->mode);
}

#define FOR_EACH_BLOCK(b, fn)                                                                      \
    for (BlockId b = ENTRY_BLOCK; (b) < (fn)->blocks.count; (b)++)                                 \
        if (!ir_block(fn, b)->is_removed)

/* The loop's body may remove, replace or move `v`, and insert before it. */
#define FOR_EACH_INST(v, fn, b)                                                                    \
    for (Value v = ir_block(fn, b)->first, v##_next; (v) && (v##_next = ir_inst(fn, v)->next, 1);  \
         (v) = v##_next)
#define FOR_EACH_INST_REVERSE(v, fn, b)                                                            \
    for (Value v = ir_block(fn, b)->last, v##_prev; (v) && (v##_prev = ir_inst(fn, v)->prev, 1);   \
         (v) = v##_prev)
#define FOR_EACH_PROJECTION(v, fn, tuple)                                                          \
    for (Value v = ir_inst(fn, tuple)->next; ir_op(fn, v) == OP_PROJECT; (v) = ir_inst(fn, v)->next)
#define FOR_EACH_PHI(v, fn, b)                                                                     \
    for (Value v = ir_block(fn, b)->first, v##_next;                                               \
         (v) && ir_op(fn, v) == OP_PHI && (v##_next = ir_inst(fn, v)->next, 1); (v) = v##_next)

/* What follows a load or a store, and the extension that may be a part of it. */
static inline Value ir_after_access(const Func *fn, Value access) {
    const Inst *next = ir_inst(fn, ir_inst(fn, access)->next);
    bool extends = (next->op == OP_SIGN_EXTEND || next->op == OP_ZERO_EXTEND) &&
                   ir_resolve(fn, next->args[0]) == access;
    return extends ? next->next : ir_inst(fn, access)->next;
}

/* Leaves. A constant is cut to its mode. */
Value ir_const(Func *fn, Mode mode, Bits value);
Value ir_int(Func *fn, Mode mode, int64_t value);
Value ir_undef(Func *fn, Mode mode);
Value ir_symbol(Func *fn, SymbolId symbol);
Value ir_slot(Func *fn, SlotId slot);
SlotId ir_new_slot(Func *fn, Slot slot);

/* A new instruction, in no block yet. With null `args`, they are 0. */
Value ir_new(Func *fn, Op op, Mode mode, const Value *args, uint32_t arg_count);
/* A copy of an instruction of `from`, which may be `fn`, with the same operand numbers. */
Value ir_clone(Func *fn, const Func *from, Value value);
void ir_push_arg(Func *fn, Value value, Value arg);
/* Keeps only the first `arg_count` operands. */
void ir_shorten_args(Func *fn, Value value, uint32_t arg_count);
/* The one value, other than itself, that a phi can have; or 0. */
Value ir_phi_only_value(const Func *fn, Value phi);
/* Before `before`, or at the end of the block if that is 0. */
void ir_insert(Func *fn, BlockId block, Value before, Value value);
/* Takes it out of its block, to be inserted elsewhere. */
void ir_unlink(Func *fn, Value value);
/* Deletes an instruction that nothing uses. */
void ir_remove(Func *fn, Value value);
/* Deletes `value`, whose uses become uses of `with`. */
void ir_replace(Func *fn, Value value, Value with);

/* The SYMF flags of a direct call's callee; 0 for an indirect call. */
uint32_t ir_callee_flags(const Func *fn, Value call);
/* Whether it must run even if its value is unused. */
bool ir_has_effect(const Func *fn, Value value);
/* A load from code memory that is not volatile. Nothing writes there, so its address decides it. */
static inline bool ir_reads_code(const Func *fn, Value value) {
    return ir_op(fn, value) == OP_CODE_MEM && !(ir_inst(fn, value)->flags & INST_VOLATILE);
}
/* Of a pure operation: whether it may run only where the program runs it. */
bool ir_may_trap(const Func *fn, Value value);
bool ir_may_write(const Func *fn, Value value);
bool ir_may_read(const Func *fn, Value value);

#endif
