/* zero_tests.c: a branch on zero uses the flag of the instruction that computed the value.
 *
 * That instruction takes the compare's place inside the branch, so no flag is live between two. */
#include "back/effects.h"
#include "back/finish/finish.h"
#include "back/fragment/view.h"

enum { LONGEST_SEARCH = 8 };

static RegSet tested_registers(const Finisher *f, const MInst *branch) {
    const Target *target = f->mf->target;
    RegSet tested = hard_registers_in(target, branch, ROLE_USE);
    FOR_EACH_REG (reg, tested)
        if (target->registers[reg].is_constant)
            regset_remove(&tested, reg);
    return tested;
}

/* How many bits of these registers it sees: a narrow result says nothing of a wider test. */
static unsigned bits_in(const Finisher *f, const MInst *inst, unsigned role, RegSet registers) {
    unsigned bits = 0;
    FOR_EACH_OPERAND (operand, inst) {
        if (operand->kind != MO_REG || !(operand->role & role) ||
            !regset_has(registers, operand->reg))
            continue;
        bits += mode_bits(operand->mode);
        registers =
            regset_minus(registers, hard_registers_of(f->mf->target, operand->reg, operand->mode));
    }
    return bits;
}

static bool sets_flag_by(const Finisher *f, const MInst *inst, const MInst *branch, RegSet tested) {
    const Form *forms = f->mf->target->forms;
    RegSet written = hard_registers_in(f->mf->target, inst, ROLE_DEF);
    return forms[inst->form].zero_flags & forms[branch->form].tested_flag && !inst->line &&
           !(inst->flags & (MIF_READS | MIF_WRITES | MIF_EFFECT)) &&
           memcmp(&written, &tested, sizeof written) == 0 &&
           bits_in(f, inst, ROLE_DEF, tested) == bits_in(f, branch, ROLE_USE, tested);
}

static bool can_sink(const Finisher *f, const MInstVec *insts, uint32_t at, uint32_t end) {
    Effects own = effects_of(f->mf, insts->items[at]);
    for (uint32_t i = at + 1; i < end; i++) {
        Effects passed = effects_of(f->mf, insts->items[i]);
        if (effects_conflict(&own, &passed))
            return false;
    }
    return true;
}

static MInst *with_compare(MFunc *mf, const MInst *branch, const MInst *compare) {
    MInst *fused = mir_clone(mf, branch);
    fused->operand_count = mf->target->forms[branch->form].operand_count;
    uint32_t place = 0;
    while (fused->operands[place].kind != MO_FORM)
        place++;
    mir_nest(mf, fused, place, compare);
    return fused;
}

static bool use_earlier_flag(Finisher *f, MInstVec *insts, uint32_t place) {
    MInst *branch = insts->items[place];
    RegSet tested = tested_registers(f, branch);
    for (uint32_t back = 1; back <= place && back <= LONGEST_SEARCH; back++) {
        uint32_t at = place - back;
        const MInst *inst = insts->items[at];
        if (inst->kind != MI_FORM || inst->flags & MIF_CALL)
            return false;
        if (!sets_flag_by(f, inst, branch, tested) || !can_sink(f, insts, at, place))
            continue;
        insts->items[place] = with_compare(f->mf, branch, inst);
        insts->count--;
        memmove(insts->items + at, insts->items + at + 1, (insts->count - at) * sizeof(MInst *));
        return true;
    }
    return false;
}

/* One instruction that adds 0 to a pair is shorter than a compare of each half. */
static void test_pair_at_once(Finisher *f, MInst **branch) {
    Mode mode = f->machine->layout.word_mode;
    RegSet tested = tested_registers(f, *branch);
    if (!target_pairs_mode(f->mf->target, mode) || regset_count(tested) != 2)
        return;
    Arena *arena = f->mf->arena;
    Rtx *pair = rtx_hard_reg(arena, mode, regset_next(tested, 0));
    Rtx *sum = rtx_binary(arena, OP_PLUS, mode, pair, rtx_int(arena, mode, 0));
    MInstVec made = {0};
    if (tile_hard(f->tiler, f->mf, rtx_binary(arena, OP_SET, mode, pair, sum), NO_REG, &made) &&
        count_lines(f, made) == 1 && sets_flag_by(f, made.items[0], *branch, tested))
        *branch = with_compare(f->mf, *branch, made.items[0]);
}

void drop_zero_tests(Finisher *f, IndexVec order) {
    VEC_FOR_EACH (id, &order) {
        MInstVec *insts = &block_at(f, *id)->insts;
        uint32_t end = insts->count;
        while (end && !(insts->items[end - 1]->flags & MIF_BRANCH))
            end--;
        if (end && insts->items[end - 1]->flags & MIF_TESTS_ZERO &&
            !use_earlier_flag(f, insts, end - 1))
            test_pair_at_once(f, &insts->items[end - 1]);
    }
}
