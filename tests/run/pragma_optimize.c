#include "check.h"

#include <limits.h>

#pragma GCC optimize("O2", "wrapv")

static OPAQUE int grows(int n) {
    return n + 1 > n;
}

int main(void) {
    CHECK(!grows(INT_MAX));
}
