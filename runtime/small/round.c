/* round.c: the last step of every operation on floats. */
#include "binary32.h"

uint32_t __round_bytes(uint32_t significand, int16_t exponent, uint8_t sign) {
    for (; !(significand & SIGN_BIT); exponent--)
        significand += significand;
    if (__builtin_expect((uint16_t)(exponent - 1) >= MAX_FIELD - 1, 0)) {
        if (exponent > 0)
            return with_sign(INFINITE, sign);
        do
            significand = significand >> 1 | (significand & 1);
        while (exponent++);
        exponent = 0;
    }
    uint8_t guard = (uint8_t)significand;
    uint16_t high = (uint16_t)((uint16_t)exponent << 8) >> 1 | (top_byte(significand) & 0x7f);
    uint32_t result = (uint32_t)high << 16 | (uint16_t)(significand >> 8);
    /* An odd result makes a tie count as more than half. A carry goes on into the exponent. */
    if ((uint8_t)(guard | (result & 1)) > 0x80)
        result++;
    return with_sign(result, sign);
}
