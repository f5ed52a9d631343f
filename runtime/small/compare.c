/* compare.c: each routine gives an integer that compares with 0 as its operands do with each other.
 * If they are unordered, it makes its own comparison false, and != true. */
#include "binary32.h"

enum { UNORDERED = 2 };

__attribute__((noinline)) int __lesf2(uint32_t a, uint32_t b) {
    uint8_t sign = top_byte(a), other_sign = top_byte(b);
    a = magnitude_of(a);
    b = magnitude_of(b);
    if (a > INFINITE || b > INFINITE)
        return UNORDERED;
    if (a == b && (a == 0 || !((sign ^ other_sign) & SIGN_IN_BYTE)))
        return 0;
    if (a < b)
        sign = (uint8_t)~other_sign;
    return sign & SIGN_IN_BYTE ? -1 : 1;
}

int __gesf2(uint32_t a, uint32_t b) {
    return -__lesf2(b, a);
}

int __unordsf2(uint32_t a, uint32_t b) {
    return __lesf2(a, b) == UNORDERED;
}

int __ltsf2(uint32_t a, uint32_t b) __attribute__((alias("__lesf2")));
int __eqsf2(uint32_t a, uint32_t b) __attribute__((alias("__lesf2")));
int __nesf2(uint32_t a, uint32_t b) __attribute__((alias("__lesf2")));
int __gtsf2(uint32_t a, uint32_t b) __attribute__((alias("__gesf2")));
