/* names.h: interned strings. Names count up from 1, so they index side tables. */
#ifndef BASE_NAMES_H
#define BASE_NAMES_H

#include "base/vec.h"

typedef uint32_t Name;
enum { NO_NAME = 0, RECENTLY_KEPT_COUNT = 1024 };

typedef struct {
    const char *text;
    uint32_t length, hash;
} NameEntry;

typedef struct {
    Arena arena;
    VEC(NameEntry) entries;
    Name *table;
    uint32_t table_size, table_count;
    Name recently_kept[RECENTLY_KEPT_COUNT];
} Names;

Name name_intern(Names *names, const char *text, size_t length);
/* Like name_intern, but equal texts may get different names. It looks only among recent texts, so a
 * million numerals neither fill the table nor miss the cache. */
Name name_keep(Names *names, const char *text, size_t length);
void names_free(Names *names);

static inline Name name_of(Names *names, const char *text) {
    return name_intern(names, text, strlen(text));
}

/* Ends in a NUL, and lives as long as `names`. */
static inline const char *name_text(const Names *names, Name name) {
    return names->entries.items[name].text;
}

static inline uint32_t name_length(const Names *names, Name name) {
    return names->entries.items[name].length;
}

#endif
