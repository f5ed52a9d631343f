/* nest.c: preheaders, latches and counters. */
#include "opt/loops/nest.h"

#include "ir/build.h"
#include "ir/cfg.h"

/* However the blocks are numbered, a cycle has an edge that does not lead to a higher number. */
static bool may_have_cycle(const Func *fn) {
    FOR_EACH_BLOCK (block, fn)
        VEC_FOR_EACH (succ, &ir_block(fn, block)->succs)
            if (*succ <= block)
                return true;
    return false;
}

static IndexVec find_entries(const Nest *nest, BlockId header) {
    IndexVec entries = {0};
    const IndexVec *preds = &ir_block(nest->fn, header)->preds;
    for (uint32_t i = 0; i < preds->count; i++)
        if (!dom_dominates(nest->dom, header, preds->items[i]))
            VEC_PUSH(nest->arena, &entries, i);
    return entries;
}

/* `entries` are rising indices of the header's predecessors. */
static void merge_entries(Func *fn, BlockId header, IndexVec entries) {
    Builder b = {
        .fn = fn, .block = cfg_new_block(fn), .loc = ir_inst(fn, ir_block(fn, header)->last)->loc};
    build_jump(&b, header);
    FOR_EACH_PHI (phi, fn, header) {
        Value merged = build_phi(fn, b.block, ir_mode(fn, phi));
        for (uint32_t i = entries.count; i-- > 0;)
            ir_push_arg(fn, merged, ir_arg(fn, phi, entries.items[i]));
        ir_push_arg(fn, phi, merged);
        Value only = ir_phi_only_value(fn, merged);
        if (only)
            ir_replace(fn, merged, only);
    }
    for (uint32_t i = entries.count; i-- > 0;)
        cfg_redirect_edge(fn, ir_block(fn, header)->preds.items[entries.items[i]], header, b.block);
}

static bool add_preheader(const Nest *nest, BlockId header) {
    Func *fn = nest->fn;
    IndexVec entries = find_entries(nest, header);
    BlockId first = ir_block(fn, header)->preds.items[entries.items[0]];
    if (entries.count > 1)
        merge_entries(fn, header, entries);
    else if (ir_op(fn, ir_block(fn, first)->last) != OP_JUMP)
        cfg_split_edge(fn, first, header);
    else
        return false;
    return true;
}

static void analyze(Nest *nest) {
    nest->dom = dom_build(nest->arena, nest->fn);
    nest->loops = loops_find(nest->arena, nest->fn, nest->dom);
}

bool nest_prepare(Nest *nest, Func *fn, Arena *arena) {
    *nest = (Nest){.fn = fn, .arena = arena};
    if (!may_have_cycle(fn))
        return false;
    analyze(nest);
    bool added = false;
    for (LoopId loop = 1; loop < nest_end(nest); loop++)
        added |= add_preheader(nest, nest_loop(nest, loop)->header);
    if (added)
        analyze(nest);
    return nest_end(nest) > 1;
}

BlockId nest_preheader(const Nest *nest, LoopId loop) {
    return nest->dom->parent[nest_loop(nest, loop)->header];
}

BlockId nest_latch(const Nest *nest, LoopId loop) {
    const IndexVec *preds = &ir_block(nest->fn, nest_loop(nest, loop)->header)->preds;
    return preds->count == 2 ? preds->items[preds->items[0] == nest_preheader(nest, loop)] : 0;
}

bool nest_is_exiting(const Nest *nest, LoopId loop, BlockId block) {
    VEC_FOR_EACH (succ, &ir_block(nest->fn, block)->succs)
        if (!loops_contain(nest->loops, loop, *succ))
            return true;
    return false;
}

bool nest_is_outside(const Nest *nest, LoopId loop, Value value) {
    return !loops_contain(nest->loops, loop, ir_inst(nest->fn, value)->block);
}

void nest_run_once(const Nest *nest, BlockId block) {
    const BlockId *succs = ir_block(nest->fn, block)->succs.items;
    cfg_keep_only_edge(nest->fn, block, succs[succs[0] == block]);
}

Value constant_step(const Func *fn, Value value, Value next) {
    const Inst *sum = ir_inst(fn, next);
    bool is_step = sum->op == OP_PLUS && mode_is_int(sum->mode) && sum->mode <= MODE_I64 &&
                   ir_arg(fn, next, 0) == value && ir_op(fn, ir_arg(fn, next, 1)) == OP_CONST;
    return is_step ? ir_arg(fn, next, 1) : 0;
}

bool nest_find_counter(const Nest *nest, LoopId loop, Value phi, Counter *counter) {
    const Func *fn = nest->fn;
    BlockId header = nest_loop(nest, loop)->header;
    if (ir_op(fn, phi) != OP_PHI || ir_inst(fn, phi)->block != header)
        return false;
    uint32_t entry = cfg_pred_index(fn, header, nest_preheader(nest, loop));
    Value next = ir_arg(fn, phi, 1 - entry);
    if (!constant_step(fn, phi, next))
        return false;
    *counter = (Counter){phi, ir_arg(fn, phi, entry), next, ir_arg(fn, next, 1)};
    return true;
}

bool nest_find_latch_test(const Nest *nest, LoopId loop, LatchTest *test) {
    const Func *fn = nest->fn;
    BlockId latch = nest_latch(nest, loop);
    Value branch = ir_block(fn, latch)->last;
    if (ir_op(fn, branch) != OP_BRANCH || !nest_is_exiting(nest, loop, latch))
        return false;
    Value comparison = ir_arg(fn, branch, 0);
    if (!op_is(ir_op(fn, comparison), OPF_COMPARES))
        return false;
    *test = (LatchTest){ir_op(fn, comparison), comparison, ir_arg(fn, comparison, 0),
                        ir_arg(fn, comparison, 1)};
    if (nest_is_outside(nest, loop, test->subject))
        *test = (LatchTest){op_swapped(test->op), comparison, test->limit, test->subject};
    if (ir_block(fn, latch)->succs.items[0] != nest_loop(nest, loop)->header)
        test->op = op_reversed(test->op, ir_mode(fn, test->subject));
    return nest_is_outside(nest, loop, test->limit);
}

void nest_set_latch_test(const Nest *nest, LoopId loop, Op op, Value subject, Value limit) {
    Func *fn = nest->fn;
    const Block *latch = ir_block(fn, nest_latch(nest, loop));
    if (latch->succs.items[0] != nest_loop(nest, loop)->header)
        op = op_reversed(op, ir_mode(fn, subject));
    Builder b = build_before(fn, latch->last);
    Value comparison = build_compare(&b, op, subject, limit);
    ir_args(ir_inst(fn, latch->last))[0] = comparison;
}

Counter nest_add_counter(const Nest *nest, LoopId loop, Value start, Value step, Value place,
                         uint16_t flags) {
    Func *fn = nest->fn;
    BlockId header = nest_loop(nest, loop)->header;
    Value phi = build_phi(fn, header, ir_mode(fn, start));
    Builder b = build_before(fn, place);
    Value next = build_raw(&b, OP_PLUS, ir_mode(fn, start), (Value[]){phi, step}, 2);
    ir_inst(fn, next)->flags = flags;
    VEC_FOR_EACH (pred, &ir_block(fn, header)->preds)
        ir_push_arg(fn, phi, *pred == nest_preheader(nest, loop) ? start : next);
    return (Counter){phi, start, next, step};
}

uint32_t *nest_count_live_uses(const Nest *nest) {
    const Func *fn = nest->fn;
    uint32_t *uses = ARENA_ARRAY(nest->arena, uint32_t, fn->insts.count);
    FOR_EACH_BLOCK (block, fn)
        FOR_EACH_PHI (phi, fn, block)
            for (uint32_t i = 0; i < ir_inst(fn, phi)->arg_count; i++)
                uses[ir_arg(fn, phi, i)]++;
    for (uint32_t position = nest->dom->order.count; position-- > 0;)
        FOR_EACH_INST_REVERSE (value, fn, nest->dom->order.items[position])
            if (ir_op(fn, value) != OP_PHI && (uses[value] || ir_has_effect(fn, value)))
                for (uint32_t i = 0; i < ir_inst(fn, value)->arg_count; i++)
                    uses[ir_arg(fn, value, i)]++;
    return uses;
}
