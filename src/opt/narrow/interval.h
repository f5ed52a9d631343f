/* interval.h: arithmetic on ranges of integers of up to 64 bits. */
#ifndef OPT_NARROW_INTERVAL_H
#define OPT_NARROW_INTERVAL_H

#include "rtl/eval.h"

typedef __int128 Bound;

/* The numbers from `low` to `high`, each taken modulo the mode's size. So an interval may wrap, and
 * has no signedness until it is viewed with one. Never empty. */
typedef struct {
    Bound low, high;
} Interval;

Interval interval_all(Mode mode);
/* The same values with `low` in the signed range of the mode, or all if they go right round. */
Interval interval_wrap(Interval x, Mode mode);
/* The least interval of signed, or of unsigned, numbers that holds its values. */
Interval interval_view(Interval x, Mode mode, bool is_signed);
Interval interval_join(Interval x, Interval y, Mode mode);
bool interval_holds(Interval outer, Interval inner, Mode mode);
/* What is left of x where `x comparison y` holds. */
Interval interval_restrict(Interval x, Op comparison, Interval y, Mode mode);
/* Of a binary operation. `is_exact` rules out signed overflow. */
Interval interval_apply(Op op, Interval x, Interval y, Mode mode, bool is_exact);

/* Whether extending the low part of any of its values, in mode `part`, gives the value back. */
bool interval_fits(Interval x, Mode mode, Mode part, bool is_signed);

static inline bool interval_is_natural(Interval x, Mode mode) {
    return interval_view(x, mode, true).low >= 0;
}

#endif
