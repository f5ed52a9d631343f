/* plan.h: the narrowest way to compute each value, given how much of it its users read. */
#ifndef OPT_NARROW_PLAN_H
#define OPT_NARROW_PLAN_H

#include "opt/narrow/ranges.h"

typedef struct {
    Op op;
    Mode mode;    /* of the operands; the value's own if it stays as wide as it is */
    Op extension; /* that brings a narrower result back */
    /* How many low bits are read of the first operand, and of the others. */
    uint8_t first_bits, other_bits;
    uint8_t skipped_bits; /* of a shift to the right: whole registers, dropped before it narrows */
} Plan;

typedef struct {
    const Func *fn;
    const Ranges *ranges;
    Mode least;           /* nothing narrower is cheaper */
    bool spares_counters; /* sums and tests ignore ranges, so that loop passes can follow them */
} Planner;

/* `demand` low bits of the value must stay as they are. */
Plan plan_value(const Planner *planner, Value value, unsigned demand);

#endif
