/* The byte-wise floats and division of small machines, bit for bit against the host's. */
#include "host_runtime.h"

#include <math.h>

/* NOLINTBEGIN(bugprone-suspicious-include) */
#define VARIANT si
#include "../../runtime/small/add.c"
#include "../../runtime/small/compare.c"
#include "../../runtime/small/divide.c"
#include "../../runtime/small/integers.c"
#include "../../runtime/small/product.c"
#include "../../runtime/small/round.c"
/* NOLINTEND(bugprone-suspicious-include) */

static float float_of(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bool same(uint32_t bits, float hosts) {
    float ours = float_of(bits);
    return isnan(hosts) ? isnan(ours) && !issignaling(ours)
                        : ours == hosts && !signbit(ours) == !signbit(hosts);
}

#define CHECK(agrees)                                                                              \
    if (!(agrees))                                                                                 \
    fail_msg("%s fails for a = %08x and b = %08x", #agrees, a, b)

static void floats(void **state) {
    (void)state;
    for (long i = 0; i < case_count; i++) {
        uint32_t a = (uint32_t)random_float(32, 24);
        uint32_t b = random_below(&seed, 16) ? (uint32_t)random_float(32, 24) : a;
        float x = float_of(a), y = float_of(b);
        CHECK(same(__addsf3(a, b), x + y) && same(__subsf3(a, b), x - y));
        CHECK(same(__mulsf3(a, b), x * y));
        CHECK(same(__divsf3(a, b), x / y));
        CHECK((__eqsf2(a, b) == 0) == (x == y) && __unordsf2(a, b) == isunordered(x, y));
        CHECK((__ltsf2(a, b) < 0) == (x < y) && (__lesf2(a, b) <= 0) == (x <= y));
        CHECK((__gtsf2(a, b) > 0) == (x > y) && (__gesf2(a, b) >= 0) == (x >= y));
        CHECK(!(x >= -0x1p31F && x < 0x1p31F) || (int32_t)__fixsfsi(a) == (int32_t)x);
        CHECK(!(x > -1 && x < 0x1p32F) || __fixunssfsi(a) == (uint32_t)x);
    }
}

static void integers(void **state) {
    (void)state;
    for (long i = 0; i < case_count; i++) {
        uint32_t a = (uint32_t)random_bits(32), b = (uint32_t)random_bits(32);
        CHECK(same(__floatsisf(a), (float)(int32_t)a) && same(__floatunsisf(a), (float)a));
        if (b == 0)
            continue;
        Division plain = __udivmodsi4(a, b), with_signs = __divmodsi4(a, b);
        CHECK(plain.quotient == a / b && plain.remainder == a % b);
        CHECK(with_signs.quotient == (uint32_t)((int64_t)(int32_t)a / (int32_t)b));
        CHECK(with_signs.remainder == (uint32_t)((int64_t)(int32_t)a % (int32_t)b));
    }
}

int main(int argc, char **argv) {
    if (argc > 1)
        case_count = strtol(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {cmocka_unit_test(floats), cmocka_unit_test(integers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
