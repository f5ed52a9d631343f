/* merges.c: the iterated dominance frontier, after Cytron and others.
 *
 * Where blocks form a ladder, that of a short-lived variable runs to the function's end. So a long
 * search is raced by one for the blocks where the variable is live, and then keeps to those. If the
 * frontiers themselves outgrow the function, the live blocks alone decide. */
#include "ir/merges.h"

enum { SHORT_SEARCH = 16, FRONTIER_PER_BLOCK = 8, SMALL_FRONTIERS = 1 << 14 };

/* Stale unless `search` is the current one. */
typedef struct {
    uint32_t search;
    bool writes, merges, is_live;
    BlockId source; /* without frontiers: the write or merge that reaches its end */
} Mark;

struct MergeFinder {
    Arena *arena;
    const Func *fn;
    const DomTree *dom;
    IndexVec *frontiers; /* by block; null if they are too large */
    uint32_t *positions; /* if so: by block, in reverse postorder */
    Mark *marks;         /* by block */
    uint32_t search;
    IndexVec merges, live;
    uint32_t live_done; /* the live blocks whose predecessors have been looked at */
};

static IndexVec *find_frontiers(Arena *arena, const Func *fn, const DomTree *dom) {
    IndexVec *frontiers = ARENA_ARRAY(arena, IndexVec, fn->blocks.count);
    int64_t room = (int64_t)FRONTIER_PER_BLOCK * fn->blocks.count + SMALL_FRONTIERS;
    VEC_FOR_EACH (join, &dom->order) {
        VEC_FOR_EACH (pred, &ir_block(fn, *join)->preds) {
            for (BlockId runner = *pred; dom->enter[runner] && runner != dom->parent[*join];
                 runner = dom->parent[runner], room--) {
                if (frontiers[runner].count && VEC_LAST(&frontiers[runner]) == *join)
                    break;
                VEC_PUSH(arena, &frontiers[runner], *join);
            }
        }
        if (room < 0)
            return NULL;
    }
    return frontiers;
}

MergeFinder *merges_new(Arena *arena, const Func *fn, const DomTree *dom) {
    MergeFinder *m = ARENA_RAW(arena, MergeFinder, 1);
    *m = (MergeFinder){.arena = arena,
                       .fn = fn,
                       .dom = dom,
                       .frontiers = find_frontiers(arena, fn, dom),
                       .marks = ARENA_ARRAY(arena, Mark, fn->blocks.count)};
    if (m->frontiers)
        return m;
    m->positions = ARENA_RAW(arena, uint32_t, fn->blocks.count);
    for (uint32_t i = 0; i < dom->order.count; i++)
        m->positions[dom->order.items[i]] = i;
    return m;
}

static Mark *mark_of(const MergeFinder *m, BlockId block) {
    if (m->marks[block].search != m->search)
        m->marks[block] = (Mark){.search = m->search};
    return &m->marks[block];
}

static void note_merge(MergeFinder *m, BlockId block) {
    Mark *mark = mark_of(m, block);
    if (!mark->merges)
        VEC_PUSH(m->arena, &m->merges, block);
    mark->merges = true;
}

static void note_live(MergeFinder *m, BlockId block) {
    Mark *mark = mark_of(m, block);
    if (!mark->is_live && m->dom->enter[block])
        VEC_PUSH(m->arena, &m->live, block);
    mark->is_live = true;
}

static void start_liveness(MergeFinder *m, IndexVec readers) {
    m->live.count = m->live_done = 0;
    VEC_FOR_EACH (reader, &readers)
        note_live(m, *reader);
}

/* One step of the search. False if it is complete. */
static bool spread_liveness(MergeFinder *m) {
    if (m->live_done == m->live.count)
        return false;
    const Block *block = ir_block(m->fn, m->live.items[m->live_done++]);
    VEC_FOR_EACH (pred, &block->preds)
        if (!mark_of(m, *pred)->writes)
            note_live(m, *pred);
    return true;
}

static void follow_frontiers(MergeFinder *m, IndexVec writers, IndexVec readers) {
    VEC_FOR_EACH (writer, &writers)
        VEC_FOR_EACH (join, &m->frontiers[*writer])
            note_merge(m, *join);
    for (uint32_t i = 0; i < m->merges.count; i++) {
        if (i == SHORT_SEARCH)
            start_liveness(m, readers);
        bool knows_liveness = i >= SHORT_SEARCH && !spread_liveness(m);
        const IndexVec *frontier = &m->frontiers[m->merges.items[i]];
        VEC_FOR_EACH (join, frontier)
            if (!knows_liveness || mark_of(m, *join)->is_live)
                note_merge(m, *join);
    }
}

static int compare_positions(const void *left, const void *right, void *positions) {
    const uint32_t *position_of = positions;
    return (int)position_of[*(const BlockId *)left] - (int)position_of[*(const BlockId *)right];
}

/* The one source that all ways into a block agree on, or else 0. A way back has none yet, but
 * brings nothing new to a loop that comes after all writes. */
static BlockId common_source(const MergeFinder *m, BlockId block, bool is_after_writes) {
    BlockId common = 0;
    VEC_FOR_EACH (pred, &ir_block(m->fn, block)->preds) {
        if (!m->dom->enter[*pred] || (is_after_writes && dom_dominates(m->dom, block, *pred)))
            continue;
        const Mark *mark = mark_of(m, *pred);
        BlockId source = mark->writes ? *pred : mark->source;
        if (!source || (common && source != common))
            return 0;
        common = source;
    }
    return common;
}

static void follow_live_blocks(MergeFinder *m, IndexVec writers, IndexVec readers) {
    uint32_t last_write = 0;
    VEC_FOR_EACH (writer, &writers)
        last_write = m->positions[*writer] > last_write ? m->positions[*writer] : last_write;
    start_liveness(m, readers);
    while (spread_liveness(m))
        continue;
    if (m->live.count > 1)
        qsort_r(m->live.items, m->live.count, sizeof(BlockId), compare_positions, m->positions);
    VEC_FOR_EACH (block, &m->live) {
        BlockId source = common_source(m, *block, m->positions[*block] > last_write);
        mark_of(m, *block)->source = source ? source : *block;
        if (!source && *block != ENTRY_BLOCK)
            note_merge(m, *block);
    }
}

static bool comes_before_all(const DomTree *dom, BlockId writer, IndexVec readers) {
    VEC_FOR_EACH (reader, &readers)
        if (*reader == writer || !dom_dominates(dom, writer, *reader))
            return false;
    return true;
}

IndexVec merges_find(MergeFinder *m, IndexVec writers, IndexVec readers) {
    m->search++;
    m->merges.count = 0;
    if (writers.count == 1 && comes_before_all(m->dom, writers.items[0], readers))
        return m->merges;
    VEC_FOR_EACH (writer, &writers)
        mark_of(m, *writer)->writes = true;
    if (m->frontiers)
        follow_frontiers(m, writers, readers);
    else
        follow_live_blocks(m, writers, readers);
    return m->merges;
}
