/* What one branch tells about another, checked against the same tests made in separate functions.
 */
#include <limits.h>

#define OPAQUE __attribute__((noipa))
#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition))                                                                          \
            return __LINE__;                                                                       \
    } while (0)

static const int samples[] = {INT_MIN, INT_MIN + 1, -6, -5, -4, -1, 0, 1, 4, 5, 6, INT_MAX};
enum { SAMPLE_COUNT = sizeof samples / sizeof *samples };

static int effects;
OPAQUE static int hide(int value) {
    return value;
}
OPAQUE static void effect(void) {
    effects++;
}

/* Each test comes once under the first, and once after the first's two ways have met again. */
#define THEN(test) result = result * 3 + ((test) ? (effect(), 1) : 0), result %= 1009;
#define ALL(x, y, u, v)                                                                            \
    THEN(x == y)                                                                                   \
    THEN(x < y)                                                                                    \
    THEN(y <= x)                                                                                   \
    THEN(u < v)                                                                                    \
    THEN(v >= u)                                                                                   \
    THEN(x != 5) THEN(x > 4) THEN(x <= -5) THEN(u > 5) THEN(u < -5u) THEN(x < 0) THEN(x)
#define PLAIN ALL(x, y, (unsigned)x, (unsigned)y)
#define HIDDEN ALL(hide(x), hide(y), (unsigned)hide(x), (unsigned)hide(y))
#define PAIR(name, first)                                                                          \
    OPAQUE static int name(int x, int y) {                                                         \
        int result = 0;                                                                            \
        if (first) {                                                                               \
            PLAIN                                                                                  \
        } else {                                                                                   \
            effect();                                                                              \
            PLAIN                                                                                  \
        }                                                                                          \
        PLAIN                                                                                      \
        return result;                                                                             \
    }

OPAQUE static int reference(int x, int y) {
    int result = 0;
    HIDDEN HIDDEN return result;
}

PAIR(equal, x == y)
PAIR(less, x < y)
PAIR(below, (unsigned)x < (unsigned)y)
PAIR(five, x == 5)
PAIR(positive, x > 0)
PAIR(small, (unsigned)x <= 5)
PAIR(large, (unsigned)x >= -5u)
PAIR(between, x >= -5 && x <= 5)
PAIR(both_zero, (x | y) == 0)
PAIR(share_a_bit, x &y)

static int (*const tests[])(int, int) = {equal, less,  below,   five,      positive,
                                         small, large, between, both_zero, share_a_bit};

OPAQUE static int unordered(double x, double y) {
    if (x < y)
        return 1;
    return x >= y ? 2 : 3;
}

/* The values of a block that is copied must reach their uses from every copy. */
OPAQUE static int threaded(int x, int y) {
    int state = 0, sum = y;
    if (x > 3)
        state = 1, sum = x + y;
    else if (x < 0)
        state = hide(x + 1);
    int doubled = sum * 2;
    if (state)
        effect();
    if (state == 1)
        doubled++;
    return doubled + state;
}

/* Once a block is copied, a phi that is left with one operand still stands for the copy's too. */
static int cell;
OPAQUE static int threaded_twice(int x) {
    cell = ~(x && 1);
    if (cell < -1)
        cell = ~cell;
    if (!cell)
        __builtin_abort();
    return 5;
}

OPAQUE static int irreducible(int x) {
    int trips = 0;
    if (x & 1)
        goto odd;
even:
    trips += 10;
    if (--x <= 0)
        return trips;
odd:
    trips++;
    if (--x > 0)
        goto even;
    return -trips;
}

OPAQUE static int gcd(int a, int b) {
    return b ? gcd(b, a % b) : a;
}

int main(void) {
    for (int i = 0; i < SAMPLE_COUNT; i++)
        for (int j = 0; j < SAMPLE_COUNT; j++)
            for (unsigned k = 0; k < sizeof tests / sizeof *tests; k++)
                CHECK(tests[k](samples[i], samples[j]) == reference(samples[i], samples[j]));
    CHECK(unordered(__builtin_nan(""), 1) == 3 && unordered(2, 1) == 2);
    CHECK(threaded(5, 1) == 14 && threaded(2, 1) == 2);
    CHECK(threaded(-1, 4) == 8 && threaded(-3, 4) == 6);
    CHECK(threaded_twice(1) == 5 && threaded_twice(0) == 5);
    CHECK(irreducible(3) == -12 && irreducible(4) == -22);
    CHECK(gcd(84, 60) == 12);
    return 0;
}
