/* condition.h: a comparison apart from its user, and the forms in which a target can use it. */
#ifndef BACK_EXPAND_CONDITION_H
#define BACK_EXPAND_CONDITION_H

#include "back/expand/expander.h"

typedef struct {
    Op op;
    Value x, y;
} Condition;

/* How a condition is used: OP_BRANCH, OP_IF_THEN_ELSE, or OP_NOP for its value. */
typedef struct {
    Op op;
    Mode mode; /* of the if_then_else or the value */
} Use;

#define AS_BRANCH ((Use){OP_BRANCH, MODE_VOID})

/* A condition with a cover, which is equal to the one wanted or is its opposite. */
typedef struct {
    Condition condition;
    bool is_reversed;
    Mode mode; /* in which its value has a cover */
} CoveredForm;

/* Any other integer is the condition that it is not 0. */
Condition condition_of(Expander *e, Value x);
Condition condition_reversed(const Expander *e, Condition c);
Condition condition_swapped(Condition c);
/* x <= 4 is x < 5. False if it has no such form. */
bool condition_adjust_constant(Expander *e, Condition *c);
/* Exactly as given: folding would undo (ne comparison 0). */
Value emit_condition(Expander *e, Condition c);

bool covers_condition(Expander *e, Use use, Condition c);
/* Tries exchanged operands, a constant off by one, the opposite, and other modes of a value. */
bool find_covered_form(Expander *e, Use use, Condition c, CoveredForm *form);
/* Whether the target has that comparison of two registers in some form. */
bool has_comparison(Expander *e, Use use, Op op, Mode operand_mode);
/* The instructions that make its value with no branch, or 0 if that can't be done. */
unsigned branchless_length(Expander *e, Condition c, Mode mode);

/* The same order, by comparing with the other signedness. */
Condition flip_signedness(Expander *e, Condition c);
Op other_signedness(Op op);
/* Something that is 0 just when the operands are equal. */
Value emit_difference(Expander *e, Condition c);
/* With no call: directly, or from two other conditions. */
bool can_compare_floats(Expander *e, Condition c);
/* Two floating conditions that the target has, and that both hold just when `c` does. */
bool find_conjunction(Expander *e, Condition c, Condition *first, Condition *second);

static inline bool is_equality(Op op) {
    return op == OP_EQ || op == OP_NE;
}

static inline bool is_unsigned_order(Op op) {
    return op >= OP_LTU && op <= OP_GEU;
}

static inline bool is_sign_test(const Expander *e, Condition c) {
    return (c.op == OP_LT || c.op == OP_GE) && mode_is_int(mode_of(e, c.x)) && is_zero(e, c.y);
}

#endif
