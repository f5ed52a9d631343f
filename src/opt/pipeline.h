/* pipeline.h: the optimizer as its users see it. */
#ifndef OPT_PIPELINE_H
#define OPT_PIPELINE_H

#include "opt/monitor.h"

/* Runs the passes that module->options select; even -O0 needs some. Afterwards each symbol that
 * still has a `func` is to be compiled, every block is reachable, and a symbol with SYMF_DEAD is
 * not to be written out. A function of LINKAGE_INLINE has lost its body and SYMF_DEFINED. */
void opt_module(Module *module, Monitor *monitor);
/* The passes that come between expansion and selection. */
void opt_expanded_func(Func *fn, Monitor *monitor, Arena *scratch);

/* Runs one pass over the whole module, whatever the level. False if there is no such pass. */
bool opt_run_pass(Module *module, Monitor *monitor, const char *name);

/* The name of each pass in turn, from 0; null past the last. */
const char *opt_pass_name(uint32_t index);

#endif
