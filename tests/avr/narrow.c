// Values at the edges of what a narrower mode holds.
// RUN: %mdcc --target=avr -O2 -fverify %s --run
// RUN: %mdcc --target=avr -Os -fverify %s --run
#include "../run/check.h"

#include <stdint.h>

OPAQUE static int average(uint8_t a, uint8_t b) {
    return (a + b) >> 1;
}

OPAQUE static int quotient(int8_t a, int8_t b) {
    return a / b;
}

OPAQUE static uint8_t shifted_out(uint8_t x, uint8_t count) {
    return x << (count & 15);
}

OPAQUE static uint8_t middle(int16_t x) {
    return x >> 4;
}

OPAQUE static int is_below(int8_t a, uint8_t b) {
    return a < b;
}

OPAQUE static unsigned sum_to(uint8_t last) {
    unsigned sum = 0;
    for (int i = 0; i <= last; i++)
        sum += i;
    return sum;
}

OPAQUE static int count_down(void) {
    int i = 127, trips = 0;
    for (; i >= -128; i--)
        trips += HIDDEN(1);
    return trips + i;
}

OPAQUE static int missed_limit(void) {
    int i = 0;
    for (; i != 7 && HIDDEN(i) < 300; i += 2) {}
    return i;
}

OPAQUE static int kind(uint8_t byte) {
    switch (byte) {
    case 0: return HIDDEN(1);
    case 120 ... 130: return HIDDEN(2);
    case 255: return HIDDEN(3);
    default: return 4;
    }
}

OPAQUE static int out_of_reach(uint8_t byte) {
    switch (byte + 1) {
    case 1: return HIDDEN(1);
    case 256: return HIDDEN(2);
    case 257: return HIDDEN(3);
    default: return 4;
    }
}

OPAQUE static int32_t guarded(int32_t x) {
    return x >= 0 && x < 200 ? x % 7 + x * x : x / 8;
}

OPAQUE static uint8_t low_of(const uint32_t *word) {
    return *word + 1;
}

OPAQUE static unsigned trips_from(uint8_t first) {
    unsigned trips = 0;
    do
        trips += HIDDEN(1);
    while (++first != 10);
    return trips;
}

OPAQUE static int trips_between(int first, int last) {
    int trips = 0;
    for (int i = last; i >= first; i--)
        trips += HIDDEN(1);
    return trips;
}

OPAQUE static int both_parts(int x, int y) {
    int rest = x % y;
    return HIDDEN(1) ? x / y * 100 + rest : rest;
}

OPAQUE static unsigned sum_of_bytes(void) {
    unsigned sum = 0;
    for (int i = 0; i < 256; i++)
        sum += HIDDEN((uint8_t)i);
    for (int i = 1200; i > 1000; i--)
        sum -= HIDDEN((uint8_t)i);
    return sum;
}

OPAQUE static uint8_t fields(int32_t x) {
    return (x >> 13 & 15) ^ (x >> 25 & 0x70) ^ (uint8_t)(x >> 28);
}

int main(void) {
    CHECK(fields(0x9234a678) == (5 ^ 0x40 ^ 0xf9));
    CHECK(sum_of_bytes() == 32640 - 21188);
    CHECK(trips_from(10) == 256 && trips_from(9) == 1 && both_parts(-47, 10) == -407);
    CHECK(trips_between(-300, 0) == 301 && trips_between(1, 1) == 1 && trips_between(1, 0) == 0);
    CHECK(average(255, 255) == 255 && quotient(-128, -1) == 128 && quotient(-127, 2) == -63);
    CHECK(shifted_out(1, 9) == 0 && shifted_out(3, 7) == 128 && middle(-0x1234) == 0xdc);
    CHECK(is_below(-1, 255) && is_below(127, 128) && !is_below(0, 0));
    CHECK(sum_to(255) == 32640 && count_down() == 127 && missed_limit() == 300);
    CHECK(kind(0) == 1 && kind(127) == 2 && kind(128) == 2 && kind(131) == 4 && kind(255) == 3);
    CHECK(out_of_reach(0) == 1 && out_of_reach(255) == 2 && out_of_reach(1) == 4);
    CHECK(guarded(199) == 39604 && guarded(-9) == -1 && guarded(256) == 32);
    CHECK(low_of(&(uint32_t){0x12345678}) == 0x79);
    return 0;
}
