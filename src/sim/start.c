/* start.c: the state in which a program starts, with its arguments laid out as Linux does. */
#include "rtl/eval.h"
#include "sim/state.h"

enum { WORDS_BESIDE_ARGV = 3 }; /* argc, and the nulls that end argv and the environment */

/* 0 if the program has no stack. */
static uint64_t stack_top(const Simulator *sim) {
    const ObjectSymbol *symbol = object_find_symbol(sim->image->object, "__stack_top");
    if (symbol && symbol->value)
        return target_cpu_address(sim->target, symbol->value);
    VEC_FOR_EACH (region, &sim->regions)
        if (region->memory.holds & HOLDS_STACK)
            return region->memory.origin + region->memory.size;
    return 0;
}

/* Only a stack that lies above the data is known to have a bottom. */
bool stack_has_overflowed(const Simulator *sim) {
    const ObjectSymbol *heap = object_find_symbol(sim->image->object, "__heap_start");
    HardReg pointer = sim->target->machine->stack_pointer;
    uint64_t top = stack_top(sim), now = pointer == NO_REG ? 0 : sim->cpu.registers[pointer];
    uint64_t bottom = heap ? target_cpu_address(sim->target, heap->value) : 0;
    return now && now < bottom && bottom <= top && memory_find(sim, bottom, top - bottom, false);
}

static bool covers_program(const Simulator *sim, uint64_t bottom, uint64_t top) {
    const Object *object = sim->image->object;
    VEC_FOR_EACH (section, &object->sections) {
        const Memory *code = target_memory_holding(sim->target, HOLDS_CODE);
        bool is_elsewhere = section->flags & SHF_EXECINSTR && code && code->is_separate;
        bool may_be_stack = section->type == SHT_NOBITS && strcmp(section->name, ".bss") != 0;
        uint64_t start = target_cpu_address(sim->target, section->address);
        uint64_t end = start + section->size / object_unit_octets(object, section);
        if (section->flags & SHF_ALLOC && !is_elsewhere && !may_be_stack && start < top &&
            end > bottom)
            return true;
    }
    return false;
}

static uint8_t *put(const Simulator *sim, uint8_t *octets, unsigned bits, uint64_t value) {
    isa_store(sim->target, octets, bits / 8, value);
    return octets + bits / 8;
}

/* `octets` is the memory at `bottom`, and `text` the address of the first string. */
static void put_arguments(const Simulator *sim, uint8_t *octets, uint64_t bottom, uint64_t text) {
    const DataLayout *layout = &sim->target->machine->layout;
    unsigned pointer_bits = mode_bits(layout->pointer_mode);
    uint8_t *characters = octets + (text - bottom) * (layout->unit_bits / 8);
    octets = put(sim, octets, pointer_bits, sim->options->argument_count);
    for (uint32_t i = 0; i < sim->options->argument_count; i++) {
        octets = put(sim, octets, pointer_bits, text);
        const char *argument = sim->options->arguments[i];
        for (size_t k = 0, length = strlen(argument); k <= length; k++, text++)
            characters = put(sim, characters, layout->unit_bits, (uint8_t)argument[k]);
    }
    put(sim, put(sim, octets, pointer_bits, 0), pointer_bits, 0);
}

static bool pass_arguments(Simulator *sim, uint64_t top) {
    const Machine *machine = sim->target->machine;
    uint64_t text = top, count = sim->options->argument_count;
    for (uint32_t i = 0; i < count; i++)
        text -= strlen(sim->options->arguments[i]) + 1;
    uint64_t word = machine->layout.mode_size[machine->layout.pointer_mode];
    uint64_t align = machine->frame.stack_align > word ? machine->frame.stack_align : word;
    uint64_t bottom = (text - (count + WORDS_BESIDE_ARGV) * word) & -align;

    uint8_t *octets =
        covers_program(sim, bottom, top) ? NULL : memory_to_write(sim, bottom, top - bottom);
    if (!octets && count <= 1)
        return true; /* as after a reset: a small machine can do without its program's name */
    if (!octets) {
        diag_error(sim->context, NO_LOC,
                   "there is no room for the program's name and arguments below 0x%" PRIx64, top);
        return false;
    }
    put_arguments(sim, octets, bottom, text);
    sim->cpu.registers[machine->stack_pointer] = bottom;
    return true;
}

bool start_program(Simulator *sim) {
    const Target *target = sim->target;
    for (uint32_t i = 0; i < target->registers_count; i++) {
        const Register *reg = &target->registers[i];
        if (reg->is_wired || !reg->is_constant)
            sim->cpu.registers[i] =
                (uint64_t)(reg->constant & bits_mask(target->banks[reg->bank].mode));
    }
    if (target->machine->has_reset && sim->options->argument_count > 1) {
        diag_error(sim->context, NO_LOC,
                   "this machine starts from a reset, and takes no arguments");
        return false;
    }
    uint64_t top =
        target->machine->has_reset || target->machine->stack_pointer == NO_REG ? 0 : stack_top(sim);
    return !top || pass_arguments(sim, top);
}
