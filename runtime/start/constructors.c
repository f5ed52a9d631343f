/* constructors.c: what runs before main. */
#include "opaque.h"

typedef void (*Function)(void);

extern Function __init_array_start[], __init_array_end[];

void __run_constructors(void) {
    for (Function *next = opaque(__init_array_start); next != __init_array_end; next++)
        (*next)();
}
