/* uses.c: one walk of the dominator tree, in which a phi's operand counts as its predecessor's. */
#include "opt/walks/uses.h"

#include "ir/cfg.h"

typedef struct {
    const Func *fn;
    Arena *arena;
    Mode mode;
    PointerUses *uses;
} Finder;

static bool adds_constant(const Finder *f, Value value) {
    return ir_op(f->fn, value) == OP_PLUS && ir_mode(f->fn, value) == f->mode &&
           ir_op(f->fn, ir_arg(f->fn, value, 1)) == OP_CONST;
}

static void note_use(const Finder *f, Value user, uint32_t index, BlockId block) {
    const Func *fn = f->fn;
    Value pointer = ir_arg(fn, user, index);
    Bits offset = 0;
    for (; adds_constant(f, pointer); pointer = ir_arg(fn, pointer, 0))
        offset += ir_bits(fn, ir_arg(fn, pointer, 1));
    if (ir_mode(fn, pointer) == f->mode && ir_inst(fn, pointer)->block)
        VEC_PUSH(f->arena, &f->uses[pointer],
                 (PointerUse){user, index, block, pointer, (int64_t)bits_signed(offset, f->mode),
                              false});
}

static void note_block(const Finder *f, BlockId block) {
    const Func *fn = f->fn;
    FOR_EACH_INST (value, fn, block)
        if (ir_op(fn, value) != OP_PHI && !adds_constant(f, value))
            for (uint32_t i = 0; i < ir_inst(fn, value)->arg_count; i++)
                note_use(f, value, i, block);
    VEC_FOR_EACH (succ, &ir_block(fn, block)->succs) {
        uint32_t edge = cfg_pred_index(fn, *succ, block);
        FOR_EACH_PHI (phi, fn, *succ)
            note_use(f, phi, edge, block);
    }
}

static BlockId next_in_preorder(const DomTree *dom, BlockId block) {
    if (dom->first_child[block])
        return dom->first_child[block];
    while (block != ENTRY_BLOCK && !dom->next_sibling[block])
        block = dom->parent[block];
    return dom->next_sibling[block];
}

PointerUses *pointer_uses_find(Arena *arena, const Func *fn, const DomTree *dom) {
    Finder f = {fn, arena, module_layout(fn->module)->pointer_mode,
                ARENA_ARRAY(arena, PointerUses, fn->insts.count)};
    for (BlockId block = ENTRY_BLOCK; block; block = next_in_preorder(dom, block))
        note_block(&f, block);
    return f.uses;
}
