/* One routine of the runtime, chosen by -DOPERATION, a hundred times on varied operands. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

volatile uint8_t u8, v8;
volatile int i, j;
volatile long l, m;
volatile long long q, r;
volatile float x, y;
char text[64] = "The quick brown fox jumps over the lazy dog, twice a day", other[64];
char *volatile from = text, *volatile to = other;

int main(void) {
    for (uint8_t turn = 1; turn <= 100; turn++) {
        u8 = turn, v8 = turn & 63;
        i = turn * 311, j = turn + 6;
        l = (long)i << 16 | turn, m = i;
        q = (long long)l << 32 | turn, r = l;
        *(volatile uint32_t *)&x = 0x42000000 + (l >> 9);
        *(volatile uint32_t *)&y = 0x3f000000 + (l >> 6);
        (void)from, (void)to;
        OPERATION;
    }
    return 0;
}
