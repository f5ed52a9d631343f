/* Loops whose counters are replaced, against the same loops with volatile counters. */
#include "check.h"

#include <limits.h>

enum { MIDDLE = 260 };
static unsigned char cells[2 * MIDDLE];

#define MIX(value) (sum = sum * 31 + (unsigned)(value))

/* Each sees a pointer `p` to the middle of the cells, and counters `from`, `to` and `i`. */
#define FROM_ZERO(X, T, name)                                                                      \
    X(T, name##_down, while (to--) MIX(*p++))                                                      \
    X(T, name##_down_indexed, while (to--) MIX(p[to]))                                             \
    X(T, name##_down_positive, while (to-- > 0) MIX(p[to]); MIX(to))                               \
    X(T, name##_after, while (from++ < to) MIX(p[from]); MIX(from))                                \
    X(T, name##_neighbours, for (i = from; i < to; i++) MIX(p[i] - p[i + 1]))                      \
    X(T, name##_mirrored, for (i = 0; i < to; i++) MIX(p[1 - (int)i] ^ p[-(int)i] ^ p[7 - (int)i]))
#define ANYWHERE(X, T, name)                                                                       \
    X(T, name##_below, for (i = from; i < to; i++) MIX(*p++))                                      \
    X(T, name##_above, for (i = to; i > from; i--) MIX(*--p))                                      \
    X(T, name##_until, for (i = from; i != to; i++) MIX(*p++); MIX(*p))                            \
    X(T, name##_early, for (i = from; i < to; i++) if (MIX(*p++) % 16 == 0) break)

#define BODY(T, loop)                                                                              \
    T from = first, to = last, i = 0;                                                              \
    unsigned sum = 0;                                                                              \
    loop;                                                                                          \
    return (void)from, (void)i, sum
#define DEFINE(T, name, loop)                                                                      \
    OPAQUE static unsigned name(const unsigned char *p, T first, T last) {                         \
        BODY(T, loop);                                                                             \
    }                                                                                              \
    OPAQUE static unsigned name##_plain(const unsigned char *p, T first, T last) {                 \
        BODY(volatile T, loop);                                                                    \
    }
#define COMPARE(T, name, loop)                                                                     \
    CHECK(name(cells + MIDDLE, (T)first, (T)last) ==                                               \
          name##_plain(cells + MIDDLE, (T)first, (T)last));
#define TYPES(LOOPS, X)                                                                            \
    LOOPS(X, unsigned char, byte) LOOPS(X, int, int) LOOPS(X, unsigned, unsigned)

TYPES(FROM_ZERO, DEFINE)
TYPES(ANYWHERE, DEFINE)
DEFINE(unsigned char, whole_turn, do MIX(*p++); while (--to))
DEFINE(int, including, for (i = from; i <= to; i++) MIX(*p++))

static void compare_small(int first, int last) {
    TYPES(FROM_ZERO, COMPARE)
    TYPES(ANYWHERE, COMPARE)
    if (UCHAR_MAX < MIDDLE)
        COMPARE(unsigned char, whole_turn, )
    COMPARE(int, including, )
}

static void compare_unsigned(unsigned first, unsigned last) {
    ANYWHERE(COMPARE, unsigned char, byte)
    ANYWHERE(COMPARE, unsigned, unsigned)
}

static void compare_signed(int first, int last){ANYWHERE(COMPARE, int, int)}

/* These steps are not to be taken for small integers. */
OPAQUE static int count_floats(float from) {
    int trips = 0;
    do
        trips++;
    while (from++ != 10 && trips < 100);
    do
        trips++;
    while (from-- != 3);
    return trips;
}

#ifdef __SIZEOF_INT128__
OPAQUE static int count_wide(__int128 i, __int128 limit) {
    int trips = 0;
    __int128 old;
    do {
        trips++;
        old = i;
        i += ((__int128)1 << 64) + 1;
    } while (old < limit);
    return trips;
}
#endif

int main(void) {
    CHECK(count_floats(1) == 19);
#ifdef __SIZEOF_INT128__
    CHECK(count_wide(0, (__int128)5 << 64) == 6);
#endif
    for (int i = 0; i < 2 * MIDDLE; i++)
        cells[i] = (unsigned char)(i * 37 + i / 7);
    for (int length = 0; length < 4; length++) {
        compare_small(0, length);
        compare_small(5, 5 + 60 * length);
        compare_unsigned(UINT_MAX - 2, UINT_MAX - 2 + length);
        compare_unsigned(INT_MAX, (unsigned)INT_MAX + length);
        compare_signed(INT_MAX - length, INT_MAX);
        compare_signed(INT_MIN, INT_MIN + length);
        compare_signed(-2, length);
    }
    return 0;
}
