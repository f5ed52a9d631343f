/* heads.c: an operation near the start of both ways of a branch is done once, before the branch.
 *
 * Blocks are taken from the last, so an operation can climb past several branches. Only a fixed
 * number of instructions is searched in each block. */
#include "ir/cfg.h"
#include "opt/loops/nest.h"
#include "opt/pass.h"
#include "opt/value_table.h"

enum { WINDOW = 12, MAX_TEST_DEPTH = 3 };

/* Whether control surely gets past it, with memory as it was. */
static bool is_transparent(const Inst *inst) {
    return !op_is(inst->op, OPF_WRITES | OPF_EFFECT | OPF_ENDS) && !(inst->flags & INST_VOLATILE);
}

static bool can_hoist(const Func *fn, Value value) {
    const Inst *inst = ir_inst(fn, value);
    if (inst->op != OP_MEM && (!op_is(inst->op, OPF_PURE) || op_is(inst->op, OPF_TUPLE)))
        return false;
    for (uint32_t i = 0; i < inst->arg_count; i++)
        if (ir_inst(fn, ir_arg(fn, value, i))->block == inst->block)
            return false;
    return true;
}

/* On a narrow machine it would need a copy of what the branch has yet to test, as in a CRC. */
static bool outlives_tested_value(const Func *fn, BlockId block, Value value) {
    if (!target_is_narrow(fn->module->target) || ir_op(fn, value) == OP_MEM ||
        (fn->module->options.for_size && ir_mode(fn, value) > module_layout(fn->module)->word_mode))
        return false;
    Value tested = ir_block(fn, block)->last;
    for (int i = 0; i <= MAX_TEST_DEPTH && ir_inst(fn, tested)->arg_count > 0; i++) {
        tested = ir_arg(fn, tested, 0);
        if (tested == ir_arg(fn, value, 0))
            return true;
    }
    return false;
}

/* Rotating the loop would give a counter's step a phi of its own. */
static bool may_step_counter(const Func *fn, BlockId block, Value value) {
    Value operand = ir_arg(fn, value, 0);
    return ir_op(fn, operand) == OP_PHI && ir_inst(fn, operand)->block == block &&
           constant_step(fn, operand, value) && !fn->module->options.for_size;
}

static Value find_twin(const Func *fn, BlockId block, Value value) {
    Value twin = ir_block(fn, block)->first;
    for (int i = 0; i < WINDOW && is_transparent(ir_inst(fn, twin)); i++) {
        if (same_computation(fn, twin, value))
            return twin;
        twin = ir_inst(fn, twin)->next;
    }
    return 0;
}

static bool hoist_into(Func *fn, BlockId block) {
    BlockId left = ir_block(fn, block)->succs.items[0], right = ir_block(fn, block)->succs.items[1];
    if (ir_block(fn, left)->preds.count != 1 || ir_block(fn, right)->preds.count != 1)
        return false;
    bool changed = false;
    int seen = 0;
    FOR_EACH_INST (value, fn, left) {
        if (seen++ == WINDOW || !is_transparent(ir_inst(fn, value)))
            break;
        Value twin = can_hoist(fn, value) ? find_twin(fn, right, value) : 0;
        if (!twin || outlives_tested_value(fn, block, value) || may_step_counter(fn, block, value))
            continue;
        ir_unlink(fn, value);
        ir_insert(fn, block, ir_block(fn, block)->last, value);
        keep_common_claims(fn, value, twin);
        ir_replace(fn, twin, value);
        changed = true;
    }
    return changed;
}

bool merge_heads(Func *fn, Arena *scratch) {
    IndexVec order = cfg_order(fn, scratch);
    bool changed = false;
    for (uint32_t i = order.count; i-- > 0;)
        if (ir_op(fn, ir_block(fn, order.items[i])->last) == OP_BRANCH)
            changed |= hoist_into(fn, order.items[i]);
    return changed;
}
