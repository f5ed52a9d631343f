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
     * of a memory that holds only code, and overlaps another or has another unit; and of the code's
     * memory where files give data a base. */
    bool is_separate;
    bool traps_misaligned;
    uint16_t misaligned_cycles; /* what a misaligned access adds, where it doesn't trap */
} Memory;

/* What define_device attaches to an address; docs/simulator.md says what each does. */
typedef enum {
    DEVICE_CONSOLE,
    DEVICE_HALT,
    DEVICE_CYCLES,
    DEVICE_CONSTANT,
    DEVICE_REGISTERS
} DeviceKind;

typedef struct {
    uint64_t address, size; /* in units */
    uint64_t constant;
    DeviceKind kind;
    HardReg first, last; /* the registers whose bits it shows, from the lowest up */
} Device;

/* What define_interrupts says. Vector N is at `origin` + N * `vector_size`. */
typedef struct {
    uint64_t origin;
    uint16_t vector_count, vector_size; /* no vectors if the machine has no interrupts */
    HardReg enable;
    uint8_t delay; /* the instructions that run after `enable` is set, before one is taken */
    /* IsaIds: what the CPU does to take one; and, or 0, those that only wait and only disable. */
    uint16_t entry, wait, disable;
} Interrupts;

/* What define_linker adds to the default script. */
typedef struct {
    Text before_code, after_code, after_data;
} ScriptParts;

/* Bits of e_flags, set when the condition holds. */
typedef struct {
    uint32_t bits;
    uint16_t condition;
} ElfFlag;

typedef struct {
    uint16_t machine;   /* e_machine; 0 if the description gives none */
    uint32_t page_size; /* in which a loader maps the file; 1 if none does */
    uint32_t data_base; /* files add it to addresses of data, to keep them apart from code's */
    uint32_t abi_flags; /* the bits of e_flags on which linked objects must agree */
} ElfIdentity;

struct Target;

/* Null if the target has no memories. */
const Memory *target_memory_holding(const struct Target *target, unsigned what);
/* The qualifier that puts an object of C in code memory, or null. */
const char *target_code_space(const struct Target *target);
/* The bits that one address counts, in code and in data. */
unsigned target_unit_bits(const struct Target *target, bool is_code);
/* Whether files too have an address space for code, and not just the CPU. */
bool target_links_code_apart(const struct Target *target);
/* An address in a file, as the CPU knows it. */
uint64_t target_cpu_address(const struct Target *target, uint64_t address);
/* e_flags under the options in force. */
uint32_t target_elf_flags(const struct Target *target);

#endif
