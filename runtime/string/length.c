/* length.c: lengths of strings. */
#include <string.h>

size_t strlen(const char *text) {
    const char *end = text;
    while (*end++)
        continue;
    return (size_t)(end - text) - 1;
}

size_t strnlen(const char *text, size_t limit) {
    size_t length = 0;
    while (length < limit && text[length])
        length++;
    return length;
}
