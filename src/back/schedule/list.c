/* list.c: list scheduling, a cycle at a time.
 *
 * Of the instructions that can start, the one with the longest path of latencies after it goes
 * first. Where several start in a cycle, a short search finds the order that lets the most do so.
 * The first that is left of the original order is never held back, and waits only for time to
 * pass, so this ends. */
#include "back/schedule/region.h"

/* The candidates that the search for a fuller cycle considers. */
enum { LOOK_AHEAD = 4 };

typedef struct {
    Region *region;
    Clock *clock;
    NodeSet left;
    NodeSet ready; /* those left whose predecessors have all started */
    uint32_t earliest[MAX_NODES];
    uint32_t heights[MAX_NODES];
    int16_t growth[MAX_NODES][MAX_BANKS]; /* the registers that each takes, less those it frees */
} Scheduler;

typedef struct {
    unsigned nodes[LOOK_AHEAD]; /* the most urgent first */
    unsigned count;
} Candidates;

/* A result that nothing here reads is needed soon after, for all that is known. */
static void find_heights(Scheduler *scheduler) {
    const Region *region = scheduler->region;
    const Target *target = scheduler->clock->mf->target;
    for (unsigned node = region->count; node-- > 0;) {
        const Timed *timed = &region->nodes[node];
        uint32_t height =
            timed->effects.stores ? 1 : target->reservations[timed->reservation].latency;
        FOR_EACH_NODE (next, region->successors[node]) {
            uint32_t path = region->delays[node][next] + scheduler->heights[next];
            height = path > height ? path : height;
        }
        scheduler->heights[node] = height + (timed->lines ? timed->lines - 1 : 0);
    }
}

/* Whether there are registers for it all the way from here to its original place. */
static bool can_afford(const Scheduler *scheduler, unsigned node) {
    const Region *region = scheduler->region;
    unsigned first = (unsigned)__builtin_ctzll(scheduler->left);
    for (unsigned bank = 0; region->tracks_pressure && bank < MAX_BANKS; bank++) {
        int growth = scheduler->growth[node][bank];
        for (unsigned passed = first; growth > 0 && passed < node; passed++)
            if (region->spare[passed + 1][bank] < growth)
                return false;
    }
    return true;
}

static void charge_registers(Scheduler *scheduler, unsigned node) {
    Region *region = scheduler->region;
    for (unsigned passed = (unsigned)__builtin_ctzll(scheduler->left); passed < node; passed++)
        for (unsigned bank = 0; bank < MAX_BANKS; bank++)
            region->spare[passed + 1][bank] =
                (int16_t)(region->spare[passed + 1][bank] - scheduler->growth[node][bank]);
}

/* Of equals, the earlier in the original order stays first. */
static void add_candidate(const Scheduler *scheduler, Candidates *candidates, unsigned node) {
    unsigned at = candidates->count;
    for (; at > 0 && scheduler->heights[candidates->nodes[at - 1]] < scheduler->heights[node]; at--)
        if (at < LOOK_AHEAD)
            candidates->nodes[at] = candidates->nodes[at - 1];
    if (at < LOOK_AHEAD)
        candidates->nodes[at] = node;
    candidates->count += candidates->count < LOOK_AHEAD;
}

static Candidates find_candidates(const Scheduler *scheduler) {
    Candidates candidates = {0};
    FOR_EACH_NODE (node, scheduler->ready)
        if (scheduler->earliest[node] <= scheduler->clock->cycle &&
            clock_has_room(scheduler->clock, &scheduler->region->nodes[node]) &&
            can_afford(scheduler, (unsigned)node))
            add_candidate(scheduler, &candidates, (unsigned)node);
    return candidates;
}

/* The most that can still start in this cycle, by an order that includes the most urgent one; 0 if
 * none does. `first` is how that order begins. */
static unsigned fill_cycle(const Scheduler *scheduler, const Candidates *candidates, unsigned taken,
                           const PipelineState *units, unsigned room, unsigned *first) {
    unsigned best = 0;
    for (unsigned i = 0; i < candidates->count && best < room; i++) {
        PipelineState after = *units;
        const Timed *timed = &scheduler->region->nodes[candidates->nodes[i]];
        if (taken >> i & 1 ||
            !pipeline_issue(scheduler->clock->pipeline, &after, timed->reservation))
            continue;
        unsigned now_taken = taken | 1U << i, unused;
        unsigned rest = fill_cycle(scheduler, candidates, now_taken, &after, room - 1, &unused);
        if ((rest > 0 || now_taken & 1) && rest + 1 > best) {
            best = rest + 1;
            *first = candidates->nodes[i];
        }
    }
    return best;
}

static unsigned choose(const Scheduler *scheduler, const Candidates *candidates) {
    const Clock *clock = scheduler->clock;
    unsigned room = clock->pipeline->tuning->issue_rate - clock->started;
    unsigned first = candidates->nodes[0];
    if (room > 1 && candidates->count > 1)
        fill_cycle(scheduler, candidates, 0, &clock->units, room, &first);
    return first;
}

static void start(Scheduler *scheduler, unsigned node) {
    const Region *region = scheduler->region;
    clock_start(scheduler->clock, &region->nodes[node]);
    if (region->tracks_pressure)
        charge_registers(scheduler, node);
    scheduler->left &= ~node_bit(node);
    scheduler->ready &= ~node_bit(node);
    FOR_EACH_NODE (next, region->successors[node]) {
        uint32_t cycle = scheduler->clock->cycle + region->delays[node][next];
        if (cycle > scheduler->earliest[next])
            scheduler->earliest[next] = cycle;
        if (!(region->predecessors[next] & scheduler->left))
            scheduler->ready |= node_bit(next);
    }
}

static void prepare(Scheduler *scheduler, unsigned node) {
    const Region *region = scheduler->region;
    HardReg unused;
    scheduler->left |= node_bit(node);
    scheduler->ready |= region->predecessors[node] ? 0 : node_bit(node);
    scheduler->earliest[node] =
        clock_operands_ready(scheduler->clock, &region->nodes[node], &unused);
    for (unsigned bank = 0; region->tracks_pressure && bank < MAX_BANKS; bank++)
        scheduler->growth[node][bank] =
            (int16_t)(region->spare[node][bank] - region->spare[node + 1][bank]);
}

void list_schedule(Region *region, Clock *clock, MInst **out) {
    Scheduler scheduler; /* not zeroed: it is large, and most regions are small */
    scheduler.region = region;
    scheduler.clock = clock;
    scheduler.left = scheduler.ready = 0;
    for (unsigned node = 0; node < region->count; node++)
        prepare(&scheduler, node);
    find_heights(&scheduler);
    while (scheduler.left) {
        Candidates candidates = find_candidates(&scheduler);
        if (candidates.count == 0) {
            clock_advance(clock);
            continue;
        }
        unsigned node = choose(&scheduler, &candidates);
        start(&scheduler, node);
        *out++ = region->nodes[node].inst;
    }
}
