/* fill.c: turns a loop of one block that only fills memory into set_memory, for the C library's
 * memset, which stores many words at a time. The block stays, to run once without its store. */
#include "ir/cfg.h"
#include "opt/loops/linear.h"
#include "opt/passes_loop.h"

typedef struct {
    const Nest *nest;
    LoopId loop;
    Value store;
    LatchTest test;
    Counter counter; /* the one that is tested */
} Fill;

static Value only_store(const Func *fn, BlockId block) {
    Value store = 0;
    FOR_EACH_INST (value, fn, block) {
        const Inst *inst = ir_inst(fn, value);
        if (inst->op == OP_STORE && !store && !(inst->flags & INST_VOLATILE))
            store = value;
        else if (inst->op != OP_PHI && inst->op != OP_BRANCH && !op_is(inst->op, OPF_PURE))
            return 0;
    }
    return store;
}

/* The unit that the store repeats, or 0. */
static Value filler_of(const Fill *fill) {
    Func *fn = fill->nest->fn;
    Value stored = ir_arg(fn, fill->store, 1);
    Mode unit = mode_int(module_layout(fn->module)->unit_bits);
    if (ir_mode(fn, stored) == unit)
        return nest_is_outside(fill->nest, fill->loop, stored) ? stored : 0;
    if (ir_op(fn, stored) != OP_CONST || ir_mode(fn, stored) == MODE_F80)
        return 0;
    Bits bits = ir_bits(fn, stored), ones = bits_mask(ir_mode(fn, stored)) / bits_mask(unit);
    return bits == (bits & bits_mask(unit)) * ones ? ir_const(fn, unit, bits) : 0;
}

static bool find_tested_counter(Fill *fill) {
    const Func *fn = fill->nest->fn;
    if (!nest_find_latch_test(fill->nest, fill->loop, &fill->test))
        return false;
    Value subject = fill->test.subject;
    Value phi = ir_op(fn, subject) == OP_PLUS ? ir_arg(fn, subject, 0) : subject;
    return nest_find_counter(fill->nest, fill->loop, phi, &fill->counter) &&
           (subject == phi || subject == fill->counter.next);
}

/* Whether the counter meets its limit by steps of one, without wrapping on the way. */
static bool is_counted(const Fill *fill) {
    const Func *fn = fill->nest->fn;
    const Counter *counter = &fill->counter;
    Mode mode = ir_mode(fn, counter->phi), pointer = module_layout(fn->module)->pointer_mode;
    int64_t step = ir_int_value(fn, counter->step);
    if (mode > pointer || (step != 1 && step != -1))
        return false;
    bool tests_old = fill->test.subject == counter->phi;
    bool has_no_signed_wrap = ir_inst(fn, counter->next)->flags & INST_NO_SIGNED_WRAP;
    bool starts_low =
        ir_op(fn, counter->start) == OP_CONST && ir_int_value(fn, counter->start) != -1;
    switch (fill->test.op) {
    case OP_NE: return has_no_signed_wrap || mode == pointer;
    case OP_LT: return step > 0 && (tests_old || has_no_signed_wrap);
    case OP_GT: return step < 0 && (tests_old || has_no_signed_wrap);
    case OP_LTU: return step > 0 && (tests_old || starts_low);
    default: return false;
    }
}

/* The body runs once before any test, and a test of the old value lets it run once more. */
static Value build_trip_count(const Fill *fill, Builder *b) {
    Value start = fill->counter.start, limit = fill->test.limit;
    bool tests_old = fill->test.subject == fill->counter.phi;
    Value trips = ir_int_value(b->fn, fill->counter.step) > 0
                      ? build_binary(b, OP_MINUS, limit, start)
                      : build_binary(b, OP_MINUS, start, limit);
    if (fill->test.op != OP_NE)
        trips = build_select(b, build_compare(b, fill->test.op, start, limit), trips,
                             ir_int(b->fn, ir_mode(b->fn, trips), !tests_old));
    trips = build_resize(b, trips, module_layout(b->fn->module)->pointer_mode, false);
    return build_binary_int(b, OP_PLUS, trips, tests_old);
}

static bool try_fill(Fill *fill) {
    Func *fn = fill->nest->fn;
    Value address = ir_arg(fn, fill->store, 0), filler = filler_of(fill);
    uint64_t size = module_layout(fn->module)->mode_size[ir_mode(fn, fill->store)];
    Linear linear = linear_of(fill->nest, fill->loop, address);
    Counter moving;
    if (!filler || !linear.phi || !find_tested_counter(fill) || !is_counted(fill) ||
        !nest_find_counter(fill->nest, fill->loop, linear.phi, &moving) || linear.has_stride ||
        linear.scale * (uint64_t)ir_int_value(fn, moving.step) != size)
        return false;
    Builder b = build_before(fn, ir_block(fn, nest_preheader(fill->nest, fill->loop))->last);
    Value args[] = {linear_evaluate(fill->nest, fill->loop, &b, address, moving.start), filler,
                    build_binary_int(&b, OP_MULT, build_trip_count(fill, &b), (int64_t)size)};
    Access access = {.align = ir_inst(fn, fill->store)->access.align};
    ir_inst(fn, build_raw(&b, OP_SET_MEMORY, MODE_VOID, args, 3))->access = access;
    ir_remove(fn, fill->store);
    return true;
}

/* By block: whether some other block uses one of its values. */
static bool *find_exporters(const Func *fn, Arena *arena) {
    bool *exports = ARENA_ARRAY(arena, bool, fn->blocks.count);
    FOR_EACH_BLOCK (block, fn)
        FOR_EACH_INST (value, fn, block)
            for (uint32_t i = 0; i < ir_inst(fn, value)->arg_count; i++) {
                BlockId home = ir_inst(fn, ir_arg(fn, value, i))->block;
                exports[home] |= home != block;
            }
    return exports;
}

static bool has_candidate(const Func *fn) {
    FOR_EACH_BLOCK (block, fn)
        VEC_FOR_EACH (succ, &ir_block(fn, block)->succs)
            if (*succ == block && only_store(fn, block))
                return true;
    return false;
}

static bool may_call_memset(const Func *fn) {
    Name name = module_symbol(fn->module, fn->symbol)->name;
    return fn->module->options.has_fast_library &&
           name != name_of(&fn->module->context->names, "memset");
}

bool replace_fill_loops(Func *fn, Arena *scratch) {
    Nest nest;
    if (!has_candidate(fn) || !may_call_memset(fn) || !nest_prepare(&nest, fn, scratch))
        return false;
    const bool *exports = find_exporters(fn, scratch);
    IndexVec filled = {0};
    for (LoopId loop = 1; loop < nest_end(&nest); loop++) {
        BlockId block = nest_loop(&nest, loop)->header;
        if (nest_loop(&nest, loop)->blocks.count > 1 || exports[block])
            continue;
        Fill fill = {.nest = &nest, .loop = loop, .store = only_store(fn, block)};
        if (fill.store && try_fill(&fill))
            VEC_PUSH(scratch, &filled, block);
    }
    VEC_FOR_EACH (block, &filled)
        nest_run_once(&nest, *block);
    return filled.count > 0;
}
