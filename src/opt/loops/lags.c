/* lags.c: a phi that only holds a counter's previous value is made from the counter.
 *
 * Rotation leaves one in `while (n--) a[n] = 0`, where it would cost copies on every trip. */
#include "ir/build.h"
#include "opt/loops/nest.h"
#include "opt/passes_loop.h"

static bool is_ahead_by(const Func *fn, Value ahead, Value value, Value step) {
    if (ir_op(fn, ahead) != OP_CONST || ir_op(fn, value) != OP_CONST)
        return constant_step(fn, value, ahead) == step;
    return (__int128)ir_int_value(fn, value) + ir_int_value(fn, step) == ir_int_value(fn, ahead);
}

/* `back` is the edge on which the phi would get the counter. */
static bool try_replacing(Func *fn, Value phi, uint32_t back) {
    Value counter = ir_arg(fn, phi, back);
    if (ir_op(fn, counter) != OP_PHI || ir_inst(fn, counter)->block != ir_inst(fn, phi)->block)
        return false;
    Value start = ir_arg(fn, counter, 1 - back), next = ir_arg(fn, counter, back);
    Value step = constant_step(fn, counter, next);
    if (!step || !is_ahead_by(fn, start, ir_arg(fn, phi, 1 - back), step))
        return false;
    uint16_t flags = ir_inst(fn, next)->flags & INST_NO_SIGNED_WRAP;
    if (ir_op(fn, start) != OP_CONST)
        flags &= ir_inst(fn, start)->flags;
    Builder b = build_after(fn, phi);
    ir_replace(fn, phi, build_op(&b, OP_MINUS, ir_mode(fn, phi), (Value[]){counter, step}, flags));
    return true;
}

bool replace_lagging_phis(Func *fn, Arena *scratch) {
    (void)scratch;
    bool changed = false;
    FOR_EACH_BLOCK (block, fn) {
        if (ir_block(fn, block)->preds.count != 2)
            continue;
        FOR_EACH_PHI (phi, fn, block)
            changed |= try_replacing(fn, phi, 0) || try_replacing(fn, phi, 1);
    }
    return changed;
}
