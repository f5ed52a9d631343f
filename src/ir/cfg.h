/* cfg.h: editing the graph of blocks. Phis are kept in step with the predecessors. */
#ifndef IR_CFG_H
#define IR_CFG_H

#include "ir/ir.h"

BlockId cfg_new_block(Func *fn);
/* Appends to both lists. The caller gives each phi of `to` its new operand, with ir_push_arg. */
void cfg_add_edge(Func *fn, BlockId from, BlockId to);
/* Later successors of `from` move down by one, and the last predecessor of `to` fills the gap.
 * The terminator is the caller's to mend. */
void cfg_remove_edge(Func *fn, BlockId from, BlockId to);
/* Like the two above, but the edge keeps its place among the successors. */
void cfg_redirect_edge(Func *fn, BlockId from, BlockId old_to, BlockId new_to);
/* Makes the block end in a jump to `to`, one of its successors, and removes the other edges. */
void cfg_keep_only_edge(Func *fn, BlockId from, BlockId to);
/* Deletes what follows `last` in its block, and the block's edges out. The block is left open. */
void cfg_cut_after(Func *fn, Value last);
uint32_t cfg_pred_index(const Func *fn, BlockId block, BlockId pred);

/* Each returns the new block. */
BlockId cfg_split_edge(Func *fn, BlockId from, BlockId to);
/* Moves `first`, what follows it and the successors to a new block. The old one is left open. */
BlockId cfg_split_block(Func *fn, Value first);

/* Appends `tail` to `head`, which must jump to it and be its only predecessor. */
void cfg_merge_blocks(Func *fn, BlockId head, BlockId tail);

void cfg_split_critical_edges(Func *fn, Arena *scratch);
/* True if there were any. */
bool cfg_remove_unreachable(Func *fn, Arena *scratch);
/* The reachable blocks in reverse postorder. */
IndexVec cfg_order(const Func *fn, Arena *arena);

/* A depth-first search, which numbers the reachable blocks from 1 in preorder. */
typedef struct {
    uint32_t count;
    uint32_t *number;  /* by block; 0 if it is unreachable */
    BlockId *preorder; /* by number */
    uint32_t *parent;  /* by number, and a number itself */
    IndexVec order;    /* reverse postorder */
} CfgSearch;

CfgSearch cfg_search(const Func *fn, Arena *arena);

#endif
