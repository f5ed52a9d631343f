/* Products, quotients and remainders by a constant equal those by the same number in a variable. */
// NEEDS: defined __OPTIMIZE__ || !defined __MDCC_SMALL_RUNTIME__
#include <limits.h>

#define CHECK(T, k)                                                                                \
    do {                                                                                           \
        volatile T variable = (T)(k);                                                              \
        T x = (T)bits;                                                                             \
        if ((T)(bits * (unsigned long long)(T)(k)) != (T)(bits * (unsigned long long)variable))    \
            return 1;                                                                              \
        if (x / (T)(k) != x / variable || x % (T)(k) != x % variable)                              \
            return 2;                                                                              \
    } while (0)

#define DEFINE(name, T, most)                                                                      \
    static int name(unsigned long long bits) {                                                     \
        CHECK(T, 1);                                                                               \
        CHECK(T, 2);                                                                               \
        CHECK(T, 3);                                                                               \
        CHECK(T, 7);                                                                               \
        CHECK(T, 10);                                                                              \
        CHECK(T, 14);                                                                              \
        CHECK(T, 45);                                                                              \
        CHECK(T, 64);                                                                              \
        CHECK(T, 127);                                                                             \
        CHECK(T, -2);                                                                              \
        CHECK(T, -7);                                                                              \
        CHECK(T, -16);                                                                             \
        CHECK(T, most);                                                                            \
        CHECK(T, most / 2 + 1);                                                                    \
        CHECK(T, most / 3);                                                                        \
        CHECK(T, ~(most / 2));                                                                     \
        return 0;                                                                                  \
    }

DEFINE(of_char, signed char, SCHAR_MAX)
DEFINE(of_unsigned_short, unsigned short, USHRT_MAX)
DEFINE(of_int, int, INT_MAX)
DEFINE(of_unsigned, unsigned, UINT_MAX)
DEFINE(of_long_long, long long, LLONG_MAX)
DEFINE(of_unsigned_long_long, unsigned long long, ULLONG_MAX)

static int check(unsigned long long bits) {
    return of_char(bits) || of_unsigned_short(bits) || of_int(bits) || of_unsigned(bits) ||
           of_long_long(bits) || of_unsigned_long_long(bits);
}

int main(void) {
    unsigned long long any = 1;
    for (unsigned long long power = 1; power; power += power) {
        any = any * 6364136223846793005u + 1442695040888963407u;
        if (check(power) || check(power - 1) || check(-power) || check(any))
            return 1;
    }
    return 0;
}
