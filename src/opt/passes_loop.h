/* passes_loop.h: the passes over loops, and those that turn branches and idioms into operations.
 * Each needs every block reachable, leaves them so, and returns whether it changed anything. */
#ifndef OPT_PASSES_LOOP_H
#define OPT_PASSES_LOOP_H

#include "ir/ir.h"

/* Copies a loop's exit test in front of it, so that the loop tests at its bottom. */
bool rotate_loops(Func *fn, Arena *scratch);
/* Makes a phi that holds a counter's previous value from the counter. */
bool replace_lagging_phis(Func *fn, Arena *scratch);
/* Moves invariant operations and loads out of loops, and keeps invariant memory in registers. */
bool hoist_invariants(Func *fn, Arena *scratch);
/* Widens counters, turns indexing into moving pointers, and rewrites exit tests to match. */
bool reduce_induction_variables(Func *fn, Arena *scratch);
/* Makes a counter that only counts trips count them down to zero. */
bool count_loops_down(Func *fn, Arena *scratch);
/* Moves the step of a counter past the uses of its old value. */
bool delay_steps(Func *fn, Arena *scratch);
/* Turns a loop that only fills memory into set_memory. */
bool replace_fill_loops(Func *fn, Arena *scratch);
/* Replaces a tiny loop that runs a known number of times by as many copies. */
bool unroll_loops(Func *fn, Arena *scratch);
/* Turns a branch around cheap operations into if_then_else. */
bool convert_ifs(Func *fn, Arena *scratch);
/* Merges two branches that share a destination into one. */
bool combine_ifs(Func *fn, Arena *scratch);
/* Finds byte swaps, and wide loads that are written unit by unit. */
bool combine_bytes(Func *fn, Arena *scratch);
bool load_float_fields(Func *fn, Arena *scratch);

#endif
