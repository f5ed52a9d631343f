/* divide.c: a quotient with its remainder, by a subtraction for each bit of the dividend. The
 * quotient's bits take the places that the dividend's leave. */
#include "../integer/integer.h"

typedef struct {
    Unsigned quotient, remainder;
} Division;

#ifdef __OPTIMIZE_SIZE__
enum { SKIPS_BYTES = BITS > 32 };
#else
enum { SKIPS_BYTES = 1 };
#endif

/* By zero it gives all ones and the dividend, as many CPUs do. */
__attribute__((noinline)) Division NAME(__udivmod, 4)(Unsigned a, Unsigned b) {
    Unsigned remainder = 0;
    uint8_t steps = BITS;
    /* Whole bytes that leave the remainder below the divisor add only zeros to the quotient. */
    while (SKIPS_BYTES && steps > 8 && (remainder << 8 | a >> (BITS - 8)) < b) {
        remainder = remainder << 8 | a >> (BITS - 8);
        a <<= 8;
        steps -= 8;
    }
    do {
        remainder += remainder;
        if ((Signed)a < 0)
            remainder |= 1;
        a += a;
        if (remainder >= b) {
            remainder -= b;
            a |= 1;
        }
    } while (--steps);
    return (Division){a, remainder};
}

Division NAME(__divmod, 4)(Unsigned a, Unsigned b) {
    int8_t dividend_sign = (int8_t)(a >> (BITS - 8)), divisor_sign = (int8_t)(b >> (BITS - 8));
    Division result = NAME(__udivmod, 4)(dividend_sign < 0 ? -a : a, divisor_sign < 0 ? -b : b);
    if (dividend_sign < 0)
        result.remainder = -result.remainder;
    if ((dividend_sign ^ divisor_sign) < 0)
        result.quotient = -result.quotient;
    return result;
}
