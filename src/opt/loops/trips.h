/* trips.h: how often a loop with one latch goes round, unless it leaves another way. */
#ifndef OPT_LOOPS_TRIPS_H
#define OPT_LOOPS_TRIPS_H

#include "opt/loops/nest.h"

/* The counter that the test compares, before its step or after. False if there is none. */
bool trips_find_counter(const Nest *nest, LoopId loop, const LatchTest *test, Counter *counter);
/* 0 if they are not constant, or more than `most`. */
uint32_t trips_count(const Nest *nest, LoopId loop, uint32_t most);
/* Restates the test as "the counter, or else its next value, is not the limit". */
bool trips_restate(const Nest *nest, LoopId loop, const Counter *counter, LatchTest *test);

#endif
