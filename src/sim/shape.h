/* shape.h: what an instruction's meaning does, and how its step is laid out. The generator reads
 * the cells of a step where the translator writes them.
 *
 * After the Step or Jump come the cells for (pc) and (here), if they are read, and then those of
 * each operand, with no padding:
 *   a register    the slot to read, and the slot to write, in an octet each
 *   an immediate  its value, in 4 or 8 octets
 *   a choice      its case's index in 2 octets, if it has several, and then that case's operands */
#ifndef SIM_SHAPE_H
#define SIM_SHAPE_H

#include "target/target.h"

enum { REGISTER_CELL_SIZE = 2, CASE_CELL_SIZE = 2 };

typedef struct {
    /* Of an instruction that sets (pc). It jumps if `condition` is null or has `taken_if`. */
    const PatternNode *target, *condition;
    bool taken_if;
    bool skips;                  /* its target is (pc), which is then past the next instruction */
    bool saves_pc;               /* as a call does */
    bool has_fixed_target;       /* that no register or memory affects */
    bool ends_run;               /* so what follows may well be data */
    uint16_t pc_cell, here_cell; /* 0 if there is none */
    uint16_t first_cell, size;
} Shape;

Shape shape_of(const Target *target, const IsaEntry *instruction);

unsigned address_cell_size(const Target *target);
unsigned operand_cell_size(const Target *target, const IsaOperand *operand);
/* From the first cell of the entry's operands. */
unsigned operand_cell_offset(const Target *target, const IsaEntry *entry, unsigned index);

/* The node after this one's subtree. */
const PatternNode *node_end(const PatternNode *node);
const PatternNode *node_kid(const PatternNode *node, unsigned index);
#define FOR_EACH_KID(kid, node)                                                                    \
    for (const PatternNode *kid = (node) + 1, *kid##_end = node_end(node); (kid) != kid##_end;     \
         (kid) = node_end(kid))

/* The value of a choice's case, by its index among the cases. */
const PatternNode *case_meaning(const Target *target, const IsaOperand *choice, unsigned index,
                                Mode mode);

static inline const IsaEntry *case_entry(const Target *target, const IsaOperand *choice,
                                         unsigned index) {
    return &target->isa_entries[choice->cases.first + index];
}

/* The bank of a node that is a register or a register operand. */
const Bank *node_bank(const Target *target, const IsaEntry *entry, const PatternNode *node);
/* How many registers in a row hold a value of the mode. */
unsigned bank_span(const Bank *bank, Mode mode);

#endif
