/* effects.h: what a loop does to memory, and which of its blocks are sure to run. */
#ifndef OPT_LOOPS_EFFECTS_H
#define OPT_LOOPS_EFFECTS_H

#include "opt/alias.h"
#include "opt/loops/nest.h"

/* Those of inner loops are included. */
typedef struct {
    IndexVec writers;
    bool has_too_many_writers; /* then the list is not whole */
    bool may_stop;             /* in a call or the like, without taking an exit */
    bool is_innermost;
    BlockId last_sure; /* it and its dominators run before any exit and any second trip */
} LoopEffects;

/* By loop. */
LoopEffects *effects_of_loops(const Nest *nest);

/* Whether entering the loop means that this instruction of it runs. */
bool effects_surely_runs(const Nest *nest, const LoopEffects *effects, Value inst);

/* Keeps in a variable what an innermost loop stores at an invariant address. That makes the nest
 * stale, so it comes last. */
bool promote_stores(const Nest *nest, const LoopEffects *effects, const Aliases *aliases);

/* A call of one of the library's own const functions without arguments, such as those behind
 * errno and isalpha. It always returns the same, so it may run anywhere. */
bool effects_is_fixed_call(const Func *fn, Value value);

#endif
