/* integers.c: conversions between floats and 32-bit integers. Those to integers saturate. */
#include "binary32.h"

enum { WHOLE = BIAS + 31 }; /* the exponent at which a significand's lowest bit counts as one */

static uint32_t from_magnitude(uint32_t x, uint8_t exponent, uint8_t sign) {
    if (x == 0)
        return 0;
    for (; top_byte(x) == 0; exponent -= 8)
        x <<= 8;
    return __round_bytes(x, exponent, sign);
}

uint32_t __floatunsisf(uint32_t x) {
    return from_magnitude(x, WHOLE - 1, 0);
}

uint32_t __floatsisf(uint32_t x) {
    return from_magnitude(x & SIGN_BIT ? -x : x, WHOLE - 1, top_byte(x));
}

/* For a float whose exponent is not above WHOLE. */
static uint32_t whole_part(uint32_t x) {
    uint8_t count = WHOLE - field_of(x);
    x = x << 8 | SIGN_BIT;
    for (; count >= 8; count -= 8)
        x >>= 8;
    for (; count; count--)
        x >>= 1;
    return x;
}

uint32_t __fixunssfsi(uint32_t x) {
    return x & SIGN_BIT ? 0 : field_of(x) > WHOLE ? UINT32_MAX : whole_part(x);
}

uint32_t __fixsfsi(uint32_t x) {
    uint8_t sign = top_byte(x) & SIGN_IN_BYTE;
    if (field_of(x) >= WHOLE)
        return sign ? SIGN_BIT : ~SIGN_BIT;
    x = whole_part(x);
    return sign ? -x : x;
}
