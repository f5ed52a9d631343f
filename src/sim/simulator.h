/* simulator.h: runs a linked program by the meanings of its target's instructions. */
#ifndef SIM_SIMULATOR_H
#define SIM_SIMULATOR_H

#include "bin/image.h"

#include <stdio.h>

enum { EXIT_FAULT = 2, EXIT_LIMIT = 3 };

/* Raised at a cycle, and then after each `period` unless that is 0. */
typedef struct {
    uint64_t vector, cycle, period;
} SimInterrupt;

typedef struct {
    const char *const *arguments; /* the program's, from its name on */
    uint32_t argument_count;
    uint64_t max_instructions, max_cycles; /* 0 is no limit */
    bool counts_cycles;                    /* as max_cycles, stats and profile do anyway */
    bool needs_pairs; /* of instructions in one step, before the run has proved long */
    VEC(SimInterrupt) interrupts;
    FILE *stats, *profile, *trace; /* each may be null */
    FILE *commands;                /* for the debugger, which answers on standard error */
} SimOptions;

/* Gives the program's status; or, after reporting why, EXIT_FAULT or EXIT_LIMIT if it was stopped
 * and EXIT_USER_ERROR if it could not start. */
int sim_run(Context *context, const Image *image, const SimOptions *options);

#endif
