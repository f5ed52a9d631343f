/* devices.c: what define_device attaches to addresses. */
#include "rtl/eval.h"
#include "sim/state.h"
#include "sim/timing.h"

const Device *device_at(const Target *target, uint64_t address) {
    for (uint32_t i = 0; i < target->devices_count; i++)
        if (address - target->devices[i].address < target->devices[i].size)
            return &target->devices[i];
    return NULL;
}

/* The part of a register that an access covers: `mask` of it, which is `shift` bits up in the
 * value, or down if that is negative. */
typedef struct {
    uint64_t mask;
    int shift;
} Overlap;

static Bits shifted(Bits value, int shift) {
    return shift >= 128 || shift <= -128 ? 0 : shift >= 0 ? value << shift : value >> -shift;
}

static Overlap overlap_of(const Target *target, const Device *device, unsigned reg,
                          uint64_t address, Mode mode) {
    const DataLayout *layout = &target->machine->layout;
    Mode own = target->banks[target->registers[reg].bank].mode;
    int start = (int)((reg - device->first) * mode_bits(own));
    int shift = start - (int)((address - device->address) * layout->unit_bits);
    if (layout->is_big_endian && mode_bits(own) >= layout->unit_bits)
        shift = (int)mode_bits(mode) - (int)mode_bits(own) - shift;
    return (Overlap){(uint64_t)(shifted(bits_mask(mode), -shift) & bits_mask(own)), shift};
}

static Bits load_registers(const Simulator *sim, const Device *device, uint64_t address,
                           Mode mode) {
    Bits value = 0;
    for (unsigned reg = device->first; reg <= device->last; reg++) {
        Overlap part = overlap_of(sim->target, device, reg, address, mode);
        value |= shifted(sim->cpu.registers[reg] & part.mask, part.shift);
    }
    return value;
}

static void store_registers(Simulator *sim, const Device *device, uint64_t address, Mode mode,
                            Bits value) {
    for (unsigned reg = device->first; reg <= device->last; reg++) {
        Overlap part = overlap_of(sim->target, device, reg, address, mode);
        uint64_t *place = &sim->cpu.registers[reg];
        if (!sim->target->registers[reg].is_wired)
            *place = (*place & ~part.mask) | ((uint64_t)shifted(value, -part.shift) & part.mask);
    }
}

Bits device_load(Simulator *sim, const Device *device, uint64_t address, Mode mode) {
    switch (device->kind) {
    case DEVICE_CONSOLE: return (Bits)host_console_read();
    case DEVICE_CYCLES: return timing_now(sim);
    case DEVICE_REGISTERS: return load_registers(sim, device, address, mode);
    default: return device->constant;
    }
}

void device_store(Simulator *sim, const Device *device, uint64_t address, Mode mode, Bits value) {
    if (device->kind == DEVICE_CONSOLE)
        host_console_write((uint64_t)value);
    else if (device->kind == DEVICE_HALT)
        sim_halt(sim, (uint64_t)value);
    else if (device->kind == DEVICE_REGISTERS)
        store_registers(sim, device, address, mode, value);
}
