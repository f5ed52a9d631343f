/* round_trip.c: takes each encoding, with each choice of cases, from bits to text and back.
 *
 * The operands are all zeros, all ones, and then seeded. Half of the texts may use aliases. */
#include "bin/as.h"
#include "cli/md/test/test.h"
#include "target/isa/encode.h"

#include <inttypes.h>
#include <stdio.h>

enum { SAMPLES = 8 };

typedef struct {
    const Port *port;
    unsigned short seed[3];
    unsigned count;
    bool is_decoded; /* some sample came out as the entry at hand */
    IsaId rival;     /* what another came out as */
    Buffer text;
} Trip;

static uint64_t draw_bits(Trip *trip, unsigned sample) {
    if (sample < 2)
        return sample ? UINT64_MAX : 0;
    uint64_t high = (uint32_t)jrand48(trip->seed);
    return high << 32 | (uint32_t)jrand48(trip->seed);
}

static uint64_t draw_field(Trip *trip, const IsaOperand *operand, unsigned sample) {
    const Target *target = trip->port->target;
    uint64_t bits = draw_bits(trip, sample);
    RegSet present = regset_minus(operand->registers, target->machine->absent);
    if (operand->kind != TYPE_REGISTER || regset_is_empty(present))
        return bits;
    unsigned reg = regset_next(present, 0);
    for (bits %= regset_count(present); bits; bits--)
        reg = regset_next(present, reg + 1);
    return target->registers[reg].number;
}

static IsaCode draw_code(Trip *trip, const IsaInst *inst, unsigned sample) {
    const Target *target = trip->port->target;
    uint16_t ids[ISA_MAX_ARGS];
    uint64_t fields[ISA_MAX_ARGS];
    isa_arg_operands(target, inst, ids);
    for (unsigned i = 0; i < inst->arg_count; i++)
        fields[i] = draw_field(trip, &target->isa_operands[ids[i]], sample);
    IsaLayout layout;
    IsaCode code;
    isa_lay_out(target, inst, &layout);
    isa_encode(target, &layout, inst, fields, &code);
    return code;
}

/* The instruction is at address 0. */
typedef struct {
    unsigned pointer_bits;
    int64_t dot; /* what "." stands for in it */
} Origin;

static void print_distance(void *user, Buffer *out, uint64_t address) {
    const Origin *origin = user;
    buffer_printf(out, ".%+" PRId64, isa_sign_extend(address, origin->pointer_bits) - origin->dot);
}

/* False if the text, which `*problem` then explains, gives no single instruction. */
static bool assemble(Trip *trip, IsaInst *inst, const char **problem) {
    Context *context = trip->port->context;
    const Target *target = trip->port->target;
    const SourceFile *file =
        source_from_text(context, "<trip>", trip->text.data, trip->text.length);
    DiagTrap *trap = ARENA_NEW(&context->arena, DiagTrap);
    const Object *volatile object = NULL;
    diag_set_trap(context, trap);
    if (setjmp(trap->landing) == 0)
        object = as_assemble(context, target, file, (AsOptions){0});
    diag_set_trap(context, NULL);
    *problem = trap->message ? trap->message : "it assembles to bits that are no instruction";
    const ObjectSection *code = object ? object_find_section(object, ".text") : NULL;
    return code && isa_decode(target, code->data, code->size / isa_unit_octets(target), 0, inst);
}

static bool is_same(const IsaInst *a, const IsaInst *b) {
    for (unsigned i = 0; i < a->arg_count && a->entry == b->entry; i++)
        if (a->args[i].number != b->args[i].number)
            return false;
    return a->entry == b->entry;
}

/* Such an address must be a number, since a distance would be left to the linker. */
static bool has_absolute_label(const Target *target, const IsaInst *inst) {
    uint16_t ids[ISA_MAX_ARGS];
    isa_arg_operands(target, inst, ids);
    for (unsigned i = 0; i < inst->arg_count; i++) {
        const IsaOperand *operand = &target->isa_operands[ids[i]];
        if (operand->base == ISA_ABSOLUTE && operand->is_scaled_label)
            return true;
    }
    return false;
}

static bool comes_back(Trip *trip, const IsaInst *inst, bool avoids_aliases) {
    const Port *port = trip->port;
    const IsaEntry *entries = port->target->isa_entries;
    trip->text.length = 0;
    const Machine *machine = port->target->machine;
    Origin origin = {mode_bits(machine->layout.pointer_mode),
                     machine->syntax.is_dot_ahead ? inst->size : 0};
    isa_print(&trip->text, port->target, inst,
              &(IsaStyle){avoids_aliases,
                          has_absolute_label(port->target, inst) ? NULL : print_distance, &origin});
    IsaInst again;
    const char *problem;
    bool is_assembled = assemble(trip, &again, &problem);
    /* The assembler is free to find a shorter way to say it, or an alias's own short form. */
    if (is_assembled && (is_same(inst, &again) || again.size < inst->size ||
                         (!avoids_aliases && again.encoding != again.entry)))
        return true;
    diag_error(port->context, port_loc(port, entries[inst->encoding].source),
               "'%s' doesn't survive disassembly and assembly: %s", buffer_string(&trip->text),
               is_assembled ? "it comes back as another instruction" : problem);
    if (is_assembled && again.encoding != inst->encoding)
        diag_note(port->context, port_loc(port, entries[again.encoding].source),
                  "that is '%s'; the two need different syntax", port_syntax(port, again.encoding));
    return false;
}

/* True stops at the first failure. */
static bool try_cases(void *user, IsaInst *inst) {
    Trip *trip = user;
    for (unsigned sample = 0; sample < SAMPLES; sample++) {
        IsaCode code = draw_code(trip, inst, sample);
        IsaInst decoded;
        if (!isa_decode(trip->port->target, code.octets, code.size, 0, &decoded))
            continue;
        if (decoded.encoding != inst->entry) {
            trip->rival = decoded.encoding;
            continue;
        }
        trip->is_decoded = true;
        trip->count++;
        if (!comes_back(trip, &decoded, sample % 2))
            return true;
    }
    return false;
}

static void try_entry(Trip *trip, IsaId id) {
    const Port *port = trip->port;
    const IsaEntry *entries = port->target->isa_entries;
    trip->is_decoded = false;
    trip->rival = 0;
    isa_for_each_case(port->target, &(IsaInst){.entry = id}, try_cases, trip);
    if (trip->is_decoded || !trip->rival || entries[trip->rival].syntax == entries[id].syntax)
        return;
    diag_error(port->context, port_loc(port, entries[id].source),
               "the bits of '%s' always decode as another instruction", port_syntax(port, id));
    diag_note(port->context, port_loc(port, entries[trip->rival].source),
              "that is '%s'; the two need different constants", port_syntax(port, trip->rival));
}

bool test_round_trip(const Port *port) {
    const Target *target = port->target;
    Trip trip = {port, .seed = {1, 2, 3}};
    unsigned encodings = 0;
    for (uint32_t id = 1; id < target->isa_entries_count; id++) {
        const IsaEntry *entry = &target->isa_entries[id];
        if (entry->kind == ISA_CASE || !entry->words.count || !target->conditions[entry->condition])
            continue;
        try_entry(&trip, (IsaId)id);
        encodings += trip.is_decoded;
    }
    buffer_free(&trip.text);
    if (diag_error_count(port->context))
        return false;
    printf("%u encodings survive disassembly and assembly, in %u samples\n", encodings, trip.count);
    return true;
}
