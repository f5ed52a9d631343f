/* An asm goto may go on to the next block, so no other jump can take that block's instructions. */
#include "check.h"

static unsigned trace[64];

#define MIXER(name, statement)                                                                     \
    OPAQUE static unsigned long name(unsigned long h) {                                            \
        unsigned long first = h, key = 93;                                                         \
        h = h * 1664525 + 1013904223;                                                              \
        if (!(h >> 24 & 7))                                                                        \
            goto through;                                                                          \
        trace[h >> 26 & 63] += first;                                                              \
        h = h * 1664525 + 1013904259;                                                              \
        if (!(h >> 24 & 7))                                                                        \
            goto after;                                                                            \
    through:                                                                                       \
        statement;                                                                                 \
    after:                                                                                         \
        key = (first + 2) ^ (first + 17);                                                          \
        h = h * 1664525 + 1013904259;                                                              \
    end:                                                                                           \
        return h ^ first * 3 ^ key * 5;                                                            \
    }

MIXER(with_asm, __asm__ goto("" : : : : end))
MIXER(with_test, if (HIDDEN(0)) goto end)

int main(void) {
    for (unsigned long i = 0; i < 60; i++)
        CHECK(with_asm(i * 2654435761U) == with_test(i * 2654435761U));
    return 0;
}
