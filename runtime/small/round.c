/* round.c: the last step of every operation on floats. */
#include "binary32.h"

uint32_t __round_bytes(uint32_t significand, int16_t exponent, uint8_t sign) {
    while (!(significand & SIGN_BIT)) {
        significand += significand;
        exponent--;
    }
    if (__builtin_expect((uint16_t)exponent >= MAX_FIELD - 1, 0)) {
        if (exponent > 0)
            return with_sign(INFINITE, sign);
        do
            significand = significand >> 1 | (significand & 1);
        while (++exponent);
    }
    /* The leading one, and any carry out of it, add to the exponent. */
    uint16_t high = (uint16_t)(((uint16_t)((uint16_t)exponent << 8) >> 1) + top_byte(significand));
    uint32_t result = (uint32_t)high << 16 | (uint16_t)(significand >> 8);
    uint8_t guard = (uint8_t)significand;
    if (guard & 0x80 && (guard != 0x80 || result & 1))
        result++;
    return with_sign(result, sign);
}
