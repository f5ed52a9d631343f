/* split_classes.c: parts the uses that take only a few registers from the rest of a bundle.
 *
 * The rest can then have any register, and the value is copied to one of the few for each run of
 * those uses. Finishing removes the copies back that change nothing. */
#include "back/alloc/allocator.h"

static bool is_choosy(const Allocator *a, const Bundle *bundle, const Use *use) {
    RegSet all = bundle_any_register(a, bundle->web);
    return use->reg_class &&
           !regset_is_empty(regset_minus(all, a->mf->target->classes[use->reg_class].firsts));
}

bool bundle_is_choosy(const Allocator *a, const Bundle *bundle) {
    return !regset_is_empty(regset_minus(bundle_any_register(a, bundle->web), bundle->suitable));
}

/* From `first` to the last choosy use that one free register could serve with it. */
static Range run_from(const Allocator *a, const Bundle *bundle, Range live, const Use *first) {
    const Use *end = first, *last = first;
    Pos limit = pos_min(live.to, block_end(a, block_at(a, first->pos)));
    while (end < bundle->uses + bundle->use_count && end->pos < limit)
        end++;
    end = run_end(a, bundle, live, first, end, true);
    for (const Use *use = first; use < end; use++)
        last = is_choosy(a, bundle, use) ? use : last;
    return (Range){use_surroundings(first, live).from, use_surroundings(last, live).to};
}

static CutVec find_runs(Allocator *a, const Bundle *bundle) {
    CutVec cuts = {0};
    const Range *live = bundle->ranges;
    for (const Use *use = bundle->uses; use < bundle->uses + bundle->use_count; use++) {
        if ((cuts.count && use->pos < VEC_LAST(&cuts).to) || !is_choosy(a, bundle, use))
            continue;
        while (live->to <= use->pos)
            live++;
        Range run = run_from(a, bundle, *live, use);
        VEC_PUSH(a->arena, &cuts, (Cut){run.from, run.to, cuts.count + 1});
    }
    return cuts;
}

static bool covers(const Bundle *bundle, Pos pos) {
    uint32_t index = range_search(bundle->ranges, bundle->range_count, pos);
    return index < bundle->range_count && bundle->ranges[index].from <= pos;
}

/* In memory, the rest would cost a load before each run, and a store after one that writes. */
static void charge_for_runs(Allocator *a, Bundle *rest, Bundle *const *runs, uint32_t count) {
    Use *uses = ARENA_RAW(a->arena, Use, rest->use_count + 2 * count), *end = uses;
    const Use *old = rest->uses, *old_end = old + rest->use_count;
    for (uint32_t i = 0; i < count; i++) {
        Range run = runs[i]->ranges[0];
        Use move = {.frequency = a->frequency[block_at(a, run.from)], .hint = NO_REG};
        for (; old < old_end && old->pos < run.from; old++)
            *end++ = *old;
        if (covers(rest, run.from - 1) && (runs[i]->uses[0].flags & USE_READS)) {
            *end = move;
            end->pos = run.from - 1;
            end++->flags = USE_READS;
        }
        bool writes = false;
        for (uint32_t k = 0; k < runs[i]->use_count; k++)
            writes |= runs[i]->uses[k].flags & USE_WRITES;
        if (writes && covers(rest, run.to) && block_at(a, run.to) == block_at(a, run.from)) {
            *end = move;
            end++->pos = run.to;
        }
    }
    for (; old < old_end; old++)
        *end++ = *old;
    bundle_init(a, rest, rest->web, rest->ranges, rest->range_count, uses, (uint32_t)(end - uses));
}

bool split_by_class(Allocator *a, const Bundle *bundle) {
    if (!bundle_is_choosy(a, bundle))
        return false;
    a->split_budget -= bundle->use_count;
    CutVec cuts = find_runs(a, bundle);
    if (cuts.items[0].to - cuts.items[0].from == bundle->length)
        return false;
    Bundle **parts = bundle_divide(a, bundle, &cuts, cuts.count);
    if (parts[0])
        charge_for_runs(a, parts[0], parts + 1, cuts.count);
    for (uint32_t g = !parts[0]; g <= cuts.count; g++)
        bundle_enqueue(a, parts[g]);
    return true;
}
