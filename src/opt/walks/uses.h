/* uses.h: the uses of each pointer, seen through the constants that are added to it. */
#ifndef OPT_WALKS_USES_H
#define OPT_WALKS_USES_H

#include "ir/dom.h"

/* Operand `index` of `user` is `pointer` plus `offset`. */
typedef struct {
    Value user;
    uint32_t index;
    BlockId block; /* for a phi, the predecessor */
    Value pointer;
    int64_t offset;
    bool is_rebased; /* so the operand is yet to be made that sum */
} PointerUse;

typedef VEC(PointerUse) PointerUses;

/* By value. Each list is in the order of a walk of the tree, so the uses that a block dominates
 * follow its own. Constants, symbols and slots have none. */
PointerUses *pointer_uses_find(Arena *arena, const Func *fn, const DomTree *dom);

static inline bool use_is_access(const Func *fn, const PointerUse *use) {
    Op op = ir_op(fn, use->user);
    return use->index == 0 && (op == OP_MEM || op == OP_CODE_MEM || op == OP_STORE);
}

#endif
