/* devices.c: (define_device console|halt|cycles ADDRESS), and the runtime's other ways out. */
#include "md/generator.h"
#include "rtl/eval.h"

#include <inttypes.h>

/* Both in the order of DeviceKind. */
static const char *const kinds[] = {"console", "halt", "cycles", NULL};
static const char *const macro_words[] = {"CONSOLE", "HALT", "CYCLES"};

void gen_predefine(Generator *gen, const char *macro) {
    VEC_PUSH(&gen->context->arena, &gen->predefines,
             (Predefine){.definition = gen_text(gen, macro)});
}

static void check_device(Generator *gen, SourceLoc loc, Device device) {
    VEC_FOR_EACH (other, &gen->devices)
        if (other->kind == device.kind || other->address == device.address)
            diag_error(gen->context, loc, "there is already a device '%s', at %#" PRIx64,
                       kinds[other->kind], other->address);
    VEC_FOR_EACH (memory, &gen->memories)
        if (!memory->is_separate && device.address - memory->origin < memory->size)
            diag_error(gen->context, loc, "this address is inside memory '%s'",
                       gen->strings.items + memory->name);
}

static void read_device(Generator *gen, const Sexp *directive) {
    uint32_t errors = diag_error_count(gen->context);
    int64_t highest = (int64_t)(bits_mask(gen->machine.layout.pointer_mode) & INT64_MAX);
    Device device = {.kind = gen_keyword(gen, directive, 1, kinds)};
    device.address = (uint64_t)gen_integer(gen, directive, 2, 0, highest);
    sexp_check_clauses(gen->context, directive, 3, (const char *[]){NULL});
    if (diag_error_count(gen->context) != errors)
        return;
    check_device(gen, directive->loc, device);
    Arena *arena = &gen->context->arena;
    VEC_PUSH(arena, &gen->devices, device);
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

void gen_read_devices(Generator *gen) {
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
