// A root that is done in line still sets errno.
// RUN: %mdcc --target=x86_64 -O2 -fverify %s -lm --run
// RUN: %mdcc --target=i386 -O2 -fverify %s -lm --run
#include <errno.h>
#include <math.h>

static volatile double numbers[] = {6.25, -0.0, -1};

int main(void) {
    if (sqrt(numbers[0]) != 2.5 || sqrtf((float)numbers[0]) != 2.5F || !signbit(sqrt(numbers[1])) ||
        errno)
        return 1;
    return !isnan(sqrt(numbers[2])) || errno != EDOM;
}
