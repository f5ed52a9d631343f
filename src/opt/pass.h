/* pass.h: the passes. pipeline.c has their order, and each one's file its algorithm. */
#ifndef OPT_PASS_H
#define OPT_PASS_H

#include "ir/ir.h"

typedef struct Program Program;

/* A pass finds every block reachable and leaves it so. `scratch` is reset after it.
 * It returns whether it changed anything. */
typedef bool PassFunction(Func *fn, Arena *scratch);
/* One that also needs to know about the other functions. */
typedef bool CallerPass(Program *program, Func *fn, Arena *scratch);
typedef void ProgramPass(Program *program, Arena *scratch);

PassFunction replace_scalars;
PassFunction simplify_values;
PassFunction remove_dead_code;
PassFunction remove_dead_stores;
PassFunction simplify_blocks;
PassFunction narrow_by_demand, narrow_values;
PassFunction share_divisions;
PassFunction thread_jumps;
PassFunction make_lookup_tables;
PassFunction merge_heads;
PassFunction merge_tails;
PassFunction share_edges;
PassFunction reorder_sums;
PassFunction sink_instructions;
PassFunction walk_pointers;
PassFunction loop_tail_recursion;
PassFunction make_tail_calls;
PassFunction infer_attributes;
PassFunction answer_questions, close_questions;

CallerPass inline_calls;
CallerPass inline_revealed_calls;

ProgramPass remove_dead_symbols;
ProgramPass find_read_only_data;
ProgramPass propagate_arguments;

#endif
