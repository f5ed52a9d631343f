// RUN: %mdcc -Wall -Wextra -S %s -o %t 2>&1 | %python %S/expect.py %s
// RUN: %mdcc -Werror -Warray-bounds -Wuninitialized -Wno-free-nonheap-object -S %s -o %t -DLENIENT
// RUN: %not %mdcc -Werror=array-bounds -S %s -o %t
// RUN: %not %mdcc -S %s -o %t -DFORBID 2>&1 | grep "error: call of 'forbidden': never"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct Packet {
    char head[2], tail[1];
};
__attribute__((warning("slow"))) void discouraged(void);
__attribute__((error("never"))) void forbidden(void);

int memory(int *p, char c, struct Packet *packet) {
    int four[4] = {0}, *end = &four[4];
    memset(p, 0, sizeof p); // warning: size of the pointer 'p'
    memset(p, 0, sizeof *p);
    free(four); // warning: 'four' is freed
    if (sizeof four > 100)
        return four[50];
    p[c] = packet->tail[5];                   // warning: subscript has type 'char'
    p[0] = sizeof p / sizeof p[0];            // warning: 'p' is a pointer
    p[1] = packet->head[2];                   // warning: index 2 is outside
    return four[4] + end[-1];                 // warning: index 4 is outside 'int [4]'
}

int formats(int n, long *wide, char *text, float *narrow) {
    scanf("%ld %*d %[^]x] %f %hhd", wide, text, narrow, text);
    scanf("%d", n);                 // warning: format '%d' expects 'int *'
    return sscanf(text, "%lf", narrow); // warning: expects 'double *'
}

int layout(int a, int b) {
    if (a)
        b++;
        b++; // warning: indented as if it were guarded
    if (a); // warning: empty body
    if (a) // warning: 'else' belongs to the inner 'if'
        if (b)
            discouraged(); // warning: call of 'discouraged': slow
        else
            b--;
#ifndef FORBID
    if (sizeof a == 100)
#endif
        forbidden();
    b += !a == 2;  // warning: '!' applies only to the left
    return a == a; // warning: compared with itself
}

int unset(int a) {
    int late, guarded, partly;
#ifndef LENIENT
    int early;
    early++; // warning: 'early' is used before it is set
    a += early;
#endif
    late = a;
    if (a)
        guarded = 1;
    if (a)
        late += guarded;
    if (a > 1) // note: one outcome of this test
        partly = 1;
    return late + partly; // warning: 'partly' may be used before
}
