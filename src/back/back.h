/* back.h: the stages from optimized IR to assembly, in their order. Each takes one function. */
#ifndef BACK_BACK_H
#define BACK_BACK_H

#include "back/select/tile.h"
#include "base/buffer.h"

/* How the target does each operation. Lives in the context's arena, and serves a whole module. */
typedef struct Operations Operations;
Operations *operations_new(Module *module, Tiler *tiler);

/* Rewrites what no pattern covers. Afterwards:
 * - each value has a mode that some bank holds, and each operation has a cover when its operands
 *   are registers; a branch or if_then_else has one together with its condition, which is a
 *   comparison, and a comparison that nothing else uses needs none of its own;
 * - there is no switch, block operation, alloca or overflow tuple;
 * - parameters and arguments are all PIECE_REGISTER: the rest are loads and stores of slots. */
void expand_func(Operations *operations, Func *fn, Arena *scratch);

/* Splits critical edges, and covers the function with instructions. */
MFunc *select_func(Tiler *tiler, Func *fn, Arena *arena);

/* Decides on a frame pointer, and sets mf->allocatable. */
typedef struct Frame Frame;
Frame *frame_plan(Tiler *tiler, MFunc *mf);

/* With options.verifies, checks the result symbolically. */
void allocate_registers(MFunc *mf, Arena *scratch);

/* The same, but once more without the frame pointer if the spills turn out to need it. */
void frame_allocate_registers(MFunc *mf, Frame *frame, Arena *scratch);

/* Lays out the frame and the blocks, and leaves only real instructions. Gives the blocks' order. */
IndexVec finish_func(Tiler *tiler, MFunc *mf, Frame *frame, Arena *scratch);

/* Code goes to the assembler, or if that is null it is appended to the text. */
typedef struct {
    Buffer *text; /* with an assembler, only scratch space */
    struct Assembler *assembler;
} CodeOutput;

void print_func(CodeOutput output, const MFunc *mf, IndexVec order);
/* What comes before the functions, and the data and declarations that come after them. */
void print_module_start(CodeOutput output, const Module *module);
void print_module_end(CodeOutput output, const Module *module);

/* For -g, after all the rest. */
void print_debug_information(CodeOutput output, Module *module);

/* For -fdump, at any stage. */
void mir_dump(Buffer *out, const MFunc *mf);
/* Indented, with no end to the line. */
void mir_dump_inst(Buffer *out, const MFunc *mf, const MInst *inst);

#endif
