/* coverage.c: which instructions a program ran, and which of them a failure throws doubt on.
 *
 * A define_insn leaves no mark in the code, so it counts as run wherever its lines are. */
#include "cli/md/test/bench.h"
#include "target/isa/encode.h"

#include <stdio.h>

enum { MAX_ALIAS_DEPTH = 4, AMPLE_STACK = 4096 };

Coverage coverage_new(const Port *port) {
    Arena *arena = &port->context->arena;
    return (Coverage){.instructions = ARENA_ARRAY(arena, bool, port->target->isa_entries_count),
                      .sequences = ARENA_ARRAY(arena, bool, port->target->forms_count)};
}

IsaId image_instruction_at(const Image *image, uint64_t address, unsigned *size) {
    VEC_FOR_EACH (memory, &image->memories) {
        uint64_t offset = address - memory->start;
        IsaInst inst;
        if (offset >= memory->length || !(memory->memory.holds & HOLDS_CODE) ||
            !isa_decode(image->target, memory->contents + offset * isa_unit_octets(image->target),
                        memory->length - offset, address, &inst))
            continue;
        *size = inst.size;
        return inst.entry;
    }
    return 0;
}

static bool skip_template(const Image *image, uint32_t template, uint64_t *address, unsigned depth);

static bool skip_line(const Image *image, IsaRange candidates, uint64_t *address, unsigned depth) {
    const Target *target = image->target;
    unsigned size = 0;
    IsaId found = image_instruction_at(image, *address, &size);
    for (uint32_t i = 0; i < candidates.count; i++) {
        IsaId id = target->isa_candidates[candidates.first + i].entry;
        const IsaEntry *entry = &target->isa_entries[id];
        uint64_t next = *address + (id == found ? size : 0);
        if (id == found || (entry->kind == ISA_ALIAS && depth < MAX_ALIAS_DEPTH &&
                            skip_template(image, entry->template, &next, depth + 1))) {
            *address = next;
            return true;
        }
    }
    return candidates.count == 0; /* a label */
}

/* Moves the address past the template's instructions, if they are what is there. */
static bool skip_template(const Image *image, uint32_t template, uint64_t *address,
                          unsigned depth) {
    const Target *target = image->target;
    IsaRange lines = target->isa_templates[template];
    for (uint32_t i = 0; i < lines.count; i++)
        if (!skip_line(image, target->isa_lines[lines.first + i].candidates, address, depth))
            return false;
    return lines.count > 0;
}

static IndexVec sequence_forms(const Port *port) {
    const Target *target = port->target;
    Arena *arena = &port->context->arena;
    Map is_sequence = {0};
    VEC_FOR_EACH (directive, &port->directives)
        if (sexp_is(*directive, "define_insn"))
            map_put(arena, &is_sequence, (*directive)->loc, true);
    IndexVec forms = {0};
    for (FormId id = 1; id < target->forms_count; id++)
        if (map_get(&is_sequence, port_loc(port, target->forms[id].source)))
            VEC_PUSH(arena, &forms, id);
    return forms;
}

static void note_address(Coverage *coverage, const Image *image, const IndexVec *sequences,
                         uint64_t address) {
    unsigned size;
    coverage->instructions[image_instruction_at(image, address, &size)] = true;
    VEC_FOR_EACH (form, sequences)
        coverage->sequences[*form] =
            coverage->sequences[*form] ||
            skip_template(image, image->target->isa_form_templates[*form], &(uint64_t){address}, 0);
}

/* Where there is much room, a stack pointer that leaves it has gone wild instead. */
static bool lacks_stack(const Image *image, uint64_t lowest_stack) {
    const ObjectSymbol *top = object_find_symbol(image->object, "__stack_top");
    const ObjectSymbol *end = object_find_symbol(image->object, "__heap_start");
    return top && end && top->value - end->value < AMPLE_STACK &&
           lowest_stack < end->value - image->target->machine->elf.data_base;
}

Coverage coverage_measure(const Bench *bench) {
    const Port *port = bench->port;
    Coverage coverage = coverage_new(port);
    const Object *program = object_read(port->context, bench->program);
    const Image *image = program ? image_new(port->context, port->target, program) : NULL;
    FILE *trace = image ? fopen(bench->trace, "r") : NULL;
    if (!trace)
        return coverage;
    IndexVec sequences = sequence_forms(port);
    Map is_seen = {0};
    const Target *target = port->target;
    const char *stack_write = arena_printf(
        &port->context->arena,
        " %s=", target_text(target, target->registers[target->machine->stack_pointer].name));
    uint64_t address = image->entry, lowest_stack = UINT64_MAX;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, trace) > 0; coverage.length++) {
        address = strtoull(line, NULL, 16);
        const char *stack = strstr(line, stack_write);
        if (stack && strtoull(stack + strlen(stack_write), NULL, 16) < lowest_stack)
            lowest_stack = strtoull(stack + strlen(stack_write), NULL, 16);
        if (map_get(&is_seen, address))
            continue;
        map_put(&port->context->arena, &is_seen, address, true);
        note_address(&coverage, image, &sequences, address);
    }
    coverage.lacks_stack = lacks_stack(image, lowest_stack);
    coverage.last = image_instruction_at(image, address, &(unsigned){0});
    free(line);
    fclose(trace);
    return coverage;
}

void coverage_add(const Port *port, Coverage *total, const Coverage *more) {
    total->length = more->length > total->length ? more->length : total->length;
    for (uint32_t id = 0; id < port->target->isa_entries_count; id++)
        total->instructions[id] |= more->instructions[id];
    for (uint32_t id = 0; id < port->target->forms_count; id++)
        total->sequences[id] |= more->sequences[id];
}

static void suspect(const Port *port, Text source, const char *name) {
    diag_note(port->context, port_loc(port, source),
              "suspect '%s': no program that passed has run it", name);
}

void coverage_name_suspects(const Port *port, const Coverage *failed, const Coverage *passed) {
    const Target *target = port->target;
    unsigned count = 0;
    for (FormId id = 1; id < target->forms_count; id++) {
        if (failed->sequences[id] && !passed->sequences[id]) {
            suspect(port, target->forms[id].source, target_text(target, target->forms[id].name));
            count++;
        }
    }
    for (uint32_t id = 1; id < target->isa_entries_count; id++) {
        if (failed->instructions[id] && !passed->instructions[id]) {
            suspect(port, target->isa_entries[id].source, port_syntax(port, (IsaId)id));
            count++;
        }
    }
    if (count == 0 && failed->last)
        diag_note(port->context, NO_LOC,
                  "each of its instructions has run in a program that passed, so look for an "
                  "operand or a case that is new here");
}

void coverage_list_unexercised(const Port *port, const Coverage *total) {
    const char *heading = "Never exercised:\n";
    for (uint32_t id = 1; id < port->target->isa_entries_count; id++) {
        if (!port_has_instruction(port, (IsaId)id) || total->instructions[id])
            continue;
        printf("%s  %-28s %s\n", heading, port_syntax(port, (IsaId)id),
               target_text(port->target, port->target->isa_entries[id].source));
        heading = "";
    }
    if (*heading)
        puts("Every instruction was exercised.");
}
