/* coalesce.c: joins values into webs, so that the moves between them vanish.
 *
 * The two ends of each tie and of each phi's edge are joined unless they are live together, the
 * most frequent first. Splitting undoes what proves to be too much. */
#include "back/alloc/allocator.h"

typedef struct {
    float frequency;
    uint32_t order;
    VReg to, from;
} Affinity;

typedef VEC(Affinity) AffinityVec;

static bool dies_at(const Virtual *value, Pos pos) {
    const Range *range = range_at(value, pos);
    return range && range->to == pos + 1;
}

static unsigned count_uses(const MInst *inst, VReg vreg) {
    unsigned count = 0;
    for (uint32_t i = 0; i < inst->operand_count; i++)
        count += inst->operands[i].kind == MO_REG && inst->operands[i].id == vreg;
    return count;
}

/* Ties the operand that dies here. If both do, it takes the one that may go round a loop. */
static void commute(const Allocator *a, const Step *step, Pos pos) {
    const MInst *inst = step->inst;
    const Form *form = &a->mf->target->forms[inst->form];
    if (inst->kind != MI_FORM || !(form->flags & FORM_COMMUTES))
        return;
    MOperand *tied = &inst->operands[step->tied_use], *other = &inst->operands[form->commutes_with];
    if (!is_virtual(a, other) || other->reg != NO_REG || other->part || tied->part)
        return;
    const Virtual *kept = &a->virtuals[tied->id], *rival = &a->virtuals[other->id];
    if (kept->recipe || rival->recipe || !dies_at(rival, pos) || count_uses(inst, tied->id) > 1 ||
        count_uses(inst, other->id) > 1)
        return;
    if (!dies_at(kept, pos) || (rival->is_carried && !kept->is_carried)) {
        VReg id = tied->id;
        tied->id = other->id;
        other->id = id;
    }
}

/* If the value dies here and only moves read it, it ends in the gap before. */
static void end_in_gap(Allocator *a, const Step *step, VReg vreg, Pos pos) {
    Virtual *value = &a->virtuals[vreg];
    if (!dies_at(value, pos))
        return;
    for (uint32_t i = 0; i < step->inst->operand_count; i++) {
        const MOperand *operand = &step->inst->operands[i];
        if (operand->kind == MO_REG && operand->id == vreg && !is_moved_in(step, i))
            return;
    }
    Range *range = range_at(value, pos);
    range->to = pos;
    if (range->from == pos)
        value->range_count = 0; /* it arrived in this same gap */
}

static void settle_ties(Allocator *a, uint32_t index, AffinityVec *ties) {
    const Step *step = &a->steps[index];
    commute(a, step, 2 * index);
    const MOperand *operands = step->inst->operands;
    for (uint32_t i = step->tied_use; i < step->inst->operand_count; i++) {
        const MOperand *use = &operands[i];
        if (!is_virtual(a, use) || use->tied == NO_OPERAND || (use->role & ROLE_DEF) ||
            use->reg != NO_REG || a->virtuals[use->id].recipe)
            continue;
        VReg def = operands[use->tied].id;
        end_in_gap(a, step, use->id, 2 * index);
        if (range_at(&a->virtuals[use->id], 2 * index))
            continue;
        a->virtuals[def].is_carried = a->virtuals[use->id].is_carried;
        VEC_PUSH(a->arena, ties, (Affinity){.to = def, .from = use->id});
    }
}

static void collect_phis(Allocator *a, BlockId b, AffinityVec *edges) {
    const MBlock *block = block_of(a, b);
    for (uint32_t p = 0, count = phi_count(block); p < count; p++) {
        const MOperand *operands = block->insts.items[p]->operands;
        for (uint32_t i = 0; i < block->preds.count; i++)
            if (!a->virtuals[operands[i + 1].id].recipe)
                VEC_PUSH(a->arena, edges,
                         (Affinity){a->frequency[block->preds.items[i]], edges->count,
                                    operands[0].id, operands[i + 1].id});
    }
}

static int compare_affinities(const void *left, const void *right) {
    const Affinity *x = left, *y = right;
    if (x->frequency != y->frequency)
        return x->frequency > y->frequency ? -1 : 1;
    return x->order < y->order ? -1 : 1;
}

static VReg find_web(Allocator *a, VReg vreg) {
    while (a->virtuals[vreg].web != vreg)
        vreg = a->virtuals[vreg].web = a->virtuals[a->virtuals[vreg].web].web;
    return vreg;
}

static bool overlap(const RangeVec *large, const RangeVec *small) {
    uint32_t at = 0;
    VEC_FOR_EACH (range, small) {
        at += range_search(large->items + at, large->count - at, range->from);
        if (at == large->count)
            return false;
        if (large->items[at].from < range->to)
            return true;
    }
    return false;
}

/* Merges from the back, so that only the ranges after the first new one move. A web starts out
 * with its value's own array, and with no capacity. */
static void merge_ranges(Arena *arena, RangeVec *large, const RangeVec *small) {
    uint32_t total = large->count + small->count;
    if (!small->count)
        return;
    if (total > large->capacity) {
        large->capacity = 2 * total;
        large->items = memcpy(ARENA_RAW(arena, Range, large->capacity), large->items,
                              large->count * sizeof(Range));
    }
    Range *items = large->items;
    uint32_t old = large->count, out = total;
    for (uint32_t added = small->count; added;) {
        bool takes_old = old && items[old - 1].from > small->items[added - 1].from;
        items[--out] = takes_old ? items[--old] : small->items[--added];
    }
    large->count = out ? out : 1;
    for (uint32_t i = large->count; i < total; i++) {
        if (items[large->count - 1].to == items[i].from)
            items[large->count - 1].to = items[i].to;
        else
            items[large->count++] = items[i];
    }
}

/* A wider integer move keeps all that a narrower one does. */
static bool are_compatible(const Web *x, const Web *y) {
    return !x->is_confined && !y->is_confined && x->bank == y->bank && x->span == y->span &&
           (x->mode == y->mode || (mode_is_int(x->mode) && mode_is_int(y->mode)));
}

/* While webs are joined, a large one keeps its ranges in a chain of sorted runs, each much shorter
 * than the one before, so that adding a few doesn't move them all. Webs that are gone hold them. */
enum { RUN_RATIO = 32 };

static void absorb_next_run(Allocator *a, Web *run) {
    Web *next = &a->webs[run->next_run];
    merge_ranges(a->arena, &run->ranges, &next->ranges);
    run->next_run = next->next_run;
    next->ranges.count = next->next_run = 0;
}

static void absorb_all_runs(Allocator *a, Web *web) {
    while (web->next_run)
        absorb_next_run(a, web);
}

static void add_run(Allocator *a, Web *run, VReg added) {
    if (run->next_run)
        add_run(a, &a->webs[run->next_run], added);
    else
        run->next_run = added;
    if (run->ranges.count / RUN_RATIO <= a->webs[run->next_run].ranges.count)
        absorb_next_run(a, run);
}

static bool any_run_overlaps(const Allocator *a, VReg run, const RangeVec *ranges) {
    for (; run; run = a->webs[run].next_run)
        if (overlap(&a->webs[run].ranges, ranges))
            return true;
    return false;
}

static void try_join(Allocator *a, const Affinity *affinity) {
    VReg kept = find_web(a, affinity->from), gone = find_web(a, affinity->to);
    if (a->webs[kept].ranges.count < a->webs[gone].ranges.count) {
        VReg larger = gone;
        gone = kept;
        kept = larger;
    }
    Web *large = &a->webs[kept], *small = &a->webs[gone];
    if (kept == gone || !are_compatible(large, small))
        return;
    absorb_all_runs(a, small);
    if (any_run_overlaps(a, kept, &small->ranges))
        return;
    add_run(a, large, gone);
    large->mode = large->mode > small->mode ? large->mode : small->mode;
    large->use_count += small->use_count;
    small->use_count = 0;
    a->virtuals[gone].web = kept;
}

static void create_webs(Allocator *a) {
    a->webs = ARENA_RAW(a->arena, Web, a->mf->vregs.count);
    for (VReg v = 1; v < a->mf->vregs.count; v++) {
        const Virtual *value = &a->virtuals[v];
        a->webs[v] = (Web){.ranges = {.items = value->ranges, .count = value->range_count},
                           .use_count = value->use_count,
                           .mode = a->mf->vregs.items[v].mode,
                           .bank = a->mf->vregs.items[v].bank,
                           .span = (uint8_t)span_of(a, v),
                           .reg = NO_REG,
                           .is_split = value->is_confined,
                           .is_confined = value->is_confined,
                           .has_recipe = value->recipe != NULL};
    }
}

void webs_coalesce(Allocator *a) {
    AffinityVec ties = {0}, edges = {0};
    for (uint32_t s = 0; s < a->step_count; s++)
        if (a->steps[s].tied_use != NO_OPERAND)
            settle_ties(a, s, &ties);
    create_webs(a);
    /* After a second return, a value that seemed dead is read again from its slot. */
    if (a->mf->source->flags & FUNC_CALLS_RETURNS_TWICE)
        return;

    for (BlockId b = ENTRY_BLOCK; b < a->mf->blocks.count; b++)
        collect_phis(a, b, &edges);
    if (edges.count)
        qsort(edges.items, edges.count, sizeof(Affinity), compare_affinities);
    VEC_FOR_EACH (tie, &ties)
        try_join(a, tie);
    VEC_FOR_EACH (edge, &edges)
        try_join(a, edge);
    for (VReg v = 1; v < a->mf->vregs.count; v++) {
        a->virtuals[v].web = find_web(a, v);
        absorb_all_runs(a, &a->webs[a->virtuals[v].web]);
    }
}
