/* Pointers that step as they are used, and branches over one instruction. */
#include "check.h"

OPAQUE static char *copy(char *to, const char *from) {
    while ((*to++ = *from++)) {
    }
    return to;
}

OPAQUE static void copy_backward(long *to, const long *from, int count) {
    while (count--)
        *--to = *--from;
}

OPAQUE static short *fold(short *top) {
    top--;
    top[-1] -= *top;
    return top;
}

OPAQUE static void link_up(void **cell, int count) {
    for (; count > 0; count--, cell++)
        *cell = cell;
}

OPAQUE static const unsigned char *last_odd(const unsigned char *at, const unsigned char *end) {
    const unsigned char *found = 0;
    for (; at != end; at++)
        if (*at & 1)
            found = at;
    return found;
}

OPAQUE static signed char adjust(signed char x, signed char a, signed char b) {
    if (a == b)
        x ^= a;
    if (b < 0)
        x -= b;
    if (a & 4)
        x |= b;
    return x;
}

int main(void) {
    char text[6];
    CHECK(copy(text, "walks") == text + 6 && strcmp(text, "walks") == 0);
    long words[] = {0x01020304, -2, 70000, 0};
    copy_backward(words + 4, words + 3, 3);
    CHECK(words[1] == 0x01020304 && words[2] == -2 && words[3] == 70000);
    short stack[] = {1000, 300, 45};
    CHECK(fold(fold(stack + 3)) == stack + 1 && stack[0] == 745);
    void *cells[3];
    link_up(cells, 3);
    CHECK(cells[0] == &cells[0] && cells[2] == &cells[2]);
    const unsigned char bytes[] = {1, 3, 4};
    CHECK(last_odd(bytes, bytes + 3) == bytes + 1);
    CHECK(adjust(1, 2, 2) == 3 && adjust(1, 0, -3) == 4 && adjust(1, 4, 8) == 9);
    return 0;
}
