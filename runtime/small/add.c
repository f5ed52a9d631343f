/* add.c: sums and differences of floats. */
#include "binary32.h"

enum { MOST_SHIFT = 26 }; /* beyond which the smaller operand makes no difference */

/* Bits are lost only where at most one place cancels, so the sticky bit stays below the rounding.
 */
INLINE uint32_t shift_right_sticky(uint32_t x, uint8_t count) {
    uint8_t lost = 0;
    for (; count >= 8; count -= 8) {
        lost |= (uint8_t)x;
        x >>= 8;
    }
    uint8_t passed = 0;
    for (; count; count--) {
        passed |= (uint8_t)x;
        x >>= 1;
    }
    if (lost | (passed & 1))
        x |= 1;
    return x;
}

/* Gives a subnormal the exponent that it really has. */
INLINE uint32_t aligned_significand(uint32_t x, uint8_t *exponent) {
    x = x << 8 | SIGN_BIT;
    if (__builtin_expect(*exponent == 0, 0)) {
        *exponent = 1;
        x &= ~SIGN_BIT;
    }
    return x;
}

__attribute__((noinline)) uint32_t __addsf3(uint32_t a, uint32_t b) {
    if (magnitude_of(a) < magnitude_of(b)) {
        uint32_t kept = a;
        a = b;
        b = kept;
    }
    uint8_t sign = top_byte(a), difference = sign ^ top_byte(b);
    uint8_t exponent = field_of(a), smaller = field_of(b);
    if (__builtin_expect(exponent == MAX_FIELD, 0))
        return a << 9 || (difference & SIGN_IN_BYTE && smaller == MAX_FIELD) ? DEFAULT_NAN : a;
    if ((uint8_t)(exponent - smaller) > MOST_SHIFT)
        return a;
    uint32_t x = aligned_significand(a, &exponent), y = aligned_significand(b, &smaller);
    y = shift_right_sticky(y, exponent - smaller);
    if (difference & SIGN_IN_BYTE) {
        x -= y;
        if (x == 0)
            return 0;
    } else {
        x += y;
        if (x < y) {
            x = x >> 1 | (x & 1) | SIGN_BIT;
            exponent++;
        } else if (x == 0) {
            return with_sign(0, sign);
        }
    }
    return __round_bytes(x, (uint8_t)(exponent - 1), sign);
}

uint32_t __subsf3(uint32_t a, uint32_t b) {
    return __addsf3(a, b ^ SIGN_BIT);
}
