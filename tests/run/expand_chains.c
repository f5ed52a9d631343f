/* Sums, shifts, rotates and comparisons of several registers, beside the same done by digits. */
#include "check.h"

#include <stdint.h>

static const uint64_t samples[] = {0,
                                   1,
                                   0xff,
                                   0x8000,
                                   0xffff0000,
                                   0x7fffffff00ff7f80,
                                   0x8000000080008000,
                                   0x0123456789abcdef,
                                   0xfffffffffffffffe};
enum { SAMPLE_COUNT = sizeof samples / sizeof *samples };

OPAQUE static unsigned digit(uint64_t x, unsigned place) {
    return (unsigned)(x >> place) & 15;
}

OPAQUE static uint64_t sum(uint64_t x, uint64_t y, unsigned carry, unsigned width) {
    uint64_t result = 0;
    for (unsigned place = 0; place < width; place += 4) {
        carry += digit(x, place) + digit(y, place);
        result |= (uint64_t)(carry & 15) << place;
        carry >>= 4;
    }
    return result;
}

/* Below 0 if x is less. `sign` is 8 for signed numbers. */
OPAQUE static int order(uint64_t x, uint64_t y, unsigned sign, unsigned width) {
    for (; width; width -= 4, sign = 0)
        if (digit(x, width - 4) != digit(y, width - 4))
            return (int)(digit(x, width - 4) ^ sign) - (int)(digit(y, width - 4) ^ sign);
    return 0;
}

/* The bits of `high` and then `low`, from `start` up. */
OPAQUE static uint64_t window(uint64_t high, uint64_t low, unsigned start, unsigned width) {
    uint64_t mask = ~(uint64_t)0 >> (64 - width);
    return ((low & mask) >> start | high << (width - start)) & mask;
}

#define SHIFTS(W, N)                                                                               \
    OPAQUE static void shift_##W##_by_##N(uint##W##_t x) {                                         \
        CHECK((uint##W##_t)(x << (N)) == window(x, 0, (W) - (N), W));                              \
        CHECK(x >> (N) == window(0, x, N, W));                                                     \
        CHECK((uint##W##_t)((int##W##_t)x >> (N)) ==                                               \
              window(0 - (uint64_t)(x >> ((W)-1)), x, N, W));                                      \
        CHECK((uint##W##_t)(x >> (N) | x << ((W) - (N))) == window(x, x, N, W));                   \
    }

#define ARITHMETIC(W, K)                                                                           \
    OPAQUE static void work_##W(uint##W##_t x, uint##W##_t y) {                                    \
        CHECK((uint##W##_t)(x + y) == sum(x, y, 0, W));                                            \
        CHECK((uint##W##_t)(x - y) == sum(x, ~y, 1, W));                                           \
        CHECK((uint##W##_t)(x + (K)) == sum(x, K, 0, W));                                          \
        CHECK((uint##W##_t)(x + (y & 0xff)) == sum(x, y & 0xff, 0, W));                            \
        CHECK((x == y) == (order(x, y, 0, W) == 0));                                               \
        CHECK((x > y) == (order(x, y, 0, W) > 0));                                                 \
        CHECK((x <= (K)) == (order(x, K, 0, W) <= 0));                                             \
        CHECK(((int##W##_t)x < (int##W##_t)y) == (order(x, y, 8, W) < 0));                         \
        CHECK(((int##W##_t)x >= (int##W##_t)(K)) == (order(x, K, 8, W) >= 0));                     \
    }

SHIFTS(16, 1)
SHIFTS(16, 4)
SHIFTS(16, 7)
SHIFTS(16, 10)
SHIFTS(32, 3)
SHIFTS(32, 8)
SHIFTS(32, 14)
SHIFTS(32, 31)
SHIFTS(64, 1)
SHIFTS(64, 23)
ARITHMETIC(16, 0x8000U)
ARITHMETIC(32, 0x7fff00UL)
ARITHMETIC(64, 0x8000000080008000)

static void shift(uint64_t x) {
    shift_16_by_1((uint16_t)x);
    shift_16_by_4((uint16_t)x);
    shift_16_by_7((uint16_t)x);
    shift_16_by_10((uint16_t)x);
    shift_32_by_3((uint32_t)x);
    shift_32_by_8((uint32_t)x);
    shift_32_by_14((uint32_t)x);
    shift_32_by_31((uint32_t)x);
    shift_64_by_1(x);
    shift_64_by_23(x);
}

int main(void) {
    for (unsigned i = 0; i < SAMPLE_COUNT; i++) {
        shift(samples[i]);
        for (unsigned j = 0; j < SAMPLE_COUNT; j += 2) {
            work_16((uint16_t)samples[i], (uint16_t)samples[j]);
            work_32((uint32_t)samples[i], (uint32_t)samples[j]);
            work_64(samples[i], samples[j]);
        }
    }
    return 0;
}
