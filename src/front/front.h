/* front.h: from C's tokens to a module. */
#ifndef FRONT_FRONT_H
#define FRONT_FRONT_H

#include "front/dialect.h"
#include "front/token.h"
#include "ir/module.h"

typedef struct Preprocessor Preprocessor;

/* The next token after preprocessing; TOKEN_END for ever at the end. */
Token pp_next(Preprocessor *pp);

/* The name of the macro that is used at `loc`, whose replacement has that place too; or none. */
Name pp_macro_at(Preprocessor *pp, SourceLoc loc);
/* A DiagExplainer that shows the definitions of the macros that made the token at `loc`. */
void pp_explain_macro(void *data, SourceLoc loc);

/* Parses the whole file into `module`. The module is whole only if no error was counted. */
void front_compile(Module *module, Preprocessor *pp, const Dialect *dialect);

/* For __has_attribute, __has_c_attribute and __has_builtin. */
bool front_has_standard_attribute(const char *name);
bool front_has_attribute(uint32_t target_attributes, const char *name);
bool front_has_builtin(const char *name);
/* The SYMF flags of the attributes that not every target has, and this one does. */
uint32_t front_target_attributes(const Target *target);

/* Exempts some warnings from a plain -Werror. To be called before the user's options are applied.
 */
void front_soften_warnings(Context *context);

/* Once the optimizer is done: reports the calls that the attributes `error` and `warning` forbid.
 */
void front_check_remaining_calls(const Module *module);

#endif
