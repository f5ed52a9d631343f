/* dialect.h: which C is being compiled. */
#ifndef FRONT_DIALECT_H
#define FRONT_DIALECT_H

#include "ir/module.h"

typedef enum { STD_C89, STD_C99, STD_C11, STD_C17, STD_C23 } Standard;

typedef struct {
    Standard standard;
    bool is_gnu;
    bool gnu89_inline;
    bool wraps;             /* -fwrapv */
    bool traps_on_overflow; /* -ftrapv */
    bool has_strict_floats; /* -frounding-math: as if FENV_ACCESS were on */
    bool checks_alignment;  /* -fsanitize=alignment */
    bool strict_aliasing;   /* types tell accesses apart */
    bool uses_common;       /* -fcommon */
    bool is_freestanding;
    bool no_builtins;
    const char *const *disabled_builtins; /* -fno-builtin-NAME; ends in null, or is null */
    bool char_is_signed;
    bool has_short_enums;
    bool embeds_named_records;   /* -fms-extensions: as anonymous members */
    bool has_exceptions;         /* another language's may pass through */
    uint32_t least_guarded_text; /* the size of array that plain -fstack-protector heeds */
    Visibility visibility;       /* of the definitions that name none */
} Dialect;

/* False if `name` is not one of default, hidden, protected and internal. */
bool visibility_from_name(const char *name, Visibility *visibility);

#endif
