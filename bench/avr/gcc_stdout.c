/* gcc_stdout.c: gives avr-libc the standard output that the torture tests expect. */
#include <avr/io.h>
#include <stdio.h>

static int put(char c, FILE *stream) {
    (void)stream;
    UDR0 = c;
    return 0;
}

static FILE console = FDEV_SETUP_STREAM(put, NULL, _FDEV_SETUP_WRITE);

__attribute__((constructor)) static void open_console(void) {
    stdout = stderr = &console;
}
