/* exit.c: the ends of a program. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

/* Linked only if there is something to finish. */
__attribute__((weak, noreturn)) void __finish(int status);

void _exit(int status) {
    for (;;)
        __builtin_mdcc_halt(status);
}

void _Exit(int status) {
    _exit(status);
}

void exit(int status) {
    if (__finish)
        __finish(status);
    _exit(status);
}

/* The status is the one that a shell shows after SIGABRT. */
void abort(void) {
    _exit(128 + SIGABRT);
}
