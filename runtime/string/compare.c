/* compare.c: orders of strings and blocks. */
#include <string.h>

/* Where a char is as wide as an int, the difference may overflow. */
static int order(unsigned char a, unsigned char b) {
    return sizeof(int) > 1 ? a - b : a < b ? -1 : a > b;
}

int memcmp(const void *left, const void *right, size_t size) {
    const unsigned char *a = left, *b = right;
    for (; size; size--, a++, b++)
        if (*a != *b)
            return order(*a, *b);
    return 0;
}

int bcmp(const void *left, const void *right, size_t size) {
    return memcmp(left, right, size);
}

int strcmp(const char *a, const char *b) {
    unsigned char left, right;
    do {
        left = (unsigned char)*a++;
        right = (unsigned char)*b++;
    } while (left == right && left);
    return order(left, right);
}

int strcoll(const char *a, const char *b) {
    return strcmp(a, b);
}

int strncmp(const char *a, const char *b, size_t limit) {
    for (; limit; limit--, a++, b++)
        if (*a != *b || !*a)
            return order(*a, *b);
    return 0;
}

static unsigned char folded(unsigned char c) {
    return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
}

int strncasecmp(const char *a, const char *b, size_t limit) {
    for (; limit; limit--, a++, b++)
        if (folded(*a) != folded(*b) || !*a)
            return order(folded(*a), folded(*b));
    return 0;
}

int strcasecmp(const char *a, const char *b) {
    return strncasecmp(a, b, (size_t)-1);
}
