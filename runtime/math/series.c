/* series.c: polynomials, and arithmetic in twice the precision by Dekker's method. */
#include "real.h"

#define INVERSE(n) (Real)(1.0L / n)

const IN_CODE Real MATH(__inverse_factorials)[] = {
    INVERSE(1.0L),
    INVERSE(1.0L),
    INVERSE(2.0L),
    INVERSE(6.0L),
    INVERSE(24.0L),
    INVERSE(120.0L),
    INVERSE(720.0L),
    INVERSE(5040.0L),
    INVERSE(40320.0L),
    INVERSE(362880.0L),
    INVERSE(3628800.0L),
#if PRECISION > 24
    INVERSE(39916800.0L),
    INVERSE(479001600.0L),
    INVERSE(6227020800.0L),
    INVERSE(87178291200.0L),
    INVERSE(1307674368000.0L),
    INVERSE(20922789888000.0L),
    INVERSE(355687428096000.0L),
#endif
};

const IN_CODE Real MATH(__inverse_odds)[] = {
    INVERSE(1),  INVERSE(3),  INVERSE(5),  INVERSE(7),  INVERSE(9),  INVERSE(11), INVERSE(13),
#if PRECISION > 24
    INVERSE(15), INVERSE(17), INVERSE(19), INVERSE(21), INVERSE(23), INVERSE(25),
#endif
};

Real MATH(__polynomial)(const IN_CODE Real *coefficients, int stride, int count, Real x) {
    const IN_CODE Real *next = coefficients + (count - 1) * stride;
    Real sum = *next;
    while (next != coefficients)
        sum = sum * x + *(next -= stride);
    return sum;
}

/* Rounding, not truncating, lets both halves fit in half the digits. */
static Pair halves(Real x) {
    Bits unit = (Bits)1 << (PRECISION + 1) / 2;
    Real high = real_of((bits_of(x) + unit / 2) & -unit);
    return (Pair){high, x - high};
}

Pair MATH(__exact_product)(Real a, Real b) {
    Pair x = halves(a), y = halves(b);
    Real product = a * b;
    return (Pair){product,
                  x.high * y.high - product + x.high * y.low + x.low * y.high + x.low * y.low};
}

Pair MATH(__pair_product)(Pair a, Pair b) {
    Pair product = MATH(__exact_product)(a.high, b.high);
    return exact_sum(product.high, product.low + (a.high * b.low + a.low * (b.high + b.low)));
}

Pair MATH(__pair_sum)(Pair a, Pair b) {
    Pair sum = magnitude_of(a.high) >= magnitude_of(b.high) ? exact_sum(a.high, b.high)
                                                            : exact_sum(b.high, a.high);
    return exact_sum(sum.high, sum.low + (a.low + b.low));
}
