/* limits.c: --max-instructions and --max-cycles. Steps count only where they leave a trace, so
 * close to a limit or an interrupt the code is translated again, with a pause before each
 * instruction. */
#include "sim/state.h"
#include "sim/timing.h"

enum {
    TURN_INSTRUCTIONS = 10000, /* also bounds the stack, should a step's tail call not be one */
    MARGIN_INSTRUCTIONS = 128, /* more than a turn can overrun its budget */
    SLOW_INSTRUCTION_CYCLES = 256,
};

/* The instructions that can surely run before the limit. */
static uint64_t room_before(uint64_t limit, uint64_t used, uint64_t most_for_one) {
    return !limit ? UINT64_MAX : used < limit ? (limit - used) / most_for_one : 0;
}

void limits_grant_budget(Simulator *sim) {
    const SimOptions *options = sim->options;
    uint64_t executed = sim->granted - (uint64_t)sim->cpu.budget;
    uint64_t room = room_before(options->max_instructions, executed, 1);
    uint64_t timed = room_before(options->max_cycles, sim->cpu.cycles, SLOW_INSTRUCTION_CYCLES);
    room = timed < room ? timed : room;
    uint64_t due = interrupts_next_cycle(sim);
    timed = room_before(due ? due : 1, sim->cpu.cycles, SLOW_INSTRUCTION_CYCLES);
    room = timed < room ? timed : room;
    sim->code.is_stale |= sim->is_near_limit != (room <= MARGIN_INSTRUCTIONS);
    sim->is_near_limit = room <= MARGIN_INSTRUCTIONS;
    uint64_t budget = sim->is_near_limit || room - MARGIN_INSTRUCTIONS > TURN_INSTRUCTIONS
                          ? TURN_INSTRUCTIONS
                          : room - MARGIN_INSTRUCTIONS;
    sim->cpu.budget = (int64_t)budget;
    sim->granted = executed + budget;
}

static void check(Simulator *sim, SiteId id, uint64_t used, uint64_t limit, const char *what) {
    if (!limit || used < limit)
        return;
    const Site *site = sim_site(sim, id);
    if (sim->timing)
        timing_leave_at(sim, site->previous);
    sim_stop(
        sim, EXIT_LIMIT, site->address,
        arena_printf(&sim->context->arena, "the limit of %" PRIu64 " %s is reached", limit, what));
}

void limits_check(Simulator *sim, SiteId id) {
    const SimOptions *options = sim->options;
    check(sim, id, sim_instructions_before(sim, id), options->max_instructions, "instructions");
    if (options->max_cycles)
        check(sim, id, timing_now(sim), options->max_cycles, "cycles");
}
