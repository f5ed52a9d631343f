/* calls.h: the calls in progress, found by watching each instruction, so that no unwind tables are
 * needed. A jump is a call if it leaves the address after it where a return address belongs. */
#ifndef SIM_CALLS_H
#define SIM_CALLS_H

#include "sim/state.h"

typedef struct {
    uint64_t call, return_address;
    uint64_t stack_pointer; /* as the callee found it */
} CallFrame;

typedef struct {
    VEC(CallFrame) frames; /* the outermost first */
    uint64_t next_address; /* of the instruction after the last one */
    uint64_t last_jump;
    bool has_jumped, has_saved_pc;
} Calls;

/* Before each instruction. */
void calls_observe(Simulator *sim, Calls *calls, const Site *site);

#endif
