/* jumps.c: making control follow the edges, now that the blocks have their order.
 *
 * A branch is turned round if its target comes next. An edge that cannot fall through gets a jump,
 * or a copy of its target if that is short and ends in a return or an indirect jump. */
#include "back/finish/finish.h"

enum { MAX_COPIED_INSTS = 10, ALWAYS_COPIED_INSTS = 2 };

/* In runs for each call of the function. */
static const float WORTH_COPYING = 0.1F, WORTH_ALIGNING = 3;

typedef struct {
    Finisher *f;
    const Flow *flows;
    uint8_t *copy_sizes; /* by block: its instructions, if it may be copied; or 0 */
    bool *is_passed;     /* by block: it lies at or before the one in hand */
    bool *is_fallen_into;
    const MInst *jump; /* the model of the rest */
} Linker;

static uint8_t copy_size(const MBlock *block) {
    if (!block_ends_in(block, MIF_RETURN | MIF_INDIRECT))
        return 0;
    uint8_t size = 0;
    VEC_FOR_EACH (inst, &block->insts) {
        size += (*inst)->kind != MI_NOTE;
        if ((*inst)->kind == MI_ASM || (*inst)->flags & MIF_RETURNS_TWICE ||
            size > MAX_COPIED_INSTS)
            return 0;
    }
    return size;
}

static void aim(Linker *l, MInst *inst, BlockId to) {
    FOR_EACH_OPERAND (operand, inst)
        if (operand->kind == MO_BLOCK)
            operand->id = to;
    block_at(l->f, to)->is_jump_target = true;
}

/* Padding that control often runs through would cost more than it saves. */
static void consider_aligning(Linker *l, BlockId to, float weight) {
    MBlock *block = block_at(l->f, to);
    if (optimizes_for_speed(l->f) && l->is_passed[to] && l->flows[to].is_warm &&
        weight >= WORTH_ALIGNING && (!l->is_fallen_into[to] || weight * 3 > block->frequency * 2))
        block->is_aligned = true;
}

static void emit_jump(Linker *l, MInstVec *out, BlockId to) {
    MFunc *mf = l->f->mf;
    uint32_t first = out->count;
    if (l->jump) {
        VEC_PUSH(mf->arena, out, mir_clone(mf, l->jump));
    } else {
        Rtx *label = rtx_leaf(mf->arena, OP_LABEL, l->f->machine->layout.pointer_mode, to, 0);
        emit_tree(l->f, out, rtx_unary(mf->arena, OP_JUMP, MODE_VOID, label), NO_REG);
        VEC_LAST(out)->flags |= MIF_JUMP;
        l->jump = out->count == first + 1 ? VEC_LAST(out) : NULL;
    }
    for (uint32_t i = first; i < out->count; i++)
        aim(l, out->items[i], to);
}

static bool should_copy(const Linker *l, BlockId from, BlockId to, float weight) {
    const Finisher *f = l->f;
    uint32_t size = l->copy_sizes[to];
    if (size == 0 || f->is_frameless[from] != f->is_frameless[to])
        return false;
    if (size == 1 || !optimizes_for_speed(f))
        return size == 1;
    /* Each copy of an indirect jump is predicted by itself. */
    return size <= ALWAYS_COPIED_INSTS || weight >= WORTH_COPYING ||
           (l->flows[from].is_warm && block_ends_in(block_at(f, to), MIF_INDIRECT));
}

static void go_to(Linker *l, BlockId from, uint32_t way, BlockId next) {
    MBlock *block = block_at(l->f, from);
    BlockId to = block->succs.items[way];
    float weight = l->flows[from].weights[way];
    if (to == next) {
        l->is_fallen_into[to] = true;
    } else if (should_copy(l, from, to, weight)) {
        VEC_FOR_EACH (inst, &block_at(l->f, to)->insts)
            VEC_PUSH(l->f->mf->arena, &block->insts, mir_clone(l->f->mf, *inst));
    } else {
        emit_jump(l, &block->insts, to);
        consider_aligning(l, to, weight);
    }
}

static void link_branch(Linker *l, BlockId from, BlockId next) {
    const MBlock *block = block_at(l->f, from);
    const BlockId *succs = block->succs.items;
    const float *weights = l->flows[from].weights;
    MInst *branch = VEC_LAST(&block->insts);
    FormId inverse = l->f->mf->target->forms[branch->form].inverse;
    bool turns = inverse && succs[1] != next && (succs[0] == next || weights[1] > weights[0]);
    uint32_t taken = turns ? 1 : 0;
    if (turns)
        branch->form = inverse;
    aim(l, branch, succs[taken]);
    consider_aligning(l, succs[taken], weights[taken]);
    go_to(l, from, 1 - taken, next);
}

/* Those that only their copies stand for now. */
static void drop_unused_blocks(const Linker *l, IndexVec *order) {
    uint32_t kept = 0;
    VEC_FOR_EACH (id, order) {
        const MBlock *block = block_at(l->f, *id);
        if (*id == ENTRY_BLOCK || l->is_fallen_into[*id] || block->is_jump_target ||
            block->labels.count > 0)
            order->items[kept++] = *id;
    }
    order->count = kept;
}

static bool goes_on(const MBlock *block) {
    if (block_ends_in(block, MIF_ENDS))
        return mir_may_go_on(VEC_LAST(&block->insts));
    return block->succs.count == 1;
}

void link_blocks(Finisher *f, const Flow *flows, IndexVec *order) {
    uint32_t count = f->mf->blocks.count;
    Linker l = {.f = f,
                .flows = flows,
                .copy_sizes = ARENA_ARRAY(f->scratch, uint8_t, count),
                .is_passed = ARENA_ARRAY(f->scratch, bool, count),
                .is_fallen_into = ARENA_ARRAY(f->scratch, bool, count)};
    if (f->options->level > 0)
        VEC_FOR_EACH (id, order)
            l.copy_sizes[*id] = copy_size(block_at(f, *id));
    for (uint32_t i = 0; i < order->count; i++) {
        BlockId id = order->items[i], next = i + 1 < order->count ? order->items[i + 1] : 0;
        const MBlock *block = block_at(f, id);
        l.is_passed[id] = true;
        if (block_ends_in(block, MIF_BRANCH))
            link_branch(&l, id, next);
        else if (goes_on(block))
            go_to(&l, id, 0, next);
    }
    drop_unused_blocks(&l, order);
}
