/* memory.c: questions about a target's memories and ELF flags. */
#include "target/target.h"

const Memory *target_memory_holding(const Target *target, unsigned what) {
    for (uint32_t i = 0; i < target->memories_count; i++)
        if (target->memories[i].holds & what)
            return &target->memories[i];
    return NULL;
}

const char *target_code_space(const Target *target) {
    const Memory *code = target_memory_holding(target, HOLDS_CODE);
    return code && code->address_space ? target_text(target, code->address_space) : NULL;
}

unsigned target_unit_bits(const Target *target, bool is_code) {
    return is_code ? target->machine->code_unit_bits : target->machine->layout.unit_bits;
}

uint32_t target_elf_flags(const Target *target) {
    uint32_t flags = 0;
    for (uint32_t i = 0; i < target->elf_flags_count; i++)
        if (target->conditions[target->elf_flags[i].condition])
            flags |= target->elf_flags[i].bits;
    return flags;
}

bool target_links_code_apart(const Target *target) {
    const Memory *code = target_memory_holding(target, HOLDS_CODE);
    return code && code->is_separate && !target->machine->elf.data_base;
}

uint64_t target_cpu_address(const Target *target, uint64_t address) {
    uint32_t base = target->machine->elf.data_base;
    return address >= base ? address - base : address;
}
