/* timing.c: counts cycles at the cost of one comparison for each taken jump.
 *
 * The way from the start of a trace to one of its exits always takes the same cycles from the same
 * state of the pipeline, and leaves the same state. So each such passage is worked out once, and
 * after that only counted. */
#include "sim/timing.h"

typedef struct {
    Passage passage;
    SiteId last;
    bool is_taken;
} Record;

typedef struct Timing {
    FlowModel model;
    Names states; /* each a Flow */
    Passage none;
    Tally *tallies;
    Tally *line_tallies; /* null unless there is a profile */
    Arena arena;         /* for the rest, which lasts as long as the sites */
    VEC(Record *) records;
    Map record_of_key; /* its index, plus 1 */
} Timing;

static uint32_t intern_state(Timing *timing, const Flow *flow) {
    return name_intern(&timing->states, (const char *)flow, flow_size(flow));
}

static void charge(const Simulator *sim, SiteId id, const Tally *once, uint64_t times) {
    const Timing *timing = sim->timing;
    uint64_t address = sim_site(sim, id)->address;
    const ImageFunction *function = image_function_at(sim->image, address);
    tally_add(&timing->tallies[function ? function - sim->image->functions.items
                                        : sim->image->functions.count],
              once, times);
    const SourceLine *line = timing->line_tallies ? lines_at(&sim->lines, address) : NULL;
    if (line)
        tally_add(&timing->line_tallies[line - sim->lines.lines.items], once, times);
}

/* One run of a passage through the model. */
typedef struct {
    Simulator *sim;
    Flow flow;
    uint64_t times; /* that it is added to the tallies */
    uint64_t cycles;
    SiteId first_wait; /* the first instruction that had to wait */
} Replay;

static void record_tally(Replay *replay, SiteId id, const Tally *once) {
    replay->cycles += once->cycles;
    if (!replay->first_wait && (once->stalls[STALL_OPERAND] || once->stalls[STALL_UNIT]))
        replay->first_wait = id;
    if (replay->times)
        charge(replay->sim, id, once, replay->times);
}

static void replay_sites(Replay *replay, SiteId last) {
    if (!last)
        return;
    const Simulator *sim = replay->sim;
    const Site *site = sim_site(sim, last);
    replay_sites(replay, site->previous);
    Tally once = {0};
    /* What is skipped is fetched all the same, a word in each cycle. */
    unsigned passed =
        site->kind == SITE_SKIPPED ? site->size / sim->code.alignment : site->kind == SITE_ANNULLED;
    for (unsigned i = 0; i < passed; i++)
        flow_annul(&sim->timing->model, &replay->flow, &once);
    if (!passed)
        flow_issue(&sim->timing->model, &replay->flow,
                   sim->target->isa_entries[site->entry].attribute_row,
                   &sim->code.usages.items[last], &once);
    record_tally(replay, last, &once);
}

static AttributeRow row_of_jump(const Simulator *sim, SiteId last) {
    const Site *site = sim_site(sim, last);
    while (site->is_delayed)
        site = sim_site(sim, site->previous);
    return sim->target->isa_entries[site->entry].attribute_row;
}

static Replay replay(Simulator *sim, uint32_t state, SiteId last, bool is_taken, uint64_t times) {
    const Timing *timing = sim->timing;
    Replay run = {.sim = sim, .times = times};
    memcpy(&run.flow, name_text(&timing->states, state), name_length(&timing->states, state));
    replay_sites(&run, last);
    if (is_taken) {
        Tally once = {0};
        flow_take_jump(&timing->model, &run.flow, row_of_jump(sim, last), &once);
        record_tally(&run, last, &once);
    }
    return run;
}

static void check_interlocks(Simulator *sim, const Replay *run) {
    if (run->first_wait && sim->target->tunings_count && sim->target->tuning->lacks_interlocks)
        sim_stop(sim, EXIT_FAULT, sim_site(sim, run->first_wait)->address,
                 "an instruction had to wait, and this machine has no interlocks");
}

static Passage *find_passage(Cpu *cpu, const Exit *exit) {
    Simulator *sim = (Simulator *)cpu;
    Timing *timing = sim->timing;
    uint64_t key = map_pair(exit->site * 2 + exit->is_taken, cpu->pipeline_state);
    uint32_t number = map_get(&timing->record_of_key, key);
    if (number)
        return &timing->records.items[number - 1]->passage;

    Replay run = replay(sim, cpu->pipeline_state, exit->site, exit->is_taken, 0);
    check_interlocks(sim, &run);
    Record *record = ARENA_NEW(&timing->arena, Record);
    *record = (Record){{cpu->pipeline_state, intern_state(timing, &run.flow), .cycles = run.cycles},
                       exit->site,
                       exit->is_taken};
    VEC_PUSH(&timing->arena, &timing->records, record);
    map_put(&timing->arena, &timing->record_of_key, key, timing->records.count);
    return &record->passage;
}

void timing_init(Simulator *sim) {
    Arena *arena = &sim->context->arena;
    Timing *timing = sim->timing = ARENA_NEW(arena, Timing);
    timing->model = flow_model(arena, sim->target);
    timing->tallies = ARENA_ARRAY(arena, Tally, sim->image->functions.count + 1);
    if (sim->options->profile && sim->lines.lines.count)
        timing->line_tallies = ARENA_ARRAY(arena, Tally, sim->lines.lines.count);
    sim->cpu.pipeline_state = intern_state(timing, &(Flow){0});
    sim->cpu.find_passage = find_passage;
}

void timing_free(Simulator *sim) {
    names_free(&sim->timing->states);
    arena_free(&sim->timing->arena);
}

Passage *timing_no_passage(Simulator *sim) {
    return &sim->timing->none;
}

/* The whole pipeline stands still, so its state doesn't change. */
static void stand_still(Simulator *sim, StallCause cause, uint64_t cycles) {
    Tally once = {.cycles = cycles};
    once.stalls[cause] = cycles;
    charge(sim, code_site_of(sim, sim->cpu.step), &once, 1);
    sim->cpu.cycles += cycles;
}

void timing_charge_misaligned(Simulator *sim, unsigned cycles) {
    stand_still(sim, STALL_MISALIGNED, cycles);
}

void timing_sleep_until(Simulator *sim, uint64_t cycle) {
    if (cycle > sim->cpu.cycles)
        stand_still(sim, STALL_ASLEEP, cycle - sim->cpu.cycles);
}

uint64_t timing_now(Simulator *sim) {
    SiteId id = code_site_of(sim, sim->cpu.step);
    if (!sim->timing)
        return sim_instructions_before(sim, id);
    Site *site = &sim->code.sites.items[id];
    if (site->timed_state != sim->cpu.pipeline_state) {
        site->timed_state = sim->cpu.pipeline_state;
        site->cycles_before =
            (uint32_t)replay(sim, site->timed_state, site->previous, false, 0).cycles;
    }
    return sim->cpu.cycles + site->cycles_before;
}

void timing_leave_at(Simulator *sim, SiteId last) {
    Replay run = replay(sim, sim->cpu.pipeline_state, last, false, 1);
    sim->cpu.cycles += run.cycles;
    sim->cpu.pipeline_state = intern_state(sim->timing, &run.flow);
    check_interlocks(sim, &run);
}

void timing_settle(Simulator *sim) {
    Timing *timing = sim->timing;
    VEC_FOR_EACH (record, &timing->records)
        replay(sim, (*record)->passage.state, (*record)->last, (*record)->is_taken,
               (*record)->passage.times);
    memset(&timing->records, 0, sizeof timing->records);
    timing->record_of_key = (Map){0};
    arena_reset(&timing->arena);
}

const Tally *timing_tallies(const Simulator *sim) {
    return sim->timing->tallies;
}

const Tally *timing_line_tallies(const Simulator *sim) {
    return sim->timing->line_tallies;
}
