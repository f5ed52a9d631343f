/* output.c: writing to streams. */
#include "stream.h"

#include <string.h>

size_t fwrite(const void *items, size_t size, size_t count, FILE *stream) {
    return size == 0 || __stream_write(stream, items, size * count) ? 0 : count;
}

int fputc(int character, FILE *stream) {
    unsigned char unit = (unsigned char)character;
    return __stream_write(stream, &unit, 1) ? EOF : (int)unit;
}

int putc(int character, FILE *stream) {
    return fputc(character, stream);
}

int putchar(int character) {
    return fputc(character, stdout);
}

int fputs(const char *text, FILE *stream) {
    return __stream_write(stream, text, strlen(text));
}

int puts(const char *text) {
    return fputs(text, stdout) ? EOF : __stream_write(stdout, "\n", 1);
}
