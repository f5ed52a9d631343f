/* trace.c: a line for each instruction that runs, with what it wrote.
 *
 * Up to the semicolon, a line holds only what a test bench can print with $display. */
#include "sim/state.h"

typedef struct Tracer {
    Buffer line, stores,
        assembly; /* of the instruction at work; `line` is empty if there is none */
    RegSet writes;
} Tracer;

void tracer_init(Simulator *sim) {
    sim->tracer = ARENA_NEW(&sim->context->arena, Tracer);
}

static void end_line(Simulator *sim) {
    Tracer *tracer = sim->tracer;
    Buffer *line = &tracer->line;
    FOR_EACH_REG (reg, tracer->writes) {
        buffer_char(line, ' ');
        describe_register(sim, line, (HardReg)reg);
    }
    buffer_text(line, buffer_string(&tracer->stores));
    buffer_text(line, " ; ");
    buffer_text(line, buffer_string(&tracer->assembly));
    buffer_char(line, '\n');
    fwrite_unlocked(line->data, 1, line->length, sim->options->trace);
    line->length = tracer->stores.length = tracer->assembly.length = 0;
}

static void begin_line(Simulator *sim, SiteId id) {
    Tracer *tracer = sim->tracer;
    const Site *site = sim_site(sim, id);
    describe_address(sim, &tracer->line, site->address);
    buffer_char(&tracer->line, ' ');
    const Region *region = memory_find(sim, site->address, site->size, true);
    const uint8_t *octets = region ? region_octets(region, site->address) : NULL;
    bool is_big_endian = sim->target->machine->layout.is_big_endian;
    for (unsigned i = 0, count = octets ? site->size * region->unit_octets : 0; i < count; i++)
        describe_hex(&tracer->line, octets[is_big_endian ? i : count - 1 - i], 8);
    if (site->size)
        describe_instruction(sim, &tracer->assembly, site->address);
    else
        buffer_text(&tracer->assembly, "(interrupt)");
    describe_line(sim, &tracer->assembly, site->address);
    tracer->writes = sim->code.usages.items[id].writes;
}

void tracer_observe(Simulator *sim, SiteId id) {
    if (sim->tracer->line.length)
        end_line(sim);
    if (id)
        begin_line(sim, id);
}

void tracer_note_store(Simulator *sim, uint64_t address, Mode mode, Bits value) {
    Buffer *stores = &sim->tracer->stores;
    buffer_text(stores, " [");
    describe_address(sim, stores, address);
    buffer_text(stores, "]=");
    describe_hex(stores, value, mode_bits(mode));
}

void tracer_abandon(Simulator *sim) {
    sim->tracer->writes = (RegSet){0};
    tracer_observe(sim, 0);
}

void tracer_free(Simulator *sim) {
    buffer_free(&sim->tracer->line);
    buffer_free(&sim->tracer->stores);
    buffer_free(&sim->tracer->assembly);
}
