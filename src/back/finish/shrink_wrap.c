/* shrink_wrap.c: letting early exits leave before the frame is made.
 *
 * The prologue moves down from the entry, past each block that needs no frame and branches either
 * on or to a short way out that needs none. That way out is copied, since its end is usually
 * shared with paths that do have the frame. Each step goes to a block that the last one dominates.
 *
 * What stands in the way most is the copying of parameters to saved registers. Those copies are
 * put off until after the prologue, and their uses meanwhile read the originals. */
#include "back/effects.h"
#include "back/finish/finish.h"

enum { MAX_DELAYED = 16, MAX_EXIT_BLOCKS = 6, MAX_EXIT_INSTS = 20 };

typedef struct {
    MInst *copies[MAX_DELAYED];
    bool is_lost[MAX_DELAYED]; /* its source has been overwritten */
    uint32_t count;
} Delayed;

static int find_delayed(const Delayed *delayed, HardReg reg) {
    for (uint32_t i = delayed->count; i-- > 0;)
        if (delayed->copies[i]->operands[0].reg == reg)
            return (int)i;
    return -1;
}

static bool has_lost_any(const Delayed *delayed) {
    return memchr(delayed->is_lost, true, delayed->count) != NULL;
}

static bool is_saved(const Finisher *f, HardReg reg) {
    return regset_has(f->frame->saved_set, reg);
}

/* Makes a use read the source of its delayed copy. False if the operand needs the frame. */
static bool redirect_use(const Finisher *f, const Delayed *delayed, MOperand *use) {
    if (!is_saved(f, use->reg) || use->reg == f->machine->link_register)
        return true;
    int index = find_delayed(delayed, use->reg);
    if (index < 0 || delayed->is_lost[index])
        return false;
    use->reg = delayed->copies[index]->operands[1].reg;
    return operand_accepts(f->mf->target, use, use->reg);
}

static bool spans_registers(const Target *target, const MOperand *operand) {
    const DataLayout *layout = &target->machine->layout;
    Mode whole = target->banks[target->registers[operand->reg].bank].mode;
    return layout->mode_size[operand->mode] > layout->mode_size[whole];
}

static bool redirect_uses(const Finisher *f, const Delayed *delayed, MInst *inst) {
    FOR_EACH_OPERAND (operand, inst) {
        if (operand->kind == MO_SPILLED || operand->kind == MO_FRAME ||
            operand->kind == MO_SLOT_OFFSET)
            return false;
        if (operand->kind != MO_REG)
            continue;
        if (operand->reg == f->machine->stack_pointer || spans_registers(f->mf->target, operand))
            return false;
        if (!(operand->role & ROLE_DEF) && !redirect_use(f, delayed, operand))
            return false;
    }
    return true;
}

static RegSet written_by(const MInst *inst, bool only_early) {
    RegSet written = inst->clobbers ? *inst->clobbers : (RegSet){0};
    FOR_EACH_OPERAND (operand, inst)
        if (operand->kind == MO_REG && operand->role & (only_early ? ROLE_EARLY : ROLE_DEF))
            regset_add(&written, operand->reg);
    return written;
}

/* Whether a redirected use now shares a register with what its instruction writes too soon. */
static bool overwrites_own_use(const MInst *original, const MInst *inst) {
    RegSet early = written_by(inst, true);
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        const MOperand *use = &inst->operands[i];
        if (use->kind == MO_REG && use->reg != original->operands[i].reg &&
            regset_has(early, use->reg))
            return true;
    }
    return false;
}

static bool pushes(const Finisher *f, const MInst *inst) {
    return f->machine->frame.is_pointer_apart && !(inst->flags & MIF_RETURN) &&
           regset_has(effects_of(f->mf, inst).writes, f->machine->stack_pointer);
}

/* Appends the instruction as it runs without a frame, or delays it. False if it needs one. */
static bool rewrite_inst(Finisher *f, Delayed *delayed, const MInst *original, MInstVec *out) {
    if (original->kind == MI_ENTRY || original->kind == MI_UNDEF)
        return true;
    bool leaves = original->flags & MIF_RETURN;
    bool links =
        original->kind == MI_FORM && f->mf->target->forms[original->form].flags & FORM_LINKS;
    if (original->kind == MI_ASM || pushes(f, original) ||
        ((original->flags & MIF_CALL || links) && !leaves))
        return false;
    MInst *inst = mir_clone(f->mf, original);
    if (!redirect_uses(f, delayed, inst) || overwrites_own_use(original, inst))
        return false;
    if (inst->kind == MI_COPY && inst->operands[0].reg == inst->operands[1].reg)
        return true;
    if (inst->kind == MI_COPY && is_saved(f, inst->operands[0].reg)) {
        if (delayed->count == MAX_DELAYED)
            return false;
        delayed->copies[delayed->count++] = inst;
        return true;
    }
    RegSet written = written_by(inst, false);
    for (uint32_t i = 0; i < delayed->count; i++)
        delayed->is_lost[i] |= regset_has(written, delayed->copies[i]->operands[1].reg);
    VEC_PUSH(f->mf->arena, out, inst);
    return leaves || regset_is_empty(regset_and(written, f->frame->saved_set));
}

static bool rewrite_block(Finisher *f, Delayed *delayed, const MBlock *block, MInstVec *out) {
    VEC_FOR_EACH (inst, &block->insts)
        if (!rewrite_inst(f, delayed, *inst, out))
            return false;
    return true;
}

/* Makes `start` hold the whole way from itself to a return, if that needs no frame. */
static bool try_early_exit(Finisher *f, Delayed delayed, BlockId start) {
    MInstVec insts = {0};
    const MBlock *block = block_at(f, start);
    for (int step = 0; step < MAX_EXIT_BLOCKS; step++) {
        bool returns = block_ends_in(block, MIF_RETURN);
        if (!returns && (block->succs.count != 1 || block_ends_in(block, MIF_ENDS)))
            return false;
        if (!rewrite_block(f, &delayed, block, &insts) || insts.count > MAX_EXIT_INSTS)
            return false;
        if (returns) {
            block_at(f, start)->insts = insts;
            block_at(f, start)->succs.count = 0;
            return true;
        }
        block = block_at(f, block->succs.items[0]);
    }
    return false;
}

static bool move_prologue_down(Finisher *f, Delayed *delayed) {
    MBlock *block = block_at(f, f->prologue_block);
    Delayed after = *delayed;
    MInstVec insts = {0};
    if (!block_ends_in(block, MIF_BRANCH) || !rewrite_block(f, &after, block, &insts) ||
        has_lost_any(&after))
        return false;
    VEC_FOR_EACH (successor, &block->succs)
        if (block_at(f, *successor)->preds.count != 1)
            return false;
    for (uint32_t way = 0; way < 2; way++) {
        if (!try_early_exit(f, after, block->succs.items[way]))
            continue;
        block->insts = insts;
        *delayed = after;
        f->is_frameless[f->prologue_block] = f->is_frameless[block->succs.items[way]] = true;
        f->prologue_block = block->succs.items[1 - way];
        return true;
    }
    return false;
}

void shrink_wrap(Finisher *f) {
    if (f->frame->has_frame_pointer || handler_of(f->mf) ||
        f->frame->depth == f->machine->frame.return_address_size)
        return;
    Delayed delayed = {0};
    while (move_prologue_down(f, &delayed))
        continue;
    if (delayed.count == 0)
        return;
    MBlock *block = block_at(f, f->prologue_block);
    MInstVec insts = {0};
    append_insts(f->mf, &insts, (MInstVec){delayed.copies, delayed.count, delayed.count});
    append_insts(f->mf, &insts, block->insts);
    block->insts = insts;
}
