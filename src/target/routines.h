/* routines.h: assembly routines that are specialized by register. docs/routines.md has the rest. */
#ifndef TARGET_ROUTINES_H
#define TARGET_ROUTINES_H

#include "base/buffer.h"
#include "target/registers.h"

struct Target;

enum { MAX_ROUTINE_PARAMETERS = 8 };

typedef struct {
    Text section; /* 0 for .text */
    Text name, text;
    Text file; /* with `line`, where the text starts */
    uint32_t line;
    Text parameters[MAX_ROUTINE_PARAMETERS];
    uint8_t parameter_count;
} Routine;

/* Appends an assembly file that defines a symbol such as "fadd@r0@r2". Gives the routine of which
 * that is a variant, or null, with nothing appended, if there is none. */
const Routine *routine_specialize(const struct Target *target, Arena *arena, const char *symbol,
                                  Buffer *out);

#endif
