/* merges.h: the blocks where a variable may need a phi. */
#ifndef IR_MERGES_H
#define IR_MERGES_H

#include "ir/dom.h"

typedef struct MergeFinder MergeFinder;

/* It serves any number of variables, while the graph stays as it is. */
MergeFinder *merges_new(Arena *arena, const Func *fn, const DomTree *dom);
/* For the reachable blocks that write a variable, and those that read its value on entry. Some of
 * the result may be where the variable is dead. It lasts until the next call. */
IndexVec merges_find(MergeFinder *m, IndexVec writers, IndexVec readers);

#endif
