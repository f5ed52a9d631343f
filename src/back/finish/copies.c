/* copies.c: copies of neighbouring registers become one copy of their pair. */
#include "back/finish/finish.h"

#include "back/fragment/view.h"

static RegSet registers_in(const Finisher *f, const MInst *inst, unsigned role) {
    return hard_registers_in(f->mf->target, inst, role);
}

static bool is_plain_copy(const MInst *inst) {
    return inst->kind == MI_COPY && inst->operand_count == 2 && !inst->flags &&
           inst->operands[0].kind == MO_REG && inst->operands[1].kind == MO_REG;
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
        if (is_plain_copy(inst) && widen_copy(f, inst, late))
            return true;
    }
    return false;
}

void merge_copies(Finisher *f) {
    VEC_FOR_EACH (block, &f->mf->blocks) {
        MInstVec *insts = &block->insts;
        uint32_t kept = 0;
        VEC_FOR_EACH (inst, insts)
            if (!is_plain_copy(*inst) || !merge_upward(f, insts->items, kept, *inst))
                insts->items[kept++] = *inst;
        insts->count = kept;
    }
}
