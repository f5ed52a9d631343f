/* devices.c: what a machine shows to the world, and the runtime's other ways out.
 *
 *   (define_device console|halt|cycles ADDRESS)
 *   (define_device constant ADDRESS VALUE)
 *   (define_device registers ADDRESS REGISTERS)
 *   (define_reset (pc ADDRESS) (REGISTER VALUE)...) */
#include "md/generator.h"
#include "rtl/eval.h"

#include <inttypes.h>

/* Both in the order of DeviceKind. */
static const char *const kinds[] = {"console", "halt", "cycles", "constant", "registers", NULL};
static const char *const macro_words[] = {"CONSOLE", "HALT", "CYCLES"};

void gen_predefine(Generator *gen, const char *macro) {
    VEC_PUSH(&gen->context->arena, &gen->predefines,
             (Predefine){.definition = gen_text(gen, macro)});
}

static void check_device(Generator *gen, SourceLoc loc, Device device) {
    VEC_FOR_EACH (other, &gen->devices)
        if ((other->kind == device.kind && device.kind < DEVICE_CONSTANT) ||
            other->address - device.address < device.size ||
            device.address - other->address < other->size)
            diag_error(gen->context, loc, "there is already a device '%s', at %#" PRIx64,
                       kinds[other->kind], other->address);
    VEC_FOR_EACH (memory, &gen->memories)
        if (!memory->is_separate && memory->holds && device.address - memory->origin < memory->size)
            diag_error(gen->context, loc, "this address is inside memory '%s'",
                       gen->strings.items + memory->name);
}

static void read_mapped_registers(Generator *gen, const Sexp *directive, Device *device) {
    const Sexp *names = sexp_item(gen->context, directive, 3, "the registers");
    RegSet registers = names ? gen_register_set(gen, names) : (RegSet){0};
    unsigned bits = 0, unit = gen->machine.layout.unit_bits, first = regset_next(registers, 0);
    bool is_row = true;
    FOR_EACH_REG (reg, registers) {
        is_row &=
            reg == first || (reg == device->last + 1U &&
                             gen->registers.items[reg].bank == gen->registers.items[first].bank);
        device->last = (HardReg)reg;
        bits += mode_bits(gen->banks.items[gen->registers.items[reg].bank].mode);
    }
    if (names && (!bits || !is_row))
        diag_error(gen->context, names->loc, "expected registers of one bank, in a row");
    device->first = (HardReg)first;
    device->size = (bits + unit - 1) / unit;
}

static void read_device(Generator *gen, const Sexp *directive) {
    uint32_t errors = diag_error_count(gen->context);
    int64_t highest = (int64_t)(bits_mask(gen->machine.layout.pointer_mode) & INT64_MAX);
    Device device = {.kind = gen_keyword(gen, directive, 1, kinds), .size = 1};
    device.address = (uint64_t)gen_integer(gen, directive, 2, 0, highest);
    if (device.kind == DEVICE_CONSTANT)
        device.constant = (uint64_t)gen_integer(gen, directive, 3, INT64_MIN, INT64_MAX);
    if (device.kind == DEVICE_REGISTERS)
        read_mapped_registers(gen, directive, &device);
    sexp_check_clauses(gen->context, directive, device.kind < DEVICE_CONSTANT ? 3 : 4,
                       (const char *[]){NULL});
    if (diag_error_count(gen->context) != errors)
        return;
    check_device(gen, directive->loc, device);
    Arena *arena = &gen->context->arena;
    VEC_PUSH(arena, &gen->devices, device);
    if (device.kind < DEVICE_CONSTANT)
        gen_predefine(gen, arena_printf(arena, "__MDCC_%s_ADDRESS__ 0x%" PRIx64,
                                        macro_words[device.kind], device.address));
}

/* A halt with a fixed status is no pattern for any other, so the runtime names it in assembly. */
static bool is_plain_halt(const Sexp *directive) {
    if (!sexp_is(directive, "define_instruction") || directive->count < 3)
        return false;
    const Sexp *meaning = directive->items[2];
    return sexp_is(meaning, "halt") && meaning->count == 2 &&
           (meaning->items[1]->kind == SEXP_INT || sexp_is(meaning->items[1], "const_int"));
}

static void read_reset(Generator *gen, const Sexp *directive) {
    gen->machine.has_reset = true;
    gen->machine.reset_address = -1;
    for (uint32_t i = 1; i < directive->count; i++) {
        const Sexp *pair = sexp_expect(gen->context, directive, i, SEXP_LIST, "(REGISTER VALUE)");
        const Sexp *name = pair ? sexp_item(gen->context, pair, 0, "a register") : NULL;
        if (name && sexp_is(pair, "pc")) {
            gen->machine.reset_address = gen_integer(gen, pair, 1, 0, INT64_MAX);
            continue;
        }
        HardReg reg = name ? gen_register(gen, name) : NO_REG;
        if (reg != NO_REG && gen->registers.items[reg].is_constant)
            diag_error(gen->context, name->loc, "'%s' is constant", name->text);
        else if (reg != NO_REG)
            gen->registers.items[reg].constant = gen_integer(gen, pair, 1, INT64_MIN, INT64_MAX);
    }
}

void gen_read_devices(Generator *gen) {
    const Sexp *reset = gen_find_directive(gen, "define_reset");
    if (reset)
        read_reset(gen, reset);
    const char *halt = NULL;
    VEC_FOR_EACH (directive, &gen->directives) {
        if (sexp_is(*directive, "define_device"))
            read_device(gen, *directive);
        else if (is_plain_halt(*directive))
            halt = (*directive)->items[1]->text;
    }
    if (halt)
        gen_predefine(gen,
                      arena_printf(&gen->context->arena, "__MDCC_HALT_INSTRUCTION__ \"%s\"", halt));
}
