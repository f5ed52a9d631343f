/* check.h: `mdcc-md check`, once the description has loaded: can all of C be compiled for it? */
#ifndef CLI_MD_CHECK_H
#define CLI_MD_CHECK_H

#include "back/mir.h"
#include "cli/md/port.h"
#include "cli/md/probes.h"

/* Reports what stays unsolved as errors, and what looks mistaken as warnings. Without errors,
 * appends how each operation is done, in int's mode or in all. */
bool check_port(const Port *port, bool lists_all, Buffer *out);

/* doubts.c: warns of what is allowed, but was probably not meant. */
void check_doubts(const Port *port);

/* unused.c: the instructions that only the assembler and the simulator use, one a mnemonic. */
IndexVec check_find_unused(const Port *port);

/* methods.c: appends a row that says how a probe, just selected, does its operation. */
void check_describe_method(Buffer *out, const char *purpose, const MFunc *mf);

/* jump_doubts.c */
void check_jumps(const Port *port);

/* suspects.c */
typedef struct {
    SourceLoc loc;
    const char *mend;
} Advice;

/* Where the description should change, and how, for a probe that failed with this message. */
Advice suspects_advise(const Port *port, const Probe *probe, const char *cause);
/* The instruction whose mnemonic is the usual one for the operation, or 0. */
IsaId suspects_find_by_name(const Port *port, Op op);
/* Notes the unused instructions, since one of them may have been meant for what is missing. */
void suspects_name_unused(const Port *port);

#endif
