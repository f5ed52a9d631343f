/* ops.h: the operations of ops.def and their properties. */
#ifndef RTL_OPS_H
#define RTL_OPS_H

#include "rtl/mode.h"

enum {
    OPF_LEAF = 1 << 0,
    OPF_PURE = 1 << 1,  /* a function of its operands alone */
    OPF_TRAPS = 1 << 2, /* may not run where the program would not run it */
    OPF_COMMUTES = 1 << 3,
    OPF_CONVERTS = 1 << 4,
    OPF_COMPARES = 1 << 5,
    OPF_TUPLE = 1 << 6,
    OPF_READS = 1 << 7,
    OPF_WRITES = 1 << 8,
    OPF_EFFECT = 1 << 9, /* stays, and keeps its order among effects */
    OPF_ENDS = 1 << 10,  /* ends a block */
    OPF_BARRIER = OPF_READS | OPF_WRITES | OPF_EFFECT,
};

typedef enum __attribute__((packed)) {
#define OP(id, name, arity, properties) OP_##id,
#include "rtl/ops.def"
#undef OP
    OP_COUNT
} Op;

typedef struct {
    const char *name;
    int8_t arity;
    uint16_t properties;
} OpInfo;

extern const OpInfo op_info[OP_COUNT];

/* By comparison: the outcomes of comparing two floats for which it holds. */
enum { OUTCOME_LESS = 1, OUTCOME_EQUAL = 2, OUTCOME_GREATER = 4, OUTCOME_UNORDERED = 8 };
extern const uint8_t op_float_outcomes[OP_COUNT];

/* Whether it has any of the properties. */
static inline bool op_is(Op op, unsigned properties) {
    return (op_info[op].properties & properties) != 0;
}

static inline bool op_is_plain_shift(Op op) {
    return op == OP_ASHIFT || op == OP_LSHIFTRT || op == OP_ASHIFTRT;
}

/* Rotates too. */
static inline bool op_is_shift(Op op) {
    return op >= OP_ASHIFT && op <= OP_ROTATERT;
}

/* Of an operation with a floating operand or result: whether it can set an exception flag. */
static inline bool op_may_signal(Op op) {
    return (op >= OP_PLUS && op <= OP_DIV) || op == OP_SQRT ||
           (op >= OP_FLOAT_EXTEND && op <= OP_UNSIGNED_FIX) || (op >= OP_LT && op <= OP_GE);
}

static inline bool op_is_asm(Op op) {
    return op == OP_ASM || op == OP_ASM_GOTO;
}

bool op_from_name(const char *name, Op *op);
/* Of a trapping or saturating operation: the tuple that tells when it does so. Else OP_NOP. */
Op op_overflow_test(Op op);
/* Of such a tuple: the plain operation. */
Op op_wrapping(Op tuple);
/* The comparison that gives the same answer for exchanged operands. */
Op op_swapped(Op comparison);
/* The comparison that gives the opposite answer, NaNs included. */
Op op_reversed(Op comparison, Mode operand_mode);

#endif
