/* select.c: instruction selection for a function; selector.h tells how it goes. */
#include "back/back.h"
#include "back/select/selector.h"
#include "ir/cfg.h"

static IndexVec renumbered(const Selector *selector, const IndexVec *blocks) {
    IndexVec result = {ARENA_RAW(selector->arena, uint32_t, blocks->count), blocks->count,
                       blocks->count};
    for (uint32_t i = 0; i < blocks->count; i++)
        result.items[i] = selector->mblock_of[blocks->items[i]];
    return result;
}

static void make_blocks(Selector *selector) {
    const Func *fn = selector->fn;
    const Loops *loops = selector->loops;
    Arena *arena = selector->arena, *scratch = &selector->tiler->scratch;
    const float *frequencies = loops_estimate_frequencies(scratch, fn, selector->dom, loops);
    selector->mblock_of = ARENA_ARRAY(scratch, BlockId, fn->blocks.count);
    for (uint32_t i = 0; i < selector->order.count; i++)
        selector->mblock_of[selector->order.items[i]] = ENTRY_BLOCK + i;

    VEC_RESERVE(arena, &selector->mf->blocks, selector->order.count + 1);
    VEC_PUSH(arena, &selector->mf->blocks, (MBlock){0});
    VEC_FOR_EACH (id, &selector->order) {
        const Block *block = ir_block(fn, *id);
        VEC_PUSH(arena, &selector->mf->blocks,
                 (MBlock){.preds = renumbered(selector, &block->preds),
                          .succs = renumbered(selector, &block->succs),
                          .frequency = frequencies[*id],
                          .loop = loops->loop_of[*id],
                          .loop_depth = loops->loops.items[loops->loop_of[*id]].depth,
                          .label = block->label});
    }
}

static void label_block(Selector *selector, BlockId block) {
    selector->block = block;
    selector->epoch++;
    FOR_EACH_INST (value, selector->fn, block)
        trees_build(selector, value);
}

static void need_arguments(Selector *selector, Value user, uint32_t first) {
    for (uint32_t i = first; i < ir_inst(selector->fn, user)->arg_count; i++)
        values_need(selector, ir_arg(selector->fn, user, i));
}

static void need_links(Selector *selector, Value chain) {
    unsigned arity = link_arity((Op)ir_inst(selector->fn, chain)->index);
    for (uint32_t i = arity * chains_needed_links(selector, chain); i-- > 0;)
        values_need(selector, ir_arg(selector->fn, chain, i));
}

static bool is_statement(const Inst *inst) {
    return inst->mode == MODE_VOID || inst->op == OP_STORE || inst->op == OP_ATOMIC_STORE ||
           inst->op == OP_PUSH;
}

static bool must_run(const Selector *selector, Value value) {
    Value next = ir_inst(selector->fn, value)->next;
    if ((next && trees_extends_fixed_load(selector, next)) ||
        trees_reads_port_bits(selector, value))
        return false;
    return ir_has_effect(selector->fn, value) || selector->values[value].step ||
           trees_extends_fixed_load(selector, value);
}

static void mark_tiled(Selector *selector, Value value) {
    const Inst *inst = ir_inst(selector->fn, value);
    ValueInfo *info = &selector->values[value];
    if (!is_statement(inst) && must_run(selector, value))
        values_need(selector, value);
    if (!is_statement(inst) && !info->is_needed)
        return;
    unsigned nonterminal = is_statement(inst) ? NT_STATEMENT : info->bank;
    if (!cover_of(info->node, nonterminal))
        values_refuse(selector, value);
    values_mark(selector, info->node, nonterminal);
}

static void mark(Selector *selector, Value value) {
    Op op = ir_op(selector->fn, value);
    if (op == OP_CALL || op == OP_TAIL_CALL)
        need_arguments(selector, value, 1);
    else if (op == OP_RETURN || op == OP_WRITE_REGISTER ||
             (is_pair_operation(op) && selector->values[value].is_needed))
        need_arguments(selector, value, 0);
    else if (op == OP_CHAIN_TEST)
        need_arguments(selector, value, 0);
    else if (op == OP_CHAIN)
        need_links(selector, value);
    else if (op_is_asm(op))
        asm_mark(selector, value);
    if (selector->values[value].node && !trees_is_constant(selector, value))
        mark_tiled(selector, value);
}

static void mark_needs(Selector *selector) {
    const Func *fn = selector->fn;
    VEC_FOR_EACH (block, &selector->order)
        FOR_EACH_PHI (phi, fn, *block)
            need_arguments(selector, phi, 0);
    for (uint32_t i = selector->order.count; i-- > 0;)
        FOR_EACH_INST_REVERSE (value, fn, selector->order.items[i])
            mark(selector, value);
}

static void emit_register_copy(Selector *selector, Value value) {
    const Inst *inst = ir_inst(selector->fn, value);
    const Target *target = selector->tiler->target;
    bool is_stack_pointer = inst->index == target->machine->stack_pointer;
    unsigned bank =
        target->registers[is_stack_pointer ? target_frame_base(target) : inst->index].bank;
    if (inst->index == target->machine->link_register &&
        is_link_apart(target->machine, target->registers))
        bank = target->machine->bank_of_mode[target->machine->layout.word_mode];
    bool reads = inst->op == OP_READ_REGISTER;
    VReg vreg = reads ? values_new_register(selector, bank, inst->mode)
                      : values_pass(selector, ir_arg(selector->fn, value, 0), bank);
    MInst *copy = mir_new(selector->mf, MI_COPY, 2);
    copy->flags = MIF_EFFECT;
    copy->operands[0] = mir_vreg_operand(selector->mf, vreg, ROLE_DEF);
    copy->operands[1] = mir_vreg_operand(selector->mf, vreg, ROLE_USE);
    copy->operands[reads].id = 0;
    copy->operands[reads].reg = (HardReg)inst->index;
    values_append(selector, copy);
    selector->values[value].vreg = vreg;
}

/* Its operands follow once every block is selected. */
static void emit_phi(Selector *selector, Value value) {
    const Inst *inst = ir_inst(selector->fn, value);
    unsigned bank = trees_bank(selector, value);
    if (bank == NO_BANK)
        values_refuse(selector, value);
    MInst *phi = mir_new(selector->mf, MI_PHI, inst->arg_count + 1);
    selector->values[value].vreg = values_new_register(selector, bank, inst->mode);
    phi->operands[0] = mir_vreg_operand(selector->mf, selector->values[value].vreg, ROLE_DEF);
    values_append(selector, phi);
}

static bool reads(const Selector *selector, const MInst *inst, Value value) {
    VReg vreg = selector->values[value].vreg;
    for (uint32_t i = 0; vreg && i < inst->operand_count; i++)
        if (inst->operands[i].kind == MO_REG && inst->operands[i].id == vreg)
            return true;
    return false;
}

static bool tests_zero_flag(const Selector *selector, Value branch, const MInst *inst) {
    const Func *fn = selector->fn;
    const Form *form = &selector->mf->target->forms[inst->form];
    Value test = ir_arg(fn, branch, 0);
    const Inst *condition = ir_inst(fn, test);
    Op op = condition->op == OP_CHAIN_TEST ? (Op)condition->index : condition->op;
    if (!form->tested_flag || op != (form->is_taken_if_set ? OP_EQ : OP_NE))
        return false;
    for (uint32_t i = 0; i < condition->arg_count; i += 2) {
        Value x = ir_arg(fn, test, i), y = ir_arg(fn, test, i + 1);
        if (ir_op(fn, y) != OP_CONST || ir_bits(fn, y) != 0 || !reads(selector, inst, x))
            return false;
    }
    return true;
}

static void emit_branch(Selector *selector, Value branch) {
    bool is_chain = selector->values[branch].node->kids[0]->op == OP_LINK;
    MInst *inst = (is_chain ? chains_emit_branch : values_emit_statement)(selector, branch);
    inst->flags |= MIF_BRANCH | (tests_zero_flag(selector, branch, inst) ? MIF_TESTS_ZERO : 0);
}

static void emit_tiled(Selector *selector, Value value) {
    const Inst *inst = ir_inst(selector->fn, value);
    const ValueInfo *info = &selector->values[value];
    if (is_pair_operation(inst->op) && info->is_needed)
        (inst->op == OP_JOIN ? pairs_emit_join : pairs_emit_half)(selector, value);
    if (!info->node || trees_is_constant(selector, value))
        return;
    if (inst->op == OP_BRANCH)
        emit_branch(selector, value);
    else if (is_statement(inst))
        values_emit_statement(selector, value)->flags |=
            inst->op == OP_INDIRECT_JUMP ? MIF_INDIRECT : MIF_EFFECT;
    else if (info->is_needed && !(info->twin && twins_emit(selector, value)))
        values_emit(selector, value);
    if (selector->tiler->target->machine->has_steps)
        steps_note_result(selector, value);
}

static void emit(Selector *selector, Value value) {
    selector->reducer.loc = ir_inst(selector->fn, value)->loc;
    switch (ir_op(selector->fn, value)) {
    case OP_PHI: emit_phi(selector, value); break;
    case OP_CALL:
    case OP_TAIL_CALL: calls_emit_call(selector, value); break;
    case OP_CHAIN: chains_emit(selector, value); break;
    case OP_RETURN: calls_emit_return(selector, value); break;
    case OP_ASM:
    case OP_ASM_GOTO: asm_emit(selector, value); break;
    case OP_READ_REGISTER:
    case OP_WRITE_REGISTER: emit_register_copy(selector, value); break;
    default: emit_tiled(selector, value); break;
    }
}

static void emit_block(Selector *selector, BlockId block) {
    selector->block = block;
    selector->region++;
    selector->reducer.out = &selector->mf->blocks.items[selector->mblock_of[block]].insts;
    if (block == ENTRY_BLOCK)
        calls_emit_entry(selector);
    FOR_EACH_INST (value, selector->fn, block)
        emit(selector, value);
}

static bool is_bare_edge(const Func *fn, BlockId block) {
    return ir_block(fn, block)->preds.count == 1 &&
           ir_op(fn, ir_block(fn, block)->first) == OP_JUMP;
}

/* Where a branch only chooses between two values, a constant for its taken way is made before it,
 * and that way needs no block. Gives the branch's block, or 0. */
static BlockId fork_above(const Selector *selector, Value phi, uint32_t index) {
    const Func *fn = selector->fn;
    const IndexVec *preds = &ir_block(fn, ir_inst(fn, phi)->block)->preds;
    if (preds->count != 2 || ir_op(fn, ir_arg(fn, phi, index)) != OP_CONST ||
        !is_bare_edge(fn, preds->items[0]) || !is_bare_edge(fn, preds->items[1]))
        return 0;
    BlockId fork = ir_block(fn, preds->items[index])->preds.items[0];
    const Block *block = ir_block(fn, fork);
    bool is_taken_way = ir_op(fn, block->last) == OP_BRANCH &&
                        block->succs.items[0] == preds->items[index] &&
                        block->succs.items[1] == preds->items[1 - index];
    return is_taken_way && ir_op(fn, ir_arg(fn, phi, 1 - index)) == OP_CONST ? fork : 0;
}

static void complete_phis(Selector *selector, BlockId block) {
    const Func *fn = selector->fn;
    MFunc *mf = selector->mf;
    const IndexVec *preds = &ir_block(fn, block)->preds;
    MInstVec made = {0};
    selector->reducer.out = &made;
    uint32_t position = 0;
    FOR_EACH_PHI (value, fn, block) {
        MInst *phi = mf->blocks.items[selector->mblock_of[block]].insts.items[position++];
        unsigned bank = mf->vregs.items[phi->operands[0].id].bank;
        for (uint32_t i = 0; i < preds->count; i++) {
            made.count = 0;
            BlockId fork = fork_above(selector, value, i);
            selector->block = fork ? fork : preds->items[i];
            VReg vreg = values_pass(selector, ir_arg(fn, value, i), bank);
            phi->operands[i + 1] = mir_vreg_operand(mf, vreg, ROLE_USE);
            if (made.count && fork)
                VEC_LAST(&made)->flags &= ~MIF_REMATERIALIZABLE; /* or it would sink again */
            if (made.count)
                values_append_to(selector, selector->block, &made);
        }
    }
    selector->reducer.out = NULL;
}

MFunc *select_func(Tiler *tiler, Func *fn, Arena *arena) {
    cfg_remove_unreachable(fn, &tiler->scratch);
    cfg_split_critical_edges(fn, &tiler->scratch);
    MFunc *mf = ARENA_NEW(arena, MFunc);
    *mf = (MFunc){.source = fn, .target = tiler->target, .arena = arena};
    VEC_RESERVE(arena, &mf->vregs, fn->insts.count + 1);
    VEC_PUSH(arena, &mf->vregs, (VRegInfo){0});

    Selector selector = {.fn = fn, .mf = mf, .tiler = tiler, .arena = arena};
    selector.dom = dom_build(&selector.tiler->scratch, fn);
    selector.loops = loops_find(&selector.tiler->scratch, fn, selector.dom);
    selector.order = uses_order_blocks(&selector);
    make_blocks(&selector);
    values_init(&selector);
    uses_analyze(&selector);
    twins_find(&selector);
    VEC_FOR_EACH (block, &selector.order)
        label_block(&selector, *block);
    mark_needs(&selector);
    VEC_FOR_EACH (block, &selector.order)
        emit_block(&selector, *block);
    VEC_FOR_EACH (block, &selector.order)
        complete_phis(&selector, *block);
    global_base_define(&selector);
    if (mf->has_parts)
        pairs_read_in_place(&selector);
    tiler_forget_function(tiler);
    return mf;
}
