// Handlers leave every register and flag as it was, wherever they interrupt.
// RUN: for level in -O0 -O2 -Os; do %mdcc --target=avr -fverify $level %s -o %t && \
// RUN:   %mdcc-sim --interrupt=1@500+1009 --interrupt=25@900+1733 %t || exit; done
#include <stdint.h>

static volatile uint16_t first_count, second_count;
static volatile uint32_t noise = 1;

static __attribute__((noipa)) uint32_t stir(uint32_t x, uint8_t steps) {
    while (steps--)
        x = (x * 69069 + 1) ^ x / 251;
    return x;
}

// A leaf with a frame, whose product destroys the zero register.
__attribute__((signal)) void __vector_1(void) {
    volatile uint16_t kept[2] = {first_count, 3};
    noise += kept[0] * kept[1];
    first_count++;
}

static __attribute__((noipa)) uint32_t spread(uint32_t x) {
    return x * 2654435761U;
}

__attribute__((interrupt)) void __vector_25(void) {
    noise = spread(noise);
    second_count++;
}

int main(void) {
    uint32_t calm = stir(12345, 100);
    if (first_count || second_count)
        return 1;
    __asm__ volatile("sei" ::: "memory");
    uint32_t disturbed = stir(12345, 100);
    __asm__ volatile("cli" ::: "memory");
    return calm != disturbed ? 2 : first_count < 10 || second_count < 10 ? 3 : 0;
}
