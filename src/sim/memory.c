/* memory.c: the machine's memories, and the accesses that miss the windows of the steps. */
#include "sim/state.h"
#include "sim/timing.h"

#include <sys/mman.h>

void *sim_reserve(size_t size) {
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

static size_t reserved_size(const Region *region) {
    return region->memory.size * (region->unit_octets + sizeof *region->is_code);
}

bool memory_load_image(Simulator *sim) {
    VEC_FOR_EACH (loaded, &sim->image->memories) {
        Region region = {loaded->name, loaded->memory, .unit_octets = loaded->memory.unit_bits / 8};
        if (region.memory.size < SIZE_MAX / 8)
            region.octets = sim_reserve(reserved_size(&region));
        if (!region.octets) {
            diag_error(sim->context, NO_LOC, "memory '%s' is too large to simulate", region.name);
            return false;
        }
        region.is_code = (bool *)region.octets + region.memory.size * region.unit_octets;
        if (loaded->length)
            memcpy(region.octets + (loaded->start - region.memory.origin) * region.unit_octets,
                   loaded->contents, loaded->length * region.unit_octets);
        VEC_PUSH(&sim->context->arena, &sim->regions, region);
    }
    windows_update(sim);
    return true;
}

void memory_free(Simulator *sim) {
    VEC_FOR_EACH (region, &sim->regions)
        munmap(region->octets, reserved_size(region));
}

Region *memory_find(const Simulator *sim, uint64_t address, uint64_t count, bool is_fetch) {
    const Memory *code = is_fetch ? target_memory_holding(sim->target, HOLDS_CODE) : NULL;
    bool is_separate = code && code->is_separate;
    VEC_FOR_EACH (region, &sim->regions) {
        uint64_t offset = address - region->memory.origin;
        if (offset < region->memory.size && count <= region->memory.size - offset &&
            region->memory.is_separate == is_separate)
            return region;
    }
    return NULL;
}

const uint8_t *memory_to_read(const Simulator *sim, uint64_t address, uint64_t count) {
    const Region *region = memory_find(sim, address, count, false);
    return region ? region_octets(region, address) : NULL;
}

static uint8_t *prepare_to_write(Simulator *sim, const Region *region, uint64_t address,
                                 uint64_t count) {
    uint64_t offset = address - region->memory.origin;
    if (offset < region->code_to && memchr(region->is_code + offset, true, count))
        code_invalidate(sim);
    return region_octets(region, address);
}

uint8_t *memory_to_write(Simulator *sim, uint64_t address, uint64_t count) {
    const Region *region = memory_find(sim, address, count, false);
    return region && !region_is_read_only(region) ? prepare_to_write(sim, region, address, count)
                                                  : NULL;
}

void memory_watch_code(Simulator *sim, uint64_t address, unsigned count, bool is_watched) {
    Region *region = memory_find(sim, address, count, true);
    uint64_t from = address - region->memory.origin;
    memset(region->is_code + from, is_watched, count);
    if (!region->code_to || from < region->code_from)
        region->code_from = from;
    if (from + count > region->code_to)
        region->code_to = from + count;
}

static unsigned units_of(const Simulator *sim, Mode mode) {
    unsigned unit_bits = sim->target->machine->layout.unit_bits;
    return (mode_bits(mode) + unit_bits - 1) / unit_bits;
}

static _Noreturn void fault_access(Simulator *sim, const char *verb, uint64_t address, Mode mode,
                                   const char *trouble) {
    sim_fault(sim, "a %u-bit %s 0x%" PRIx64 " is %s", mode_bits(mode), verb, address, trouble);
}

static const Region *check_access(Simulator *sim, const char *verb, uint64_t address, Mode mode) {
    const Region *region = memory_find(sim, address, units_of(sim, mode), false);
    if (!region)
        fault_access(sim, verb, address, mode, "outside every memory");
    unsigned align = sim->target->machine->layout.mode_align[mode];
    if (align && address & (align - 1)) {
        if (region->memory.traps_misaligned)
            fault_access(sim, verb, address, mode, "misaligned");
        if (sim->timing && region->memory.misaligned_cycles)
            timing_charge_misaligned(sim, region->memory.misaligned_cycles);
    }
    return region;
}

static unsigned octet_shift(const Simulator *sim, unsigned index, unsigned count) {
    return 8 * (sim->target->machine->layout.is_big_endian ? count - 1 - index : index);
}

static Bits value_at(const Simulator *sim, const uint8_t *octets, unsigned count) {
    Bits value = 0;
    for (unsigned i = 0; i < count; i++)
        value |= (Bits)octets[i] << octet_shift(sim, i, count);
    return value;
}

Bits memory_load(Simulator *sim, uint64_t address, Mode mode) {
    const Device *device = device_at(sim->target, address);
    if (device)
        return device_load(sim, device, address, mode);
    const Region *region = check_access(sim, "load from", address, mode);
    return value_at(sim, region_octets(region, address), units_of(sim, mode) * region->unit_octets);
}

Bits memory_load_code(Simulator *sim, uint64_t address, Mode mode) {
    unsigned unit_bits = target_unit_bits(sim->target, true);
    unsigned units = (mode_bits(mode) + unit_bits - 1) / unit_bits;
    const Region *region = memory_find(sim, address, units, true);
    if (!region)
        fault_access(sim, "load from", address, mode, "outside the memory of code");
    return value_at(sim, region_octets(region, address), units * region->unit_octets);
}

static void store_to_region(Simulator *sim, uint64_t address, Mode mode, Bits value) {
    const Region *region = check_access(sim, "store to", address, mode);
    if (region_is_read_only(region))
        fault_access(
            sim, "store to", address, mode,
            arena_printf(&sim->context->arena, "in '%s', which is read-only", region->name));
    uint8_t *octets = prepare_to_write(sim, region, address, units_of(sim, mode));
    for (unsigned i = 0, count = units_of(sim, mode) * region->unit_octets; i < count; i++)
        octets[i] = (uint8_t)(value >> octet_shift(sim, i, count));
}

void memory_store(Simulator *sim, uint64_t address, Mode mode, Bits value) {
    const Device *device = device_at(sim->target, address);
    if (!device)
        store_to_region(sim, address, mode, value);
    if (sim->tracer)
        tracer_note_store(sim, address, mode, value);
    if (device)
        device_store(sim, device, address, mode, value);
}
