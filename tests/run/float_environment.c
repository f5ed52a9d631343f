// NEEDS: defined __linux__
#include "check.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

#define SERIOUS (FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW)
#define RAISES(flags, statement)                                                                   \
    do {                                                                                           \
        feclearexcept(FE_ALL_EXCEPT);                                                              \
        statement;                                                                                 \
        CHECK(fetestexcept(SERIOUS) == (flags));                                                   \
    } while (0)

static volatile double sink;

static OPAQUE void store_guarded(const int *wanted, int count, double x) {
    for (int i = 0; i < count; i++)
        if (wanted[i])
            sink = x * x + (int)x;
}

static void by_default(void) {
    double zero = 0;
    RAISES(FE_DIVBYZERO, sink = 1 / zero);
    RAISES(FE_INVALID, sink = 0.0 / 0.0);
    RAISES(FE_OVERFLOW, sink = DBL_MAX * 4);
    RAISES(FE_OVERFLOW, sink = (float)1e300);
    RAISES(0, sink = INFINITY * 4);
    RAISES(0, store_guarded((int[9]){0}, 9, 1e300));
}

#pragma STDC FENV_ACCESS ON

static void round_each_way(double three) {
    static const double folded = 1.0 / 3;
    fesetround(FE_UPWARD);
    double above = 1 / three, constant = 1.0 / 3;
    float narrow = 16777217;
    fesetround(FE_DOWNWARD);
    double below = 1 / three;
    fesetround(FE_TONEAREST);
    CHECK(above > below && constant == above && folded == below && narrow == 16777218.0f);
}

static void compare_nan(double nan) {
    RAISES(FE_INVALID, CHECK(!(nan < 1)));
    RAISES(0, CHECK(nan != 1 && !isless(nan, 1) && !islessgreater(nan, 1) && !isfinite(nan)));
    RAISES(0, CHECK(isless(sink = 0, 1) && islessgreater(2.0, 1) && 1.0 <= 2));
    RAISES(FE_INVALID, (void)(int)nan);
    switch ((int)sink) {
    case (int)0.5: return;
    }
    CHECK(0);
}

int main(void) {
    by_default();
    round_each_way(3);
    compare_nan(NAN);
}
