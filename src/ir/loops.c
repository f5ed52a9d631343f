/* loops.c: natural loops, found innermost first by walking back from the edges into each header. */
#include "ir/loops.h"

enum { MAX_HEIGHT = 24 };

typedef struct {
    Arena *arena;
    const Func *fn;
    const DomTree *dom;
    Loops *loops;
    LoopId *outermost; /* a union-find forest of the loops filled so far */
    IndexVec work;
} Finder;

static bool is_header(const Func *fn, const DomTree *dom, BlockId block) {
    VEC_FOR_EACH (pred, &ir_block(fn, block)->preds)
        if (dom_dominates(dom, block, *pred))
            return true;
    return false;
}

static LoopId find_outermost(LoopId *outermost, LoopId loop) {
    while (outermost[loop] != loop)
        loop = outermost[loop] = outermost[outermost[loop]];
    return loop;
}

static void push_preds_below(Finder *f, BlockId block, BlockId header) {
    VEC_FOR_EACH (pred, &ir_block(f->fn, block)->preds)
        if (dom_dominates(f->dom, header, *pred))
            VEC_PUSH(f->arena, &f->work, *pred);
}

static void fill_loop(Finder *f, LoopId loop) {
    Loop *all = f->loops->loops.items;
    BlockId header = all[loop].header;
    f->outermost[loop] = f->loops->loop_of[header] = loop;
    push_preds_below(f, header, header);
    while (f->work.count) {
        BlockId block = VEC_POP(&f->work);
        if (!f->loops->loop_of[block]) {
            f->loops->loop_of[block] = loop;
            push_preds_below(f, block, header);
            continue;
        }
        LoopId inner = find_outermost(f->outermost, f->loops->loop_of[block]);
        if (inner != loop) {
            f->outermost[inner] = all[inner].parent = loop;
            push_preds_below(f, all[inner].header, header);
        }
    }
}

/* Work grows with the depth of a nest, and backward gotos can make one of any depth. */
static void drop_towering_loops(Arena *arena, const DomTree *dom, Loops *loops) {
    Loop *all = loops->loops.items;
    uint32_t count = loops->loops.count, *heights = ARENA_ARRAY(arena, uint32_t, count);
    for (LoopId loop = count - 1; loop; loop--)
        if (heights[all[loop].parent] <= heights[loop])
            heights[all[loop].parent] = heights[loop] + 1;
    if (heights[0] <= MAX_HEIGHT)
        return;
    LoopId *new_id = ARENA_ARRAY(arena, LoopId, count);
    loops->loops.count = 1;
    for (LoopId loop = 1; loop < count; loop++) {
        if (heights[loop] >= MAX_HEIGHT)
            continue;
        new_id[loop] = loops->loops.count++;
        all[new_id[loop]] = (Loop){.header = all[loop].header, .parent = new_id[all[loop].parent]};
    }
    VEC_FOR_EACH (block, &dom->order)
        loops->loop_of[*block] = new_id[loops->loop_of[*block]];
}

Loops *loops_find(Arena *arena, const Func *fn, const DomTree *dom) {
    Loops *loops = ARENA_NEW(arena, Loops);
    loops->loop_of = ARENA_ARRAY(arena, LoopId, fn->blocks.count);
    VEC_PUSH(arena, &loops->loops, (Loop){.header = ENTRY_BLOCK, .blocks = dom->order});
    VEC_FOR_EACH (block, &dom->order)
        if (is_header(fn, dom, *block))
            VEC_PUSH(arena, &loops->loops, (Loop){.header = *block});

    Loop *all = loops->loops.items;
    Finder finder = {arena, fn, dom, loops, ARENA_RAW(arena, LoopId, loops->loops.count), {0}};
    for (LoopId loop = loops->loops.count - 1; loop; loop--)
        fill_loop(&finder, loop);
    drop_towering_loops(arena, dom, loops);
    for (LoopId loop = 1; loop < loops->loops.count; loop++)
        all[loop].depth = all[all[loop].parent].depth + 1;
    VEC_FOR_EACH (block, &dom->order)
        for (LoopId loop = loops->loop_of[*block]; loop; loop = all[loop].parent)
            VEC_PUSH(arena, &all[loop].blocks, *block);
    return loops;
}

bool loops_contain(const Loops *loops, LoopId loop, BlockId block) {
    LoopId inner = loops->loop_of[block];
    while (inner > loop)
        inner = loops->loops.items[inner].parent;
    return inner == loop;
}
