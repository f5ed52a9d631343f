/* asm_goto.c: an asm goto that has outputs in registers.
 *
 * No instruction that ends a block defines a value. So until registers are known it is a plain asm,
 * and an empty asm goto ends its block. What has come between the two then runs on each way out. */
#include "back/finish/finish.h"

static bool ends_in_empty_goto(const MBlock *block) {
    return block_ends_in(block, MIF_INDIRECT) && VEC_LAST(&block->insts)->kind == MI_ASM &&
           VEC_LAST(&block->insts)->operand_count == 0;
}

static bool names_label(const MInst *inst, SymbolId label) {
    FOR_EACH_OPERAND (operand, inst)
        if (inst->kind == MI_ASM && operand->kind == MO_SYMBOL && operand->id == label)
            return true;
    return false;
}

static uint32_t find_statement(const Finisher *f, const MBlock *block) {
    SymbolId label = block_at(f, block->succs.items[1])->label;
    for (uint32_t i = block->insts.count; i-- > 0;)
        if (names_label(block->insts.items[i], label))
            return i;
    diag_fatal(f->mf->source->module->context, VEC_LAST(&block->insts)->loc,
               "the outputs of this asm goto cannot be in registers; put them in memory");
}

static void end_at_statement(Finisher *f, MBlock *block) {
    uint32_t statement = find_statement(f, block);
    VEC_FOR_EACH (id, &block->succs) {
        MInstVec insts = {0};
        for (uint32_t i = statement + 1; i + 1 < block->insts.count; i++)
            VEC_PUSH(f->mf->arena, &insts, mir_clone(f->mf, block->insts.items[i]));
        append_insts(f->mf, &insts, block_at(f, *id)->insts);
        block_at(f, *id)->insts = insts;
    }
    block->insts.count = statement + 1;
    VEC_LAST(&block->insts)->flags |= MIF_INDIRECT;
}

void rejoin_asm_gotos(Finisher *f) {
    if (!f->mf->source->labels.count)
        return;
    VEC_FOR_EACH (block, &f->mf->blocks)
        if (ends_in_empty_goto(block))
            end_at_statement(f, block);
}
