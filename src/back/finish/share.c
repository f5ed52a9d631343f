/* share.c: one copy of the code in which several blocks end, now that registers are known.
 *
 * Returns go to one epilogue, as do tail calls of one function. For size, the blocks that go on to
 * the same place are then merged from their ends, as in a trie. All but one of them had a jump
 * anyway, so no merge adds code, and each removes an instruction, so it ends. */
#include "back/finish/finish.h"
#include "base/map.h"

/* At speed, a return this rare jumps to another's epilogue, if that restores so many registers. */
static const float RARE_RETURN = 0.1F;
enum { LONG_EPILOGUE = 3 };

/* An empty block that `preds` now go to, and that goes where they went. */
static BlockId add_join(Finisher *f, IndexVec preds) {
    MFunc *mf = f->mf;
    const MBlock *first = block_at(f, preds.items[0]);
    MBlock join = {.preds = preds, .loop = first->loop, .loop_depth = first->loop_depth};
    if (first->succs.count)
        VEC_PUSH(mf->arena, &join.succs, first->succs.items[0]);
    BlockId id = mf->blocks.count;
    VEC_FOR_EACH (pred, &preds) {
        MBlock *block = block_at(f, *pred);
        join.frequency += block->frequency;
        block->succs.count = 0;
        VEC_PUSH(mf->arena, &block->succs, id);
    }
    VEC_PUSH(mf->arena, &mf->blocks, join);
    return id;
}

/* Takes the last instruction from each of the blocks, and gives one that stands for all. */
static MInst *take_last(Finisher *f, IndexVec blocks) {
    MInst *inst = NULL;
    VEC_FOR_EACH (id, &blocks)
        inst = VEC_POP(&block_at(f, *id)->insts);
    inst = mir_clone(f->mf, inst);
    inst->access = 0;
    return inst;
}

static bool has_plain_return(const Finisher *f, BlockId id) {
    const MBlock *block = block_at(f, id);
    return !f->is_frameless[id] && block_ends_in(block, MIF_RETURN) &&
           !block_ends_in(block, MIF_TAIL_CALL);
}

static IndexVec returns_to_share(const Finisher *f) {
    IndexVec returns = {0};
    BlockId hottest = 0;
    for (BlockId id = ENTRY_BLOCK; id < f->mf->blocks.count; id++)
        if (has_plain_return(f, id) &&
            (!hottest || block_at(f, id)->frequency > block_at(f, hottest)->frequency))
            hottest = id;
    for (BlockId id = ENTRY_BLOCK; hottest && id < f->mf->blocks.count; id++)
        if (has_plain_return(f, id) &&
            (id == hottest || f->options->for_size || block_at(f, id)->frequency < RARE_RETURN))
            VEC_PUSH(f->mf->arena, &returns, id);
    return returns;
}

static bool has_long_epilogue(const Finisher *f) {
    return f->frame->saved.count >= (f->options->for_size ? 1 : LONG_EPILOGUE);
}

static void share_returns(Finisher *f, IndexVec returns) {
    if (returns.count < 2 || !has_long_epilogue(f))
        return;
    MInst *leave = take_last(f, returns);
    BlockId join = add_join(f, returns);
    VEC_PUSH(f->mf->arena, &block_at(f, join)->insts, leave);
}

static bool operands_agree(const MOperand *a, const MOperand *b) {
    if (a->kind != b->kind || a->mode != b->mode)
        return false;
    return a->kind == MO_REG ? a->reg == b->reg : a->id == b->id && a->value == b->value;
}

bool insts_agree(const MInst *a, const MInst *b) {
    if (a->form != b->form || a->operand_count != b->operand_count ||
        (a->flags ^ b->flags) & ~MIF_REMATERIALIZABLE)
        return false;
    for (uint32_t i = 0; i < a->operand_count; i++)
        if (!operands_agree(&a->operands[i], &b->operands[i]))
            return false;
    return true;
}

static uint64_t hash_inst(const MInst *inst) {
    uint64_t hash = inst->form;
    FOR_EACH_OPERAND (operand, inst)
        hash = hash * 8191 +
               (operand->kind == MO_REG ? operand->reg : operand->id + (uint64_t)operand->value);
    return hash;
}

/* Null unless the block just goes on, or never does, after an instruction that may be shared. */
static const MInst *last_of(const Finisher *f, BlockId id) {
    const MBlock *block = block_at(f, id);
    const MInst *last =
        block->succs.count <= 1 && block->insts.count ? VEC_LAST(&block->insts) : NULL;
    unsigned barred = MIF_BRANCH | MIF_INDIRECT | MIF_RETURNS_TWICE;
    return last && last->kind == MI_FORM && !(last->flags & barred) ? last : NULL;
}

typedef VEC(IndexVec) Groups;

static Groups group_by_last(Finisher *f, IndexVec blocks) {
    Groups groups = {0};
    Map group_of_hash = {0};
    VEC_FOR_EACH (id, &blocks) {
        const MInst *last = last_of(f, *id);
        if (!last)
            continue;
        uint32_t number = map_get(&group_of_hash, hash_inst(last));
        if (!number || !insts_agree(last, last_of(f, groups.items[number - 1].items[0]))) {
            VEC_PUSH(f->scratch, &groups, (IndexVec){0});
            map_put(f->scratch, &group_of_hash, hash_inst(last), number = groups.count);
        }
        VEC_PUSH(f->mf->arena, &groups.items[number - 1], *id);
    }
    return groups;
}

static bool all_end_alike(const Finisher *f, IndexVec blocks) {
    const MInst *first = last_of(f, blocks.items[0]);
    VEC_FOR_EACH (id, &blocks)
        if (!first || !last_of(f, *id) || !insts_agree(first, last_of(f, *id)))
            return false;
    return true;
}

static void share_end(Finisher *f, IndexVec blocks) {
    MInstVec backward = {0};
    while (all_end_alike(f, blocks))
        VEC_PUSH(f->scratch, &backward, take_last(f, blocks));
    BlockId join = add_join(f, blocks);
    while (backward.count)
        VEC_PUSH(f->mf->arena, &block_at(f, join)->insts, VEC_POP(&backward));
}

static bool is_shared_exit(const Finisher *f, BlockId id) {
    const MBlock *block = block_at(f, id);
    if (f->is_frameless[id] || block->succs.count ||
        !block_ends_in(block, MIF_CALL | MIF_TAIL_CALL))
        return false;
    if (!block_ends_in(block, MIF_TAIL_CALL))
        return f->options->for_size;
    return has_long_epilogue(f) && (f->options->for_size || block->frequency < RARE_RETURN);
}

static void share_alike(Finisher *f, IndexVec blocks) {
    Groups groups = group_by_last(f, blocks);
    VEC_FOR_EACH (group, &groups)
        if (group->count > 1)
            share_end(f, *group);
}

/* Tail calls, each of which has an epilogue, and calls that never return. */
static void share_last_calls(Finisher *f) {
    IndexVec exits = {0};
    for (BlockId id = ENTRY_BLOCK; id < f->mf->blocks.count; id++)
        if (is_shared_exit(f, id))
            VEC_PUSH(f->scratch, &exits, id);
    share_alike(f, exits);
}

void share_ends(Finisher *f) {
    uint32_t first_new = f->mf->blocks.count;
    IndexVec returns = returns_to_share(f);
    share_last_calls(f);
    share_returns(f, returns);
    for (BlockId id = ENTRY_BLOCK; f->options->for_size && id < f->mf->blocks.count; id++)
        if (block_at(f, id)->preds.count > 1)
            share_alike(f, block_at(f, id)->preds);
    if (f->mf->blocks.count > first_new)
        f->is_frameless = memcpy(ARENA_ARRAY(f->scratch, bool, f->mf->blocks.count),
                                 f->is_frameless, first_new * sizeof(bool));
}
