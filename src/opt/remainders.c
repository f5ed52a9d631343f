/* remainders.c: where division is slow, a quotient and its remainder take only one.
 *
 * If a pattern gives both, the second moves up to the first, where the selector pairs them. If not,
 * the remainder comes from the quotient, by a product and a difference. */
#include "ir/build.h"
#include "ir/dom.h"
#include "opt/pass.h"

static uint64_t operands_key(const Func *fn, Value value) {
    return map_pair(ir_arg(fn, value, 0), ir_arg(fn, value, 1));
}

static bool is_signed(Op op) {
    return op == OP_DIV || op == OP_MOD;
}

/* A power of two takes a shift and a mask. */
static bool is_slow(const Func *fn, Value value) {
    const Inst *inst = ir_inst(fn, value);
    if (inst->op < OP_DIV || inst->op > OP_UMOD || !mode_is_int(inst->mode))
        return false;
    Value divisor = ir_arg(fn, value, 1);
    return ir_op(fn, divisor) != OP_CONST || (ir_bits(fn, divisor) & (ir_bits(fn, divisor) - 1));
}

static bool comes_before(const Func *fn, Value first, Value second) {
    while (first && first != second)
        first = ir_inst(fn, first)->next;
    return first != 0;
}

static bool dominates(const Func *fn, const DomTree *dom, Value above, Value below) {
    BlockId from = ir_inst(fn, above)->block, to = ir_inst(fn, below)->block;
    return from == to ? comes_before(fn, above, below) : dom_dominates(dom, from, to);
}

static void move_before(Func *fn, Value value, Value place) {
    ir_unlink(fn, value);
    ir_insert(fn, ir_inst(fn, place)->block, place, value);
}

static bool share(Func *fn, const DomTree *dom, Value quotient, Value remainder) {
    if (dominates(fn, dom, remainder, quotient))
        move_before(fn, quotient, remainder);
    else if (!dominates(fn, dom, quotient, remainder))
        return false;
    bool takes_reciprocal =
        ir_op(fn, ir_arg(fn, quotient, 1)) == OP_CONST && !fn->module->options.for_size;
    if (!takes_reciprocal &&
        target_has_rule(fn->module->target, ir_op(fn, remainder), ir_mode(fn, remainder))) {
        move_before(fn, remainder, quotient);
        return false;
    }
    Builder b = build_before(fn, remainder);
    Mode mode = ir_mode(fn, remainder);
    /* Unfolded, or the folder might see a remainder in it. */
    Value product = build_raw(&b, OP_MULT, mode, (Value[]){quotient, ir_arg(fn, remainder, 1)}, 2);
    ir_replace(fn, remainder,
               build_raw(&b, OP_MINUS, mode, (Value[]){ir_arg(fn, remainder, 0), product}, 2));
    return true;
}

bool share_divisions(Func *fn, Arena *scratch) {
    Map quotients[2] = {0};
    IndexVec remainders = {0};
    FOR_EACH_BLOCK (block, fn) {
        FOR_EACH_INST (value, fn, block) {
            Op op = ir_op(fn, value);
            if (is_slow(fn, value) && (op == OP_MOD || op == OP_UMOD))
                VEC_PUSH(scratch, &remainders, value);
            else if (is_slow(fn, value))
                map_put(scratch, &quotients[is_signed(op)], operands_key(fn, value), value);
        }
    }
    const DomTree *dom = remainders.count ? dom_build(scratch, fn) : NULL;
    bool changed = false;
    VEC_FOR_EACH (remainder, &remainders) {
        Value quotient =
            map_get(&quotients[is_signed(ir_op(fn, *remainder))], operands_key(fn, *remainder));
        changed |= quotient && share(fn, dom, quotient, *remainder);
    }
    if (changed) /* the product need be no wider than what is read of the remainder */
        narrow_by_demand(fn, scratch);
    return changed;
}
