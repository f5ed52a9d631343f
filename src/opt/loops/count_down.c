/* count_down.c: a counter that only counts a loop's trips counts them down to zero instead.
 *
 * Its step then sets the flags for the branch, and no register holds a limit. That matters where a
 * comparison takes an instruction for each byte. */
#include "ir/build.h"
#include "opt/loops/trips.h"
#include "opt/passes_loop.h"

enum { MAX_SHORT_TRIPS = 256 };

static bool counts_down_already(const Func *fn, const Counter *counter, const LatchTest *test) {
    return test->op == OP_NE && test->subject == counter->next &&
           ir_int_value(fn, counter->step) == -1 && ir_op(fn, test->limit) == OP_CONST &&
           !ir_bits(fn, test->limit);
}

/* Modulo the size of its mode, so 0 is the most. None if they are unknown. */
static Value build_trips(const Nest *nest, LoopId loop, const Counter *counter, LatchTest test) {
    Func *fn = nest->fn;
    uint32_t known = trips_count(nest, loop, MAX_SHORT_TRIPS);
    if (known)
        return ir_const(fn, target_register_mode(fn->module->target), known);
    int64_t step = ir_int_value(fn, counter->step);
    if ((step != 1 && step != -1) || !trips_restate(nest, loop, counter, &test))
        return 0;
    Builder b = build_before(fn, ir_block(fn, nest_preheader(nest, loop))->last);
    Value distance = step > 0 ? build_binary(&b, OP_MINUS, test.limit, counter->start)
                              : build_binary(&b, OP_MINUS, counter->start, test.limit);
    return build_binary_int(&b, OP_PLUS, distance, test.subject == counter->phi);
}

static bool count_down(const Nest *nest, LoopId loop, const uint32_t *uses, Value counted) {
    Func *fn = nest->fn;
    LatchTest test;
    Counter old;
    if (!nest_find_latch_test(nest, loop, &test) || test.comparison >= counted ||
        !trips_find_counter(nest, loop, &test, &old) || ir_mode(fn, old.phi) > MODE_I64 ||
        !nest_only_counts(uses, &old, test.comparison) || counts_down_already(fn, &old, &test))
        return false;
    Value trips = build_trips(nest, loop, &old, test);
    if (!trips)
        return false;
    Mode mode = ir_mode(fn, trips);
    Value branch = ir_block(fn, nest_latch(nest, loop))->last;
    Counter left = nest_add_counter(nest, loop, trips, ir_int(fn, mode, -1), branch, 0);
    nest_set_latch_test(nest, loop, OP_NE, left.next, ir_int(fn, mode, 0));
    return true;
}

/* In `while (n--)` the step comes before the test of the old value, and both would be live. */
static void step_last(const Nest *nest, LoopId loop, const uint32_t *uses, Value counted) {
    Func *fn = nest->fn;
    BlockId latch = nest_latch(nest, loop);
    if (nest->loops->loop_of[latch] != loop)
        return;
    FOR_EACH_PHI (phi, fn, nest_loop(nest, loop)->header) {
        Counter counter;
        if (phi >= counted || !nest_find_counter(nest, loop, phi, &counter) ||
            uses[counter.next] != 1)
            continue;
        ir_unlink(fn, counter.next);
        ir_insert(fn, latch, ir_block(fn, latch)->last, counter.next);
    }
}

bool count_loops_down(Func *fn, Arena *scratch) {
    Nest nest;
    if (!nest_prepare(&nest, fn, scratch))
        return false;
    const uint32_t *uses = nest_count_live_uses(&nest);
    Value counted = fn->insts.count;
    bool changed = false;
    for (LoopId loop = 1; loop < nest_end(&nest); loop++) {
        if (!nest_latch(&nest, loop))
            continue;
        step_last(&nest, loop, uses, counted);
        changed |= count_down(&nest, loop, uses, counted);
    }
    return changed;
}
