/* memory.h: a machine's memories, and how its ELF files are marked. */
#ifndef TARGET_MEMORY_H
#define TARGET_MEMORY_H

#include "target/registers.h"

/* What the linker puts in a memory. If a target has memories, exactly one holds each. */
enum {
    HOLDS_CODE = 1 << 0,
    HOLDS_CONSTANTS = 1 << 1,
    HOLDS_DATA = 1 << 2,
    HOLDS_STACK = 1 << 3,
    HOLDS_INITIAL_DATA = 1 << 4, /* start-up copies it, unless this memory holds the data too */
};

typedef struct {
    uint64_t origin, size; /* in its own units */
    Text name;
    Text address_space; /* the qualifier that puts an object of C here, or 0 */
    uint8_t unit_bits;  /* the machine's, unless it is separate */
    uint8_t holds;
    /* In an address space of its own, which fetches reach and loads and stores don't. That is so
     * of a memory that holds only code, and overlaps another or has another unit. */
    bool is_separate;
    bool traps_misaligned;
    uint16_t misaligned_cycles; /* what a misaligned access adds, where it doesn't trap */
} Memory;

/* What define_device attaches to an address; docs/simulator.md says what each does. */
typedef enum { DEVICE_CONSOLE, DEVICE_HALT, DEVICE_CYCLES } DeviceKind;

typedef struct {
    uint64_t address;
    DeviceKind kind;
} Device;

/* Bits of e_flags, set when the condition holds. */
typedef struct {
    uint32_t bits;
    uint16_t condition;
} ElfFlag;

typedef struct {
    uint16_t machine;   /* e_machine; 0 if the description gives none */
    uint32_t page_size; /* in which a loader maps the file; 1 if none does */
    uint32_t abi_flags; /* the bits of e_flags on which linked objects must agree */
} ElfIdentity;

struct Target;

/* Null if the target has no memories. */
const Memory *target_memory_holding(const struct Target *target, unsigned what);
/* The qualifier that puts an object of C in code memory, or null. */
const char *target_code_space(const struct Target *target);
/* The bits that one address counts, in code and in data. */
unsigned target_unit_bits(const struct Target *target, bool is_code);
/* e_flags under the options in force. */
uint32_t target_elf_flags(const struct Target *target);

#endif
