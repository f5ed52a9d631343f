#include "check.h"

typedef struct {
    char head[8], tail[8];
} Pair;

static OPAQUE size_t least_in(Pair *pair) {
    return __builtin_object_size(pair->head, 3);
}

int main(void) {
    Pair whole;
    CHECK(__builtin_object_size(whole.head, 3) == 8);
    CHECK(least_in(malloc(4)) <= 4);
}
