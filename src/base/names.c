/* names.c: a linearly probed table of names, at most half full. A zeroed Names is empty. */
#include "base/names.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_TABLE_SIZE = 4096 };

static void grow_table(Names *names) {
    Name *old_table = names->table;
    uint32_t old_size = names->table_size;
    names->table_size = old_size ? 2 * old_size : FIRST_TABLE_SIZE;
    size_t size = names->table_size * sizeof(Name);
    names->table = memset(heap_resize(NULL, size), 0, size);

    uint32_t mask = names->table_size - 1;
    for (uint32_t slot = 0; slot < old_size; slot++) {
        Name name = old_table[slot];
        if (name == NO_NAME)
            continue;
        uint32_t i = names->entries.items[name].hash & mask;
        while (names->table[i])
            i = (i + 1) & mask;
        names->table[i] = name;
    }
    free(old_table);
}

static NameEntry entry_for(const char *text, size_t length) {
    return (NameEntry){text, (uint32_t)length, (uint32_t)XXH3_64bits(text, length)};
}

static bool has_entry(const Names *names, Name name, NameEntry wanted) {
    const NameEntry *entry = &names->entries.items[name];
    return entry->hash == wanted.hash && entry->length == wanted.length &&
           !memcmp(entry->text, wanted.text, wanted.length);
}

static Name add_entry(Names *names, NameEntry entry) {
    if (!names->entries.count)
        VEC_PUSH(NULL, &names->entries, (NameEntry){.text = ""}); /* NO_NAME */
    entry.text = arena_strndup(&names->arena, entry.text, entry.length);
    VEC_PUSH(NULL, &names->entries, entry);
    return names->entries.count - 1;
}

Name name_intern(Names *names, const char *text, size_t length) {
    if (names->table_count >= names->table_size / 2)
        grow_table(names);
    NameEntry wanted = entry_for(text, length);
    uint32_t mask = names->table_size - 1;
    uint32_t i = wanted.hash & mask;
    for (; names->table[i]; i = (i + 1) & mask)
        if (has_entry(names, names->table[i], wanted))
            return names->table[i];
    names->table_count++;
    return names->table[i] = add_entry(names, wanted);
}

Name name_keep(Names *names, const char *text, size_t length) {
    NameEntry wanted = entry_for(text, length);
    Name *recent = &names->recently_kept[wanted.hash % RECENTLY_KEPT_COUNT];
    if (*recent == NO_NAME || !has_entry(names, *recent, wanted))
        *recent = add_entry(names, wanted);
    return *recent;
}

void names_free(Names *names) {
    arena_free(&names->arena);
    VEC_FREE(&names->entries);
    free(names->table);
    *names = (Names){0};
}
