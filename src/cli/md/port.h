/* port.h: a loaded target beside the text that it came from, so that messages can point there. */
#ifndef CLI_MD_PORT_H
#define CLI_MD_PORT_H

#include "base/diag.h"
#include "base/map.h"
#include "md/sexp.h"
#include "target/target.h"

typedef struct {
    Context *context;
    const Target *target;
    SexpVec directives; /* expanded; none if the target was given as a plug-in */
    Map loc_of_source;  /* by the Name of a "file:line" */
} Port;

/* Takes what md_open_target does. False after reporting errors. */
bool port_open(Port *port, Context *context, const char *name, const char *const *options,
               uint32_t option_count);

/* Of the directive at a table's "file:line", or NO_LOC. */
SourceLoc port_loc(const Port *port, Text source);
/* Of the first directive with this head, or NO_LOC. */
SourceLoc port_directive_loc(const Port *port, const char *head);
SourceLoc port_bank_loc(const Port *port, const Bank *bank);

/* Whether it is a real instruction that exists under the options in force. */
bool port_has_instruction(const Port *port, IsaId id);
/* The syntax, with its operands by name: "add rd, rs, rt". */
const char *port_syntax(const Port *port, IsaId id);

#endif
