/* memory.c: blocks of memory, by words where their alignment allows. */
#include "../small.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef unsigned Word __attribute__((mode(word), may_alias));

/* Long blocks go four words a turn, unless the code must be small. */
#ifdef __OPTIMIZE_SIZE__
enum { UNROLLS = false };
#else
enum { UNROLLS = true };
#endif
enum { STRIDE = 4 * sizeof(Word), USES_WORDS = sizeof(Word) > 1 && !IS_SMALL };

static bool is_aligned(const void *address) {
    return (uintptr_t)address % sizeof(Word) == 0;
}

static bool can_align_both(const void *first, const void *second, size_t size) {
    return size >= sizeof(Word) && ((uintptr_t)first - (uintptr_t)second) % sizeof(Word) == 0;
}

static inline __attribute__((always_inline)) void copy_upward(char *to, const char *from,
                                                              size_t size) {
    const char *end = from + size;
    if (USES_WORDS && can_align_both(to, from, size)) {
        while (!is_aligned(to))
            *to++ = *from++;
        for (const char *last = end - sizeof(Word); from <= last;
             to += sizeof(Word), from += sizeof(Word))
            *(Word *)to = *(const Word *)from;
    }
    while (from != end)
        *to++ = *from++;
}

static void copy_downward(char *to, const char *from, size_t size) {
    if (USES_WORDS && can_align_both(to, from, size)) {
        for (; !is_aligned(to + size); size--)
            to[size - 1] = from[size - 1];
        for (; size >= sizeof(Word); size -= sizeof(Word))
            ((Word *)(to + size))[-1] = ((const Word *)(from + size))[-1];
    }
    const char *next = from + size;
    for (to += size; next != from;)
        *--to = *--next;
}

void *memcpy(void *to, const void *from, size_t size) {
    copy_upward(to, from, size);
    return to;
}

void *memmove(void *to, const void *from, size_t size) {
    if ((uintptr_t)to - (uintptr_t)from >= size)
        copy_upward(to, from, size);
    else
        copy_downward(to, from, size);
    return to;
}

void *memset(void *start, int value, size_t size) {
    unsigned char *to = start, *end = to + size, unit = (unsigned char)value;
    if (USES_WORDS && size >= sizeof(Word)) {
        Word word = (Word)-1 / (unsigned char)-1 * unit;
        while (!is_aligned(to))
            *to++ = unit;
        for (unsigned char *stop = to + (size_t)(end - to) / STRIDE * STRIDE; UNROLLS && to != stop;
             to += STRIDE)
            ((Word *)to)[3] = ((Word *)to)[2] = ((Word *)to)[1] = ((Word *)to)[0] = word;
        for (unsigned char *last = end - sizeof(Word); to <= last; to += sizeof(Word))
            *(Word *)to = word;
    }
    while (to != end)
        *to++ = unit;
    return start;
}
