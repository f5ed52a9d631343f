/* standard.c: the three standard streams, and the state of any. */
#include "stream.h"

#include <unistd.h>

#ifdef __MDCC_SMALL_RUNTIME__
FILE __stdin = {STDIN_FILENO, STREAM_READS};
FILE __stdout = {STDOUT_FILENO, STREAM_WRITES};
#else
static unsigned char input_buffer[BUFSIZ], output_buffer[BUFSIZ];

FILE __stdin = {STDIN_FILENO, STREAM_READS, input_buffer, BUFSIZ};
FILE __stdout = {STDOUT_FILENO, STREAM_WRITES | STREAM_BY_LINES, output_buffer, BUFSIZ};
#endif
FILE __stderr = {STDERR_FILENO, STREAM_WRITES};

void clearerr(FILE *stream) {
    stream->flags &= ~(STREAM_AT_END | STREAM_FAILED);
}

int feof(FILE *stream) {
    return !!(stream->flags & STREAM_AT_END);
}

int ferror(FILE *stream) {
    return !!(stream->flags & STREAM_FAILED);
}

int fileno(FILE *stream) {
    return stream->descriptor;
}
