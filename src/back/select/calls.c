/* calls.c: the registers that carry values into and out of functions. */
#include "back/select/selector.h"

static unsigned bank_of(const Selector *selector, const Piece *piece) {
    return selector->tiler->target->registers[piece->reg].bank;
}

static MOperand piece_operand(const Selector *selector, const Piece *piece, VReg vreg,
                              uint8_t role) {
    MOperand operand = mir_vreg_operand(selector->mf, vreg, role);
    operand.reg = piece->reg;
    return operand;
}

static MOperand arriving(Selector *selector, const Piece *piece) {
    VReg vreg = values_new_register(selector, bank_of(selector, piece), piece->mode);
    return piece_operand(selector, piece, vreg, ROLE_DEF);
}

/* The allocator leaves a reserved register alone, so the move that was just made must name it. */
static void pin_if_reserved(Selector *selector, const Piece *piece, VReg vreg) {
    if (!regset_has(selector->tiler->target->machine->reserved, piece->reg))
        return;
    MInst *move = VEC_LAST(selector->reducer.out);
    for (uint32_t i = 0; i < move->operand_count; i++)
        if (move->operands[i].kind == MO_REG && move->operands[i].id == vreg)
            move->operands[i].reg = piece->reg;
}

static VReg settle(Selector *selector, const Piece *piece, VReg arrived) {
    unsigned home = selector->tiler->target->machine->bank_of_mode[piece->mode];
    VReg vreg = values_move_to_bank(selector, arrived, piece->mode, home);
    if (vreg != arrived)
        VEC_LAST(selector->reducer.out)->flags |= MIF_EFFECT;
    pin_if_reserved(selector, piece, arrived);
    return vreg;
}

void calls_emit_entry(Selector *selector) {
    const Func *fn = selector->fn;
    const Signature *signature = fn->signature;
    MInst *entry = mir_new(selector->mf, MI_ENTRY, signature->param_count);
    VReg *settled = ARENA_ARRAY(selector->arena, VReg, signature->param_count);
    entry->operand_count = 0;
    values_append(selector, entry);
    FOR_EACH_INST (value, fn, ENTRY_BLOCK) {
        if (ir_op(fn, value) != OP_PARAM || !selector->values[value].is_needed)
            continue;
        uint32_t index = ir_inst(fn, value)->index;
        if (!settled[index]) {
            MOperand *operand = &entry->operands[entry->operand_count++];
            *operand = arriving(selector, &signature->params[index]);
            settled[index] = settle(selector, &signature->params[index], operand->id);
        }
        selector->values[value].vreg = settled[index];
    }
}

/* Last first, so that registers which form a stack are pushed in the right order. */
static MOperand *departing(Selector *selector, Value user, uint32_t first_arg, const Piece *pieces,
                           uint32_t count) {
    MOperand *operands = ARENA_RAW(selector->arena, MOperand, count);
    for (uint32_t i = count; i-- > 0;) {
        Value value = ir_arg(selector->fn, user, first_arg + i);
        VReg vreg = values_pass(selector, value, bank_of(selector, &pieces[i]));
        pin_if_reserved(selector, &pieces[i], vreg);
        operands[i] = piece_operand(selector, &pieces[i], vreg, ROLE_USE);
    }
    return operands;
}

static void add_operands(Selector *selector, MInst *inst, const MOperand *operands,
                         uint32_t count) {
    if (count)
        memcpy(mir_add_operands(selector->mf, inst, count), operands, count * sizeof *operands);
}

/* A result outside its usual bank is fetched even if unused, since that may be what pops it. */
static void receive_results(Selector *selector, Value call, MInst *inst) {
    const Func *fn = selector->fn;
    const Signature *signature = ir_inst(fn, call)->signature;
    uint32_t count = signature->result_count;
    MOperand *operands = ARENA_RAW(selector->arena, MOperand, count);
    VReg *settled = ARENA_RAW(selector->arena, VReg, count);
    for (uint32_t i = 0; i < count; i++) {
        operands[i] = arriving(selector, &signature->results[i]);
        settled[i] = settle(selector, &signature->results[i], operands[i].id);
    }
    add_operands(selector, inst, operands, count);
    FOR_EACH_PROJECTION (part, fn, call)
        selector->values[part].vreg = settled[ir_inst(fn, part)->index];
}

void calls_emit_call(Selector *selector, Value call) {
    const Signature *signature = ir_inst(selector->fn, call)->signature;
    MOperand *arguments = departing(selector, call, 1, signature->params, signature->param_count);
    MInst *inst = values_emit_statement(selector, call);
    add_operands(selector, inst, arguments, signature->param_count);
    if (ir_op(selector->fn, call) == OP_TAIL_CALL) {
        inst->flags |= MIF_RETURN | MIF_TAIL_CALL;
        return;
    }
    inst->flags |= MIF_CALL | MIF_READS | MIF_WRITES | MIF_EFFECT;
    if (ir_callee_flags(selector->fn, call) & SYMF_RETURNS_TWICE)
        inst->flags |= MIF_RETURNS_TWICE;
    if (signature->popped)
        inst->flags |= MIF_POPS;
    if (selector->tiler->target->machine->frame.is_pointer_apart)
        inst->pushed_size = signature->stack_size;
    inst->clobbers = &selector->tiler->call_clobbers;
    selector->mf->has_calls = true;
    selector->region++;
    receive_results(selector, call, inst);
}

void calls_emit_return(Selector *selector, Value ret) {
    uint32_t count = ir_inst(selector->fn, ret)->arg_count;
    MOperand *results = departing(selector, ret, 0, selector->fn->signature->results, count);
    MInst *inst = values_emit_statement(selector, ret);
    add_operands(selector, inst, results, count);
    inst->flags |= MIF_RETURN;
}
