/* unroll.c: replaces a loop of one small block, whose few trips are known, by straight code.
 *
 * All trips but the last are copied to the preheader, and
 * the loop's own block stays as the last, so no use of its values changes. */
#include "ir/cfg.h"
#include "opt/cost.h"
#include "opt/loops/trips.h"
#include "opt/passes_loop.h"

enum { MAX_TRIPS = 16, MAX_UNROLLED_COST = 64, MAX_LENGTH = 100 };
enum { COUNTER_COST = 3 }; /* the step, the comparison and the branch */

static bool is_worth_copying(const Func *fn, BlockId block, uint32_t trips) {
    uint32_t cost = 0, length = 0;
    FOR_EACH_INST (value, fn, block) {
        if (op_is(ir_op(fn, value), OPF_EFFECT) || ++length > MAX_LENGTH)
            return false;
        cost += cost_of_inst(fn, value);
    }
    return cost * trips <= MAX_UNROLLED_COST + COUNTER_COST * trips;
}

static Value copy_of(const Map *copies, Value value) {
    Value copy = map_get(copies, value);
    return copy ? copy : value;
}

static void peel_trip(const Nest *nest, BlockId block, BlockId preheader) {
    Func *fn = nest->fn;
    uint32_t entry = cfg_pred_index(fn, block, preheader);
    Map copies = {0};
    FOR_EACH_INST (value, fn, block) {
        if (value == ir_block(fn, block)->last)
            break;
        bool is_phi = ir_op(fn, value) == OP_PHI;
        Value copy = is_phi ? ir_arg(fn, value, entry) : ir_clone(fn, fn, value);
        map_put(nest->arena, &copies, value, copy);
        if (is_phi)
            continue;
        for (uint32_t i = 0; i < ir_inst(fn, copy)->arg_count; i++)
            ir_args(ir_inst(fn, copy))[i] = copy_of(&copies, ir_arg(fn, value, i));
        ir_insert(fn, preheader, ir_block(fn, preheader)->last, copy);
    }
    FOR_EACH_PHI (phi, fn, block)
        ir_args(ir_inst(fn, phi))[entry] = copy_of(&copies, ir_arg(fn, phi, 1 - entry));
}

static bool unroll(const Nest *nest, LoopId loop) {
    Func *fn = nest->fn;
    BlockId block = nest_loop(nest, loop)->header;
    uint32_t trips =
        nest_loop(nest, loop)->blocks.count == 1 ? trips_count(nest, loop, MAX_TRIPS) : 0;
    if (!trips || !is_worth_copying(fn, block, trips))
        return false;
    while (--trips)
        peel_trip(nest, block, nest_preheader(nest, loop));
    nest_run_once(nest, block);
    return true;
}

static bool has_loop_of_one_block(const Func *fn) {
    FOR_EACH_BLOCK (block, fn)
        VEC_FOR_EACH (succ, &ir_block(fn, block)->succs)
            if (*succ == block)
                return true;
    return false;
}

bool unroll_loops(Func *fn, Arena *scratch) {
    Nest nest;
    if (!has_loop_of_one_block(fn) || !nest_prepare(&nest, fn, scratch))
        return false;
    bool changed = false;
    for (LoopId loop = 1; loop < nest_end(&nest); loop++)
        changed |= unroll(&nest, loop);
    return changed;
}
