/* value_table.h: finding an equal computation in a dominating block.
 * It serves a walk that takes the blocks in the preorder of the dominator tree. */
#ifndef OPT_VALUE_TABLE_H
#define OPT_VALUE_TABLE_H

#include "ir/dom.h"

/* The hash saves looking at most instructions that only share a place in the table. */
typedef struct {
    Value value;
    uint32_t hash;
} ValueEntry;

typedef struct {
    Func *fn;
    const DomTree *dom;
    ValueEntry *entries;
    uint32_t mask, room;
} ValueTable;

ValueTable value_table_new(Arena *arena, Func *fn, const DomTree *dom);
/* For an instruction that depends on its operands alone, or a phi: an earlier one that can stand
 * for it, which keeps only the flags of both; or else `value` itself, which is remembered. */
Value value_table_intern(ValueTable *table, Value value);

/* Whether two instructions do the same, given the same operands. Their flags may differ. */
bool same_operation(const Func *fn, Value a, Value b);
/* The same operation on the same operands. */
bool same_computation(const Func *fn, Value a, Value b);
/* Lets `kept` stand for `twin` too: its flags, alignment and alias set then hold for both. */
void keep_common_claims(Func *fn, Value kept, Value twin);

#endif
