/* binary32.h: floats by bytes, for a machine that works a byte at a time and shifts by one bit.
 * Such a machine passes a float as it does its bits, so the routines take and give those. */
#ifndef RUNTIME_SMALL_BINARY32_H
#define RUNTIME_SMALL_BINARY32_H

#include <stdbool.h>
#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))

#define SIGN_BIT UINT32_C(0x80000000)
#define UNIT_BIT UINT32_C(0x00800000)
#define INFINITE UINT32_C(0x7f800000)
#define DEFAULT_NAN UINT32_C(0x7fc00000)
enum { BIAS = 127, MAX_FIELD = 255, SIGN_IN_BYTE = 0x80 };

INLINE uint8_t top_byte(uint32_t x) {
    return (uint8_t)(x >> 24);
}

INLINE uint8_t field_of(uint32_t x) {
    return (uint8_t)((uint16_t)((uint16_t)(x >> 16) << 1) >> 8);
}

INLINE uint32_t magnitude_of(uint32_t x) {
    return x & ~SIGN_BIT;
}

INLINE uint32_t with_sign(uint32_t magnitude, uint8_t sign) {
    return magnitude | (uint32_t)(uint8_t)(sign & SIGN_IN_BYTE) << 24;
}

/* The float nearest to significand * 2^(exponent + 1 - BIAS - 31), with the top bit of `sign`. The
 * significand is not 0, and its lowest bit remembers whether a one was dropped. */
uint32_t __round_bytes(uint32_t significand, int16_t exponent, uint8_t sign);

#endif
