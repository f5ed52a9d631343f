/* input.c: reading from streams. */
#include "../start/exit.h"
#include "stream.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

/* 0 at the end, or after a failure. */
static size_t read_some(FILE *stream, unsigned char *into, size_t count) {
    if (stream->flags & STREAM_AT_END)
        return 0;
#ifndef __MDCC_SMALL_RUNTIME__
    /* A prompt must appear before its answer is awaited. */
    if (stream->descriptor == STDIN_FILENO && __exit_streams)
        __exit_streams();
#endif
    ssize_t done = -1;
    if (stream->flags & STREAM_READS)
        done = read(stream->descriptor, into, count);
    else
        errno = EBADF;
    if (done == 0 || done == -1)
        stream->flags |= done ? STREAM_FAILED : STREAM_AT_END;
    return done == -1 ? 0 : (size_t)done;
}

int fgetc(FILE *stream) {
    if (stream->flags & STREAM_HAS_PUSHED) {
        stream->flags &= ~STREAM_HAS_PUSHED;
        return stream->pushed;
    }
    if (stream->next == stream->end) {
        unsigned char unit;
        if (stream->size == 0)
            return read_some(stream, &unit, 1) ? (int)unit : EOF;
        stream->next = 0;
        stream->end = read_some(stream, stream->buffer, stream->size);
    }
    return stream->end ? (int)stream->buffer[stream->next++] : EOF;
}

int getc(FILE *stream) {
    return fgetc(stream);
}

int getchar(void) {
    return fgetc(stdin);
}

int ungetc(int character, FILE *stream) {
    if (character == EOF || stream->flags & STREAM_HAS_PUSHED)
        return EOF;
    stream->flags = (stream->flags | STREAM_HAS_PUSHED) & ~STREAM_AT_END;
    return stream->pushed = (unsigned char)character;
}

char *fgets(char *line, int size, FILE *stream) {
    int length = 0, character = 0;
    while (length < size - 1 && character != '\n' && (character = fgetc(stream)) != EOF)
        line[length++] = (char)character;
    if (size < 1 || (character == EOF && (length == 0 || !(stream->flags & STREAM_AT_END))))
        return NULL;
    line[length] = '\0';
    return line;
}

size_t fread(void *items, size_t size, size_t count, FILE *stream) {
    unsigned char *into = items;
    size_t total = size * count, done = 0;
    for (size_t step = 1; step && done < total; done += step) {
        if (total - done >= stream->size && !stream_unread(stream)) {
            step = read_some(stream, into + done, total - done);
        } else {
            int character = fgetc(stream);
            step = character != EOF;
            if (step)
                into[done] = (unsigned char)character;
        }
    }
    return done == total && size ? count : size ? done / size : 0;
}
