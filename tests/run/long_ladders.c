/* Functions long enough for the optimizer's and the layout's limits, beside loops that do the same.
 */
// NEEDS: !defined __MDCC_SMALL_RUNTIME__
#define FOUR(m, i) m(i##0) m(i##1) m(i##2) m(i##3)
#define SIXTEEN(m, i) FOUR(m, i##0) FOUR(m, i##1) FOUR(m, i##2) FOUR(m, i##3)
#define ROW(m, i) SIXTEEN(m, i##0) SIXTEEN(m, i##1) SIXTEEN(m, i##2) SIXTEEN(m, i##3)
#define ROWS(m) ROW(m, 1) ROW(m, 2) ROW(m, 3) ROW(m, 4) ROW(m, 5) ROW(m, 6) ROW(m, 7) ROW(m, 8)
#define LISTED(i) i,

static const unsigned numbers[] = {ROWS(LISTED)};
enum { COUNT = sizeof numbers / sizeof *numbers };

static volatile unsigned trace;

#define RUNG(i)                                                                                    \
    if (x > (i))                                                                                   \
        trace = y += (i);                                                                          \
    if (x == (i) % 2000)                                                                           \
        trace = y *= 3;

__attribute__((noinline)) static unsigned ladder(unsigned x, unsigned y) {
    ROWS(RUNG)
    return y;
}

static unsigned rolled_ladder(unsigned x, unsigned y) {
    for (int i = 0; i < COUNT; i++) {
        RUNG(numbers[i])
    }
    return y;
}

/* Each goto closes a loop around all the later labels. */
#define LABEL(i) at##i : y = y * 5 + (i);
#define BACK(i)                                                                                    \
    if (x == (i)) {                                                                                \
        x += 100;                                                                                  \
        goto at##i;                                                                                \
    }

__attribute__((noinline)) static unsigned nest(unsigned x, unsigned y) {
    ROW(LABEL, 1)
    ROW(BACK, 1)
    return y;
}

static unsigned rolled_nest(unsigned x, unsigned y) {
    enum { ROW_LENGTH = 64 };
    for (int first = 0; first < ROW_LENGTH; x += 100) {
        for (int i = first; i < ROW_LENGTH; i++)
            y = y * 5 + numbers[i];
        for (first = 0; first < ROW_LENGTH && numbers[first] != x;)
            first++;
    }
    return y;
}

int main(void) {
    for (unsigned x = 0; x < 9000; x += 111)
        if (ladder(x, 7) != rolled_ladder(x, 7))
            return 1;
    for (unsigned x = 1000; x < 1040; x++)
        if (nest(x, 7) != rolled_nest(x, 7) || ladder(x, 7) != rolled_ladder(x, 7))
            return 2;
    return 0;
}
