/* A sum whose terms are reordered, where two of them arrive together. */
#include "check.h"

typedef struct {
    unsigned long first, second;
} Pair;

OPAQUE static Pair split(unsigned long x) {
    return (Pair){x * 3, x ^ 77};
}

OPAQUE static unsigned long with_pair(unsigned long x, unsigned long y) {
    unsigned long slow = ((x * x >> 3) * x >> 5) * x + y;
    Pair pair = split(y);
    return slow + pair.second + pair.first;
}

OPAQUE static unsigned with_outputs(unsigned x, unsigned y, unsigned z) {
    unsigned slow = ((x * x >> 3) * x >> 5) * x + y;
    __asm__("" : "+r"(y), "+r"(z));
    return slow + y + z;
}

int main(void) {
    CHECK(with_pair(20, 1000) == 31 * 20 + 1000 + (1000 ^ 77) + 3000);
    CHECK(with_outputs(20, 1000, 7) == 31 * 20 + 1000 + 1000 + 7);
    return 0;
}
