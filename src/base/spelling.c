/* spelling.c: the nearest candidate by edit distance. */
#include "base/spelling.h"

#include <stdlib.h>

enum { MAX_LENGTH = 64 };

static unsigned least(unsigned a, unsigned b) {
    return a < b ? a : b;
}

/* In insertions, deletions, replacements and swaps of neighbours. */
static unsigned edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    uint8_t table[MAX_LENGTH + 1][MAX_LENGTH + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            unsigned cost = i + j;
            if (i && j)
                cost = least(least(table[i - 1][j], table[i][j - 1]) + 1,
                             table[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost = least(cost, table[i - 2][j - 2] + 1);
            table[i][j] = cost;
        }
    }
    return table[a_length][b_length];
}

Spelling spelling_start(const char *wrong) {
    size_t length = strlen(wrong);
    return (Spelling){wrong, NULL, length, length > MAX_LENGTH ? 0 : length / 3 + 1};
}

void spelling_consider(Spelling *search, const char *candidate) {
    size_t length = strlen(candidate);
    if (length > MAX_LENGTH || labs((long)length - (long)search->length) >= search->limit)
        return;
    unsigned distance = edit_distance(search->wrong, search->length, candidate, length);
    if (distance > 0 && distance < search->limit)
        *search = (Spelling){search->wrong, candidate, search->length, distance};
}

const char *spelling_hint(Arena *arena, const Spelling *search) {
    return search->best ? arena_printf(arena, "; did you mean '%s'?", search->best) : "";
}

const char *spelling_hint_among(Arena *arena, const char *wrong, const char *const *candidates) {
    Spelling search = spelling_start(wrong);
    while (*candidates)
        spelling_consider(&search, *candidates++);
    return spelling_hint(arena, &search);
}
