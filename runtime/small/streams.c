/* streams.c: there are no files, and nothing waits in a buffer. */
#include "../stdio/stream.h"

int __stream_drain(FILE *stream) {
    return 0;
}

int fflush(FILE *stream) {
    return 0;
}

void __stream_unlist(FILE *stream) {
}

int __stream_write(FILE *stream, const void *data, size_t count) {
    if (!(stream->flags & STREAM_WRITES)) {
        stream->flags |= STREAM_FAILED;
        return EOF;
    }
    for (const unsigned char *next = data; count; count--)
        __builtin_mdcc_console_write(*next++);
    return 0;
}
