/* tile.h: covering trees with a target's instructions.
 *
 * A tree is a value, or one of these statements:
 *   (store address value)   (branch comparison label)   (jump label)   (indirect_jump address)
 *   (call address)   (tail_call address)   (return)   (push value)   (pop register)
 *   (set register value), and any other operation that has no value.
 * The first operand of if_then_else is a comparison too. Narrowing and any_extend are free where
 * the bank allows. */
#ifndef BACK_SELECT_TILE_H
#define BACK_SELECT_TILE_H

#include "back/mir.h"
#include "rtl/rtx.h"

typedef struct Tiler Tiler;

/* Lives in the context's arena, and serves a whole module. */
Tiler *tiler_new(Context *context, const Target *target, const CodeOptions *options);
/* Selection does this itself, unless an error cuts it short. */
void tiler_forget_function(Tiler *tiler);

/* A leaf for some value in its mode's usual bank. */
Rtx *tile_any_register(const Tiler *tiler, Arena *arena, Mode mode);

/* Of the cheapest cover, with INSTRUCTION_COST for a plain instruction; -1 if there is none. */
int tile_cost(Tiler *tiler, Arena *arena, Rtx *tree);

/* After allocation: appends the instructions for a statement over hard registers. A value on the
 * way goes in `scratch`, which may be NO_REG. False, with nothing appended, if it can't be done. */
bool tile_hard(Tiler *tiler, MFunc *mf, Rtx *statement, HardReg scratch, MInstVec *out);

/* Makes an MO_SPILLED operand the memory at `address`, a tree over hard registers. False if that
 * would take an instruction. The operands of `inst` may move. */
bool tile_spilled_operand(Tiler *tiler, MFunc *mf, MInst *inst, uint32_t index, Rtx *address);

#endif
