/* induction.c: cheaper addresses for the accesses that follow a loop's counters.
 *
 * Where the machine can add a scaled index, a narrow counter is widened, so that nothing extends
 * it. Any other linear address becomes a pointer that steps along with its counter. If the counter
 * is then left with nothing but the exit test, the pointer takes that over. Each loop is visited
 * once.
 */
#include "ir/cfg.h"
#include "opt/alias.h"
#include "opt/loops/linear.h"
#include "opt/loops/trips.h"
#include "opt/passes_loop.h"

enum { MAX_ADDRESSES = 8, MAX_INDEX_SCALE = 8 };

/* An exit test that a pointer could make: it goes round again while `next` is not `limit`. */
typedef struct {
    LoopId loop;
    Counter counter;
    Value comparison, next, limit;
} SpareTest;

/* A counter's twin in the pointer's mode. */
typedef struct {
    Counter narrow, wide;
    Op extension;
} Widening;

typedef struct {
    Nest nest;
    LoopId loop;
    Builder preheader;
    VEC(Widening) widenings; /* of this loop */
    Value own_pointer; /* a phi of the program's, which each trip of this loop reads through */
    VEC(SpareTest) spare_tests;
} Reducer;

static Counter counter_of(const Reducer *r, Linear linear) {
    Counter counter;
    nest_find_counter(&r->nest, r->loop, linear.phi, &counter);
    return counter;
}

static Value extend(Reducer *r, const Widening *widening, Value value) {
    Mode mode = module_layout(r->nest.fn->module)->pointer_mode;
    return build_unary(&r->preheader, widening->extension, mode, value);
}

static Value wide_counter(Reducer *r, Linear linear) {
    VEC_FOR_EACH (known, &r->widenings)
        if (known->narrow.phi == linear.phi && known->extension == linear.extension)
            return known->wide.phi;
    Widening widening = {.narrow = counter_of(r, linear), .extension = linear.extension};
    Value start = extend(r, &widening, widening.narrow.start);
    Value step = extend(r, &widening, widening.narrow.step);
    widening.wide =
        nest_add_counter(&r->nest, r->loop, start, step, widening.narrow.next, INST_NO_SIGNED_WRAP);
    VEC_PUSH(r->nest.arena, &r->widenings, widening);
    return widening.wide.phi;
}

static void use_wide_index(Reducer *r, Value address, Linear linear) {
    Func *fn = r->nest.fn;
    Value zero = ir_int(fn, ir_mode(fn, linear.phi), 0);
    Value base = linear_evaluate(&r->nest, r->loop, &r->preheader, address, zero);
    Value index = wide_counter(r, linear);
    Builder b = build_before(fn, address);
    Value offset = build_binary_int(&b, OP_MULT, index, (int64_t)linear.scale);
    uint16_t flags = ir_inst(fn, address)->flags & INST_IN_BOUNDS;
    ir_replace(fn, address,
               build_op(&b, OP_PLUS, ir_mode(fn, address), (Value[]){base, offset}, flags));
}

static void replace_by_truncation(Func *fn, Value narrow, Value wide) {
    Builder b = build_after(fn, narrow);
    ir_replace(fn, narrow, build_raw(&b, OP_TRUNCATE, ir_mode(fn, narrow), &wide, 1));
}

/* Both extensions keep the unsigned order, and the latch of a zero-extended counter tests that. */
static void retire_narrow_counter(Reducer *r, const Widening *widening) {
    Func *fn = r->nest.fn;
    const Counter *narrow = &widening->narrow, *wide = &widening->wide;
    if (ir_op(fn, narrow->phi) != OP_PHI)
        return;
    LatchTest test;
    if (nest_find_latch_test(&r->nest, r->loop, &test) &&
        (test.subject == narrow->next || test.subject == narrow->phi))
        nest_set_latch_test(&r->nest, r->loop, test.op,
                            test.subject == narrow->next ? wide->next : wide->phi,
                            extend(r, widening, test.limit));
    replace_by_truncation(fn, narrow->phi, wide->phi);
    replace_by_truncation(fn, narrow->next, wide->next);
}

static bool leaves_only_by_latch(const Reducer *r) {
    const Func *fn = r->nest.fn;
    VEC_FOR_EACH (block, &nest_loop(&r->nest, r->loop)->blocks) {
        if (*block != nest_latch(&r->nest, r->loop) && nest_is_exiting(&r->nest, r->loop, *block))
            return false;
        FOR_EACH_INST (value, fn, *block)
            if (op_is(ir_op(fn, value), OPF_EFFECT))
                return false;
    }
    return true;
}

/* Whether no other count that the loop reaches gives the limit's address. A loop that must run to
 * its limit cannot go all the way round memory, since it accesses memory on each trip. */
static bool address_tells_count(const Reducer *r, Linear linear, Mode mode) {
    unsigned spare_bits = mode_bits(mode) - mode_bits(ir_mode(r->nest.fn, linear.phi));
    return (unsigned)__builtin_ctzll(linear.scale) <= spare_bits || leaves_only_by_latch(r);
}

static bool has_spare_test(const Reducer *r) {
    return r->spare_tests.count && VEC_LAST(&r->spare_tests).loop == r->loop;
}

static void offer_test(Reducer *r, Value address, Linear linear, const Counter *pointer) {
    Counter counter = counter_of(r, linear);
    LatchTest test;
    if (has_spare_test(r) || !nest_find_latch_test(&r->nest, r->loop, &test) ||
        !trips_restate(&r->nest, r->loop, &counter, &test) ||
        !address_tells_count(r, linear, ir_mode(r->nest.fn, address)))
        return;
    Value limit = linear_evaluate(&r->nest, r->loop, &r->preheader, address, test.limit);
    if (test.subject == counter.phi)
        limit = build_binary(&r->preheader, OP_PLUS, limit, pointer->step);
    VEC_PUSH(r->nest.arena, &r->spare_tests,
             (SpareTest){r->loop, counter, test.comparison, pointer->next, limit});
}

/* Of a counter that steps by one, up or down, until the restated test fails. */
static Value count_trips(Reducer *r, const Counter *counter, const LatchTest *test, Mode mode) {
    Func *fn = r->nest.fn;
    Builder *b = &r->preheader;
    Value distance = ir_int_value(fn, counter->step) > 0
                         ? build_binary(b, OP_MINUS, test->limit, counter->start)
                         : build_binary(b, OP_MINUS, counter->start, test->limit);
    /* A distance of 0 is all the way round, but an ordered test never starts at its limit. */
    if (test->subject == counter->next && test->op != OP_NE)
        return build_resize(b, distance, mode, false);
    if (test->subject == counter->next)
        distance = build_binary_int(b, OP_PLUS, distance, -1);
    return build_binary_int(b, OP_PLUS, build_resize(b, distance, mode, false), 1);
}

/* Where a step sets the flags, counting down to zero already needs no compare. */
static bool is_free_test(const Func *fn, const Counter *counter, const LatchTest *test) {
    return fn->module->target->machine->has_flags && test->subject == counter->next &&
           ir_op(fn, test->limit) == OP_CONST && !ir_bits(fn, test->limit);
}

static bool steps_by_one(const Func *fn, const Counter *counter) {
    int64_t step = ir_int_value(fn, counter->step);
    return step == 1 || step == -1;
}

static void offer_test_to_own_pointer(Reducer *r) {
    Func *fn = r->nest.fn;
    Mode mode = ir_mode(fn, r->own_pointer);
    Counter pointer, counter;
    LatchTest test;
    if (!nest_find_counter(&r->nest, r->loop, r->own_pointer, &pointer) ||
        !nest_find_latch_test(&r->nest, r->loop, &test) ||
        !trips_find_counter(&r->nest, r->loop, &test, &counter) || counter.phi == pointer.phi ||
        ir_mode(fn, counter.phi) > mode || !steps_by_one(fn, &counter) ||
        is_free_test(fn, &counter, &test) || !trips_restate(&r->nest, r->loop, &counter, &test))
        return;
    Linear linear = {.phi = counter.phi, .scale = (uint64_t)ir_int_value(fn, pointer.step)};
    if (!linear.scale || !address_tells_count(r, linear, mode))
        return;
    Value span =
        build_binary(&r->preheader, OP_MULT, count_trips(r, &counter, &test, mode), pointer.step);
    VEC_PUSH(r->nest.arena, &r->spare_tests,
             (SpareTest){r->loop, counter, test.comparison, pointer.next,
                         build_binary(&r->preheader, OP_PLUS, pointer.start, span)});
}

static bool is_on_every_trip(const Reducer *r, Value value) {
    return dom_dominates(r->nest.dom, ir_inst(r->nest.fn, value)->block,
                         nest_latch(&r->nest, r->loop));
}

static bool use_moving_pointer(Reducer *r, Value address, Linear linear) {
    Func *fn = r->nest.fn;
    Counter counter = counter_of(r, linear);
    uint64_t units = linear.scale * (uint64_t)ir_int_value(fn, counter.step);
    Value step = linear.has_stride
                     ? linear_gain(&r->nest, r->loop, &r->preheader, address, counter.step)
                     : ir_const(fn, ir_mode(fn, address), units);
    if (ir_op(fn, step) == OP_CONST && !ir_bits(fn, step))
        return false;
    Value start = linear_evaluate(&r->nest, r->loop, &r->preheader, address, counter.start);
    Value end_of_trip = ir_block(fn, nest_latch(&r->nest, r->loop))->last;
    Counter pointer = nest_add_counter(&r->nest, r->loop, start, step, end_of_trip, INST_IN_BOUNDS);
    /* A stride may be 0; and on a narrow target, counting down is cheaper. */
    if (!linear.has_stride && !target_is_narrow(fn->module->target))
        offer_test(r, address, linear, &pointer);
    ir_replace(fn, address, pointer.phi);
    return true;
}

static bool reduce_access(Reducer *r, Value access) {
    const Func *fn = r->nest.fn;
    int64_t offset;
    Value address = alias_root(fn, ir_arg(fn, access, 0), &offset);
    Linear linear = linear_of(&r->nest, r->loop, address);
    if (linear.phi == address && is_on_every_trip(r, access))
        r->own_pointer = address;
    if (!linear.phi || linear.phi == address)
        return false;
    if (fn->module->target->machine->has_indexed_addressing && !linear.has_stride &&
        linear.scale <= MAX_INDEX_SCALE && __builtin_popcountll(linear.scale) == 1) {
        if (linear.extension)
            use_wide_index(r, address, linear);
        return linear.extension;
    }
    /* A pointer steps on every trip, which pays only if every trip uses it. */
    return is_on_every_trip(r, access) && use_moving_pointer(r, address, linear);
}

static bool reduce_loop(Reducer *r) {
    Func *fn = r->nest.fn;
    r->preheader = build_before(fn, ir_block(fn, nest_preheader(&r->nest, r->loop))->last);
    r->widenings.count = 0;
    r->own_pointer = 0;
    unsigned reduced = 0;
    VEC_FOR_EACH (block, &nest_loop(&r->nest, r->loop)->blocks) {
        if (r->nest.loops->loop_of[*block] != r->loop)
            continue;
        /* What is replaced comes before the access, so the walk is safe. */
        FOR_EACH_INST (value, fn, *block)
            if (reduced < MAX_ADDRESSES &&
                (ir_op(fn, value) == OP_MEM || ir_op(fn, value) == OP_STORE ||
                 ir_reads_code(fn, value)))
                reduced += reduce_access(r, value);
    }
    VEC_FOR_EACH (widening, &r->widenings)
        retire_narrow_counter(r, widening);
    if (r->own_pointer && !has_spare_test(r) && !target_is_narrow(fn->module->target))
        offer_test_to_own_pointer(r);
    return reduced > 0 || has_spare_test(r);
}

static void replace_exit_tests(Reducer *r) {
    const uint32_t *uses = nest_count_live_uses(&r->nest);
    VEC_FOR_EACH (spare, &r->spare_tests)
        if (nest_only_counts(uses, &spare->counter, spare->comparison))
            nest_set_latch_test(&r->nest, spare->loop, OP_NE, spare->next, spare->limit);
}

/* A pointer that must outlast a call or an inner loop costs more code than it saves. */
static bool is_worth_reducing(const Reducer *r) {
    const Func *fn = r->nest.fn;
    if (!fn->module->options.for_size)
        return true;
    VEC_FOR_EACH (block, &nest_loop(&r->nest, r->loop)->blocks) {
        if (r->nest.loops->loop_of[*block] != r->loop)
            return false;
        FOR_EACH_INST (value, fn, *block)
            if (ir_op(fn, value) == OP_CALL)
                return false;
    }
    return true;
}

bool reduce_induction_variables(Func *fn, Arena *scratch) {
    Reducer r = {0};
    if (!nest_prepare(&r.nest, fn, scratch))
        return false;
    bool changed = false;
    for (r.loop = nest_end(&r.nest) - 1; r.loop; r.loop--)
        if (nest_latch(&r.nest, r.loop) && is_worth_reducing(&r))
            changed |= reduce_loop(&r);
    if (r.spare_tests.count)
        replace_exit_tests(&r);
    return changed;
}
