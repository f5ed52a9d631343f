/* buffers.c: the way from a stream to its file. */
#include "../start/exit.h"
#include "stream.h"

#include <errno.h>
#include <unistd.h>

static FILE *newest;

static int fail(FILE *stream) {
    stream->flags |= STREAM_FAILED;
    return EOF;
}

static int write_fully(FILE *stream, const unsigned char *data, size_t count) {
    while (count) {
        ssize_t done = write(stream->descriptor, data, count);
        if (done == -1 || done == 0)
            return fail(stream);
        data += (size_t)done;
        count -= (size_t)done;
    }
    return 0;
}

int __stream_drain(FILE *stream) {
    size_t count = stream->pending;
    stream->pending = 0;
    return write_fully(stream, stream->buffer, count);
}

static int drain_all(void) {
    int result = 0;
    for (FILE *stream = newest; stream; stream = stream->older)
        result |= __stream_drain(stream);
    return result;
}

static void drain_at_exit(void) {
    drain_all();
}

int fflush(FILE *stream) {
    return stream ? __stream_drain(stream) : drain_all();
}

static void list(FILE *stream) {
    stream->flags |= STREAM_IS_LISTED;
    stream->older = newest;
    newest = stream;
    __exit_streams = drain_at_exit;
}

void __stream_unlist(FILE *stream) {
    FILE **link = &newest;
    while (*link && *link != stream)
        link = &(*link)->older;
    if (*link)
        *link = stream->older;
}

int __stream_write(FILE *stream, const void *data, size_t count) {
    if (!(stream->flags & STREAM_WRITES)) {
        errno = EBADF;
        return fail(stream);
    }
    if (!(stream->flags & STREAM_IS_LISTED))
        list(stream);
    if (count > stream->size - stream->pending && __stream_drain(stream))
        return EOF;
    if (count > stream->size)
        return write_fully(stream, data, count);
    const unsigned char *from = data;
    unsigned char *to = stream->buffer + stream->pending;
    unsigned drains = 0;
    for (stream->pending += count; count; count--)
        if ((*to++ = *from++) == '\n')
            drains = stream->flags & STREAM_BY_LINES;
    return drains ? __stream_drain(stream) : 0;
}
