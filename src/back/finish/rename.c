/* rename.c: gives the first saved registers of the allocation order to the values named most.
 *
 * A description lists first the registers that make short instructions, but the allocator hands
 * them to the longest-lived values. Saved registers that no operand, clobber or convention tells
 * apart can be exchanged throughout a function. */
#include "back/finish/finish.h"
#include "back/fragment/view.h"

typedef struct {
    uint32_t mentions[MAX_REGISTERS];
    RegSet free;
} Census;

static bool takes_any(const Target *target, const MInst *inst, const MOperand *operand,
                      RegSet set) {
    if (inst->kind == MI_COPY)
        return true;
    if (inst->kind != MI_FORM || !operand->type)
        return false;
    const RegClass *accepted = &target->classes[target->operand_types[operand->type].reg_class];
    set = regset_and(set, target->banks[target->registers[operand->reg].bank].registers);
    return regset_is_empty(regset_minus(set, accepted->firsts));
}

static void count_inst(const Target *target, Census *census, const MInst *inst) {
    if (inst->clobbers)
        census->free = regset_minus(census->free, *inst->clobbers);
    FOR_EACH_OPERAND (operand, inst) {
        if (operand->kind != MO_REG || operand->reg == NO_REG)
            continue;
        RegSet registers = hard_registers_of(target, operand->reg, operand->mode);
        if (regset_count(registers) > 1 || !takes_any(target, inst, operand, census->free))
            census->free = regset_minus(census->free, registers);
        census->mentions[operand->reg] += inst->kind == MI_FORM;
    }
}

/* Sorts by selection: each register in order goes to the most mentioned of its bank. */
static void choose_names(const Finisher *f, const Census *census, HardReg *names) {
    const Register *registers = f->mf->target->registers;
    RegSet unnamed = census->free;
    for (const HardReg *name = f->machine->allocation_order; !regset_is_empty(unnamed); name++) {
        if (!regset_has(census->free, *name))
            continue;
        HardReg best = NO_REG;
        FOR_EACH_REG (reg, unnamed)
            if ((best == NO_REG || census->mentions[reg] > census->mentions[best]) &&
                registers[reg].bank == registers[*name].bank)
                best = (HardReg)reg;
        names[best] = *name;
        regset_remove(&unnamed, best);
    }
}

void rename_saved_registers(Finisher *f) {
    MFunc *mf = f->mf;
    RegSet free = regset_and(regset_and(mf->written, mf->allocatable), f->machine->callee_saved);
    if (regset_count(free) < 2)
        return;
    Census census = {.free = free};
    VEC_FOR_EACH (block, &mf->blocks)
        VEC_FOR_EACH (inst, &block->insts)
            count_inst(mf->target, &census, *inst);
    HardReg names[MAX_REGISTERS];
    choose_names(f, &census, names);
    VEC_FOR_EACH (block, &mf->blocks)
        VEC_FOR_EACH (inst, &block->insts)
            FOR_EACH_OPERAND (operand, *inst)
                if (operand->kind == MO_REG && operand->reg != NO_REG &&
                    regset_has(census.free, operand->reg))
                    operand->reg = names[operand->reg];
}
