/* probes.h: small C functions that together ask a target for everything that C needs. */
#ifndef CLI_MD_PROBES_H
#define CLI_MD_PROBES_H

#include "target/target.h"

typedef struct {
    const char *name; /* of its function */
    const char *purpose;
    const char *mend; /* the meaning of an instruction that would do it */
    bool is_basic;    /* the others are derived from these, which come first */
    bool is_optional; /* so that its failure is only a warning */
    Mode mode;        /* of its result, if it is one operation; else void */
} Probe;

typedef struct {
    VEC(Probe) probes;
    const char *text; /* a C file */
} Probes;

Probes probes_write(Arena *arena, const Target *target);

#endif
