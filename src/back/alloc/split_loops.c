/* split_loops.c: lets the parts of a bundle that are in crowded loops compete on their own.
 *
 * A long bundle is light even if one loop uses it heavily. Alone, that part can evict a value
 * that merely passes through the loop. Each split goes one level of loops deeper. */
#include "back/alloc/allocator.h"

typedef struct {
    Allocator *a;
    const Bundle *bundle;
    CutVec cuts;
    uint32_t group_count;

    /* The loop at hand, whose cuts start at `first_cut`. */
    uint32_t first_cut;
    const Use *next_use;
    bool is_used;
} LoopSplitter;

static uint32_t depth_at(const Allocator *a, BlockId block) {
    return block_of(a, block)->loop_depth;
}

/* Gives false if the bundle is at one depth throughout. */
static bool find_outer_depth(Allocator *a, const Bundle *bundle, uint32_t *outer) {
    uint32_t deepest = 0;
    *outer = UINT32_MAX;
    for (const Range *range = bundle->ranges; range < bundle->ranges + bundle->range_count; range++)
        for (BlockId b = block_at(a, range->from); a->block_start[b] < range->to; b++) {
            *outer = depth_at(a, b) < *outer ? depth_at(a, b) : *outer;
            deepest = depth_at(a, b) > deepest ? depth_at(a, b) : deepest;
        }
    return deepest > *outer;
}

static void extend_loop(LoopSplitter *s, Range range) {
    const Use *end = s->bundle->uses + s->bundle->use_count;
    while (s->next_use < end && s->next_use->pos < range.from)
        s->next_use++;
    s->is_used |= s->next_use < end && s->next_use->pos < range.to;
    if (s->cuts.count > s->first_cut && VEC_LAST(&s->cuts).to == range.from)
        VEC_LAST(&s->cuts).to = range.to;
    else
        VEC_PUSH(s->a->arena, &s->cuts, (Cut){range.from, range.to, s->group_count + 1});
}

/* Whether other bundles hold every register that fixed uses would allow in the loop. */
static bool is_crowded(const LoopSplitter *s) {
    RegSet fixed = {0}, taken = {0};
    for (uint32_t i = s->first_cut; i < s->cuts.count; i++) {
        Range range = {s->cuts.items[i].from, s->cuts.items[i].to};
        fixed = regset_or(fixed, register_map_query(&s->a->fixed, range));
        taken = regset_or(taken, register_map_query(&s->a->occupancy.taken, range));
    }
    unsigned span = s->bundle->web->span;
    RegSet usable = regset_avoiding(s->bundle->suitable, fixed, span);
    return !regset_is_empty(usable) && (regset_is_empty(regset_avoiding(usable, taken, span)) ||
                                        bundle_is_choosy(s->a, s->bundle));
}

static void close_loop(LoopSplitter *s) {
    if (s->is_used && is_crowded(s)) {
        s->group_count++;
        s->first_cut = s->cuts.count;
    }
    s->cuts.count = s->first_cut;
    s->is_used = false;
}

bool split_off_loops(Allocator *a, const Bundle *bundle) {
    uint32_t outer;
    if (!find_outer_depth(a, bundle, &outer))
        return false;
    LoopSplitter s = {.a = a, .bundle = bundle, .next_use = bundle->uses};
    for (const Range *range = bundle->ranges; range < bundle->ranges + bundle->range_count; range++)
        for (BlockId b = block_at(a, range->from); a->block_start[b] < range->to; b++) {
            a->split_budget--;
            if (depth_at(a, b) == outer)
                close_loop(&s);
            else
                extend_loop(&s, (Range){pos_max(range->from, a->block_start[b]),
                                        pos_min(range->to, block_end(a, b))});
        }
    close_loop(&s);
    if (!s.group_count)
        return false;
    Bundle **parts = bundle_divide(a, bundle, &s.cuts, s.group_count);
    for (uint32_t g = 0; g <= s.group_count; g++)
        bundle_enqueue(a, parts[g]);
    return true;
}
