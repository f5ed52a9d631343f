/* linear.h: values that are a multiple of one of a loop's counters, plus something invariant. */
#ifndef OPT_LOOPS_LINEAR_H
#define OPT_LOOPS_LINEAR_H

#include "ir/build.h"
#include "opt/loops/nest.h"

typedef struct {
    Value phi;       /* the counter's; 0 if the value is not linear */
    uint64_t scale;  /* modulo the value's width */
    bool has_stride; /* an invariant multiplies it too, which `scale` leaves out */
    Op extension;    /* what widens the counter on the way, or OP_NOP */
    bool is_exact;   /* no signed overflow on the way */
} Linear;

/* For a loop with one latch. */
Linear linear_of(const Nest *nest, LoopId loop, Value value);

/* Builds what a linear value would be if its counter were `count`, which is invariant. */
Value linear_evaluate(const Nest *nest, LoopId loop, Builder *b, Value value, Value count);
/* Builds what it gains when its counter gains `step`. */
Value linear_gain(const Nest *nest, LoopId loop, Builder *b, Value value, Value step);

#endif
