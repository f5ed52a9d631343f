/* split_uses.c: the last resort for a bundle: memory, but for runs of uses within a block.
 *
 * A bundle of several blocks gives runs that only fixed registers break, and that may evict. One
 * within a block gives runs for which a register is free. A use that is left alone is folded into
 * its instruction, or gets a bundle that nothing larger can evict. */
#include "back/alloc/allocator.h"

static const float SMALLEST_WEIGHT = 1e30f;

static Pos use_end(const Use *use) {
    return use->flags & USE_WRITES ? gap_after(use->pos) : use->pos + 1;
}

static void add_part(Allocator *a, const Bundle *whole, Range range, const Use *first,
                     const Use *end, Stage stage) {
    Range *ranges = ARENA_RAW(a->arena, Range, 1);
    *ranges = range;
    Bundle *part = bundle_part(a, whole, ranges, 1, first, (uint32_t)(end - first));
    part->stage = stage;
    /* Among operands of one instruction, the one with the least choice goes first. */
    if (stage == STAGE_SMALLEST)
        part->weight = SMALLEST_WEIGHT /
                       (float)(4 * regset_count(part->usable) + 3 - part->length) *
                       (float)whole->web->span;
    bundle_enqueue(a, part);
}

/* Deals with the uses at one position, and gives the next. */
static const Use *isolate(Allocator *a, const Bundle *whole, const Use *first, const Use *end) {
    const Use *use = first, *operand = NULL;
    unsigned operand_count = 0;
    Range range = {first->pos, first->pos};
    for (; use < end && use->pos == first->pos; use++) {
        if (use->flags & USE_NEEDS_REGISTER) {
            operand = use;
            operand_count++;
            range.to = pos_max(range.to, use_end(use));
        }
    }
    Step *step = &a->steps[first->pos / 2];
    if (operand_count == 1 && (operand->flags & USE_MAY_FOLD) && !step->has_folded)
        step->has_folded = true;
    else if (operand_count)
        add_part(a, whole, range, first, use, STAGE_SMALLEST);
    return use;
}

Range use_surroundings(const Use *use, Range live) {
    return (Range){pos_max(gap_before(use->pos), live.from), pos_min(gap_after(use->pos), live.to)};
}

const Use *run_end(const Allocator *a, const Bundle *whole, Range live, const Use *first,
                   const Use *end, bool avoids_others) {
    const Web *web = whole->web;
    RegSet choices = bundle_any_register(a, web);
    if (avoids_others)
        choices = regset_avoiding(choices, a->unsaved, web->span);
    Pos start = use_surroundings(first, live).from, reached = start;
    const Use *step_start = first;
    for (const Use *use = first; use < end; use++) {
        if (use->pos >= reached)
            step_start = use;
        Range added = {reached, use_surroundings(use, live).to};
        if (is_too_long(a, added.to - start))
            return step_start;
        RegSet busy = register_map_query(&a->fixed, added);
        if (avoids_others)
            busy = regset_or(busy, register_map_query(&a->occupancy.taken, added));
        choices = regset_avoiding(choices, busy, web->span);
        if (use->reg_class)
            choices = regset_and(choices, a->mf->target->classes[use->reg_class].firsts);
        if (regset_is_empty(choices))
            return step_start;
        reached = added.to;
    }
    return end;
}

/* A move can read from memory as well as a load before it could. */
static bool may_start_run(const Use *use, const Use *first) {
    bool is_moved_out = (use->flags & USE_READS) && !(use->flags & USE_NEEDS_REGISTER);
    return !is_moved_out && (use == first || use[-1].pos / 2 != use->pos / 2);
}

/* The uses are all in one block, and `live` is the bundle's range around them. */
static void split_in_block(Allocator *a, const Bundle *whole, Range live, const Use *first,
                           const Use *end) {
    bool is_local = bundle_is_local(a, whole);
    bool makes_runs = !is_local || a->split_budget > 0;
    for (const Use *use = first; use < end;) {
        const Use *stop = use;
        if (makes_runs && may_start_run(use, first))
            stop = run_end(a, whole, live, use, end, is_local);
        if (stop > use && stop[-1].pos / 2 > use->pos / 2) {
            Range range = {use_surroundings(use, live).from, use_surroundings(stop - 1, live).to};
            if (range.to - range.from < whole->length) {
                add_part(a, whole, range, use, stop, STAGE_FIRST);
                use = stop;
                continue;
            }
        }
        use = isolate(a, whole, use, end);
    }
}

void split_at_uses(Allocator *a, const Bundle *bundle) {
    const Range *range = bundle->ranges;
    const Use *end = bundle->uses + bundle->use_count;
    a->split_budget -= bundle->use_count;
    for (const Use *first = bundle->uses, *use = first; first < end; first = use) {
        while (range->to <= first->pos)
            range++;
        Pos limit = pos_min(range->to, block_end(a, block_at(a, first->pos)));
        while (use < end && use->pos < limit)
            use++;
        split_in_block(a, bundle, *range, first, use);
    }
}
