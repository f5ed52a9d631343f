/* devices.c: what define_device attaches to addresses. */
#include "sim/state.h"
#include "sim/timing.h"

const Device *device_at(const Target *target, uint64_t address) {
    for (uint32_t i = 0; i < target->devices_count; i++)
        if (address - target->devices[i].address < target->devices[i].size)
            return &target->devices[i];
    return NULL;
}

/* The registers that an access covers. The first is `shift` bits up in the value, or down if that
 * is negative, and each other `step` bits farther. */
typedef struct {
    unsigned first, last;
    int shift, step;
    uint64_t register_mask, value_mask;
} Coverage;

static uint64_t low_ones(unsigned bits) {
    return UINT64_MAX >> (64 - bits);
}

static Coverage coverage_of(const Target *target, const Device *device, uint64_t address,
                            Mode mode) {
    const DataLayout *layout = &target->machine->layout;
    unsigned width = mode_bits(target->banks[target->registers[device->first].bank].mode);
    unsigned bits = mode_bits(mode) < 64 ? mode_bits(mode) : 64;
    unsigned start = (unsigned)(address - device->address) * layout->unit_bits;
    int width_log = __builtin_ctz(width);
    unsigned last = device->first + ((start + bits - 1) >> width_log);
    Coverage coverage = {.first = device->first + (start >> width_log),
                         .last = last < device->last ? last : device->last,
                         .shift = -(int)(start & (width - 1)),
                         .step = (int)width,
                         .register_mask = low_ones(width),
                         .value_mask = low_ones(bits)};
    if (layout->is_big_endian && width >= layout->unit_bits) {
        coverage.shift = (int)bits - (int)width - coverage.shift;
        coverage.step = -coverage.step;
    }
    return coverage;
}

static uint64_t shifted(uint64_t value, int shift) {
    return shift >= 0 ? value << shift : value >> -shift;
}

static uint64_t load_registers(const Simulator *sim, Coverage covered) {
    uint64_t value = 0;
    for (unsigned reg = covered.first; reg <= covered.last; reg++, covered.shift += covered.step)
        value |= shifted(sim->cpu.registers[reg], covered.shift);
    return value & covered.value_mask;
}

static void store_registers(Simulator *sim, Coverage covered, uint64_t value) {
    for (unsigned reg = covered.first; reg <= covered.last; reg++, covered.shift += covered.step) {
        uint64_t mask = shifted(covered.value_mask, -covered.shift) & covered.register_mask;
        uint64_t *place = &sim->cpu.registers[reg];
        if (!sim->target->registers[reg].is_wired)
            *place = (*place & ~mask) | (shifted(value, -covered.shift) & mask);
    }
}

Bits device_load(Simulator *sim, const Device *device, uint64_t address, Mode mode) {
    switch (device->kind) {
    case DEVICE_CONSOLE: return (Bits)host_console_read();
    case DEVICE_CYCLES: return timing_now(sim);
    case DEVICE_REGISTERS:
        return load_registers(sim, coverage_of(sim->target, device, address, mode));
    default: return device->constant;
    }
}

void device_store(Simulator *sim, const Device *device, uint64_t address, Mode mode, Bits value) {
    if (device->kind == DEVICE_CONSOLE)
        host_console_write((uint64_t)value);
    else if (device->kind == DEVICE_HALT)
        sim_halt(sim, (uint64_t)value);
    else if (device->kind == DEVICE_REGISTERS)
        store_registers(sim, coverage_of(sim->target, device, address, mode), (uint64_t)value);
}
