/* allocate.c: the register allocator from end to end. */
#include "back/alloc/allocate.h"
#include "back/alloc/allocator.h"
#include "back/alloc/check.h"
#include "back/back.h"

void allocate_prepare(MFunc *mf) {
    VEC_FOR_EACH (block, &mf->blocks)
        if (block->preds.count == 1)
            for (uint32_t p = phi_count(block); p-- > 0;)
                block->insts.items[p]->kind = MI_COPY;
}

void allocate_places(MFunc *mf, Arena *scratch) {
    Allocator a = {.mf = mf,
                   .machine = mf->target->machine,
                   .arena = scratch,
                   .options = mf->source->module->options};
    if (mf->source->flags & FUNC_SWITCHES_CONTEXT) /* it has nowhere to spill */
        a.options.level = 2;
    steps_number(&a);
    liveness_compute(&a);
    webs_coalesce(&a);
    uses_collect(&a);
    bundles_assign(&a);
    slots_assign(&a);
    code_rewrite(&a);
}

static bool does_nothing(const MInst *inst) {
    if (inst->kind != MI_COPY)
        return inst->kind == MI_UNDEF;
    const MOperand *to = &inst->operands[0], *from = &inst->operands[1];
    return to->kind == from->kind && (to->kind == MO_REG       ? to->reg == from->reg
                                      : to->kind == MO_SPILLED ? to->value == from->value
                                                               : false);
}

static void note_written(MFunc *mf, const MInst *inst) {
    if (inst->clobbers && !(inst->flags & MIF_CALL))
        mf->written = regset_or(mf->written, *inst->clobbers);
    if (inst->kind == MI_ENTRY)
        return;
    for (const MOperand *def = inst->operands; def < inst->operands + inst->operand_count; def++) {
        if (def->kind != MO_REG || !(def->role & ROLE_DEF) || def->reg == NO_REG)
            continue;
        unsigned bank = mf->target->registers[def->reg].bank;
        unsigned span =
            mf->target->classes[mf->target->machine->class_of_mode[bank][def->mode]].span;
        mf->written = regset_or(mf->written, regset_span(def->reg, span ? span : 1));
    }
}

static void settle_follower(const MInst *inst, MOperand *follower) {
    MOperand *leader = &inst->operands[follower->value];
    if (leader->kind == MO_FOLLOWER)
        settle_follower(inst, leader);
    follower->kind = MO_REG;
    follower->reg = leader->reg;
    follower->part = follower->part ? follower->part : leader->part;
    follower->value = 0;
}

static void settle_parts(const Target *target, MInst *inst) {
    if (inst->kind == MI_MOVE)
        inst->kind = MI_COPY;
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if (inst->operands[i].kind == MO_FOLLOWER)
            settle_follower(inst, &inst->operands[i]);
    while (inst->operand_count && inst->operands[inst->operand_count - 1].part == PART_KEPT)
        inst->operand_count--;
    for (MOperand *half = inst->operands; half < inst->operands + inst->operand_count; half++) {
        if (!half->part)
            continue;
        unsigned bank = target->registers[half->reg].bank;
        half->reg += half->part - PART_FIRST;
        half->mode = target->banks[bank].mode;
        half->reg_class = target->machine->class_of_mode[bank][half->mode];
        half->tied = half->tied < inst->operand_count ? half->tied : NO_OPERAND;
        half->part = PART_WHOLE;
    }
}

static void tidy(MFunc *mf) {
    VEC_FOR_EACH (block, &mf->blocks) {
        uint32_t kept = 0;
        VEC_FOR_EACH (inst, &block->insts) {
            if (mf->has_parts)
                settle_parts(mf->target, *inst);
            if (does_nothing(*inst))
                continue;
            note_written(mf, *inst);
            block->insts.items[kept++] = *inst;
        }
        block->insts.count = kept;
    }
}

void allocate_registers(MFunc *mf, Arena *scratch) {
    const Module *module = mf->source->module;
    allocate_prepare(mf);
    Checker *checker = module->options.verifies ? checker_new(scratch, mf) : NULL;
    allocate_places(mf, scratch);
    const char *fault = checker ? checker_find_fault(checker) : NULL;
    if (fault)
        diag_internal(module->context, "wrong register allocation: %s", fault);
    tidy(mf);
}
