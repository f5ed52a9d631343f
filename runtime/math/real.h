/* real.h: what the math functions share. The variant is the type's suffix. Series have enough terms
 * for binary32 or binary64; a wider long double gets the latter. */
#ifndef RUNTIME_MATH_REAL_H
#define RUNTIME_MATH_REAL_H

#include "../float/format.h"
#include "../small.h"

#include <math.h>

#define MATH(name) NAME(name, )
#define REAL(literal) ((Real)literal##L)
#define TERMS(for_single, for_double) (PRECISION == 24 ? for_single : for_double)

/* A constant is split so that a product with an exponent, or with a half of a Real, is exact. */
#define LN2_HIGH REAL(0x1.62e4p-1)
#define LN2_LOW REAL(1.428606820309417232121458176568e-6)

/* high + low, with the second much the smaller: about twice a Real's precision. */
typedef struct {
    Real high, low;
} Pair;

/* series.c */
extern const IN_CODE Real MATH(__inverse_factorials)[], MATH(__inverse_odds)[];
/* The sum of coefficients[i * stride] * x^i. */
Real MATH(__polynomial)(const IN_CODE Real *coefficients, int stride, int count, Real x);
Pair MATH(__exact_product)(Real a, Real b);
Pair MATH(__pair_product)(Pair a, Pair b);
Pair MATH(__pair_sum)(Pair a, Pair b);

Real MATH(__exp_of_pair)(Pair x);
/* For a finite x above 0. */
Pair MATH(__log_as_pair)(Real x);

/* For |larger| >= |smaller|. */
static inline Pair exact_sum(Real larger, Real smaller) {
    Real sum = larger + smaller;
    return (Pair){sum, smaller - (sum - larger)};
}

static inline bool is_nan(Real x) {
    return magnitude_of(x) > INFINITE;
}

static inline bool is_finite(Real x) {
    return magnitude_of(x) < INFINITE;
}

static inline Real absolute(Real x) {
    return real_of(magnitude_of(x));
}

static inline Real with_sign(Real magnitude, Real x) {
    return real_of(magnitude_of(magnitude) | sign_of(x));
}

/* floor(log2(|x|)), for a normal x. */
static inline Exponent power_of(Real x) {
    return (Exponent)(magnitude_of(x) >> FRACTION_BITS) - BIAS;
}

/* Whether x * x vanishes beside 1. */
static inline bool is_tiny(Real x) {
    return power_of(x) < -PRECISION / 2 - 1;
}

#endif
