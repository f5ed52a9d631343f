/* interrupts.c: those of --interrupt. Each is due from its cycle until it is taken.
 *
 * They cost nothing while none is near: limits.c has each instruction checked only then. */
#include "sim/state.h"
#include "sim/timing.h"

bool interrupts_init(Simulator *sim) {
    unsigned vector_count = sim->target->machine->interrupts.vector_count;
    sim->raised = ARENA_ARRAY(&sim->context->arena, SimInterrupt, sim->options->interrupts.count);
    for (uint32_t i = 0; i < sim->options->interrupts.count; i++) {
        sim->raised[i] = sim->options->interrupts.items[i];
        if (sim->raised[i].vector < vector_count)
            continue;
        if (vector_count)
            diag_error(sim->context, NO_LOC, "there is no vector %" PRIu64 "; the last is %u",
                       sim->raised[i].vector, vector_count - 1);
        else
            diag_error(sim->context, NO_LOC, "the description has no define_interrupts");
        return false;
    }
    return true;
}

uint64_t interrupts_next_cycle(const Simulator *sim) {
    uint64_t next = UINT64_MAX;
    for (uint32_t i = 0; i < sim->options->interrupts.count; i++)
        next = sim->raised[i].cycle < next ? sim->raised[i].cycle : next;
    return next;
}

static bool are_enabled(const Simulator *sim) {
    const Interrupts *interrupts = &sim->target->machine->interrupts;
    return interrupts->vector_count && sim->cpu.registers[interrupts->enable];
}

static uint64_t lowest_due_vector(const Simulator *sim, uint64_t now) {
    uint64_t lowest = UINT64_MAX;
    for (uint32_t i = 0; i < sim->options->interrupts.count; i++)
        if (sim->raised[i].cycle <= now && sim->raised[i].vector < lowest)
            lowest = sim->raised[i].vector;
    return lowest;
}

/* A vector has one flag, so all that has been raised on it counts once. */
static void acknowledge(Simulator *sim, uint64_t vector, uint64_t now) {
    for (uint32_t i = 0; i < sim->options->interrupts.count; i++) {
        SimInterrupt *raised = &sim->raised[i];
        if (raised->vector != vector || raised->cycle > now)
            continue;
        uint64_t period = raised->period;
        if (!period ||
            __builtin_add_overflow(now, period - (now - raised->cycle) % period, &raised->cycle))
            raised->cycle = UINT64_MAX;
    }
}

bool interrupts_take(Simulator *sim, uint64_t *address) {
    const Interrupts *interrupts = &sim->target->machine->interrupts;
    if (!are_enabled(sim) || sim->enabled_for < interrupts->delay) {
        sim->enabled_for = are_enabled(sim) ? sim->enabled_for + 1 : 0;
        return false;
    }
    uint64_t now = timing_now(sim), vector = lowest_due_vector(sim, now);
    if (vector == UINT64_MAX)
        return false;
    acknowledge(sim, vector, now);
    *address = interrupts->origin + vector * interrupts->vector_size;
    return true;
}

void interrupts_wait(Simulator *sim, uint64_t status) {
    if (!are_enabled(sim))
        sim_halt(sim, status);
    uint64_t cycle = interrupts_next_cycle(sim);
    if (cycle == UINT64_MAX)
        sim_fault(sim, "the program waits for an interrupt, and no --interrupt is left to come");
    sim->enabled_for = sim->target->machine->interrupts.delay;
    sim_resume_at(sim, cycle);
}
