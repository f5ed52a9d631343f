/* registers.h: a target's registers, their banks, and the classes that operands ask for. */
#ifndef TARGET_REGISTERS_H
#define TARGET_REGISTERS_H

#include "rtl/mode.h"

/* An offset into the target's strings; 0 is the empty string. */
typedef uint32_t Text;

typedef uint8_t HardReg;
enum { MAX_REGISTERS = 128, NO_REG = 255, MAX_BANKS = 8, NO_BANK = 255 };

typedef struct {
    uint64_t words[2];
} RegSet;

typedef struct {
    Text name;                 /* as the description first spells it */
    Text spelling[MODE_COUNT]; /* as assembly spells it when it holds that mode */
    uint8_t bank;
    uint8_t number;   /* its place in the bank, which is its field in an encoding */
    int16_t dwarf;    /* its number in unwind tables, or -1 */
    bool is_constant; /* compiled code may count on that */
    bool is_wired;    /* so, and the CPU drops what is written to it */
    int64_t constant; /* or its value after a reset */
} Register;

/* A name, an alias or a spelling. */
typedef struct {
    Text name;
    HardReg reg;
} RegisterName;

/* A register file, which is a nonterminal of the grammar. One move copies between any two of its
 * registers. A bank with no registers keeps its values in the frame.
 *
 * The bits of a register above its value's mode are undefined, but for `extended_mode`, whose
 * values are always kept sign-extended. */
typedef struct {
    Text name;
    RegSet registers;
    Mode mode;      /* of one register */
    uint16_t modes; /* a bit for each mode that it holds; wider ones take several registers */
    Mode extended_mode;
    Mode zeroing_mode; /* an instruction that writes this mode clears the bits above it */
    bool is_transient; /* a result moves to another bank at once, so nothing here is spilled */
} Bank;

/* A value of this class takes `span` registers in a row, starting at one of `firsts`. */
typedef struct {
    RegSet firsts;
    uint8_t bank, span;
    uint16_t pair_class; /* the pairs of its registers; 0 unless there is a choice of them */
} RegClass;

static inline bool regset_has(RegSet set, unsigned reg) {
    return set.words[reg / 64] >> (reg % 64) & 1;
}

static inline void regset_add(RegSet *set, unsigned reg) {
    set->words[reg / 64] |= (uint64_t)1 << (reg % 64);
}

static inline void regset_remove(RegSet *set, unsigned reg) {
    set->words[reg / 64] &= ~((uint64_t)1 << (reg % 64));
}

static inline RegSet regset_or(RegSet a, RegSet b) {
    return (RegSet){{a.words[0] | b.words[0], a.words[1] | b.words[1]}};
}

static inline RegSet regset_and(RegSet a, RegSet b) {
    return (RegSet){{a.words[0] & b.words[0], a.words[1] & b.words[1]}};
}

static inline RegSet regset_minus(RegSet a, RegSet b) {
    return (RegSet){{a.words[0] & ~b.words[0], a.words[1] & ~b.words[1]}};
}

static inline bool regset_is_empty(RegSet set) {
    return (set.words[0] | set.words[1]) == 0;
}

static inline bool regset_meets(RegSet x, RegSet y) {
    return !regset_is_empty(regset_and(x, y));
}

static inline unsigned regset_count(RegSet set) {
    return (unsigned)(__builtin_popcountll(set.words[0]) + __builtin_popcountll(set.words[1]));
}

/* The lowest member from `from` up, or NO_REG. */
static inline unsigned regset_next(RegSet set, unsigned from) {
    for (unsigned word = from / 64; word < 2; word++, from = word * 64) {
        uint64_t rest = set.words[word] >> (from % 64);
        if (rest)
            return from + (unsigned)__builtin_ctzll(rest);
    }
    return NO_REG;
}

#define FOR_EACH_REG(reg, set)                                                                     \
    for (unsigned reg = regset_next(set, 0); (reg) != NO_REG; (reg) = regset_next(set, (reg) + 1))

#endif
