/* loops.h: natural loops, and how often each block is likely to run. Both are snapshots.
 * A cycle with several entries is no loop here, nor is one around 24 levels of others. */
#ifndef IR_LOOPS_H
#define IR_LOOPS_H

#include "ir/dom.h"

typedef uint32_t LoopId; /* 0 is the function outside every loop; a parent precedes its children */

typedef struct {
    BlockId header;
    LoopId parent;
    uint32_t depth;
    IndexVec blocks; /* in reverse postorder, those of inner loops too */
} Loop;

typedef struct {
    VEC(Loop) loops;
    LoopId *loop_of; /* by block: the innermost */
} Loops;

Loops *loops_find(Arena *arena, const Func *fn, const DomTree *dom);
bool loops_contain(const Loops *loops, LoopId loop, BlockId block);

/* By block, as runs for each call of the function. Always above 0, and finite. */
float *loops_estimate_frequencies(Arena *arena, const Func *fn, const DomTree *dom,
                                  const Loops *loops);

#endif
