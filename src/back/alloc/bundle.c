/* bundle.c: makes bundles, weighs them, and divides them. */
#include "back/alloc/allocator.h"

/* Added to a bundle's length, so that among short ones the number of uses decides. */
enum { LENGTH_BIAS = 50 };
/* Above every weight that frequencies can give. */
static const float UNSPLITTABLE_WEIGHT = 1e24f;

static RegSet fixed_within(const Allocator *a, const Bundle *bundle) {
    RegSet fixed = {0};
    for (uint32_t r = 0; r < bundle->range_count; r++)
        fixed = regset_or(fixed, register_map_query(&a->fixed, bundle->ranges[r]));
    return fixed;
}

/* The same, without the registers that are reserved for reading the bundle's own value. */
static RegSet fixed_for_others(const Allocator *a, const Bundle *bundle) {
    RegSet fixed = {0};
    const Use *use = bundle->uses, *end = use + bundle->use_count;
    for (uint32_t r = 0; r < bundle->range_count; r++) {
        Range rest = bundle->ranges[r];
        for (; use < end && use->pos < rest.to; use++) {
            Pos pos = use->pos + 1;
            if (!(use->flags & USE_SHARES_HINT) || pos < rest.from || pos >= rest.to)
                continue;
            RegSet here = register_map_at(&a->fixed, pos);
            regset_remove(&here, use->hint);
            fixed = regset_or(fixed, here);
            fixed = regset_or(fixed, register_map_query(&a->fixed, (Range){rest.from, pos}));
            rest.from = pos + 1;
        }
        fixed = regset_or(fixed, register_map_query(&a->fixed, rest));
    }
    return fixed;
}

void bundle_init(const Allocator *a, Bundle *bundle, Web *web, const Range *ranges,
                 uint32_t range_count, const Use *uses, uint32_t use_count) {
    *bundle = (Bundle){.ranges = ranges,
                       .uses = uses,
                       .range_count = range_count,
                       .use_count = use_count,
                       .web = web,
                       .reg = NO_REG};
    RegSet suitable = bundle_any_register(a, web);
    unsigned any_flags = 0;
    for (const Use *use = uses; use < uses + use_count; use++) {
        if (use->reg_class)
            suitable = regset_and(suitable, a->mf->target->classes[use->reg_class].firsts);
        bool is_both = (use->flags & USE_READS) && (use->flags & USE_WRITES);
        bundle->cost += is_both ? 2 * use->frequency : use->frequency;
        bundle->has_hints |= use->hint != NO_REG || use->partner;
        any_flags |= use->flags;
    }
    for (uint32_t r = 0; r < range_count; r++)
        bundle->length += ranges[r].to - ranges[r].from;

    RegSet fixed =
        any_flags & USE_SHARES_HINT ? fixed_for_others(a, bundle) : fixed_within(a, bundle);
    bundle->suitable = suitable;
    bundle->usable = regset_avoiding(suitable, fixed, web->span);
    if (web->has_recipe)
        bundle->cost /= 2;
    bundle->weight = bundle->cost / (float)(bundle->length + LENGTH_BIAS);
    /* Spilling what goes straight from one instruction to the next would free nothing. */
    if (bundle->length <= 2 && (any_flags & USE_NEEDS_REGISTER) && !(any_flags & USE_MAY_FOLD))
        bundle->weight = UNSPLITTABLE_WEIGHT;
}

Bundle *bundle_part(Allocator *a, const Bundle *whole, const Range *ranges, uint32_t range_count,
                    const Use *uses, uint32_t use_count) {
    Bundle *part = ARENA_RAW(a->arena, Bundle, 1);
    bundle_init(a, part, whole->web, ranges, range_count, uses, use_count);
    part->round = whole->round;
    VEC_PUSH(a->arena, &a->parts, part);
    return part;
}

typedef struct {
    Range *ranges; /* null while only counting */
    Use *uses;
    uint32_t range_count, use_count;
    Pos end;
} Share;

/* Gives `share` a range, and the uses from `use` on that lie in it. Returns the next use. */
static const Use *give(Share *share, Range range, const Use *use, const Use *end) {
    if (range.from == range.to)
        return use;
    bool extends = share->range_count && share->end == range.from;
    share->range_count += !extends;
    share->end = range.to;
    if (share->ranges && extends)
        share->ranges[share->range_count - 1].to = range.to;
    else if (share->ranges)
        share->ranges[share->range_count - 1] = range;
    for (; use < end && use->pos < range.to; use++, share->use_count++)
        if (share->ranges)
            share->uses[share->use_count] = *use;
    return use;
}

static void share_out(const Bundle *whole, const CutVec *cuts, Share *shares) {
    const Use *use = whole->uses, *end = use + whole->use_count;
    const Cut *cut = cuts->items, *last_cut = cut + cuts->count;
    for (uint32_t r = 0; r < whole->range_count; r++) {
        Range rest = whole->ranges[r];
        for (; cut < last_cut && cut->from < rest.to; cut++) {
            use = give(&shares[0], (Range){rest.from, cut->from}, use, end);
            use = give(&shares[cut->group], (Range){cut->from, cut->to}, use, end);
            rest.from = cut->to;
        }
        use = give(&shares[0], rest, use, end);
    }
}

Bundle **bundle_divide(Allocator *a, const Bundle *whole, const CutVec *cuts,
                       uint32_t group_count) {
    Share *shares = ARENA_ARRAY(a->arena, Share, group_count + 1);
    share_out(whole, cuts, shares);
    for (Share *share = shares; share <= shares + group_count; share++)
        *share = (Share){.ranges = ARENA_RAW(a->arena, Range, share->range_count + 1),
                         .uses = ARENA_RAW(a->arena, Use, share->use_count)};
    share_out(whole, cuts, shares);

    Bundle **parts = ARENA_ARRAY(a->arena, Bundle *, group_count + 1);
    for (uint32_t g = 0; g <= group_count; g++)
        if (shares[g].range_count)
            parts[g] = bundle_part(a, whole, shares[g].ranges, shares[g].range_count,
                                   shares[g].uses, shares[g].use_count);
    return parts;
}
