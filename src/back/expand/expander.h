/* expander.h: what the recipes share: the state of one function's expansion, questions about the
 * target, and short ways to emit code. */
#ifndef BACK_EXPAND_EXPANDER_H
#define BACK_EXPAND_EXPANDER_H

#include "back/expand/operations.h"
#include "ir/build.h"

/* The two halves of an integer that no bank holds. Such a float has its bits in `low`. */
typedef struct {
    Value low, high;
} Halves;

typedef struct {
    Operations *operations;
    Func *fn;
    Arena *scratch;
    const Target *target;
    const DataLayout *layout;
    const CodeOptions *options;
    Mode word; /* the target's, or its half if that takes a pair of registers */
    Builder b;
    Value first_built; /* by the recipe in hand */

    VEC(Halves) halves;
    Map halves_of;     /* by Value: one more than its place in `halves` */
    IndexVec shells;   /* the values in `halves_of`, which go when their users have */
    Map value_of;      /* by comparison that has no cover: what computes it */
    Map widened_phis;  /* the extension that each stands for, which no search of bits would find */
    Map expander_of;   /* by Value that a define_expand made: one more than its index */
    Map divisions[2];  /* unsigned and signed, by operands: both results, from a routine */
    IndexVec phis;     /* whose operands are seen to last */
    IndexVec allocas;  /* which wait for the size of the outgoing area */
    SlotId outgoing;   /* the stack arguments of every call, if `has_outgoing` */
    bool has_outgoing; /* some call has stack arguments */
    IndexVec narrow_loads, extensions; /* which wait for place_extensions */
    Map use_counts;  /* of the values that are split, where there are carry chains */
    Value first_new; /* since those were counted */
    unsigned long_reciprocals;
    bool has_placed_extensions;
    bool has_joins;
    bool has_changed;
    bool has_lost_edges;
} Expander;

/* An instruction as a recipe sees it: a copy, which stays good while the recipe builds. */
typedef struct {
    Value value;
    Op op;
    Mode mode;
    Mode operand_mode; /* of `x` */
    Value x, y, z;
} Operation;

/* A recipe builds before the instruction, and gives one of:
 * - the value that replaces it;
 * - the instruction itself, changed in place, to be looked at again;
 * - DECLINED, having built nothing, so that the next recipe is tried;
 * - DELETED, if it has no value and its work is now done by what was built;
 * - SETTLED, if nothing more is to be done to it. */
typedef Value Recipe(Expander *e, const Operation *o);
#define DECLINED ((Value)0)
#define DELETED ((Value)-1)
#define SETTLED ((Value)-2)

/* Questions about the target (support.c). */

static inline bool has_bank(const Expander *e, Mode mode) {
    return e->target->machine->bank_of_mode[mode] != NO_BANK;
}

static inline bool is_paired(const Expander *e, Mode mode) {
    return target_pairs_mode(e->target, mode);
}

/* Whether it is an integer that may be worked on by halves. */
static inline bool is_split(const Expander *e, Mode mode) {
    return mode_is_int(mode) && mode > e->word && (!has_bank(e, mode) || is_paired(e, mode));
}

static inline int shape_cost(Expander *e, Shape shape) {
    return operations_cost(e->operations, e->scratch, shape);
}

static inline bool covers(Expander *e, Op op, Mode mode) {
    return shape_cost(e, (Shape){.op = op, .mode = mode}) != NO_COVER;
}

static inline int conversion_cost(Expander *e, Op op, Mode to, Mode from) {
    return shape_cost(e, (Shape){.op = op, .mode = to, .operand_mode = from});
}

static inline bool covers_conversion(Expander *e, Op op, Mode to, Mode from) {
    return conversion_cost(e, op, to, from) != NO_COVER;
}

static inline bool covers_extending_load(Expander *e, Op extension, Mode to, Mode from) {
    return shape_cost(e, (Shape){extension, to, from, OP_MEM}) != NO_COVER;
}

/* With registers, or else with `second` as it is, if that is a constant. */
bool covers_shape(Expander *e, Shape shape, Value second);
/* Whether its bank keeps values of this mode sign-extended, so that making one is not free. */
bool is_extended_mode(const Expander *e, Mode mode);
/* The next integer mode that narrow work may move to, or MODE_VOID. */
Mode wider_mode(const Expander *e, Mode mode);

#define FOR_EACH_WIDER_MODE(wide, e, mode)                                                         \
    for (Mode wide = wider_mode(e, mode); (wide) != MODE_VOID; (wide) = wider_mode(e, wide))

/* The mode in which an instruction would do this after widening or splitting, or MODE_VOID.
 * Unless `second` is 0, it is the second operand. */
Mode working_mode(Expander *e, Op op, Mode mode, Value second);

static inline bool has(Expander *e, Op op, Mode mode) {
    return working_mode(e, op, mode, 0) != MODE_VOID;
}

/* The cost in the working mode, with a constant second operand; or NO_COVER. */
int cost_with(Expander *e, Op op, Mode mode, int64_t constant);

static inline bool has_with(Expander *e, Op op, Mode mode, int64_t constant) {
    return cost_with(e, op, mode, constant) != NO_COVER;
}

static inline bool has_bitwise(Expander *e, Mode mode) {
    return has(e, OP_AND, mode) && has(e, OP_IOR, mode) && has(e, OP_XOR, mode);
}

/* Whether the function being compiled has this name, and so cannot leave the job to it. */
bool is_compiling(const Expander *e, const char *routine);

/* Values. */

static inline Mode mode_of(const Expander *e, Value x) {
    return ir_mode(e->fn, x);
}

static inline unsigned width_of(const Expander *e, Value x) {
    return mode_bits(mode_of(e, x));
}

/* Whether it is an instruction in a block: no leaf, and not removed or replaced. */
static inline bool is_present(const Expander *e, Value x) {
    const Inst *inst = ir_inst(e->fn, x);
    return inst->block && inst->op != OP_FORWARD && inst->op != OP_NOP;
}

static inline bool is_constant(const Expander *e, Value x) {
    return ir_op(e->fn, x) == OP_CONST;
}

static inline bool is_zero(const Expander *e, Value x) {
    return is_constant(e, x) && ir_bits(e->fn, x) == 0;
}

static inline bool is_comparison(const Expander *e, Value x) {
    return op_is(ir_op(e->fn, x), OPF_COMPARES);
}

static inline Bits sign_bit(Mode mode) {
    return (Bits)1 << (mode_bits(mode) - 1);
}

/* For a count below 128. */
static inline Bits low_mask(unsigned count) {
    return ((Bits)1 << count) - 1;
}

static inline bool is_power_of_two(Bits value) {
    return value != 0 && (value & (value - 1)) == 0;
}

/* These two need a value other than 0. */
static inline unsigned trailing_zeros(Bits value) {
    uint64_t low = (uint64_t)value, high = (uint64_t)(value >> 64);
    return (unsigned)(low ? __builtin_ctzll(low) : 64 + __builtin_ctzll(high));
}

static inline unsigned bit_length(Bits value) {
    uint64_t low = (uint64_t)value, high = (uint64_t)(value >> 64);
    return (unsigned)(high ? 128 - __builtin_clzll(high) : 64 - __builtin_clzll(low));
}

/* Emitting (emit.c). An operation has the mode of its first operand, unless one is given. */

static inline Value emit(Expander *e, Op op, Value x, Value y) {
    return build_binary(&e->b, op, x, y);
}

static inline Value emit_int(Expander *e, Op op, Value x, int64_t y) {
    return build_binary_int(&e->b, op, x, y);
}

static inline Value emit_bits(Expander *e, Op op, Value x, Bits y) {
    return emit(e, op, x, ir_const(e->fn, mode_of(e, x), y));
}

static inline Value emit_unary(Expander *e, Op op, Value x) {
    return build_unary(&e->b, op, mode_of(e, x), x);
}

/* Or `x` itself, if it has that mode. */
static inline Value emit_convert(Expander *e, Op op, Mode mode, Value x) {
    return mode_of(e, x) == mode ? x : build_unary(&e->b, op, mode, x);
}

static inline Value emit_compare(Expander *e, Op op, Mode mode, Value x, Value y) {
    return build_op(&e->b, op, mode, (Value[]){x, y}, 0);
}

/* A condition for a branch or a select. */
static inline Value emit_test(Expander *e, Op op, Value x, Value y) {
    return build_compare(&e->b, op, x, y);
}

static inline Value emit_test_int(Expander *e, Op op, Value x, int64_t y) {
    return emit_test(e, op, x, ir_int(e->fn, mode_of(e, x), y));
}

static inline Value emit_select(Expander *e, Value condition, Value if_true, Value if_false) {
    return build_select(&e->b, condition, if_true, if_false);
}

/* Truncates, or widens by `extension`: OP_SIGN_EXTEND, OP_ZERO_EXTEND or OP_ANY_EXTEND. */
Value emit_resize(Expander *e, Op extension, Mode mode, Value x);
/* For where either will do: OP_SIGN_EXTEND or OP_ZERO_EXTEND. */
Op cheaper_extension(Expander *e, Mode to, Mode from);
/* All ones if `x` is negative, else 0. */
Value emit_sign_mask(Expander *e, Value x);
Value emit_sign_flip(Expander *e, Value x);
/* The union of two values that have no bit in common. */
Value emit_union(Expander *e, Value x, Value y);
/* Of a register and a negative constant, where addresses only reach forward. */
bool reaches_back_too_far(const Expander *e, Value sum);
/* Joins the offset to one that the address already has. */
Value emit_offset(Expander *e, Value address, int64_t units);
/* A call of a runtime routine; DECLINED if that is the function being compiled. */
Value emit_library_call(Expander *e, const char *routine, Mode result, const Value *args,
                        uint32_t count, bool is_signed);
/* A call of libgcc's routine for the operation, or DECLINED. */
Value emit_routine(Expander *e, const Operation *o);

/* Control flow inside a recipe (flow.c). */

typedef struct {
    BlockId otherwise;
    Value resume; /* the first instruction after the fork */
    Value first_value;
} Fork;

/* Building goes on in the arm where the condition holds, then in the other, then after both.
 * fork_end gives the phi of the arms' values, or 0 if they are 0. */
Fork fork_begin(Expander *e, Value condition);
void fork_else(Expander *e, Fork *fork, Value value);
Value fork_end(Expander *e, const Fork *fork, Value value);

typedef struct {
    BlockId body;
    Value resume;
} Repeat;

/* A loop of one block that runs at least once, and again while the condition holds. */
Repeat repeat_begin(Expander *e);
Value repeat_variable(Expander *e, const Repeat *loop, Value initial);
void repeat_assign(Expander *e, Value variable, Value next);
void repeat_while(Expander *e, const Repeat *loop, Value condition);

/* Stands for a phi's operand until that is known, and tells folding nothing. */
Value placeholder(Expander *e, Mode mode);
void set_operand(Expander *e, Value user, uint32_t index, Value operand);
void exchange_successors(Expander *e, Value branch);
/* Makes the branch go to its first successor only if `first` holds too. */
void branch_on_both(Expander *e, Value branch, Value first);

#endif
