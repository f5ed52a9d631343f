/* product.c: products and quotients of floats. A subnormal operand is doubled until it is normal,
 * with the other changed to suit, so that the usual case need not look for one. */
#include "binary32.h"

#define RARE static __attribute__((noinline, cold))

uint32_t __mulsf3(uint32_t a, uint32_t b), __divsf3(uint32_t a, uint32_t b);

INLINE bool is_normal(uint8_t field) {
    return (uint8_t)(field - 1) < MAX_FIELD - 1;
}

INLINE uint32_t significand_of(uint32_t x) {
    return (x | UNIT_BIT) & (2 * UNIT_BIT - 1);
}

INLINE uint32_t doubled_subnormal(uint32_t x) {
    return with_sign(x + x, top_byte(x));
}

/* For operands of which one at least is zero, infinite or a NaN, or whose product is too small. */
RARE uint32_t extreme_product(uint32_t a, uint32_t b) {
    uint8_t sign = top_byte(a) ^ top_byte(b);
    a = magnitude_of(a);
    b = magnitude_of(b);
    if (a < INFINITE && b < INFINITE)
        return with_sign(0, sign);
    return with_sign(a - 1 < INFINITE && b - 1 < INFINITE ? INFINITE : DEFAULT_NAN, sign);
}

RARE uint32_t unusual_product(uint32_t a, uint32_t b) {
    uint32_t small = field_of(a) ? b : a, other = field_of(a) ? a : b;
    if (field_of(small) || magnitude_of(small) == 0 || field_of(other) < 2 ||
        field_of(other) == MAX_FIELD)
        return extreme_product(small, other);
    return __mulsf3(doubled_subnormal(small), other - UNIT_BIT);
}

INLINE uint16_t times(uint32_t a, int a_byte, uint32_t b, int b_byte) {
    return (uint16_t)((uint16_t)(uint8_t)(a >> 8 * a_byte) * (uint8_t)(b >> 8 * b_byte));
}

__attribute__((noinline)) uint32_t __mulsf3(uint32_t a, uint32_t b) {
    if (__builtin_expect(!is_normal(field_of(a)) || !is_normal(field_of(b)), 0))
        return unusual_product(a, b);
    uint8_t sign = top_byte(a) ^ top_byte(b);
    int16_t exponent = (int16_t)(field_of(a) + field_of(b) - BIAS);
    a = significand_of(a);
    b = significand_of(b);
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

/* For a finite float. One that grows too large is infinite. */
RARE uint32_t doubled(uint32_t x) {
    if (field_of(x) == 0)
        return doubled_subnormal(x);
    x += UNIT_BIT;
    return field_of(x) == MAX_FIELD ? x & ~(UNIT_BIT - 1) : x;
}

RARE uint32_t unusual_quotient(uint32_t a, uint32_t b) {
    if (magnitude_of(a) - 1 < INFINITE - 1 && magnitude_of(b) - 1 < INFINITE - 1)
        return __divsf3(doubled(a), doubled(b));
    /* Zero and infinity are each other's reciprocals, and only the kind of the rest matters. */
    if (magnitude_of(b) == 0 || magnitude_of(b) == INFINITE)
        b ^= INFINITE;
    return extreme_product(a, b);
}

__attribute__((noinline)) uint32_t __divsf3(uint32_t a, uint32_t b) {
    if (__builtin_expect(!is_normal(field_of(a)) || !is_normal(field_of(b)), 0))
        return unusual_quotient(a, b);
    uint8_t sign = top_byte(a) ^ top_byte(b);
    int16_t exponent = (int16_t)(field_of(a) - field_of(b) + BIAS - 1);
    a = significand_of(a);
    b = significand_of(b);
    if (a < b) {
        a += a;
        exponent--;
    }
    /* The quotient comes a byte at a time, and the rest decides the bits below it. */
    uint32_t quotient = 0;
    do {
        uint8_t digit = 0;
        for (uint8_t left = 8; left; left--) {
            digit += digit;
            if (a >= b) {
                a -= b;
                digit++;
            }
            a += a;
        }
        quotient = (quotient | digit) << 8;
    } while (!(quotient & SIGN_BIT));
    if (a) /* It is never exactly a half. */
        quotient |= a < b ? 1 : 0x81;
    return __round_bytes(quotient, exponent, sign);
}
