/* meanings.h: looking into the meaning of an instruction, as the tables hold it. */
#ifndef CLI_MD_MEANINGS_H
#define CLI_MD_MEANINGS_H

#include "target/target.h"

static inline const PatternNode *meaning_of(const Target *target, IsaId id) {
    return &target->patterns[target->isa_entries[id].meaning];
}

/* What follows the tree: its sibling, if it has one. */
static inline const PatternNode *pattern_end(const PatternNode *node) {
    for (uint32_t pending = 1; pending; pending--)
        pending += node++->count;
    return node;
}

#define FOR_EACH_NODE(node, tree)                                                                  \
    for (const PatternNode *node = (tree), *node##_end = pattern_end(node); node != node##_end;    \
         node++)

/* The first node with this operation, or null. */
static inline const PatternNode *pattern_find(const PatternNode *tree, Op op) {
    FOR_EACH_NODE (node, tree)
        if (node->op == op)
            return node;
    return NULL;
}

/* What the meaning gives to (pc), or null. */
static inline const PatternNode *meaning_target(const PatternNode *meaning) {
    FOR_EACH_NODE (node, meaning)
        if (node->op == OP_SET && node[1].op == OP_PC)
            return node + 2;
    return NULL;
}

#endif
