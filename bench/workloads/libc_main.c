/* Sorts, formats, parses and computes, so that two C libraries can be compared. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { COUNT = 2000, TEXT_SIZE = 128 };

static int compare(const void *a, const void *b) {
    return strcmp(a, b);
}

int main(void) {
    static char texts[COUNT][TEXT_SIZE];
    for (int i = 0; i < COUNT; i++)
        snprintf(texts[i], TEXT_SIZE, "%.*g", i % 40 + 1, (i * 7919 % 1009 + 1) / 37.0);
    qsort(texts, COUNT, TEXT_SIZE, compare);
    for (int i = 0; i < COUNT; i++) {
        double x = strtod(texts[i], NULL);
        long double wide = strtold(texts[i], NULL);
        time_t when = (time_t)(x * 1e8);
        char date[TEXT_SIZE];
        strftime(date, sizeof date, "%F %T %a %j", gmtime(&when));
        printf("%s %a %.9g %.9g %.9g %.9g %a %.25Lg %.25Lg %lld %s\n", texts[i], x, sin(x), exp(x),
               pow(x, 1.7), tgamma(x), fma(x, x, -1), sqrtl(wide), fmodl(wide, 0.3L), llrintl(wide),
               date);
    }
}
