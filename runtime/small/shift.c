/* shift.c: shifts of many bytes, by whole bytes and then by bits. */
#include "../integer/integer.h"

#define SHIFT(Type, name, op)                                                                      \
    Type NAME(name, 3)(Type x, int count) {                                                        \
        uint8_t left = (uint8_t)count;                                                             \
        for (; left >= 8; left -= 8)                                                               \
            x = x op 8;                                                                            \
        for (; left; left--)                                                                       \
            x = x op 1;                                                                            \
        return x;                                                                                  \
    }

SHIFT(Unsigned, __ashl, <<)
SHIFT(Unsigned, __lshr, >>)
SHIFT(Signed, __ashr, >>)
