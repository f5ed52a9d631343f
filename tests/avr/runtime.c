// The small runtime's conversions, divisions, shifts and floats print what the host's do.
// RUN: cc -ffp-contract=off %s -o %t && %t > %t.expected
// RUN: for level in -O2 -Os; do \
// RUN:   %mdcc --target=avr -fverify $level %s --run | cmp - %t.expected || exit; done
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void convert(uint64_t x) {
    printf("%" PRId64 " %#" PRIx64 " %#" PRIo64 " %+12" PRId32 " %-11" PRIu32 "|", (int64_t)x, x, x,
           (int32_t)x, (uint32_t)x);
    printf("%06d %.7u %#X %hhd %hhu %5.2s%%\n", (int16_t)x, (uint16_t)x, (uint16_t)x, (int16_t)x,
           (int16_t)x, "abc");
}

#define DIVIDE(Type)                                                                               \
    printf("%" PRId64 " %" PRId64 " ", (int64_t)((Type)a / (Type)b), (int64_t)((Type)a % (Type)b))

// The divisor is even, so it is not -1.
static void divide(uint64_t a, uint64_t b) {
    DIVIDE(uint8_t), DIVIDE(int8_t), DIVIDE(uint16_t), DIVIDE(int16_t);
    DIVIDE(uint32_t), DIVIDE(int32_t), DIVIDE(uint64_t), DIVIDE(int64_t);
    printf("%" PRIu32 "\n", (uint32_t)a * (uint32_t)b);
}

static void show(float x) {
    uint32_t bits = 0;
    if (x == x)
        memcpy(&bits, &x, sizeof bits);
    printf("%" PRIx32 " ", bits);
}

static void compute(uint32_t a, uint32_t b) {
    float x, y;
    memcpy(&x, &a, sizeof x);
    memcpy(&y, &b, sizeof y);
    show(x + y), show(x - y), show(x * y), show(x / y), show((float)a), show((float)(int32_t)b);
    printf("%d%d%d\n", x < y, x >= y, x == y);
}

int main(void) {
    uint64_t x = 88172645463325252;
    for (int turn = 0; turn < 256; turn++) {
        x ^= x << 13, x ^= x >> 7, x ^= x << 17;
        uint64_t smaller = x >> turn % 64;
        convert(smaller);
        divide(x, (smaller | 2) & ~(uint64_t)1);
        printf("%" PRId64 " %" PRIu64 "\n", (int64_t)x >> turn % 64, x << turn % 64);
        compute((uint32_t)x, turn & 64 ? (uint32_t)smaller : (uint32_t)x ^ (uint32_t)(x >> 38));
    }
    return 0;
}
