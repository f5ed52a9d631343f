/* operations.h: the table of what a target can do in one cover, and at what cost.
 *
 * An entry is filled by asking the tiler, the first time that it is needed. */
#ifndef BACK_EXPAND_OPERATIONS_H
#define BACK_EXPAND_OPERATIONS_H

#include "back/back.h"

/* An operation on registers. */
typedef struct {
    Op op;
    Mode mode;
    Mode operand_mode; /* of a conversion or a comparison, or of `inner` */
    /* The first operand, if it is no register: the comparison of a branch or an if_then_else, or
     * the load of an extension. */
    Op inner;
} Shape;

enum {
    NO_COVER = -1,
    COMPARISON_COUNT = OP_UNGE - OP_EQ + 1,
    /* The table has a row for each operation, and then these. */
    BRANCH_ROWS = OP_COUNT,
    CHOICE_ROWS = BRANCH_ROWS + COMPARISON_COUNT,
    EXTENDING_LOAD_ROWS = CHOICE_ROWS + COMPARISON_COUNT,
    SHAPE_ROWS = EXTENDING_LOAD_ROWS + 2,
    COST_BIAS = 2, /* makes 0 mean "not asked yet" */
};

struct Operations {
    Module *module;
    Tiler *tiler;
    uint16_t biased_costs[SHAPE_ROWS][MODE_COUNT][MODE_COUNT];
    Map biased_constant_costs;
    VEC(IndexVec) candidates;                           /* lists of define_expands */
    Map candidates_of_shape;                            /* one more than its list's place */
    uint16_t biased_link_costs[LINK_PLACES * OP_COUNT]; /* by link_id */
    uint16_t biased_shift_add_costs[MODE_COUNT][64];
};

static inline unsigned shape_row(Shape shape) {
    if (shape.inner == OP_NOP)
        return shape.op;
    if (shape.inner == OP_MEM)
        return EXTENDING_LOAD_ROWS + (shape.op == OP_ZERO_EXTEND);
    return (shape.op == OP_BRANCH ? BRANCH_ROWS : CHOICE_ROWS) + shape.inner - OP_EQ;
}

/* Asks the tiler, and fills the entry. */
int operations_find_cost(Operations *operations, Arena *scratch, Shape shape);

/* Of the cheapest cover, or NO_COVER. */
static inline int operations_cost(Operations *operations, Arena *scratch, Shape shape) {
    int biased = operations->biased_costs[shape_row(shape)][shape.mode][shape.operand_mode];
    return biased ? biased - COST_BIAS : operations_find_cost(operations, scratch, shape);
}

/* The same, when the second operand (the comparison's, if there is one) is a constant. */
int operations_cost_with(Operations *operations, Arena *scratch, Shape shape, int64_t constant);
/* Of (a << count) + b, for a count below 64. */
int operations_shift_add_cost(Operations *operations, Arena *scratch, Mode mode, unsigned count);
/* Whether it has this link of a carry chain, in the one mode that is ever asked about. */
bool operations_has_link(Operations *operations, Arena *scratch, Mode mode, uint32_t id);

/* "addsi3", "cbranchdf4", "extendqisi2": what a description calls it. */
const char *shape_standard_name(Arena *arena, Shape shape, unsigned unit_bits);
/* "__divti3", "__fixunsdfsi": libgcc's routine for it, or null if there is none. */
const char *shape_routine_name(Arena *arena, Shape shape);

#endif
