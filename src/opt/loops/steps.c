/* steps.c: puts each counter's step after the last use of the counter's old value.
 *
 * In `*p++` the step comes first, so both values are live at once, and the loop ends in a copy. A
 * step moves down its block as far as its first user. Past there, what is a constant
 * away from the old value is made from the new one, and so is the test in `while (n--)`. */
#include "ir/build.h"
#include "opt/loops/nest.h"
#include "opt/pass.h"
#include "opt/passes_loop.h"

enum { MAX_DISTANCE = 200, MAX_REBASED_STEP = 256 };

static bool uses(const Func *fn, Value user, Value value) {
    for (uint32_t i = 0; i < ir_inst(fn, user)->arg_count; i++)
        if (ir_arg(fn, user, i) == value)
            return true;
    return false;
}

static void delay(Func *fn, Value step, Value phi) {
    bool passes_old_use = false;
    Value at = ir_inst(fn, step)->next;
    for (int i = 0; i < MAX_DISTANCE && ir_inst(fn, at)->next && !uses(fn, at, step); i++) {
        passes_old_use |= uses(fn, at, phi);
        at = ir_inst(fn, at)->next;
    }
    if (!passes_old_use)
        return;
    BlockId block = ir_inst(fn, step)->block;
    ir_unlink(fn, step);
    ir_insert(fn, block, at, step);
}

/* What tests the value after a step of one as `op` did before it; OP_NOP if nothing does. */
static Op order_after_step(Op op, int64_t amount) {
    if (amount == 1)
        return op == OP_LT ? OP_LE : op == OP_GE ? OP_GT : OP_NOP;
    return amount != -1 ? OP_NOP : op == OP_GT ? OP_GE : op == OP_LE ? OP_LT : OP_NOP;
}

static bool test_after_step(Func *fn, Value step, Value phi) {
    Value branch = ir_block(fn, ir_inst(fn, step)->block)->last;
    Value test = ir_op(fn, branch) == OP_BRANCH ? ir_arg(fn, branch, 0) : 0;
    Op op = ir_op(fn, test);
    if (!op_is(op, OPF_COMPARES) || !uses(fn, test, phi) || target_is_narrow(fn->module->target))
        return false;
    bool is_first = ir_arg(fn, test, 0) == phi;
    Value limit = ir_arg(fn, test, is_first), amount = ir_arg(fn, step, 1);
    if ((op == OP_EQ || op == OP_NE) && ir_op(fn, limit) == OP_CONST)
        limit = ir_const(fn, ir_mode(fn, limit), ir_bits(fn, limit) + ir_bits(fn, amount));
    else if (ir_inst(fn, step)->flags & INST_NO_SIGNED_WRAP)
        op = order_after_step(is_first ? op : op_swapped(op), ir_int_value(fn, amount));
    else
        op = OP_NOP;
    if (op == OP_NOP)
        return false;
    Builder b = build_before(fn, branch);
    Value later = build_raw(&b, op, ir_mode(fn, test), (Value[]){step, limit}, 2);
    ir_args(ir_inst(fn, branch))[0] = later;
    return true;
}

/* By phi: its first step that is small enough to go into an offset. Null if no phi has one. */
static Value *delay_all(Func *fn, Arena *arena, bool *has_new_tests) {
    Value *step_of = NULL;
    FOR_EACH_BLOCK (block, fn) {
        FOR_EACH_PHI (phi, fn, block) {
            for (uint32_t i = 0; i < ir_inst(fn, phi)->arg_count; i++) {
                Value step = ir_arg(fn, phi, i);
                if (!constant_step(fn, phi, step))
                    continue;
                delay(fn, step, phi);
                if (ir_inst(fn, step)->block == ir_block(fn, block)->preds.items[i])
                    *has_new_tests |= test_after_step(fn, step, phi);
                step_of = step_of ? step_of : ARENA_ARRAY(arena, Value, fn->insts.count);
                int64_t amount = ir_int_value(fn, ir_arg(fn, step, 1));
                if (!step_of[phi] && amount >= -MAX_REBASED_STEP && amount <= MAX_REBASED_STEP)
                    step_of[phi] = step;
            }
        }
    }
    return step_of;
}

static void rebase(Func *fn, Value user, Value step) {
    Mode mode = ir_mode(fn, step);
    Bits amount = ir_bits(fn, ir_arg(fn, step, 1));
    Builder b = build_before(fn, user);
    bool is_sum = ir_op(fn, user) == OP_PLUS;
    Bits offset = (is_sum ? ir_bits(fn, ir_arg(fn, user, 1)) : 0) - amount;
    Value args[] = {step, ir_const(fn, mode, offset)};
    Value rebased = ir_bits(fn, args[1]) ? build_raw(&b, OP_PLUS, mode, args, 2) : step;
    if (is_sum)
        ir_replace(fn, user, rebased);
    else
        ir_args(ir_inst(fn, user))[0] = rebased;
}

static bool takes_offset(const Func *fn, Value value) {
    Op op = ir_op(fn, value);
    return op == OP_MEM || op == OP_STORE ||
           (op == OP_PLUS && ir_op(fn, ir_arg(fn, value, 1)) == OP_CONST);
}

bool delay_steps(Func *fn, Arena *scratch) {
    bool has_new_tests = false;
    Value original_count = fn->insts.count, *step_of = delay_all(fn, scratch, &has_new_tests);
    if (has_new_tests)
        remove_dead_code(fn, scratch);
    if (!step_of || fn->module->target->machine->least_offset > -MAX_REBASED_STEP)
        return has_new_tests;
    const DomTree *dom = dom_build(scratch, fn);
    bool *is_passed = ARENA_ARRAY(scratch, bool, original_count);
    VEC_FOR_EACH (block, &dom->order) {
        FOR_EACH_INST (value, fn, *block) {
            Value base = takes_offset(fn, value) ? ir_arg(fn, value, 0) : 0;
            Value step = base < original_count ? step_of[base] : 0;
            if (is_passed[step] && dom_dominates(dom, ir_inst(fn, step)->block, *block))
                rebase(fn, value, step);
            else if (value == step)
                is_passed[step] = true;
        }
    }
    return true;
}
