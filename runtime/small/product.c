/* product.c: products and quotients of floats. */
#include "binary32.h"

INLINE bool is_special(uint32_t x) {
    return field_of(x) == MAX_FIELD || magnitude_of(x) == 0;
}

uint32_t __special_product(uint32_t a, uint32_t b) {
    uint8_t sign = top_byte(a) ^ top_byte(b);
    a = magnitude_of(a);
    b = magnitude_of(b);
    if (a < INFINITE && b < INFINITE)
        return with_sign(0, sign);
    return with_sign(a - 1 < INFINITE && b - 1 < INFINITE ? INFINITE : DEFAULT_NAN, sign);
}

/* The low three bytes, with a one at their top. `x` is finite, and not zero. */
INLINE uint32_t significand_of(uint32_t x, int16_t *exponent) {
    *exponent = field_of(x);
    if (__builtin_expect(*exponent == 0, 0))
        for (x += x; !(x & UNIT_BIT); --*exponent)
            x += x;
    return (x | UNIT_BIT) & (2 * UNIT_BIT - 1);
}

INLINE uint16_t times(uint32_t a, int a_byte, uint32_t b, int b_byte) {
    return (uint16_t)((uint16_t)(uint8_t)(a >> 8 * a_byte) * (uint8_t)(b >> 8 * b_byte));
}

uint32_t __mulsf3(uint32_t a, uint32_t b) {
    if (__builtin_expect(is_special(a) || is_special(b), 0))
        return __special_product(a, b);
    uint8_t sign = top_byte(a) ^ top_byte(b);
    int16_t left, right;
    a = significand_of(a, &left);
    b = significand_of(b, &right);
    int16_t exponent = (int16_t)(left + right - (BIAS - 1));
    /* By columns, of which the two lowest only matter if they carry or are not zero. */
    uint16_t lowest = times(a, 0, b, 0);
    uint32_t second = (uint32_t)(uint16_t)(times(a, 0, b, 1) + (lowest >> 8)) + times(a, 1, b, 0);
    uint8_t dropped = (uint8_t)lowest | (uint8_t)second;
    uint32_t product = (second >> 8) + times(a, 0, b, 2) + times(a, 2, b, 0);
    product += (uint32_t)(uint16_t)(a >> 8) * (uint16_t)(b >> 8);
    if (dropped)
        product |= 1;
    return __round_bytes(product, exponent, sign);
}

uint32_t __divsf3(uint32_t a, uint32_t b) {
    if (__builtin_expect(is_special(a) || is_special(b), 0)) {
        /* Zero and infinity are each other's reciprocals, and only the kind of the rest matters. */
        if (magnitude_of(b) == 0 || magnitude_of(b) == INFINITE)
            b ^= INFINITE;
        return __special_product(a, b);
    }
    uint8_t sign = top_byte(a) ^ top_byte(b);
    int16_t left, right;
    a = significand_of(a, &left);
    b = significand_of(b, &right);
    int16_t exponent = (int16_t)(left - right + BIAS);
    if (a < b)
        exponent--;
    /* The quotient's bits come in above the guard bits, until the first one reaches the top. */
    uint32_t quotient = 0;
    do {
        quotient += quotient;
        if (a >= b) {
            a -= b;
            quotient |= 0x80;
        }
        a += a;
    } while (!(quotient & SIGN_BIT));
    if (a)
        quotient |= 1;
    return __round_bytes(quotient, exponent, sign);
}
