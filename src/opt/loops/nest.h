/* nest.h: a function's loops, in the shape that the loop passes want. */
#ifndef OPT_LOOPS_NEST_H
#define OPT_LOOPS_NEST_H

#include "ir/loops.h"

typedef struct {
    Func *fn;
    Arena *arena;
    DomTree *dom;
    Loops *loops;
} Nest;

/* False if there is no loop. Otherwise gives each loop a preheader: the one block that enters it,
 * which goes nowhere else. An empty preheader costs nothing, so it counts as no change. */
bool nest_prepare(Nest *nest, Func *fn, Arena *arena);

static inline const Loop *nest_loop(const Nest *nest, LoopId loop) {
    return &nest->loops->loops.items[loop];
}

static inline LoopId nest_end(const Nest *nest) {
    return nest->loops->loops.count;
}

BlockId nest_preheader(const Nest *nest, LoopId loop);
/* The one block that goes back to the header; 0 if there are several. */
BlockId nest_latch(const Nest *nest, LoopId loop);
bool nest_is_exiting(const Nest *nest, LoopId loop, BlockId block);
bool nest_is_outside(const Nest *nest, LoopId loop, Value value);

/* Makes a loop of one block run only once. That leaves the nest stale for this loop. */
void nest_run_once(const Nest *nest, BlockId block);

/* A phi of the header that changes by a constant each time round. */
typedef struct {
    Value phi, start, next, step;
} Counter;

/* The constant that `next` adds to `value`, if they are integers of at most 64 bits; or 0. */
Value constant_step(const Func *fn, Value value, Value next);
/* For a loop with one latch. */
bool nest_find_counter(const Nest *nest, LoopId loop, Value phi, Counter *counter);
/* It steps just before `place`. */
Counter nest_add_counter(const Nest *nest, LoopId loop, Value start, Value step, Value place,
                         uint16_t flags);

/* The latch goes round again while `subject op limit`. The limit is invariant. */
typedef struct {
    Op op;
    Value comparison, subject, limit;
} LatchTest;

bool nest_find_latch_test(const Nest *nest, LoopId loop, LatchTest *test);
void nest_set_latch_test(const Nest *nest, LoopId loop, Op op, Value subject, Value limit);

/* By value: its uses by instructions that are needed. Phis are taken to be. */
uint32_t *nest_count_live_uses(const Nest *nest);

/* Whether nothing needs the counter but one branch on the comparison. */
static inline bool nest_only_counts(const uint32_t *uses, const Counter *counter,
                                    Value comparison) {
    enum { OWN_USES = 3 }; /* by its phi, its step and the test */
    return uses[comparison] == 1 && uses[counter->phi] + uses[counter->next] == OWN_USES;
}

#endif
