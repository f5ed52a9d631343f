/* Checks intervals against eval: whatever members are drawn, the result's interval holds theirs. */
#include "opt/narrow/interval.h"
#include "random_values.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { TRIALS = 3000 };

typedef struct {
    Interval range;
    Bits member;
} Sample;

static Sample draw(uint64_t *seed, Mode mode) {
    Bound low = bits_signed(random_value(seed, mode), mode), span = (Bound)random_value(seed, mode);
    Bound places[] = {0, span, (Bound)(random_word(seed) % (Bits)(span + 1))};
    Bits member = (Bits)(low + places[random_below(seed, COUNT_OF(places))]) & bits_mask(mode);
    return (Sample){interval_wrap((Interval){low, low + span}, mode), member};
}

/* Written apart from interval_holds, so that it checks that too. */
static bool has(Interval range, Bits member, Mode mode) {
    return ((member - (Bits)range.low) & bits_mask(mode)) <= (Bits)(range.high - range.low);
}

static bool overflows(Op op, Mode mode, const Bits *members) {
    Op test = op == OP_PLUS    ? OP_SADD_OVERFLOW
              : op == OP_MINUS ? OP_SSUB_OVERFLOW
                               : OP_SMUL_OVERFLOW;
    Bits result = 0;
    return op > OP_MULT || (eval_op(test, mode, mode, members, &result) && result);
}

static void check_operations(Sample x, Sample y, Mode mode) {
    Bits members[] = {x.member, y.member}, result;
    for (Op op = OP_PLUS; op <= OP_ASHIFTRT; op++) {
        if (op_info[op].arity != 2 || !eval_op(op, mode, mode, members, &result))
            continue;
        assert_true(has(interval_apply(op, x.range, y.range, mode, false), result, mode));
        if (!overflows(op, mode, members))
            assert_true(has(interval_apply(op, x.range, y.range, mode, true), result, mode));
    }
    for (Op op = OP_EQ; op <= OP_GEU; op++)
        if (eval_op(op, mode, mode, members, &result) && result)
            assert_true(has(interval_restrict(x.range, op, y.range, mode), x.member, mode));
}

static void check_sets(Sample x, Sample y, Mode mode) {
    Interval both = interval_join(x.range, y.range, mode);
    assert_true(has(both, x.member, mode) && has(both, y.member, mode));
    assert_true(interval_holds(both, x.range, mode));
    if (interval_holds(x.range, y.range, mode))
        assert_true(has(x.range, y.member, mode));
    if (interval_fits(x.range, mode, MODE_I8, false))
        assert_true(x.member <= UINT8_MAX);
    if (interval_fits(x.range, mode, MODE_I8, true))
        assert_true(bits_signed(x.member, mode) == bits_signed(x.member, MODE_I8));
}

static void results_stay_within_their_intervals(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (Mode mode = MODE_I8; mode <= MODE_I64; mode++) {
        for (int trial = 0; trial < TRIALS; trial++) {
            Sample x = draw(&seed, mode), y = draw(&seed, mode);
            check_operations(x, y, mode);
            check_sets(x, y, mode);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(results_stay_within_their_intervals)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
