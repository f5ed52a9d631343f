/* run.c: the loop that steps return to, and the ways in which a run ends. */
#include "sim/library.h"
#include "sim/state.h"
#include "sim/timing.h"

#include <sys/mman.h>

/* Why control has come back to the start of the loop. */
enum { RUN_ENDED = 1, RUN_TRAPPED };

void sim_end(Simulator *sim, int status) {
    sim->status = status;
    longjmp(sim->end, RUN_ENDED);
}

/* Charges the trace at work, up to and with `last`. */
static void abandon_trace(Simulator *sim, SiteId last) {
    if (sim->tracer)
        tracer_abandon(sim);
    if (sim->timing)
        timing_leave_at(sim, last);
}

void sim_halt(Simulator *sim, uint64_t status) {
    abandon_trace(sim, code_site_of(sim, sim->cpu.step));
    sim_end(sim, (uint8_t)status);
}

void sim_stop(Simulator *sim, int status, uint64_t address, const char *reason) {
    if (sim->tracer) {
        tracer_observe(sim, 0);
        fflush(sim->options->trace);
    }
    fflush(stdout);
    if (!sim->lines.spans.count)
        sim->lines = lines_read(sim->context, sim->image);
    diag_error(sim->context, NO_LOC, "%s\n  at %s", reason, describe_place(sim, address));
    if (status == EXIT_FAULT && stack_has_overflowed(sim))
        diag_note(sim->context, NO_LOC, "the stack has overflowed: its pointer is at 0x%" PRIx64,
                  sim->cpu.registers[sim->target->machine->stack_pointer]);
    if (sim->debugger)
        debugger_examine(sim, address);
    sim_end(sim, status);
}

void sim_fault(Simulator *sim, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *reason = arena_vprintf(&sim->context->arena, format, args);
    va_end(args);
    const Site *site = sim_site(sim, code_site_of(sim, sim->cpu.step));
    abandon_trace(sim, site->previous);
    sim_stop(sim, EXIT_FAULT, site->address, reason);
}

static _Noreturn void leave_for(Simulator *sim, const Site *site, uint64_t target) {
    sim->last_jump = site->address;
    sim->cpu.budget -= site->count;
    sim->cpu.target = target;
    sim->cpu.step = NULL;
    sim->cpu.jump = NULL;
    longjmp(sim->end, RUN_TRAPPED);
}

void sim_resume_at(Simulator *sim, uint64_t cycle) {
    SiteId id = code_site_of(sim, sim->cpu.step);
    const Site *site = sim_site(sim, id);
    abandon_trace(sim, id);
    timing_sleep_until(sim, cycle);
    sim->cpu.budget--;
    leave_for(sim, site, site->address + site->size);
}

void sim_trap_to(Simulator *sim, const char *function) {
    const ObjectSymbol *handler = object_find_symbol(sim->image->object, function);
    if (!handler)
        return;
    const Site *site = sim_site(sim, code_site_of(sim, sim->cpu.step));
    abandon_trace(sim, site->previous);
    leave_for(sim, site, handler->value);
}

static const char *fetch_trouble(Simulator *sim, uint64_t address) {
    const Region *region = memory_find(sim, address, 1, true);
    if (!region)
        return "is outside every memory";
    if (code_is_misaligned(sim, address))
        return "is misaligned";
    unsigned count = memory_find(sim, address, sim->code.alignment, true) ? sim->code.alignment : 1;
    unsigned octets = count * region->unit_octets;
    return arena_printf(&sim->context->arena, "finds no instruction in 0x%0*" PRIx64, 2 * octets,
                        isa_load(sim->target, region_octets(region, address), octets));
}

/* The instruction that led there is the one to blame. */
static _Noreturn void stop_at_bad_fetch(Simulator *sim, const Site *site) {
    Buffer reason = {0};
    buffer_printf(&reason, "a fetch from 0x%" PRIx64, site->address);
    describe_function(sim, &reason, site->address);
    buffer_printf(&reason, " %s", fetch_trouble(sim, site->address));
    const char *text = arena_strndup(&sim->context->arena, reason.data, reason.length);
    buffer_free(&reason);
    if (sim->timing)
        timing_leave_at(sim, site->previous);
    sim_stop(sim, EXIT_FAULT,
             site->previous ? sim_site(sim, site->previous)->address : sim->last_jump, text);
}

static uint64_t address_of_jump(const Simulator *sim, const Jump *jump) {
    const Site *site = sim_site(sim, code_site_of(sim, &jump->step));
    while (site->is_delayed)
        site = sim_site(sim, site->previous);
    return site->address;
}

static const Step *enter_trace(Simulator *sim, uint64_t address) {
    Cpu *cpu = &sim->cpu;
    if (cpu->jump)
        sim->last_jump = address_of_jump(sim, cpu->jump);
    const Step *step = code_find_trace(sim, address);
    if (cpu->jump && cpu->is_jump_fixed)
        cpu->jump->link = step;
    else
        cpu->known_targets[address % KNOWN_TARGET_COUNT] = (KnownTarget){address, step};
    return step;
}

/* By now the run has taken about as long as building them will. */
static void consider_pairs(Simulator *sim) {
    enum { LONG_RUN_INSTRUCTIONS = 1000000000 };
    if (sim->granted < LONG_RUN_INSTRUCTIONS || sim->library->pairs || sim_observes(sim))
        return;
    sim->library = step_library_open(sim->context, sim->target, true);
    if (!sim->library)
        sim_end(sim, EXIT_USER_ERROR);
    sim->code.is_stale = true;
}

static const Step *after_jump(Simulator *sim) {
    limits_grant_budget(sim);
    consider_pairs(sim);
    return enter_trace(sim, sim->cpu.target);
}

static void leave_before(Simulator *sim, const Site *site) {
    if (sim->timing)
        timing_leave_at(sim, site->previous);
    sim->cpu.budget -= site->count;
    sim->cpu.target = site->address;
    sim->cpu.jump = NULL;
}

static const Step *restart_at(Simulator *sim, const Site *site) {
    leave_before(sim, site);
    return after_jump(sim);
}

static const Step *interrupt_at(Simulator *sim, const Site *site, uint64_t vector_address) {
    leave_before(sim, site);
    limits_grant_budget(sim);
    return code_enter_interrupt(sim, site->address, vector_address);
}

static bool is_entering_interrupt(const Site *site) {
    return site->kind == SITE_INSTRUCTION && !site->size;
}

static const Step *after_pause(Simulator *sim) {
    SiteId id = code_site_of(sim, sim->cpu.step);
    const Site *site = sim_site(sim, id);
    if (sim->tracer)
        tracer_observe(sim, 0);
    IsaInst inst;
    bool has_appeared = site->kind == SITE_BAD_FETCH && code_fetch(sim, site->address, &inst);
    if (has_appeared)
        code_invalidate(sim);
    bool is_between = !site->is_delayed && !is_entering_interrupt(site);
    if (sim->code.is_stale && is_between)
        return restart_at(sim, site);
    if (sim->is_near_limit)
        limits_check(sim, id);
    uint64_t vector_address;
    if (sim->is_near_limit && is_between && interrupts_take(sim, &vector_address))
        return interrupt_at(sim, site, vector_address);
    if (site->kind == SITE_BAD_FETCH)
        stop_at_bad_fetch(sim, site);
    if (site->kind == SITE_JUMP_IN_SLOT)
        sim_fault(sim, "a jump is in a delay slot");
    if (sim->debugger)
        debugger_observe(sim, id);
    if (sim->tracer)
        tracer_observe(sim, id);
    return sim->cpu.step + 1;
}

static void run_to_end(Simulator *sim) {
    const Machine *machine = sim->target->machine;
    bool has_address = machine->has_reset && machine->reset_address >= 0;
    sim->cpu.target = sim->last_jump =
        has_address ? (uint64_t)machine->reset_address : sim->image->entry;
    if (setjmp(sim->end) == RUN_ENDED)
        return;
    Cpu *cpu = &sim->cpu;
    for (;;) {
        const Step *step = cpu->step ? after_pause(sim) : after_jump(sim);
        step->run(step, cpu, cpu->budget);
    }
}

static bool prepare(Simulator *sim) {
    const SimOptions *options = sim->options;
    sim->cpu.perform = sim_perform;
    if (options->profile || options->trace || options->commands)
        sim->lines = lines_read(sim->context, sim->image);
    if (options->counts_cycles || options->max_cycles || options->stats || options->profile ||
        options->interrupts.count)
        timing_init(sim);
    if (options->trace)
        tracer_init(sim);
    if (options->commands)
        debugger_init(sim);
    host_init(sim);
    sim->library = step_library_open(sim->context, sim->target, options->needs_pairs);
    return sim->library && interrupts_init(sim) && code_init(sim) && memory_load_image(sim) &&
           start_program(sim);
}

static void report(Simulator *sim) {
    fflush(stdout);
    if (sim->timing)
        timing_settle(sim);
    if (sim->options->stats)
        report_stats(sim, sim->options->stats);
    if (sim->options->profile)
        report_profile(sim, sim->options->profile);
}

static void release(Simulator *sim) {
    if (sim->timing)
        timing_free(sim);
    if (sim->tracer)
        tracer_free(sim);
    host_free(sim);
    code_free(sim);
    memory_free(sim);
    munmap(sim, sizeof *sim);
}

int sim_run(Context *context, const Image *image, const SimOptions *options) {
    Simulator *sim = sim_reserve(sizeof *sim);
    if (!sim)
        diag_fatal(context, NO_LOC, "out of memory");
    sim->context = context;
    sim->target = image->target;
    sim->image = image;
    sim->options = options;
    sim->status = EXIT_USER_ERROR;
    if (prepare(sim)) {
        run_to_end(sim);
        report(sim);
    }
    int status = sim->status;
    release(sim);
    return status;
}
