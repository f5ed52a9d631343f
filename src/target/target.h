/* target.h: all that mdcc knows of a CPU, as loaded from its plug-in. */
#ifndef TARGET_TARGET_H
#define TARGET_TARGET_H

#include "base/context.h"
#include "target/automata.h"
#include "target/convention.h"
#include "target/delay.h"
#include "target/frame.h"
#include "target/grammar.h"
#include "target/isa_text.h"
#include "target/layout.h"
#include "target/memory.h"
#include "target/options.h"
#include "target/registers.h"
#include "target/routines.h"
#include "target/syntax.h"
#include "target/toolchain.h"
#include "target/transforms.h"

/* The facts of fixed size. */
typedef struct {
    Text name;
    Text triple;  /* of the system's assembler, linker and C library; empty on bare metal */
    Text prelude; /* C that comes before every file: the machine's own types */
    DataLayout layout;
    uint8_t code_unit_bits; /* what an address of code counts */

    uint8_t bank_of_mode[MODE_COUNT]; /* where a value normally lives, or NO_BANK */
    /* All the registers of a bank that can hold a mode; 0 if none can. */
    uint16_t class_of_mode[MAX_BANKS][MODE_COUNT];
    RegSet reserved; /* never allocated: constants, flags, and those declared so */
    RegSet absent;   /* those among them that the CPU lacks under the options in force */
    HardReg allocation_order[MAX_REGISTERS]; /* every register, the preferred ones first */

    HardReg stack_pointer, frame_pointer;
    HardReg link_register; /* NO_REG if a call pushes the return address */
    RegSet callee_saved;
    uint8_t branch_cost;               /* in instructions */
    bool splits_addresses;             /* it has tiles for `high` and `lo_sum` */
    bool has_indexed_addressing;       /* an address may be the sum of two registers */
    int32_t least_offset, most_offset; /* or of a register and a constant in this range */
    bool has_flags;
    bool traps_division;       /* by zero, to __division_by_zero if the program has that */
    bool has_conditional_move; /* of integers, without a branch */
    bool has_steps;            /* some load or store also steps its pointer */
    bool has_skips;
    bool has_predicates; /* an operation other than a move may depend on a condition */

    Convention convention;
    FrameRules frame;
    Syntax syntax;
    Toolchain toolchain;
    ElfIdentity elf;
    ScriptParts script;
    Interrupts interrupts;
    int64_t reset_address; /* where a program then starts; -1 for its entry */
    bool has_reset;        /* that define_reset describes, so a program gets no arguments */
    Grammar grammar;
    Isa isa;
} Machine;

/* What opens a target again, from any directory. Objects record it. */
typedef struct {
    const char *name; /* a shipped target's, or an absolute path */
    const char *const *options;
    uint32_t option_count;
} TargetRecord;

typedef struct Target {
    const Machine *machine;
    TargetRecord record;
#define TABLE(Type, name)                                                                          \
    const Type *name;                                                                              \
    uint32_t name##_count;
#include "target/tables.def"
#undef TABLE
    const Tuning *tuning;            /* in force */
    const struct Pipeline *pipeline; /* of that tuning, or null; see pipeline.h */
    const bool *conditions;          /* the value of each condition under the options in force */
    /* C that comes before every file: a #define for each of the machine's own macros that the
     * options select, and then the machine's prelude. */
    const char *predefined;
    struct Plugin *plugin;
} Target;

/* Whether some operand takes symbols of this access. */
static inline bool target_takes_symbols(const Target *target, SymbolAccess access) {
    for (uint32_t i = 0; i < target->operand_types_count; i++)
        if (target->operand_types[i].symbols >> access & 1)
            return true;
    return false;
}

static inline const char *target_text(const Target *target, Text text) {
    return target->strings + text;
}

/* Whether a value of this mode normally lives in two integer registers. */
static inline bool target_pairs_mode(const Target *target, Mode mode) {
    unsigned bank = target->machine->bank_of_mode[mode];
    return bank != NO_BANK && mode_is_int(target->banks[bank].mode) &&
           mode_bits(mode) == 2 * mode_bits(target->banks[bank].mode) &&
           !regset_is_empty(target->banks[bank].registers);
}

/* The register whose class the addresses of slots must suit. */
static inline HardReg target_frame_base(const Target *target) {
    const Machine *machine = target->machine;
    return machine->frame.is_pointer_apart ? machine->frame_pointer : machine->stack_pointer;
}

/* Of one register of the bank that holds words. */
static inline Mode target_register_mode(const Target *target) {
    const Machine *machine = target->machine;
    Mode word = machine->layout.word_mode;
    return target_pairs_mode(target, word) ? target->banks[machine->bank_of_mode[word]].mode : word;
}

/* Whether an int takes several registers, so that C's promotions have a price. */
static inline bool target_is_narrow(const Target *target) {
    return target_register_mode(target) < target->machine->layout.scalar_mode[SCALAR_INT];
}

/* Whether, under the options in force, some pattern has this root. */
static inline bool target_has_rule(const Target *target, Op op, Mode mode) {
    RuleRange range = target->machine->grammar.by_root[op][mode];
    for (uint32_t i = range.first; i < range.first + range.count; i++)
        if (target->conditions[target->rules[i].condition])
            return true;
    return false;
}

/* Loads a plug-in, under the record's options, such as "-mno-foo". Null after reporting errors.
 * The target lives as long as the context. */
const Target *target_load(Context *context, const char *path, TargetRecord record);

/* By any name, alias or spelling, with or without a leading %, # or $; NO_REG if there is none. */
HardReg target_find_register(const Target *target, const char *name);

/* Runs a description's C. What `subject` points to depends on the kind of fragment. */
intptr_t target_run_fragment(const Target *target, FragmentId fragment, void *subject);

/* Whether `word` is among the words, which spaces part. */
bool target_lists(const Target *target, Text words, const char *word);

/* Whether the link register is in a bank that holds neither words nor the stack pointer. */
static inline bool is_link_apart(const Machine *machine, const Register *registers) {
    if (machine->link_register == NO_REG || machine->stack_pointer == NO_REG)
        return false;
    unsigned bank = registers[machine->link_register].bank;
    return bank != machine->bank_of_mode[machine->layout.word_mode] &&
           bank != registers[machine->stack_pointer].bank;
}

#endif
