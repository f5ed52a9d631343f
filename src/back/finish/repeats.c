/* repeats.c: removes the copies, reloads and constants that allocation left without need.
 *
 * A walk in block order remembers the latest copies and constants that still hold, and so would
 * change nothing if they ran again. A join keeps those that all its predecessors have, and a loop's
 * header none. For size, and where every word is a pair, uses also read a copy's source, after
 * which the copy may be dead. */
#include "back/finish/finish.h"
#include "back/fragment/view.h"

enum { MOST_FACTS = 8 };

typedef struct {
    const MInst *insts[MOST_FACTS]; /* the oldest first */
    uint32_t count;
    RegSet registers; /* at least those that they name */
} Facts;

static bool is_copy(const MInst *inst) {
    return inst->kind == MI_COPY && inst->operand_count == 2;
}

static bool is_plain_place(const Finisher *f, const MOperand *operand) {
    return operand->kind == MO_SPILLED ||
           (operand->kind == MO_REG && regset_has(f->mf->allocatable, operand->reg));
}

/* Whether it only gives its first operand a value that another place has, or a constant. */
static bool states_fact(const Finisher *f, const MInst *inst) {
    if (inst->flags & MIF_REMATERIALIZABLE)
        return inst->operands[0].role & ROLE_DEF && is_plain_place(f, &inst->operands[0]);
    return is_copy(inst) && is_plain_place(f, &inst->operands[0]) &&
           is_plain_place(f, &inst->operands[1]);
}

static bool is_same_place(const MOperand *a, const MOperand *b) {
    return a->kind == b->kind && a->mode == b->mode &&
           (a->kind == MO_REG ? a->reg == b->reg : a->kind == MO_SPILLED && a->value == b->value);
}

static bool follows_from(const MInst *inst, const MInst *fact) {
    if (inst->flags & MIF_REMATERIALIZABLE || fact->flags & MIF_REMATERIALIZABLE)
        return inst->kind == fact->kind && insts_agree(inst, fact);
    const MOperand *a = inst->operands, *b = fact->operands;
    return (is_same_place(&a[0], &b[0]) && is_same_place(&a[1], &b[1])) ||
           (is_same_place(&a[0], &b[1]) && is_same_place(&a[1], &b[0]));
}

static bool is_known(const Facts *facts, const MInst *inst) {
    for (uint32_t i = 0; i < facts->count; i++)
        if (follows_from(inst, facts->insts[i]))
            return true;
    return false;
}

static RegSet registers_named(const Finisher *f, const MInst *inst) {
    return hard_registers_in(f->mf->target, inst, ROLE_USE | ROLE_DEF);
}

static void remember(const Finisher *f, Facts *facts, const MInst *inst) {
    if (facts->count == MOST_FACTS)
        memmove(facts->insts, facts->insts + 1, --facts->count * sizeof(MInst *));
    facts->insts[facts->count++] = inst;
    facts->registers = regset_or(facts->registers, registers_named(f, inst));
}

static bool names_slot(const MInst *fact, const MOperand *slot) {
    FOR_EACH_OPERAND (operand, fact)
        if (slot && operand->kind == MO_SPILLED && operand->value == slot->value)
            return true;
    return false;
}

static void forget(const Finisher *f, Facts *facts, RegSet written, const MOperand *slot) {
    Facts kept = {0};
    for (uint32_t i = 0; i < facts->count; i++) {
        const MInst *fact = facts->insts[i];
        if (regset_is_empty(regset_and(registers_named(f, fact), written)) &&
            !names_slot(fact, slot))
            remember(f, &kept, fact);
    }
    *facts = kept;
}

static void forget_overwritten(const Finisher *f, Facts *facts, const MInst *inst) {
    RegSet written = hard_registers_in(f->mf->target, inst, ROLE_DEF);
    if (!regset_is_empty(regset_and(written, facts->registers)))
        forget(f, facts, written, NULL);
    FOR_EACH_OPERAND (operand, inst)
        if (operand->kind == MO_SPILLED && operand->role & ROLE_DEF)
            forget(f, facts, (RegSet){0}, operand);
}

/* The register that `use` is a copy of, or NO_REG. */
static HardReg original_of(const Facts *facts, const MOperand *use) {
    for (uint32_t i = 0; i < facts->count; i++) {
        const MInst *fact = facts->insts[i];
        if (is_copy(fact) && fact->operands[1].kind == MO_REG &&
            is_same_place(&fact->operands[0], use))
            return fact->operands[1].reg;
    }
    return NO_REG;
}

static bool may_read_instead(const Finisher *f, const MInst *inst, const MOperand *use,
                             HardReg original) {
    const Target *target = f->mf->target;
    RegSet early = hard_registers_in(target, inst, ROLE_EARLY);
    if (inst->clobbers)
        early = regset_or(early, *inst->clobbers);
    return operand_accepts(target, use, original) &&
           regset_has(target->classes[use->reg_class].firsts, original) &&
           regset_is_empty(regset_and(early, hard_registers_of(target, original, use->mode))) &&
           (regset_has(f->machine->callee_saved, use->reg) ||
            !regset_has(f->machine->callee_saved, original));
}

static void read_originals(const Finisher *f, const Facts *facts, MInst *inst) {
    if (inst->kind != MI_FORM || inst->flags & MIF_RETURN)
        return;
    FOR_EACH_OPERAND (use, inst) {
        if (use->kind != MO_REG || use->role != ROLE_USE || use->tied != NO_OPERAND || !use->type)
            continue;
        HardReg original = original_of(facts, use);
        if (original != NO_REG && may_read_instead(f, inst, use, original))
            use->reg = original;
    }
}

static bool pays_to_be_thorough(const Finisher *f) {
    return f->options->for_size || target_is_narrow(f->mf->target);
}

static void walk_block(const Finisher *f, MBlock *block, Facts *facts) {
    uint32_t kept = 0;
    VEC_FOR_EACH (at, &block->insts) {
        MInst *inst = *at;
        bool is_fact = states_fact(f, inst);
        if (is_fact && is_known(facts, inst))
            continue;
        if (facts->count && pays_to_be_thorough(f))
            read_originals(f, facts, inst);
        if (facts->count)
            forget_overwritten(f, facts, inst);
        if (is_fact)
            remember(f, facts, inst);
        block->insts.items[kept++] = inst;
    }
    block->insts.count = kept;
}

/* A predecessor that the walk has yet to reach has no facts. */
static Facts facts_on_entry(const Finisher *f, const Facts *at_ends, BlockId id) {
    const IndexVec *preds = &block_at(f, id)->preds;
    Facts common = {0};
    if (!preds->count || id == f->prologue_block)
        return common;
    const Facts *first = &at_ends[preds->items[0]];
    if (preds->count == 1)
        return *first;
    for (uint32_t i = 0; i < first->count; i++) {
        uint32_t p = 1;
        while (p < preds->count && is_known(&at_ends[preds->items[p]], first->insts[i]))
            p++;
        if (p == preds->count)
            remember(f, &common, first->insts[i]);
    }
    return common;
}

static bool is_dead(const Finisher *f, HardLiveness *liveness, BlockId id, uint32_t position) {
    const MInst *inst = block_at(f, id)->insts.items[position];
    if (!states_fact(f, inst) || inst->operands[0].kind != MO_REG)
        return false;
    RegSet written = hard_registers_in(f->mf->target, inst, ROLE_DEF);
    return regset_is_empty(regset_and(written, hard_live_before(liveness, id, position + 1)));
}

static void remove_dead(const Finisher *f) {
    HardLiveness liveness = {.mf = f->mf, .arena = f->scratch};
    for (BlockId id = ENTRY_BLOCK; id < f->mf->blocks.count; id++) {
        MInstVec *insts = &block_at(f, id)->insts;
        uint32_t kept = 0;
        for (uint32_t i = 0; i < insts->count; i++)
            if (!is_dead(f, &liveness, id, i))
                insts->items[kept++] = insts->items[i];
        insts->count = kept;
    }
}

void remove_repeats(Finisher *f) {
    if (f->mf->source->flags & FUNC_CALLS_RETURNS_TWICE)
        return;
    Facts *at_ends = ARENA_ARRAY(f->scratch, Facts, f->mf->blocks.count);
    for (BlockId id = ENTRY_BLOCK; id < f->mf->blocks.count; id++) {
        at_ends[id] = facts_on_entry(f, at_ends, id);
        walk_block(f, block_at(f, id), &at_ends[id]);
    }
    if (pays_to_be_thorough(f))
        remove_dead(f);
}
