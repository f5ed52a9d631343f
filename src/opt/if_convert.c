/* if_convert.c: turns a branch around a few cheap operations into if_then_else.
 *
 * Both arms then always run, and the phis where they met choose between their values. Blocks are
 * taken once each, in postorder, so a converted block can be an arm of the branch above it. */
#include "ir/build.h"
#include "ir/cfg.h"
#include "opt/cost.h"
#include "opt/passes_loop.h"

enum { MAX_ARM_LENGTH = 8, MAX_JOIN_EDGES = 64, TOO_COSTLY = 1000 };

/* Each side goes from the head to the join through its arm, or straight if that is the head. */
typedef struct {
    BlockId head, join;
    BlockId arms[2];
    uint32_t edges[2]; /* among the join's predecessors */
} Diamond;

static bool is_arm(const Func *fn, BlockId block) {
    const Block *arm = ir_block(fn, block);
    return arm->preds.count == 1 && ir_op(fn, arm->last) == OP_JUMP;
}

static bool find_diamond(const Func *fn, BlockId head, Diamond *d) {
    BlockId ends[2];
    for (int side = 0; side < 2; side++) {
        BlockId succ = ir_block(fn, head)->succs.items[side];
        d->arms[side] = is_arm(fn, succ) ? succ : head;
        ends[side] = is_arm(fn, succ) ? ir_block(fn, succ)->succs.items[0] : succ;
    }
    d->head = head;
    d->join = ends[0];
    if (ends[0] != ends[1] || ir_block(fn, d->join)->preds.count > MAX_JOIN_EDGES)
        return false;
    for (int side = 0; side < 2; side++)
        d->edges[side] = cfg_pred_index(fn, d->join, d->arms[side]);
    return true;
}

static bool is_word(const Func *fn, Value value) {
    return ir_mode(fn, value) <= module_layout(fn->module)->word_mode;
}

static bool is_cheap(const Func *fn, Value value) {
    Op op = ir_op(fn, value);
    bool is_slow = (op >= OP_MULT && op <= OP_UMUL_HIGHPART) || (op >= OP_CLZ && op <= OP_POPCOUNT);
    return op_is(op, OPF_PURE) && !op_is(op, OPF_TRAPS | OPF_TUPLE) && !is_slow &&
           is_word(fn, value) && is_word(fn, ir_arg(fn, value, 0));
}

static uint32_t arm_cost(const Func *fn, const Diamond *d, int side) {
    if (d->arms[side] == d->head)
        return 0;
    uint32_t cost = 0, length = 0;
    FOR_EACH_INST (value, fn, d->arms[side]) {
        if (ir_op(fn, value) == OP_JUMP)
            break;
        if (!is_cheap(fn, value) || ++length > MAX_ARM_LENGTH)
            return TOO_COSTLY;
        cost += ir_op(fn, value) == OP_PLUS ? 1 : cost_of_inst(fn, value);
    }
    return cost;
}

static bool is_one_more(const Func *fn, Value larger, Value smaller) {
    if (ir_op(fn, larger) == OP_CONST && ir_op(fn, smaller) == OP_CONST)
        return ir_bits(fn, larger) == ir_bits(fn, smaller) + 1;
    return ir_op(fn, larger) == OP_PLUS && ir_arg(fn, larger, 0) == smaller &&
           ir_op(fn, ir_arg(fn, larger, 1)) == OP_CONST && ir_bits(fn, ir_arg(fn, larger, 1)) == 1;
}

/* Whether the folder makes the choice into a minimum or the like, for which there is a pattern,
 * or into an absolute value, which masks can make. */
static bool is_instruction(Func *fn, const Diamond *d, Value a, Value b) {
    Value branch = ir_block(fn, d->head)->last, last_old = ir_inst(fn, branch)->prev;
    Builder builder = build_before(fn, branch);
    const Inst *choice = ir_inst(fn, build_select(&builder, ir_arg(fn, branch, 0), a, b));
    bool is_idiom = (choice->op >= OP_ABS && choice->op <= OP_UMAX) || op_overflow_test(choice->op);
    bool has_pattern = is_idiom && target_has_rule(fn->module->target, choice->op, choice->mode);
    bool beats_branch = choice->op == OP_ABS && fn->module->target->machine->branch_cost > 1;
    build_undo(&builder, last_old);
    return has_pattern || beats_branch;
}

/* Values one apart need no conditional move: the folder adds the condition to the smaller.
 * A narrow machine would need a branch to make that a value. */
static uint32_t choice_cost(Func *fn, const Diamond *d, Value a, Value b) {
    if (a == b)
        return 0;
    const Target *target = fn->module->target;
    bool adds_condition =
        !target_is_narrow(target) && (is_one_more(fn, a, b) || is_one_more(fn, b, a));
    bool can_choose =
        target->machine->has_conditional_move || adds_condition || is_instruction(fn, d, a, b);
    return can_choose && is_word(fn, a) ? 1 : TOO_COSTLY;
}

static bool is_worth_converting(Func *fn, const Diamond *d) {
    uint32_t cost = arm_cost(fn, d, 0) + arm_cost(fn, d, 1);
    FOR_EACH_PHI (phi, fn, d->join)
        if (cost < TOO_COSTLY)
            cost += choice_cost(fn, d, ir_arg(fn, phi, d->edges[0]), ir_arg(fn, phi, d->edges[1]));
    return cost <= fn->module->target->machine->branch_cost + 1U;
}

static void empty_arm(Func *fn, BlockId arm, BlockId head) {
    FOR_EACH_INST (value, fn, arm) {
        if (ir_op(fn, value) == OP_JUMP)
            break;
        ir_unlink(fn, value);
        ir_insert(fn, head, ir_block(fn, head)->last, value);
    }
}

static void convert(Func *fn, const Diamond *d) {
    for (int side = 0; side < 2; side++)
        if (d->arms[side] != d->head)
            empty_arm(fn, d->arms[side], d->head);
    int kept = d->arms[1] == d->head;
    Value branch = ir_block(fn, d->head)->last;
    Builder b = build_before(fn, branch);
    FOR_EACH_PHI (phi, fn, d->join) {
        Value choice = build_select(&b, ir_arg(fn, branch, 0), ir_arg(fn, phi, d->edges[0]),
                                    ir_arg(fn, phi, d->edges[1]));
        ir_args(ir_inst(fn, phi))[d->edges[kept]] = choice;
    }
    cfg_keep_only_edge(fn, d->head, ir_block(fn, d->head)->succs.items[kept]);
    cfg_remove_edge(fn, d->arms[!kept], d->join);
    ir_remove(fn, ir_block(fn, d->arms[!kept])->last);
    *ir_block(fn, d->arms[!kept]) = (Block){.is_removed = true};
    if (d->arms[kept] != d->head)
        cfg_merge_blocks(fn, d->head, d->arms[kept]);
}

bool convert_ifs(Func *fn, Arena *scratch) {
    IndexVec order = cfg_order(fn, scratch);
    bool changed = false;
    for (uint32_t i = order.count; i-- > 0;) {
        const Inst *exit = ir_inst(fn, ir_block(fn, order.items[i])->last);
        Diamond d;
        if (exit->op != OP_BRANCH || exit->flags & (INST_LIKELY | INST_UNLIKELY) ||
            !find_diamond(fn, order.items[i], &d) || !is_worth_converting(fn, &d))
            continue;
        convert(fn, &d);
        changed = true;
    }
    return changed;
}
