/* global_base.c: the register from which position-independent code finds its data, on a machine
 * that can't address relative to the program counter. A function makes it once, in the last block
 * outside loops that dominates its uses. */
#include "back/select/selector.h"

static Mode pointer_mode(const Selector *selector) {
    return selector->tiler->target->machine->layout.pointer_mode;
}

static unsigned pointer_bank(const Selector *selector) {
    return selector->tiler->target->machine->bank_of_mode[pointer_mode(selector)];
}

VReg global_base_use(Reducer *reducer) {
    Selector *selector = (Selector *)reducer;
    BlockId *block = &selector->global_base_block;
    if (!selector->global_base) {
        selector->global_base =
            values_new_register(selector, pointer_bank(selector), pointer_mode(selector));
        *block = selector->block;
    }
    while (selector->loops->loop_of[*block] ||
           !dom_dominates(selector->dom, *block, selector->block))
        *block = selector->dom->parent[*block];
    return selector->global_base;
}

/* The function's own address, as it arrives in `reg`. */
static Rtx *entry_address(Selector *selector, HardReg reg) {
    MFunc *mf = selector->mf;
    VReg vreg = values_new_register(selector, pointer_bank(selector), pointer_mode(selector));
    MOperand *arriving = mir_add_operands(mf, mf->blocks.items[ENTRY_BLOCK].insts.items[0], 1);
    *arriving = mir_vreg_operand(mf, vreg, ROLE_DEF);
    arriving->reg = reg;
    Rtx *x = rtx_leaf(selector->arena, OP_REG, pointer_mode(selector), vreg, 0);
    x->kind = (uint8_t)pointer_bank(selector);
    return x;
}

static Rtx *base_tree(Selector *selector) {
    HardReg entry = selector->tiler->target->machine->convention.entry_register;
    Mode mode = pointer_mode(selector);
    if (entry == NO_REG)
        return rtx_leaf(selector->arena, OP_GLOBAL_BASE, mode, 0, 0);
    Rtx *function = rtx_leaf(selector->arena, OP_SYMBOL, mode, selector->fn->symbol, 0);
    function->kind = SYMBOL_LOCAL;
    return rtx_binary(selector->arena, OP_GLOBAL_BASE_FROM, mode, entry_address(selector, entry),
                      function);
}

static MInstVec make_base(Selector *selector) {
    Rtx *base = base_tree(selector);
    label_tree(selector->tiler, selector->arena, base);
    if (!cover_of(base, pointer_bank(selector)))
        diag_fatal(selector->tiler->context, selector->reducer.loc,
                   "an operand holds the global base, but no pattern sets one to (global_base)");
    MInstVec made = {0};
    selector->reducer.out = &made;
    VReg result = reduce_value(&selector->reducer, base, pointer_bank(selector));
    selector->reducer.out = NULL;
    MInst *inst = VEC_LAST(&made);
    for (uint32_t i = 0; i < inst->operand_count; i++)
        if (inst->operands[i].kind == MO_REG && inst->operands[i].id == result)
            inst->operands[i].id = selector->global_base;
    return made;
}

static bool opens_block(const MInst *inst) {
    return inst->kind == MI_PHI || inst->kind == MI_ENTRY;
}

void global_base_define(Selector *selector) {
    if (!selector->global_base)
        return;
    MInstVec made = make_base(selector);
    MBlock *block = &selector->mf->blocks.items[selector->mblock_of[selector->global_base_block]];
    MInstVec old = block->insts;
    block->insts = (MInstVec){0};
    uint32_t next = 0;
    while (next < old.count && opens_block(old.items[next]))
        VEC_PUSH(selector->arena, &block->insts, old.items[next++]);
    VEC_FOR_EACH (inst, &made)
        VEC_PUSH(selector->arena, &block->insts, *inst);
    while (next < old.count)
        VEC_PUSH(selector->arena, &block->insts, old.items[next++]);
}
