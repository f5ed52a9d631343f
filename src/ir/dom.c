/* dom.c: dominators by Georgiadis's Semi-NCA.
 *
 * Semidominators are found as Lengauer and Tarjan do, with path compression. A block's dominator is
 * then the nearest ancestor of its search parent that is not below its semidominator. */
#include "ir/dom.h"
#include "ir/cfg.h"

/* Everything here is indexed by, and holds, numbers in the search's preorder. */
typedef struct {
    uint32_t *ancestor;
    uint32_t *least; /* the least semidominator on the path up to, but without, the ancestor */
    uint32_t *path;
} Forest;

/* The nodes above `current` are the ones already linked to their parents. */
static uint32_t least_on_path(Forest *forest, uint32_t node, uint32_t current) {
    uint32_t length = 0;
    for (uint32_t step = node; forest->ancestor[step] > current; step = forest->ancestor[step])
        forest->path[length++] = step;
    while (length) {
        uint32_t step = forest->path[--length], above = forest->ancestor[step];
        if (forest->least[above] < forest->least[step])
            forest->least[step] = forest->least[above];
        forest->ancestor[step] = forest->ancestor[above];
    }
    return forest->least[node];
}

static uint32_t *find_semidominators(Arena *arena, const Func *fn, const CfgSearch *search) {
    uint32_t size = search->count + 1;
    uint32_t *semi = ARENA_RAW(arena, uint32_t, size);
    Forest forest = {ARENA_RAW(arena, uint32_t, size), ARENA_RAW(arena, uint32_t, size),
                     ARENA_RAW(arena, uint32_t, size)};
    for (uint32_t node = search->count; node > 1; node--) {
        uint32_t best = search->parent[node];
        VEC_FOR_EACH (pred, &ir_block(fn, search->preorder[node])->preds) {
            uint32_t candidate = search->number[*pred];
            if (candidate > node)
                candidate = least_on_path(&forest, candidate, node);
            if (candidate && candidate < best)
                best = candidate;
        }
        semi[node] = forest.least[node] = best;
        forest.ancestor[node] = search->parent[node];
    }
    return semi;
}

/* Myers's skew-binary leaps, by which any ancestor is found in a logarithmic number of steps. */
typedef struct {
    uint32_t parent, leap, depth;
} Rung;

static Rung rung_below(const Rung *rungs, uint32_t parent) {
    const Rung *near = &rungs[parent], *far = &rungs[near->leap];
    bool are_equal = near->depth - far->depth == far->depth - rungs[far->leap].depth;
    return (Rung){parent, are_equal ? far->leap : parent, near->depth + 1};
}

static void find_parents(Arena *arena, const Func *fn, const CfgSearch *search, DomTree *tree) {
    const uint32_t *semi = find_semidominators(arena, fn, search);
    Rung *rungs = ARENA_RAW(arena, Rung, search->count + 1);
    rungs[1] = (Rung){.leap = 1};
    for (uint32_t node = 2; node <= search->count; node++) {
        uint32_t above = search->parent[node];
        while (above > semi[node])
            above = rungs[above].leap > semi[node] ? rungs[above].leap : rungs[above].parent;
        rungs[node] = rung_below(rungs, above);
        tree->parent[search->preorder[node]] = search->preorder[above];
        tree->depth[search->preorder[node]] = rungs[node].depth;
    }
}

static void link_children(DomTree *tree) {
    for (uint32_t i = tree->order.count; i-- > 1;) {
        BlockId block = tree->order.items[i], parent = tree->parent[block];
        tree->next_sibling[block] = tree->first_child[parent];
        tree->first_child[parent] = block;
    }
}

static void number_walk(DomTree *tree) {
    uint32_t clock = 0;
    for (BlockId block = ENTRY_BLOCK; block;) {
        tree->enter[block] = ++clock;
        BlockId next = tree->first_child[block];
        for (; block && !next; block = tree->parent[block]) {
            tree->leave[block] = ++clock;
            next = tree->next_sibling[block];
        }
        block = next;
    }
}

DomTree *dom_build(Arena *arena, const Func *fn) {
    CfgSearch search = cfg_search(fn, arena);
    uint32_t size = fn->blocks.count;
    DomTree *tree = ARENA_RAW(arena, DomTree, 1);
    *tree = (DomTree){.order = search.order,
                      .parent = ARENA_ARRAY(arena, BlockId, size),
                      .first_child = ARENA_ARRAY(arena, BlockId, size),
                      .next_sibling = ARENA_ARRAY(arena, BlockId, size),
                      .depth = ARENA_ARRAY(arena, uint32_t, size),
                      .enter = ARENA_ARRAY(arena, uint32_t, size),
                      .leave = ARENA_ARRAY(arena, uint32_t, size)};
    find_parents(arena, fn, &search, tree);
    link_children(tree);
    number_walk(tree);
    return tree;
}
