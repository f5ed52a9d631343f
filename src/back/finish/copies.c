/* copies.c: tidies the copies that pairs and small register classes leave after allocation.
 *
 * Going forward, and on into blocks with one predecessor, registers that hold the same bits share
 * a number, and a copy between such registers is dropped. Going backward, so is one that is
 * overwritten unread. Last, copies of neighbouring registers become one copy of their pair. */
#include "back/finish/finish.h"

#include "back/fragment/fragment.h"

typedef struct {
    uint32_t of[MAX_REGISTERS];
} Numbers;

static bool copies_registers(const MInst *inst) {
    return inst->kind == MI_COPY && inst->operand_count == 2 && !inst->flags &&
           inst->operands[0].kind == MO_REG && inst->operands[1].kind == MO_REG;
}

static RegSet registers_in(const Finisher *f, const MInst *inst, unsigned role) {
    return hard_registers_in(f->mf->target, inst, role);
}

/* A narrower copy leaves the rest of its register undefined, and others change unseen. */
static bool is_plain_copy(const Finisher *f, const MInst *inst) {
    if (!copies_registers(inst))
        return false;
    const Target *target = f->mf->target;
    RegSet both = regset_or(registers_in(f, inst, ROLE_DEF), registers_in(f, inst, ROLE_USE));
    Mode whole = target->banks[target->registers[inst->operands[0].reg].bank].mode;
    return mode_bits(inst->operands[0].mode) >= mode_bits(whole) &&
           inst->operands[0].mode == inst->operands[1].mode &&
           regset_is_empty(regset_minus(both, f->mf->allocatable));
}

/* False if the instruction changes nothing. */
static bool renumber(const Finisher *f, const MInst *inst, Numbers *numbers, uint32_t *next) {
    RegSet written = registers_in(f, inst, ROLE_DEF);
    if (!is_plain_copy(f, inst)) {
        FOR_EACH_REG (reg, inst->flags & MIF_RETURNS_TWICE ? f->mf->allocatable : written)
            numbers->of[reg] = (*next)++;
        return true;
    }
    uint32_t *to = &numbers->of[inst->operands[0].reg], *from = &numbers->of[inst->operands[1].reg];
    size_t size = regset_count(written) * sizeof *to;
    if (memcmp(to, from, size) == 0)
        return false;
    memmove(to, from, size);
    return true;
}

static void drop_repeated_copies(Finisher *f) {
    Numbers **at_end = ARENA_ARRAY(f->scratch, Numbers *, f->mf->blocks.count);
    uint32_t next = 0;
    for (BlockId b = ENTRY_BLOCK; b < f->mf->blocks.count; b++) {
        MBlock *block = block_at(f, b);
        const Numbers *before = block->preds.count == 1 ? at_end[block->preds.items[0]] : NULL;
        Numbers numbers;
        for (unsigned reg = 0; reg < MAX_REGISTERS; reg++)
            numbers.of[reg] = before ? before->of[reg] : next++;
        uint32_t kept = 0;
        VEC_FOR_EACH (inst, &block->insts)
            if (renumber(f, *inst, &numbers, &next))
                block->insts.items[kept++] = *inst;
        block->insts.count = kept;
        if (block->succs.count > 1)
            at_end[b] = arena_copy(f->scratch, &numbers, sizeof numbers);
    }
}

static void drop_dead_copies(const Finisher *f, MInstVec *insts) {
    RegSet dead = {0};
    uint32_t first_kept = insts->count;
    for (uint32_t i = insts->count; i-- > 0;) {
        MInst *inst = insts->items[i];
        RegSet written = registers_in(f, inst, ROLE_DEF);
        if (is_plain_copy(f, inst) && regset_is_empty(regset_minus(written, dead)))
            continue;
        dead = regset_minus(regset_or(dead, written), registers_in(f, inst, ROLE_USE));
        insts->items[--first_kept] = inst;
    }
    insts->count -= first_kept;
    if (first_kept)
        memmove(insts->items, insts->items + first_kept, insts->count * sizeof(MInst *));
}

/* Makes `early` copy the pair of which `late` copies the other half. */
static bool widen_copy(Finisher *f, MInst *early, const MInst *late) {
    int step = late->operands[0].reg - early->operands[0].reg;
    Mode pair = mode_int(2 * mode_bits(early->operands[0].mode));
    if (abs(step) != 1 || late->operands[1].reg - early->operands[1].reg != step ||
        late->operands[0].mode != early->operands[0].mode ||
        !target_pairs_mode(f->mf->target, pair))
        return false;
    const MInst *low = step > 0 ? early : late;
    Move move = {MOVE_COPY, pair, low->operands[0].reg, low->operands[1].reg, 0};
    MInstVec made = {0};
    if (!try_move(f, &made, move) || made.count > 1)
        return false;
    early->operands[0].mode = early->operands[1].mode = pair;
    early->operands[0].reg = move.reg;
    early->operands[1].reg = move.other;
    return true;
}

/* Whether an earlier copy, which `late` can be moved up to, now does its work. */
static bool merge_upward(Finisher *f, MInst **earlier, uint32_t count, const MInst *late) {
    enum { WINDOW = 6 };
    RegSet to = registers_in(f, late, ROLE_DEF), from = registers_in(f, late, ROLE_USE);
    for (uint32_t back = 1; back <= count && back <= WINDOW; back++) {
        MInst *inst = earlier[count - back];
        RegSet written = registers_in(f, inst, ROLE_DEF);
        if (inst->flags & (MIF_CALL | MIF_EFFECT) || regset_meets(written, regset_or(to, from)) ||
            regset_meets(registers_in(f, inst, ROLE_USE), to))
            return false;
        if (is_plain_copy(f, inst) && widen_copy(f, inst, late))
            return true;
    }
    return false;
}

static void merge_copies(Finisher *f, MInstVec *insts) {
    uint32_t kept = 0;
    VEC_FOR_EACH (inst, insts)
        if (!is_plain_copy(f, *inst) || !merge_upward(f, insts->items, kept, *inst))
            insts->items[kept++] = *inst;
    insts->count = kept;
}

void tidy_copies(Finisher *f) {
    drop_repeated_copies(f);
    VEC_FOR_EACH (block, &f->mf->blocks) {
        drop_dead_copies(f, &block->insts);
        if (f->mf->has_parts)
            merge_copies(f, &block->insts);
    }
}
