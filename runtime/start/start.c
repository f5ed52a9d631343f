/* start.c: from reset to main. A description that has its own _start calls the last two. */
#include "../variant.h"
#include "opaque.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

extern char __data_start[], __data_end[], __bss_start[], __bss_end[], __stack_top[];

/* Linked only if main has parameters: after a reset, the stack pointer may hold anything. */
__attribute__((weak)) extern const char __main_arguments;
/* Linked only if there are some. */
__attribute__((weak)) void __run_constructors(void);

#ifdef __MDCC_THREAD_POINTER__
register char *thread_pointer __asm__(QUOTE(__MDCC_THREAD_POINTER__));
extern char __tls_base[];
#endif

int main(int argc, char **argv, char **environment);

static inline __attribute__((always_inline)) void prepare_memory(void) {
    char *data = opaque(__data_start);
#ifdef __MDCC_CODE_SPACE__
    extern const __MDCC_CODE_SPACE__ char __data_load[];
    for (const __MDCC_CODE_SPACE__ char *from = __data_load; data != __data_end;)
        *data++ = *from++;
#else
    extern char __data_load[];
    if (data != __data_load)
        memcpy(data, __data_load, (size_t)(__data_end - data));
#endif
    char *bss = opaque(__bss_start);
#ifdef __MDCC_SMALL_RUNTIME__
    while (bss != __bss_end)
        *bss++ = 0;
#else
    memset(bss, 0, (size_t)(__bss_end - bss));
#endif
#ifdef __MDCC_THREAD_POINTER__
    thread_pointer = __tls_base;
#endif
}

/* `given` is null, or argc, argv and the environment as Linux lays them out. */
static inline __attribute__((always_inline, noreturn)) void run_main(char **given) {
    static char *none;
    if (__run_constructors)
        __run_constructors();
    int argc = given ? (int)(intptr_t)given[0] : 0;
    exit(main(argc, given ? given + 1 : &none, given ? given + argc + 2 : &none));
}

/* _start has no frame, so it can't pass this where arguments go on the stack. */
static char **volatile first_stack;

static __attribute__((noinline, noreturn)) void run_program(void) {
    char **given = first_stack;
    prepare_memory();
    run_main(given);
}

void _start(void) {
    void *given = &__main_arguments ? __builtin_stack_save() : NULL;
    __builtin_mdcc_set_stack_pointer(given ? given : __stack_top);
    first_stack = given;
    run_program();
}

void __prepare_memory(void) {
    prepare_memory();
}

__attribute__((noreturn)) void __run_main(void) {
    run_main(NULL);
}
