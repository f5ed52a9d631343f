/* uses.c: the order in which blocks are selected, and how each value is used. */
#include "back/select/selector.h"

typedef struct {
    const IndexVec *blocks;
    uint32_t next;
    LoopId loop;
} OpenLoop;

/* Reverse postorder, but with each loop whole at its header. */
IndexVec uses_order_blocks(const Selector *selector) {
    const Loops *loops = selector->loops;
    IndexVec order = {0};
    VEC(OpenLoop) open = {0};
    VEC_RESERVE(selector->arena, &order, selector->dom->order.count);
    VEC_PUSH(selector->arena, &open, (OpenLoop){&selector->dom->order, 0, 0});
    while (open.count) {
        OpenLoop *top = &VEC_LAST(&open);
        if (top->next == top->blocks->count) {
            open.count--;
            continue;
        }
        BlockId block = top->blocks->items[top->next++];
        LoopId id = loops->loop_of[block];
        const Loop *loop = &loops->loops.items[id];
        if (id == top->loop)
            order.items[order.count++] = block;
        else if (loop->header == block && loop->parent == top->loop)
            VEC_PUSH(selector->arena, &open, (OpenLoop){&loop->blocks, 0, id});
    }
    return order;
}

static bool is_address_use(const Selector *selector, Value user, uint32_t index) {
    const Inst *inst = ir_inst(selector->fn, user);
    if (inst->op == OP_MEM || inst->op == OP_STORE)
        return index == 0;
    return inst->op == OP_PLUS && !selector->values[user].has_data_use &&
           selector->values[user].use_count > 0;
}

static void note_use(Selector *selector, Value user, uint32_t index) {
    const Func *fn = selector->fn;
    Value value = ir_arg(fn, user, index);
    ValueInfo *info = &selector->values[value];
    Op op = ir_op(fn, user);
    info->use_count++;
    info->has_value_use |= index != 0 || (op != OP_BRANCH && op != OP_IF_THEN_ELSE);
    info->has_data_use |= !is_address_use(selector, user, index);
    info->has_far_use |= ir_inst(fn, value)->block != ir_inst(fn, user)->block;
    info->has_whole_use |= index != 0 || (op != OP_MEM && op != OP_STORE);
    info->feeds_phi |= op == OP_PHI;
    if (!info->last_user)
        info->last_user = user;
}

static void note_uses(Selector *selector, Value user) {
    for (uint32_t i = 0; i < ir_inst(selector->fn, user)->arg_count; i++)
        note_use(selector, user, i);
}

/* Sums with one symbol would each need their own high part, so a few share the whole address. */
static bool is_worth_splitting(const Selector *selector, Value address) {
    const Func *fn = selector->fn;
    if (selector->values[address].has_whole_use)
        return false;
    Value base = address;
    if (ir_op(fn, address) == OP_PLUS && ir_op(fn, ir_arg(fn, address, 1)) == OP_CONST) {
        base = ir_arg(fn, address, 0);
        int64_t offset = ir_int_value(fn, ir_arg(fn, address, 1));
        if (selector->values[base].use_count > 1 || offset != (int16_t)offset)
            return false;
    }
    return ir_op(fn, base) == OP_SYMBOL &&
           module_symbol_access(fn->module, ir_inst(fn, base)->index) < SYMBOL_THREAD_LOCAL;
}

static void find_split_addresses(Selector *selector) {
    const Func *fn = selector->fn;
    VEC_FOR_EACH (block, &selector->order)
        FOR_EACH_INST (value, fn, *block)
            if (ir_op(fn, value) == OP_MEM || ir_op(fn, value) == OP_STORE)
                selector->values[ir_arg(fn, value, 0)].is_split =
                    is_worth_splitting(selector, ir_arg(fn, value, 0));
}

/* Phis first and then backward, so that all of a value's uses are known before its operands'. */
void uses_analyze(Selector *selector) {
    const Func *fn = selector->fn;
    VEC_FOR_EACH (block, &selector->order)
        FOR_EACH_PHI (phi, fn, *block)
            note_uses(selector, phi);
    for (uint32_t i = selector->order.count; i-- > 0;)
        FOR_EACH_INST_REVERSE (value, fn, selector->order.items[i])
            if (ir_op(fn, value) != OP_PHI)
                note_uses(selector, value);
    if (selector->tiler->target->machine->splits_addresses)
        find_split_addresses(selector);
}
