/* if_combine.c: merges two branches that share a destination, where one test can stand for both:
 * `c >= '0' && c <= '9'`, or two bits of one word.
 *
 * The folder decides: the conjunction is built, and kept if it came out as a single comparison.
 * Where branches are dear it is also kept as an `and` of two conditions. Each success removes a
 * block. */
#include "ir/build.h"
#include "ir/cfg.h"
#include "opt/passes_loop.h"

enum { MAX_SECOND_LENGTH = 4, MAX_SHARED_EDGES = 256, TOO_COSTLY = 1000 };

/* Control goes through both blocks to `onward`, or from either of them to `shared`. */
typedef struct {
    BlockId first, second, onward, shared;
} Chain;

/* What the block's branch compares with a constant, without a mask or an offset; or 0. */
static Value subject_of(const Func *fn, BlockId block) {
    Value branch = ir_block(fn, block)->last;
    if (ir_op(fn, branch) != OP_BRANCH ||
        ir_inst(fn, branch)->flags & (INST_LIKELY | INST_UNLIKELY))
        return 0;
    Value subject = ir_arg(fn, branch, 0);
    if (op_is(ir_op(fn, subject), OPF_COMPARES)) {
        if (ir_op(fn, ir_arg(fn, subject, 1)) != OP_CONST)
            return 0;
        subject = ir_arg(fn, subject, 0);
    }
    Op op = ir_op(fn, subject);
    bool is_adjusted =
        (op == OP_AND || op == OP_PLUS) && ir_op(fn, ir_arg(fn, subject, 1)) == OP_CONST;
    return is_adjusted ? ir_arg(fn, subject, 0) : subject;
}

static bool holds_only_its_test(const Func *fn, BlockId block) {
    uint32_t length = 0;
    FOR_EACH_INST (value, fn, block) {
        Op op = ir_op(fn, value);
        bool is_part_of_test = op == OP_AND || op == OP_PLUS || op_is(op, OPF_COMPARES | OPF_ENDS);
        if (!is_part_of_test || ir_may_trap(fn, value) || ++length > MAX_SECOND_LENGTH)
            return false;
    }
    return true;
}

static bool edges_agree(const Func *fn, const Chain *c) {
    if (ir_block(fn, c->shared)->preds.count > MAX_SHARED_EDGES)
        return false;
    uint32_t first = cfg_pred_index(fn, c->shared, c->first);
    uint32_t second = cfg_pred_index(fn, c->shared, c->second);
    FOR_EACH_PHI (phi, fn, c->shared)
        if (ir_arg(fn, phi, first) != ir_arg(fn, phi, second))
            return false;
    return true;
}

static bool find_chain(const Func *fn, BlockId second, Chain *c) {
    const Block *block = ir_block(fn, second);
    if (block->preds.count != 1 || !subject_of(fn, second) ||
        !subject_of(fn, block->preds.items[0]))
        return false;
    const BlockId *before = ir_block(fn, block->preds.items[0])->succs.items;
    const BlockId *after = block->succs.items;
    BlockId shared = before[before[0] == second];
    *c = (Chain){block->preds.items[0], second, after[after[0] == shared], shared};
    return (after[0] == shared || after[1] == shared) && holds_only_its_test(fn, second) &&
           edges_agree(fn, c);
}

/* 1 if `from` goes to `to`, and otherwise 0. */
static Value build_goes_to(Builder *b, BlockId from, BlockId to) {
    const Block *block = ir_block(b->fn, from);
    Value condition = ir_arg(b->fn, block->last, 0);
    Value zero = ir_int(b->fn, ir_mode(b->fn, condition), 0);
    return build_compare(b, block->succs.items[0] == to ? OP_NE : OP_EQ, condition, zero);
}

static bool branches_are_dear(const Func *fn) {
    return fn->module->target->machine->branch_cost > 1 && !fn->module->options.for_size;
}

/* The instructions that make the truth of a block's test into a value. */
static unsigned truth_cost(const Func *fn, Value truth) {
    if (!op_is(ir_op(fn, truth), OPF_COMPARES))
        return 0;
    if (ir_op(fn, ir_arg(fn, truth, 1)) == OP_CONST && !ir_bits(fn, ir_arg(fn, truth, 1)) &&
        (ir_op(fn, truth) == OP_EQ || ir_op(fn, truth) == OP_NE))
        return 1 + fn->module->target->machine->has_flags;
    return TOO_COSTLY;
}

/* Only tests for zero are joined so, and only if the second does no other work. */
static bool is_worth_joining(const Func *fn, const Chain *c, Value conjunction) {
    Op opening = ir_op(fn, ir_block(fn, c->second)->first);
    if (ir_op(fn, conjunction) != OP_AND || !op_is(opening, OPF_COMPARES | OPF_ENDS))
        return false;
    Value first = ir_arg(fn, conjunction, 0), second = ir_arg(fn, conjunction, 1);
    return 1 + truth_cost(fn, first) + truth_cost(fn, second) <=
               fn->module->target->machine->branch_cost &&
           branches_are_dear(fn);
}

/* Whether control goes onward; 0 if no one test says that cheaply. */
static Value build_joint_test(Func *fn, const Chain *c) {
    Value branch = ir_block(fn, c->second)->last, last_old = ir_inst(fn, branch)->prev;
    Builder b = build_before(fn, branch);
    Value passes_first = build_goes_to(&b, c->first, c->second);
    Value test = build_binary(&b, OP_AND, passes_first, build_goes_to(&b, c->second, c->onward));
    bool has_one_subject = subject_of(fn, c->first) == subject_of(fn, c->second);
    if (op_is(ir_op(fn, test), OPF_COMPARES) ? has_one_subject || branches_are_dear(fn)
                                             : is_worth_joining(fn, c, test))
        return test;
    build_undo(&b, last_old);
    return 0;
}

static bool combine(Func *fn, const Chain *c) {
    Value test = build_joint_test(fn, c);
    if (!test)
        return false;
    Block *second = ir_block(fn, c->second);
    ir_args(ir_inst(fn, second->last))[0] = test;
    second->succs.items[0] = c->onward;
    second->succs.items[1] = c->shared;
    cfg_keep_only_edge(fn, c->first, c->second);
    cfg_merge_blocks(fn, c->first, c->second);
    return true;
}

bool combine_ifs(Func *fn, Arena *scratch) {
    IndexVec order = cfg_order(fn, scratch);
    bool changed = false;
    VEC_FOR_EACH (block, &order) {
        Chain chain;
        if (find_chain(fn, *block, &chain))
            changed |= combine(fn, &chain);
    }
    return changed;
}
