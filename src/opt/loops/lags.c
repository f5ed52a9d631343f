/* lags.c: a phi that only holds a counter's previous value is made from the counter.
 *
 * Rotation leaves one in `while (n--) a[n] = 0`, where it would cost copies on every trip. */
#include "ir/build.h"
#include "opt/passes_loop.h"

/* Whether `ahead` is `value` plus the constant. Clears the promises that this sum doesn't keep. */
static bool is_ahead_by(const Func *fn, Value ahead, Value value, Value step, uint16_t *flags) {
    if (ir_op(fn, ahead) == OP_PLUS) {
        *flags &= ir_inst(fn, ahead)->flags;
        return ir_arg(fn, ahead, 0) == value && ir_arg(fn, ahead, 1) == step;
    }
    return ir_op(fn, ahead) == OP_CONST && ir_op(fn, value) == OP_CONST &&
           (__int128)ir_int_value(fn, value) + ir_int_value(fn, step) == ir_int_value(fn, ahead);
}

/* `back` is the edge on which the phi would get the counter. */
static bool try_replacing(Func *fn, Value phi, uint32_t back) {
    Value counter = ir_arg(fn, phi, back);
    if (ir_op(fn, counter) != OP_PHI || ir_inst(fn, counter)->block != ir_inst(fn, phi)->block)
        return false;
    Value next = ir_arg(fn, counter, back);
    Value step = ir_op(fn, next) == OP_PLUS ? ir_arg(fn, next, 1) : 0;
    uint16_t flags = INST_NO_SIGNED_WRAP;
    if (ir_op(fn, step) != OP_CONST || counter == phi ||
        !is_ahead_by(fn, next, counter, step, &flags) ||
        !is_ahead_by(fn, ir_arg(fn, counter, 1 - back), ir_arg(fn, phi, 1 - back), step, &flags))
        return false;
    Value place = phi;
    while (ir_op(fn, place) == OP_PHI)
        place = ir_inst(fn, place)->next;
    Builder b = build_before(fn, place);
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
            if (mode_is_int(ir_mode(fn, phi)) && ir_mode(fn, phi) <= MODE_I64)
                changed |= try_replacing(fn, phi, 0) || try_replacing(fn, phi, 1);
    }
    return changed;
}
