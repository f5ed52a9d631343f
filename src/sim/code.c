/* code.c: keeps the traces, and forgets them all when one is stale or there is no more room. */
#include "sim/state.h"
#include "sim/timing.h"

#include <sys/mman.h>

enum { CODE_OCTETS = 256 << 20, MAX_SITES = 4 << 20 };

static unsigned instruction_alignment(const Target *target) {
    unsigned widths = 0, unit_bits = target_unit_bits(target, true);
    for (uint32_t i = 0; i < target->isa_words_count; i++)
        if (target->isa_words[i].width % unit_bits == 0)
            widths |= target->isa_words[i].width / unit_bits;
    return widths ? widths & -widths : 1;
}

static void add_null_site(Code *code) {
    VEC_PUSH(&code->arena, &code->sites, (Site){0});
    VEC_PUSH(&code->arena, &code->usages, (Usage){0});
}

bool code_init(Simulator *sim) {
    Code *code = &sim->code;
    code->steps = sim_reserve(CODE_OCTETS);
    if (!code->steps) {
        diag_error(sim->context, NO_LOC, "out of memory");
        return false;
    }
    code->shapes = ARENA_ARRAY(&sim->context->arena, Shape, sim->target->isa_entries_count);
    code->alignment = instruction_alignment(sim->target);
    add_null_site(code);
    return true;
}

void code_free(Simulator *sim) {
    if (sim->code.steps)
        munmap(sim->code.steps, CODE_OCTETS);
    arena_free(&sim->code.arena);
}

static void forget_all(Simulator *sim) {
    Code *code = &sim->code;
    if (sim->timing)
        timing_settle(sim);
    VEC_FOR_EACH (site, &code->sites) {
        if (site->size)
            memory_watch_code(sim, site->address, site->size, false);
        sim->cpu.known_targets[site->address % KNOWN_TARGET_COUNT].step = NULL;
    }
    VEC_FOR_EACH (region, &sim->regions)
        region->code_from = region->code_to = 0;
    arena_reset(&code->arena);
    *code = (Code){.steps = code->steps,
                   .arena = code->arena,
                   .shapes = code->shapes,
                   .alignment = code->alignment};
    add_null_site(code);
    sim->cpu.jump = NULL;
}

static void make_room(Simulator *sim) {
    const Code *code = &sim->code;
    if (code->is_stale || code->length > CODE_OCTETS - MAX_TRACE_OCTETS ||
        code->sites.count > MAX_SITES)
        forget_all(sim);
}

const Step *code_enter_interrupt(Simulator *sim, uint64_t address, uint64_t vector_address) {
    make_room(sim);
    Code *code = &sim->code;
    uint64_t key = map_pair((uint32_t)address, (uint32_t)vector_address);
    SiteId site = map_get(&code->interrupts, key);
    if (!site || sim_site(sim, site)->address != address) {
        site = translate_interrupt(sim, address, vector_address);
        map_put(&code->arena, &code->interrupts, key, site);
    }
    return sim_site(sim, site)->step;
}

const Step *code_find_trace(Simulator *sim, uint64_t address) {
    Code *code = &sim->code;
    make_room(sim);
    SiteId first = map_get(&code->traces, address);
    if (!first) {
        first = translate_trace(sim, address);
        map_put(&code->arena, &code->traces, address, first);
        windows_update(sim);
    }
    return sim_site(sim, first)->step;
}

/* The slots of a taken jump can't be started again from their address, so they run as they were. */
void code_invalidate(Simulator *sim) {
    if (sim->code.is_stale)
        return;
    sim->code.is_stale = true;
    VEC_FOR_EACH (site, &sim->code.sites)
        if (site->step && site->kind == SITE_INSTRUCTION && !site->is_delayed)
            site->step->run = sim->library->pause;
}

SiteId code_site_of(const Simulator *sim, const Step *step) {
    SiteId low = 1, high = sim->code.sites.count;
    while (high - low > 1) {
        SiteId middle = (low + high) / 2;
        if (sim_site(sim, middle)->step <= step)
            low = middle;
        else
            high = middle;
    }
    return low;
}

bool code_decode(const Simulator *sim, uint64_t address, IsaInst *inst) {
    const Region *region = memory_find(sim, address, 1, true);
    return region &&
           isa_decode(sim->target, region_octets(region, address),
                      region->memory.origin + region->memory.size - address, address, inst);
}

bool code_is_misaligned(const Simulator *sim, uint64_t address) {
    const Region *region =
        address % sim->code.alignment ? memory_find(sim, address, 1, true) : NULL;
    return region && region->memory.traps_misaligned;
}

bool code_fetch(const Simulator *sim, uint64_t address, IsaInst *inst) {
    return !code_is_misaligned(sim, address) && code_decode(sim, address, inst);
}
