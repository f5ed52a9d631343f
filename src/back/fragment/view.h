/* view.h: allocated instructions as a description sees them. */
#ifndef BACK_FRAGMENT_VIEW_H
#define BACK_FRAGMENT_VIEW_H

#include "back/fragment/match.h"
#include "back/mir.h"

/* The meaning of its form, over its operands. Null if one of them has no such view. */
Rtx *view_instruction(Arena *arena, const MFunc *mf, const MInst *inst);
/* The same for the pattern of one of the rules of a form that is an operand of `inst`. */
Rtx *view_pattern(Arena *arena, const MFunc *mf, const MInst *inst, const MOperand *nested,
                  uint32_t pattern);

/* Which hard registers hold a value that will be read, found when first asked. */
typedef struct {
    const MFunc *mf;
    Arena *arena;
    RegSet *live_in; /* by block */
    BlockId block;
    RegSet *live_before; /* by instruction of `block`, and one more for its end */
} HardLiveness;

/* The answers for a block are for its instructions as they were at the first question about it. */
RegSet hard_live_before(HardLiveness *liveness, BlockId block, uint32_t position);

/* The registers that a value of this mode fills, from `first` up. */
RegSet hard_registers_of(const Target *target, HardReg first, Mode mode);
/* Those that an instruction reads or writes, for ROLE_USE or ROLE_DEF. */
RegSet hard_registers_in(const Target *target, const MInst *inst, unsigned role);

#endif
