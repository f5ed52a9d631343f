/* timing.h: cycles, and where they go. */
#ifndef SIM_TIMING_H
#define SIM_TIMING_H

#include "sim/flow.h"
#include "sim/state.h"

void timing_init(Simulator *sim);
void timing_free(Simulator *sim);
/* What an Exit holds until it is first taken. */
Passage *timing_no_passage(Simulator *sim);

/* For the instruction at work. */
void timing_charge_misaligned(Simulator *sim, unsigned cycles);
/* Once it has been charged. */
void timing_sleep_until(Simulator *sim, uint64_t cycle);
/* The cycles before it; or the instructions, if cycles are not counted. */
uint64_t timing_now(Simulator *sim);

/* Charges the way through a trace up to `last`, where control leaves it by no Exit. */
void timing_leave_at(Simulator *sim, SiteId last);
/* Adds what has been charged to the tallies. It must be done before sites are forgotten. */
void timing_settle(Simulator *sim);
/* One for each of the image's functions, and a last one for all other code. */
const Tally *timing_tallies(const Simulator *sim);
/* One for each source line; null if there are none, or no profile. */
const Tally *timing_line_tallies(const Simulator *sim);

/* report.c */
void report_stats(const Simulator *sim, FILE *out);
void report_profile(const Simulator *sim, FILE *out);

#endif
