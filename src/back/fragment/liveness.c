/* liveness.c: the hard registers that are live, for peep2_reg_dead_p and match_scratch.
 *
 * Backward dataflow over a queue, so that a switch waits for all of its cases. A block's set only
 * grows, and has at most MAX_REGISTERS members. */
#include "back/fragment/view.h"

RegSet hard_registers_of(const Target *target, HardReg first, Mode mode) {
    const Bank *bank = &target->banks[target->registers[first].bank];
    RegSet set = {0};
    unsigned bits = 0;
    for (unsigned reg = first; reg < target->registers_count && (!bits || bits < mode_bits(mode));
         reg++, bits += mode_bits(bank->mode))
        regset_add(&set, reg);
    return set;
}

RegSet hard_registers_in(const Target *target, const MInst *inst, unsigned role) {
    RegSet set = role == ROLE_DEF && inst->clobbers ? *inst->clobbers : (RegSet){0};
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        const MOperand *operand = &inst->operands[i];
        if (operand->kind == MO_REG && operand->reg != NO_REG && operand->role & role)
            set = regset_or(set, hard_registers_of(target, operand->reg, operand->mode));
    }
    return set;
}

static RegSet live_across(const Target *target, const MInst *inst, RegSet after) {
    return regset_or(regset_minus(after, hard_registers_in(target, inst, ROLE_DEF)),
                     hard_registers_in(target, inst, ROLE_USE));
}

/* The epilogue is yet to come, and the caller's registers that it won't restore must survive. */
static RegSet always_live(const MFunc *mf) {
    const Machine *machine = mf->target->machine;
    RegSet kept = machine->callee_saved;
    if (machine->link_register != NO_REG)
        regset_add(&kept, machine->link_register);
    RegSet all = {{UINT64_MAX, UINT64_MAX}};
    return regset_or(regset_minus(all, mf->allocatable), regset_minus(kept, mf->written));
}

static RegSet live_out(const HardLiveness *liveness, const MBlock *block) {
    RegSet live = {0};
    VEC_FOR_EACH (successor, &block->succs)
        live = regset_or(live, liveness->live_in[*successor]);
    return live;
}

/* Whether the block's set has grown. */
static bool update_block(HardLiveness *liveness, BlockId id) {
    const MBlock *block = &liveness->mf->blocks.items[id];
    RegSet live = live_out(liveness, block);
    for (uint32_t i = block->insts.count; i-- > 0;)
        live = live_across(liveness->mf->target, block->insts.items[i], live);
    bool has_grown = !regset_is_empty(regset_minus(live, liveness->live_in[id]));
    liveness->live_in[id] = live;
    return has_grown;
}

static void solve(HardLiveness *liveness) {
    const MFunc *mf = liveness->mf;
    liveness->live_in = ARENA_ARRAY(liveness->arena, RegSet, mf->blocks.count);
    bool *is_settled = ARENA_ARRAY(liveness->arena, bool, mf->blocks.count);
    IndexVec work = {0};
    for (BlockId block = mf->blocks.count - 1; block >= ENTRY_BLOCK; block--)
        VEC_PUSH(liveness->arena, &work, block);
    for (uint32_t next = 0; next < work.count; next++) {
        BlockId block = work.items[next];
        is_settled[block] = true;
        if (!update_block(liveness, block))
            continue;
        VEC_FOR_EACH (predecessor, &mf->blocks.items[block].preds) {
            if (is_settled[*predecessor])
                VEC_PUSH(liveness->arena, &work, *predecessor);
            is_settled[*predecessor] = false;
        }
    }
}

static void enter_block(HardLiveness *liveness, BlockId id) {
    const MBlock *block = &liveness->mf->blocks.items[id];
    RegSet *before = ARENA_RAW(liveness->arena, RegSet, block->insts.count + 1);
    before[block->insts.count] = live_out(liveness, block);
    for (uint32_t i = block->insts.count; i-- > 0;)
        before[i] = live_across(liveness->mf->target, block->insts.items[i], before[i + 1]);
    liveness->block = id;
    liveness->live_before = before;
}

RegSet hard_live_before(HardLiveness *liveness, BlockId block, uint32_t position) {
    if (!liveness->live_in)
        solve(liveness);
    if (liveness->block != block)
        enter_block(liveness, block);
    return regset_or(liveness->live_before[position], always_live(liveness->mf));
}
