/* asm.c: the operands of inline assembly, by the description's constraints. */
#include "back/select/selector.h"

static _Noreturn void refuse(const Selector *selector, const AsmOperand *operand, const char *why) {
    diag_fatal(selector->tiler->context, selector->reducer.loc, "the asm operand \"%s\" %s",
               operand->constraint, why);
}

void asm_mark(Selector *selector, Value statement) {
    const Func *fn = selector->fn;
    const Asm *assembly = ir_inst(fn, statement)->assembly;
    for (uint32_t i = 0; i < assembly->operand_count; i++) {
        const AsmOperand *operand = &assembly->operands[i];
        if (operand->arg >= 0 && operand->kind != ASM_IMMEDIATE)
            values_need(selector, ir_arg(fn, statement, (uint32_t)operand->arg));
    }
}

/* The class of the first register constraint among the letters that takes the mode. */
static uint16_t class_of(const Selector *selector, const AsmOperand *operand) {
    const Target *target = selector->tiler->target;
    const Machine *machine = target->machine;
    unsigned bank = machine->bank_of_mode[operand->mode];
    if (operand->reg != NO_REG)
        return machine->class_of_mode[target->registers[operand->reg].bank][operand->mode];
    for (const char *letters = operand->constraint; *letters; letters++) {
        if (strchr("gXp", *letters) && bank != NO_BANK)
            return machine->class_of_mode[bank][operand->mode];
        for (uint32_t i = 0; i < target->constraints_count; i++) {
            const Constraint *constraint = &target->constraints[i];
            const char *name = target_text(target, constraint->letters);
            if (strncmp(name, letters, strlen(name)) == 0 &&
                constraint->class_of_mode[operand->mode])
                return constraint->class_of_mode[operand->mode];
        }
    }
    return 0;
}

static MOperand register_operand(Selector *selector, const AsmOperand *operand, Value input) {
    uint16_t class = class_of(selector, operand);
    if (!class)
        refuse(selector, operand, "names no register that can hold it");
    unsigned bank = selector->tiler->target->classes[class].bank;
    VReg vreg = input ? values_pass(selector, input, bank)
                      : values_new_register(selector, bank, operand->mode);
    uint8_t role = input ? ROLE_USE : ROLE_DEF | (operand->is_early ? ROLE_EARLY : 0);
    MOperand result = mir_vreg_operand(selector->mf, vreg, role);
    result.mode = input ? ir_mode(selector->fn, input) : operand->mode;
    result.reg_class = class;
    result.reg = operand->reg;
    return result;
}

static MOperand immediate_operand(const Selector *selector, const AsmOperand *operand,
                                  Value value) {
    const Func *fn = selector->fn;
    MOperand result = {
        .kind = MO_INT, .mode = ir_mode(fn, value), .tied = NO_OPERAND, .reg = NO_REG};
    if (ir_op(fn, value) == OP_PLUS && ir_op(fn, ir_arg(fn, value, 1)) == OP_CONST) {
        result.value = ir_int_value(fn, ir_arg(fn, value, 1));
        value = ir_arg(fn, value, 0);
    }
    if (ir_op(fn, value) == OP_SYMBOL) {
        result.kind = MO_SYMBOL;
        result.id = ir_inst(fn, value)->index;
    } else if (ir_op(fn, value) == OP_CONST) {
        result.value = (int64_t)((uint64_t)result.value + (uint64_t)ir_int_value(fn, value));
    } else {
        refuse(selector, operand, "is not a constant");
    }
    return result;
}

static void add_memory_operand(Selector *selector, MInst *inst, uint32_t index, Value address) {
    const Target *target = selector->tiler->target;
    Nonterminal choice = target->machine->grammar.address;
    if (choice == NO_NONTERMINAL) { /* no choice claims "m": the operand is the bare register */
        unsigned bank = target->registers[target_frame_base(target)].bank;
        VReg vreg = values_pass(selector, address, bank);
        inst->operands[index] = mir_vreg_operand(selector->mf, vreg, ROLE_USE);
        return;
    }
    Rtx *x = trees_register(selector, address);
    if (!cover_of(x, choice))
        refuse(selector, &inst->assembly->operands[index], "has no addressing mode");
    reduce_choice_operand(&selector->reducer, inst, index, x, choice);
}

static void tie(Selector *selector, MInst *inst, uint32_t output, uint32_t input, Value value) {
    inst->operands[input] = register_operand(selector, &inst->assembly->operands[output], value);
    inst->operands[input].tied = (uint8_t)output;
    inst->operands[output].tied = (uint8_t)input;
}

static void add_operand(Selector *selector, Value statement, MInst *inst, uint32_t index) {
    const AsmOperand *operand = &inst->assembly->operands[index];
    Value value = operand->arg >= 0 ? ir_arg(selector->fn, statement, (uint32_t)operand->arg) : 0;
    if (operand->tied >= 0) {
        tie(selector, inst, (uint32_t)operand->tied, index, value);
    } else if (operand->kind == ASM_MEMORY) {
        add_memory_operand(selector, inst, index, value);
    } else if (operand->kind == ASM_IMMEDIATE) {
        inst->operands[index] = immediate_operand(selector, operand, value);
    } else {
        inst->operands[index] =
            register_operand(selector, operand, operand->result < 0 ? value : 0);
        if (operand->result >= 0 && value) {
            mir_add_operands(selector->mf, inst, 1);
            tie(selector, inst, index, inst->operand_count - 1, value);
        }
    }
}

static void receive_outputs(Selector *selector, Value statement, const MInst *inst) {
    const Func *fn = selector->fn;
    FOR_EACH_PROJECTION (part, fn, statement)
        for (uint32_t i = 0; i < inst->assembly->operand_count; i++)
            if (inst->assembly->operands[i].result == (int32_t)ir_inst(fn, part)->index)
                selector->values[part].vreg = inst->operands[i].id;
}

void asm_emit(Selector *selector, Value statement) {
    const Asm *assembly = ir_inst(selector->fn, statement)->assembly;
    MInst *inst = mir_new(selector->mf, MI_ASM, assembly->operand_count);
    inst->assembly = assembly;
    inst->clobbers = &assembly->clobbers;
    inst->flags = MIF_EFFECT | MIF_READS | MIF_WRITES;
    if (ir_op(selector->fn, statement) == OP_ASM_GOTO)
        inst->flags |= MIF_INDIRECT;
    for (uint32_t i = 0; i < assembly->operand_count; i++)
        add_operand(selector, statement, inst, i);
    values_append(selector, inst);
    receive_outputs(selector, statement, inst);
}
