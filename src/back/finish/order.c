/* order.c: the order of the blocks.
 *
 * Each block is promised to the predecessor that gains most by falling into it. The layout then
 * follows the heaviest edge whose target is not promised elsewhere, and where there is none it
 * starts again at the earliest block left in the same loop, or else in the function. Cold blocks
 * get the same treatment after all the others. Each step places a block, or passes one over once.
 *
 * A loop whose last block would jump back is entered in the middle, so that its test comes last. */
#include "back/finish/finish.h"

/* A fall-through saves a whole jump, but only the taking of a branch. */
static const float JUMP_GAIN = 3;
/* After so many blocks in a row, those that they passed by come next, while branches reach them. */
enum { LONGEST_CHAIN = 1024 };

typedef struct {
    BlockId owner; /* the predecessor to which it is promised */
    float gain;    /* of that predecessor */
    BlockId latch; /* of a loop's header: the block that jumps back to it most often */
    BlockId last_pred;
    uint32_t pred_count;
    bool is_placed, is_passed_over;
} Placement;

typedef struct {
    Finisher *f;
    const Flow *flows;
    Placement *blocks;
    BlockId *loop_cursors; /* by loop; no block before it is left */
    bool takes_cold;
    uint32_t chain_length;
    IndexVec order;
} Layout;

static bool leaves_loop(const Layout *l, BlockId from, BlockId to) {
    return block_at(l->f, to)->loop_depth < block_at(l->f, from)->loop_depth;
}

/* A branch that has no opposite can fall only into its second successor. If that leaves the loop,
 * the jump that it then takes is rare, and keeps the loop together. */
static bool cannot_fall(const Layout *l, BlockId from, uint32_t way) {
    const MBlock *block = block_at(l->f, from);
    return way == 0 && block_ends_in(block, MIF_BRANCH) &&
           !l->f->mf->target->forms[VEC_LAST(&block->insts)->form].inverse &&
           !leaves_loop(l, from, block->succs.items[1]) && l->flows[block->succs.items[1]].is_warm;
}

static void claim(Layout *l, BlockId from, uint32_t way) {
    const MBlock *block = block_at(l->f, from);
    BlockId to = block->succs.items[way];
    Placement *target = &l->blocks[to];
    target->pred_count++;
    target->last_pred = from;
    if (block_ends_in(block, MIF_INDIRECT) || l->flows[from].is_warm != l->flows[to].is_warm ||
        cannot_fall(l, from, way))
        return;
    bool jumps = block->succs.count == 1;
    float gain = l->flows[from].weights[way] * (jumps ? JUMP_GAIN : 1);
    if (to > from && gain >= target->gain) {
        target->owner = from;
        target->gain = gain;
    } else if (to < from && jumps &&
               (!target->latch || block->frequency >= block_at(l->f, target->latch)->frequency)) {
        target->latch = from;
    }
}

static bool is_wanted(const Layout *l, BlockId id) {
    const Flow *flow = &l->flows[id];
    return !l->blocks[id].is_placed && flow->is_reachable && (flow->is_warm || l->takes_cold);
}

/* The successor that stays in the loop, if the block's other one leaves it; or 0. */
static BlockId way_past_exit(const Layout *l, BlockId id) {
    const MBlock *block = block_at(l->f, id);
    if (!block_ends_in(block, MIF_BRANCH))
        return 0;
    const BlockId *succs = block->succs.items;
    for (uint32_t way = 0; way < 2; way++)
        if (leaves_loop(l, id, succs[way]) && l->flows[succs[way]].is_warm)
            return leaves_loop(l, id, succs[1 - way]) ? 0 : succs[1 - way];
    return 0;
}

/* What comes first of the loop that `header` opens; for any other block, itself. */
static BlockId first_of_loop(Layout *l, BlockId header) {
    Placement *placement = &l->blocks[header];
    BlockId latch = placement->latch;
    if (!latch || placement->is_passed_over || !is_wanted(l, latch) ||
        header == l->f->prologue_block ||
        block_at(l->f, latch)->frequency * 2 < block_at(l->f, header)->frequency)
        return header;
    bool follows_test =
        l->blocks[latch].pred_count == 1 && way_past_exit(l, l->blocks[latch].last_pred);
    BlockId first = follows_test ? latch : way_past_exit(l, header);
    if (!first || !is_wanted(l, first))
        return header;
    placement->is_passed_over = true;
    placement->owner = latch;
    return first;
}

static bool may_follow(const Layout *l, BlockId from, uint32_t way) {
    const MBlock *block = block_at(l->f, from);
    BlockId to = block->succs.items[way], owner = l->blocks[to].owner;
    if (!is_wanted(l, to) || (owner && !l->blocks[owner].is_placed))
        return false;
    if (cannot_fall(l, from, way))
        return !is_wanted(l, block->succs.items[1]);
    if (block->succs.count == 1 || !leaves_loop(l, from, to))
        return true;
    return !is_wanted(l, block->succs.items[1 - way]);
}

static BlockId best_successor(const Layout *l, BlockId from) {
    const MBlock *block = block_at(l->f, from);
    if (block_ends_in(block, MIF_INDIRECT))
        return 0;
    BlockId best = 0;
    float best_weight = -1;
    for (uint32_t way = 0; way < block->succs.count; way++) {
        BlockId to = block->succs.items[way];
        float weight = l->flows[from].weights[way];
        if ((weight > best_weight || (weight == best_weight && to < best)) &&
            may_follow(l, from, way)) {
            best = to;
            best_weight = weight;
        }
    }
    return best;
}

/* The earliest block left in a loop, or 0. Loop 0 is the whole function. */
static BlockId earliest_left(Layout *l, uint32_t loop, uint32_t depth) {
    BlockId *cursor = &l->loop_cursors[loop];
    for (; *cursor < l->f->mf->blocks.count; ++*cursor) {
        if (block_at(l->f, *cursor)->loop_depth < depth)
            return 0;
        if (is_wanted(l, *cursor) && !l->blocks[*cursor].is_passed_over)
            return *cursor;
    }
    return 0;
}

static BlockId next_block(Layout *l, BlockId last) {
    const MBlock *block = block_at(l->f, last);
    BlockId next = best_successor(l, last);
    if (l->chain_length >= LONGEST_CHAIN && !l->blocks[next].is_passed_over)
        next = 0;
    l->chain_length = next ? l->chain_length + 1 : 0;
    if (!next && !l->takes_cold)
        next = earliest_left(l, block->loop, block->loop_depth);
    if (!next)
        next = earliest_left(l, 0, 0);
    return next ? first_of_loop(l, next) : 0;
}

static void place_from(Layout *l, BlockId first) {
    for (BlockId id = first; id; id = next_block(l, id)) {
        l->blocks[id].is_placed = true;
        VEC_PUSH(l->f->mf->arena, &l->order, id);
    }
}

IndexVec order_blocks(Finisher *f, const Flow *flows) {
    uint32_t count = f->mf->blocks.count, loop_count = 1;
    VEC_FOR_EACH (block, &f->mf->blocks)
        loop_count = block->loop < loop_count ? loop_count : block->loop + 1;
    Layout l = {.f = f,
                .flows = flows,
                .blocks = ARENA_ARRAY(f->scratch, Placement, count),
                .loop_cursors = ARENA_ARRAY(f->scratch, BlockId, loop_count)};
    VEC_RESERVE(f->mf->arena, &l.order, count);
    for (BlockId id = ENTRY_BLOCK; id < count; id++) {
        const MBlock *block = block_at(f, id);
        if (!l.loop_cursors[block->loop])
            l.loop_cursors[block->loop] = id;
        for (uint32_t way = 0; flows[id].is_reachable && way < block->succs.count; way++)
            claim(&l, id, way);
    }
    place_from(&l, ENTRY_BLOCK);
    l.takes_cold = true;
    l.loop_cursors[0] = ENTRY_BLOCK;
    place_from(&l, earliest_left(&l, 0, 0));
    return l.order;
}
