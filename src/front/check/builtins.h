/* builtins.h: the functions that the compiler knows.
 *
 * A library function is known by its own name and by that name after __builtin_; a call of it may
 * be expanded, or else stays a call. The others have only the prefixed name, and always expand. */
#ifndef FRONT_CHECK_BUILTINS_H
#define FRONT_CHECK_BUILTINS_H

#include "front/check/check.h"

typedef struct Builtin Builtin;

typedef struct {
    const Builtin *builtin;
    Expr **args; /* converted as the prototype says */
    uint32_t count;
    Type *result; /* null if it depends on the arguments */
    SourceLoc loc;
} BuiltinCall;

/* Null if the call of a library function should stay one. */
typedef Expr *Expander(Front *f, const BuiltinCall *call);

struct Builtin {
    const char *name;      /* without __builtin_ */
    const char *prototype; /* a letter for the result and each parameter; see builtins.def */
    Expander *expand;
    uint32_t detail; /* for the expander: often an Op */
    uint32_t flags;  /* SYMF */
    bool is_library;
};

/* builtins.c */
void builtins_start(Front *f);
bool builtin_has_prefix(const char *name);
bool builtin_exists(const char *name);
/* Of a function that has been recognized. */
const Builtin *builtin_of(const Entity *function);
/* By its prefixed name; null if there is none. */
const Builtin *builtin_find(Front *f, Name name);
/* The function that the prefixed name of a library function stands for. */
Entity *builtin_entity(Front *f, const Builtin *builtin, Name name);
/* Adds what is known of a function that has just been declared. */
void builtin_recognize(Front *f, Entity *function);
Expr *builtin_call(Front *f, const Builtin *builtin, Expr **args, uint32_t count, SourceLoc loc);
Expr *builtin_expand_library(Front *f, const Entity *function, Expr **args, uint32_t count,
                             SourceLoc loc);
/* Keeps the effects of the arguments from `first` on, whose values are not needed. */
Expr *builtin_effects(Front *f, const BuiltinCall *call, uint32_t first);
_Noreturn void builtin_refuse_argument(Front *f, const BuiltinCall *call, uint32_t index);

/* A call of a library function that is not expanded. */
Expr *builtin_plain_call(Front *f, const Builtin *builtin, Expr **args, uint32_t count,
                         SourceLoc loc);
/* A call of the library function `name`, which the table must have. */
Expr *builtin_call_named(Front *f, const char *name, Expr **args, uint32_t count, SourceLoc loc);
/* The same; but null if the program has a function of its own by that name. */
Expr *builtin_call_library(Front *f, const char *name, Expr **args, uint32_t count, SourceLoc loc);

/* builtin_print.c */
/* What does the work of a call whose result is unused, and perhaps more cheaply. */
const Expr *builtin_for_effect(Front *f, const Expr *call);

/* builtin_general.c */
/* The string literal that a pointer points into, at `*offset` units; or null. */
const Expr *builtin_pointed_string(const Expr *pointer, Bits *offset);
/* The same, as text, if its chars are octets; or null. */
const char *builtin_literal_text(const Front *f, const Expr *pointer);
Expander expand_operation, expand_frame_query, expand_expect, expand_first_argument, expand_nothing;
Expander expand_constant_p, expand_classify_type, expand_object_size, expand_strcmp, expand_strlen,
    expand_memset;
Expander expand_va_start, expand_va_copy, expand_shuffle;
enum { PLACE_FILE, PLACE_FUNCTION, PLACE_LINE };
Expander expand_word_effect, expand_context_size, expand_instruction;
Expander expand_allocation, expand_argument_pack, expand_checked, expand_place,
    expand_shuffle_by_constants;
Expr *builtin_va_list_address(Front *f, Expr *list);

/* builtin_integer.c */
enum { OVERFLOW_ONLY_TESTS = 1 << 8 }; /* in `detail`, beside the Op */
Expander expand_unary, expand_parity, expand_ffs, expand_clrsb, expand_saturating, expand_overflow;

/* builtin_float.c */
enum { TEST_NAN, TEST_INFINITE, TEST_INFINITE_SIGN, TEST_FINITE, TEST_NORMAL, TEST_SIGN };
Expander expand_infinity, expand_nan, expand_copysign, expand_float_test, expand_fpclassify;
Expander expand_rounding, expand_integer_power;
Expander expand_quiet_compare, expand_complex, expand_complex_part, expand_conjugate;

/* builtin_jump.c */
Expander expand_setjmp, expand_longjmp;

/* builtin_generic.c */
Expander expand_type_generic;

/* builtin_atomic.c */
enum { /* in `detail`, beside the Op */
       ATOMIC_GIVES_NEW = 1 << 8,
       ATOMIC_BY_POINTER = 1 << 9,
       ATOMIC_GIVES_TRUTH = 1 << 10,
       ATOMIC_CLEARS = 1 << 11,
};
Expander expand_atomic_load, expand_atomic_store, expand_atomic_exchange, expand_atomic_fetch;
Expander expand_compare_exchange, expand_compare_and_swap, expand_atomic_flag, expand_lock_free;
Expander expand_fence;

#endif
