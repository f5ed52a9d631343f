/* assign.c: gives each bundle a register, or has it split.
 *
 * This follows the greedy allocator of LLVM. Long bundles go first. One that finds no free register
 * evicts lighter ones, or else waits until all others have had their turn, and is then split around
 * them. It ends because only a heavier bundle evicts, and splitting makes only smaller ones. */
#include "back/alloc/allocator.h"

/* Careful splitting may visit this many blocks and uses for each step of the function. */
enum { SPLIT_WORK_PER_STEP = 24, SPLIT_WORK_FLOOR = 20000 };
/* Placing and evicting cost a bundle's length, so many long lives at once would be quadratic. */
enum { EVICT_WORK_PER_STEP = 100, EVICT_WORK_FLOOR = 1000000 };

static const uint64_t HAS_NOT_WAITED = (uint64_t)1 << 63;

static uint64_t priority_of(const Bundle *bundle) {
    uint32_t earliness = ~bundle->ranges[0].from;
    if (bundle->stage != STAGE_WAITED)
        return HAS_NOT_WAITED | (uint64_t)bundle->length << 32 | earliness;
    uint32_t cost; /* positive floats are in the order of their bits */
    memcpy(&cost, &bundle->cost, sizeof cost);
    return (uint64_t)cost << 32 | earliness;
}

void bundle_enqueue(Allocator *a, Bundle *bundle) {
    QueueEntry entry = {priority_of(bundle), bundle};
    VEC_PUSH(a->arena, &a->queue, entry);
    QueueEntry *heap = a->queue.items;
    uint32_t at = a->queue.count - 1;
    for (; at && heap[(at - 1) / 2].priority < entry.priority; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = entry;
}

static Bundle *dequeue(Allocator *a) {
    QueueEntry *heap = a->queue.items;
    Bundle *first = heap[0].bundle;
    QueueEntry entry = VEC_POP(&a->queue);
    uint32_t at = 0, count = a->queue.count;
    for (uint32_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1].priority > heap[child].priority;
        if (heap[child].priority <= entry.priority)
            break;
        heap[at] = heap[child];
    }
    heap[at] = entry;
    return first;
}

float save_cost(const Allocator *a) {
    return a->frequency[ENTRY_BLOCK];
}

void bundle_place(Allocator *a, Bundle *bundle, HardReg reg) {
    RegSet registers = regset_span(reg, bundle->web->span);
    for (uint32_t r = 0; r < bundle->range_count; r++)
        occupancy_add(&a->occupancy, bundle->ranges[r], registers, bundle);
    bundle->reg = bundle->web->reg = reg;
    a->unsaved = regset_minus(a->unsaved, registers);
}

static void evict(Allocator *a, Bundle *bundle) {
    RegSet registers = regset_span(bundle->reg, bundle->web->span);
    for (uint32_t r = 0; r < bundle->range_count; r++)
        occupancy_remove(&a->occupancy, bundle->ranges[r], registers, bundle);
    a->evict_budget -= bundle->length;
    bundle->reg = NO_REG;
    bundle_enqueue(a, bundle);
}

static RegSet free_registers(const Allocator *a, const Bundle *bundle) {
    RegSet free = bundle->usable;
    for (uint32_t r = 0; r < bundle->range_count && !regset_is_empty(free); r++)
        free = regset_avoiding(free, register_map_query(&a->occupancy.taken, bundle->ranges[r]),
                               bundle->web->span);
    return free;
}

/* The choice that saves the most moves, or NO_REG if none saves any. */
static HardReg best_hint(const Allocator *a, const Bundle *bundle, RegSet choices) {
    float saved[MAX_REGISTERS];
    RegSet seen = {0};
    HardReg best = NO_REG;
    for (const Use *use = bundle->uses; use < bundle->uses + bundle->use_count; use++) {
        HardReg reg = use->partner ? web_of(a, use->partner)->reg : use->hint;
        reg = reg != NO_REG ? (HardReg)(reg + use->shift) : reg;
        if (reg >= MAX_REGISTERS || !regset_has(choices, reg))
            continue;
        saved[reg] = use->frequency + (regset_has(seen, reg) ? saved[reg] : 0);
        regset_add(&seen, reg);
        if (best == NO_REG || saved[reg] > saved[best])
            best = reg;
    }
    return best;
}

HardReg bundle_choose(const Allocator *a, const Bundle *bundle, RegSet choices) {
    HardReg hint = bundle->has_hints ? best_hint(a, bundle, choices) : NO_REG;
    if (hint != NO_REG)
        return hint;
    HardReg sibling = bundle->web->reg;
    if (sibling != NO_REG && regset_has(choices, sibling))
        return sibling;
    const HardReg *reg = a->machine->allocation_order;
    while (!regset_has(choices, *reg))
        reg++;
    return *reg;
}

static float calls_crossed(const Allocator *a, const Bundle *bundle) {
    double frequency = 0;
    for (const Range *range = bundle->ranges; range < bundle->ranges + bundle->range_count; range++)
        frequency += a->calls_before[range->to / 2] - a->calls_before[range->from / 2];
    return (float)frequency;
}

/* Whether a callee-saved register is cheaper than memory, and than stepping aside for calls. */
static bool is_worth_saving(const Allocator *a, const Bundle *bundle) {
    if (bundle->stage == STAGE_SMALLEST || a->options.level == 0)
        return true;
    float calls = calls_crossed(a, bundle);
    return bundle->cost > save_cost(a) && (calls == 0 || 2 * calls > save_cost(a));
}

static bool try_free(Allocator *a, Bundle *bundle) {
    RegSet free = free_registers(a, bundle);
    RegSet paid = regset_avoiding(free, a->unsaved, bundle->web->span);
    if (!regset_is_empty(paid))
        free = paid;
    else if (regset_is_empty(free) || !is_worth_saving(a, bundle))
        return false;
    bundle_place(a, bundle, bundle_choose(a, bundle, free));
    return true;
}

static bool is_in_the_way(const Owner *owner, Range range) {
    return owner->range.from < range.to && range.from < owner->range.to;
}

/* Finds the heaviest bundle in the way of each choice. Gives the choices where it is lighter. */
static RegSet weigh_rivals(const Allocator *a, const Bundle *bundle, RegSet choices,
                           float *heaviest) {
    FOR_EACH_REG (reg, choices)
        heaviest[reg] = 0;
    for (const Range *range = bundle->ranges; range < bundle->ranges + bundle->range_count; range++)
        for (Pos chunk = range->from / OWNER_CHUNK; chunk * OWNER_CHUNK < range->to; chunk++) {
            for (const Owner *owner = a->occupancy.owners[chunk]; owner; owner = owner->next) {
                if (!is_in_the_way(owner, *range))
                    continue;
                const Bundle *rival = owner->bundle;
                RegSet held = regset_span(rival->reg, rival->web->span);
                RegSet barred = regset_and(choices, regset_reaching(held, bundle->web->span));
                if (rival->weight >= bundle->weight)
                    choices = regset_minus(choices, barred);
                else
                    FOR_EACH_REG (reg, barred)
                        heaviest[reg] =
                            rival->weight > heaviest[reg] ? rival->weight : heaviest[reg];
            }
            if (regset_is_empty(choices))
                return choices;
        }
    return choices;
}

static void evict_from(Allocator *a, Range range, RegSet registers) {
    for (Pos chunk = range.from / OWNER_CHUNK; chunk * OWNER_CHUNK < range.to; chunk++) {
        const Owner *owner = a->occupancy.owners[chunk];
        while (owner) {
            Bundle *rival = owner->bundle;
            if (is_in_the_way(owner, range) &&
                regset_meets(registers, regset_span(rival->reg, rival->web->span))) {
                evict(a, rival);
                owner = a->occupancy.owners[chunk];
            } else {
                owner = owner->next;
            }
        }
    }
}

static bool try_evict(Allocator *a, Bundle *bundle) {
    RegSet choices = bundle->usable;
    if (bundle->stage != STAGE_SMALLEST)
        choices = regset_avoiding(choices, a->unsaved, bundle->web->span);
    if (regset_is_empty(choices) || bundle->weight == 0)
        return false;
    float heaviest[MAX_REGISTERS];
    choices = weigh_rivals(a, bundle, choices, heaviest);
    HardReg best = NO_REG;
    FOR_EACH_REG (reg, choices)
        if (best == NO_REG || heaviest[reg] < heaviest[best])
            best = (HardReg)reg;
    if (best == NO_REG)
        return false;
    for (uint32_t r = 0; r < bundle->range_count; r++)
        evict_from(a, bundle->ranges[r], regset_span(best, bundle->web->span));
    bundle_place(a, bundle, best);
    return true;
}

static void split(Allocator *a, const Bundle *bundle) {
    bundle->web->is_split = true;
    bool is_careful = a->options.level > 0 && a->split_budget > 0 && bundle->use_count > 0 &&
                      !bundle_is_local(a, bundle);
    if (is_careful && split_off_loops(a, bundle))
        return;
    if (a->options.level > 0 && a->split_budget > 0 && split_by_class(a, bundle))
        a->mf->has_detours = true;
    else if (!is_careful || !split_by_region(a, bundle))
        split_at_uses(a, bundle);
}

static void allocate(Allocator *a, Bundle *bundle) {
    if (!is_too_long(a, bundle->length) && (try_free(a, bundle) || try_evict(a, bundle)))
        return;
    if (bundle->stage == STAGE_SMALLEST)
        fail_constraints(a, a->steps[bundle->ranges[0].from / 2].inst);
    if (bundle->stage == STAGE_WAITED) {
        split(a, bundle);
    } else {
        bundle->stage = STAGE_WAITED;
        bundle_enqueue(a, bundle);
    }
}

/* Lets a short bundle have the register that an instruction wants it in, before others take it. */
static bool try_hint(Allocator *a, Bundle *bundle) {
    HardReg hint = best_hint(a, bundle, regset_avoiding(bundle->usable, a->unsaved, 1));
    if (hint == NO_REG || !regset_has(free_registers(a, bundle), hint))
        return false;
    bundle_place(a, bundle, hint);
    return true;
}

static void allocate_until_only_waiting(Allocator *a) {
    while (a->queue.count && (a->queue.items[0].priority & HAS_NOT_WAITED))
        allocate(a, dequeue(a));
}

void bundles_assign(Allocator *a) {
    occupancy_init(&a->occupancy, a->arena, 2 * a->step_count);
    a->split_budget = (int64_t)a->step_count * SPLIT_WORK_PER_STEP + SPLIT_WORK_FLOOR;
    a->evict_budget = (int64_t)a->step_count * EVICT_WORK_PER_STEP + EVICT_WORK_FLOOR;

    /* Bundles within a block skip the queue: taken in order, they pack as tightly as can be. */
    Bundle *next = ARENA_RAW(a->arena, Bundle, a->mf->vregs.count);
    Bundle **locals = ARENA_RAW(a->arena, Bundle *, a->mf->vregs.count);
    uint32_t local_count = 0;
    for (Web *web = a->webs + 1; web < a->webs + a->mf->vregs.count; web++) {
        if (!web->ranges.count || bank_is_memory(a, web->bank))
            continue;
        Bundle *bundle = next++;
        bundle_init(a, bundle, web, web->ranges.items, web->ranges.count, web->uses,
                    web->use_count);
        if (web->is_confined)
            split_at_uses(a, bundle);
        else if (!bundle_is_local(a, bundle))
            bundle_enqueue(a, bundle);
        else if (!bundle->has_hints || !try_hint(a, bundle))
            locals[local_count++] = bundle;
    }
    for (uint32_t i = 0; i < local_count; i++) {
        allocate_until_only_waiting(a);
        allocate(a, locals[i]);
    }
    while (a->queue.count)
        allocate(a, dequeue(a));
}
