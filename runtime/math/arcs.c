/* arcs.c: the inverse trigonometric functions, all from the arc tangent. */
#include "real.h"

#define PI_HIGH REAL(0x1.921fb4p1)
#define PI_LOW REAL(1.509957990978376433832795e-7)

/* Of 0, 1/4, 1/2, 3/4 and 1. */
static const IN_CODE Pair known_arcs[] = {
    {0, 0},
    {REAL(0x1.f5b760p-3), REAL(-3.178677838015417518788724e-9)},
    {REAL(0x1.dac670p-2), REAL(5.012158655276756231461214e-9)},
    {REAL(0x1.4978fap-1), REAL(5.868937462974684228717323e-9)},
    {REAL(0x1.921fb6p-1), REAL(-2.185569500093121415418012e-8)},
};

/* For x from 0 to 1: the arc of the nearest quarter c, and that of (x - c) / (1 + x * c). */
static Pair arc_tangent(Real x) {
    int index = (int)(x * 4 + REAL(0.25));
    Real quarter = (Real)index * REAL(0.25);
    Real t = index ? (x - quarter) / (1 + x * quarter) : x, square = t * t;
    Real series = MATH(__polynomial)(MATH(__inverse_odds) + 1, 1, TERMS(5, 11), -square);
    Pair sum = exact_sum(known_arcs[index].high, t);
    return (Pair){sum.high, sum.low + (known_arcs[index].low - t * square * series)};
}

static Pair subtract_from_pi_times(Real factor, Pair arc) {
    Pair sum = exact_sum(factor * PI_HIGH, -arc.high);
    return (Pair){sum.high, sum.low + (factor * PI_LOW - arc.low)};
}

Real MATH(atan2)(Real y, Real x) {
    if (is_nan(x) || is_nan(y))
        return propagate_nan(x, y);
    bool is_steep = magnitude_of(y) > magnitude_of(x);
    Real ratio = magnitude_of(y) == magnitude_of(x) ? (Real)(magnitude_of(y) != 0)
                 : is_steep                         ? absolute(x / y)
                                                    : absolute(y / x);
    Pair arc = arc_tangent(ratio);
    if (is_steep)
        arc = subtract_from_pi_times(REAL(0.5), arc);
    if (sign_of(x))
        arc = subtract_from_pi_times(1, arc);
    return with_sign(arc.high + arc.low, y);
}

Real MATH(atan)(Real x) {
    return MATH(atan2)(x, 1);
}

static Real other_side(Real x) {
    return MATH(sqrt)(absolute(x) < REAL(0.5) ? 1 - x * x : (1 - x) * (1 + x));
}

Real MATH(asin)(Real x) {
    return MATH(atan2)(x, other_side(x));
}

Real MATH(acos)(Real x) {
    return MATH(atan2)(other_side(x), x);
}
