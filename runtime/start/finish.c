/* finish.c: what exit does in a program that has handlers, destructors or buffered streams. */
#include "exit.h"

#include <stddef.h>
#include <unistd.h>

extern void (*__fini_array_start[])(void), (*__fini_array_end[])(void);

void (*__exit_handlers)(void);
void (*__exit_streams)(void);

void __finish(int status) {
    if (__exit_handlers)
        __exit_handlers();
    for (size_t i = (size_t)(__fini_array_end - __fini_array_start); i-- > 0;)
        __fini_array_start[i]();
    if (__exit_streams)
        __exit_streams();
    _exit(status);
}
