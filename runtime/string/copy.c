/* copy.c: copying and joining strings. */
#include <string.h>

char *stpcpy(char *to, const char *from) {
    while ((*to++ = *from++))
        continue;
    return to - 1;
}

char *strcpy(char *to, const char *from) {
    stpcpy(to, from);
    return to;
}

char *strncpy(char *to, const char *from, size_t size) {
    size_t length = strnlen(from, size);
    memset(to + length, 0, size - length);
    return memcpy(to, from, length);
}

char *strcat(char *to, const char *from) {
    stpcpy(to + strlen(to), from);
    return to;
}

void *mempcpy(void *to, const void *from, size_t size) {
    return (char *)memcpy(to, from, size) + size;
}

char *strncat(char *to, const char *from, size_t limit) {
    *(char *)mempcpy(to + strlen(to), from, strnlen(from, limit)) = '\0';
    return to;
}

void bcopy(const void *from, void *to, size_t size) {
    memmove(to, from, size);
}

void bzero(void *to, size_t size) {
    memset(to, 0, size);
}
