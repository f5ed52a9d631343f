/* build.h: making instructions at a place. Pure ones are folded as they are made, so the Value that
 * comes back may be an older one or a constant. */
#ifndef IR_BUILD_H
#define IR_BUILD_H

#include "ir/ir.h"

typedef enum {
    FOLD_ALL,
    FOLD_CONSTANTS, /* only to a constant or an existing value: no new operation appears */
} FoldLevel;

typedef struct {
    Func *fn;
    BlockId block;
    Value before; /* 0 for the end of the block */
    SourceLoc loc;
    FoldLevel fold;
} Builder;

/* Builds before `value`, with its source location. */
Builder build_before(Func *fn, Value value);
/* Likewise after it, and after the phis or projections that follow it. */
Builder build_after(Func *fn, Value value);

/* Takes back what was built before an instruction since `last_old` came just before it. */
void build_undo(const Builder *b, Value last_old);

/* Any operation, exactly as given. */
Value build_raw(Builder *b, Op op, Mode mode, const Value *args, uint32_t arg_count);
/* A pure operation, with INST flags. */
Value build_op(Builder *b, Op op, Mode mode, const Value *args, uint16_t flags);
Value build_unary(Builder *b, Op op, Mode mode, Value x);
/* These have the mode of x. */
Value build_binary(Builder *b, Op op, Value x, Value y);
Value build_binary_int(Builder *b, Op op, Value x, int64_t y);
/* The result has the mode of C's int. */
Value build_compare(Builder *b, Op op, Value x, Value y);
Value build_select(Builder *b, Value condition, Value if_true, Value if_false);
/* Truncates, extends or does nothing. */
Value build_resize(Builder *b, Value x, Mode mode, bool is_signed);
/* An address within the same object. */
Value build_offset(Builder *b, Value address, int64_t units);

Value build_load(Builder *b, Mode mode, Value address, Access access);
/* From a read-only table that the compiler made, at `offset` units into it. */
Value build_table_load(Builder *b, Mode mode, SymbolId table, Value offset);
Value build_store(Builder *b, Value address, Value value, Access access);
Value build_project(Builder *b, Value tuple, uint32_t part, Mode mode);
/* With no operands yet, at the start of `block`. */
Value build_phi(Func *fn, BlockId block, Mode mode);

/* These end the block and add its edges. A branch with one destination, or on a constant,
 * becomes a jump. */
Value build_jump(Builder *b, BlockId to);
Value build_branch(Builder *b, Value condition, BlockId if_true, BlockId if_false);

/* A simpler equivalent of an existing pure instruction, projection, or load from read-only data,
 * built before it; or `value` itself. */
Value fold_inst(Func *fn, Value value, FoldLevel level);

#endif
