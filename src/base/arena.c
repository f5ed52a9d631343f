/* arena.c: chunks that double in size. Under ASan, only the bytes handed out may be touched. */
#include "base/arena.h"
#include "base/diag.h"
#include "base/heap.h"

#ifdef MDCC_SANITIZE
#include <sanitizer/asan_interface.h>
enum { RED_ZONE = 16 }; /* after each allocation, or an overrun would land in the next */
#else
enum { RED_ZONE = 0 };
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

/* Every function has an arena, and most functions are small. */
enum { FIRST_CHUNK_SIZE = 512, LARGEST_CHUNK_SIZE = 256 * 1024 };

struct ArenaChunk {
    ArenaChunk *next;
    size_t size;
    char bytes[];
};

void *heap_resize(void *memory, size_t size) {
    memory = realloc(memory, size);
    if (!memory) {
        fputs("mdcc: out of memory\n", stderr);
        exit(EXIT_USER_ERROR);
    }
    heap_advise(memory, size);
    return memory;
}

/* Spare chunks that are too small are freed, so that resetting never hoards memory. */
static ArenaChunk *take_spare(Arena *arena, size_t size) {
    while (arena->spare) {
        ArenaChunk *chunk = arena->spare;
        arena->spare = chunk->next;
        if (chunk->size >= size)
            return chunk;
        free(chunk);
    }
    return NULL;
}

static ArenaChunk *new_chunk(const Arena *arena, size_t needed) {
    size_t size = arena->used ? 2 * arena->used->size : FIRST_CHUNK_SIZE;
    if (size > LARGEST_CHUNK_SIZE)
        size = LARGEST_CHUNK_SIZE;
    if (size < needed)
        size = needed;
    ArenaChunk *chunk = heap_resize(NULL, sizeof *chunk + size);
    chunk->size = size;
    ASAN_POISON_MEMORY_REGION(chunk->bytes, size);
    return chunk;
}

static __attribute__((noinline)) void start_chunk(Arena *arena, size_t needed) {
    ArenaChunk *chunk = take_spare(arena, needed);
    if (!chunk)
        chunk = new_chunk(arena, needed);
    chunk->next = arena->used;
    arena->used = chunk;
    arena->next = chunk->bytes;
    arena->end = chunk->bytes + chunk->size;
}

void *arena_alloc_raw(Arena *arena, size_t size, size_t align) {
    if ((uintptr_t)arena->end - (uintptr_t)arena->next < size + align + RED_ZONE)
        start_chunk(arena, size + align + RED_ZONE);
    char *memory = arena->next + (-(uintptr_t)arena->next & (align - 1));
    arena->next = memory + size + RED_ZONE;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

void *arena_copy(Arena *arena, const void *data, size_t size) {
    void *copy = arena_alloc_raw(arena, size, _Alignof(max_align_t));
    return size ? memcpy(copy, data, size) : copy;
}

char *arena_strndup(Arena *arena, const char *text, size_t length) {
    char *copy = ARENA_RAW(arena, char, length + 1);
    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *arena_vprintf(Arena *arena, const char *format, va_list args) {
    va_list copy;
    va_copy(copy, args);
    size_t size = (size_t)vsnprintf(NULL, 0, format, copy) + 1;
    va_end(copy);
    char *text = ARENA_RAW(arena, char, size);
    vsnprintf(text, size, format, args);
    return text;
}

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *text = arena_vprintf(arena, format, args);
    va_end(args);
    return text;
}

void arena_reset(Arena *arena) {
    while (arena->used) {
        ArenaChunk *chunk = arena->used;
        arena->used = chunk->next;
        if (chunk->size >= LARGEST_CHUNK_SIZE) { /* other arenas can use it meanwhile */
            free(chunk);
            continue;
        }
        chunk->next = arena->spare;
        arena->spare = chunk;
        ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
    }
    arena->next = arena->end = NULL;
}

static void free_chunks(ArenaChunk *chunk) {
    while (chunk) {
        ArenaChunk *next = chunk->next;
        free(chunk);
        chunk = next;
    }
}

void arena_free(Arena *arena) {
    free_chunks(arena->used);
    free_chunks(arena->spare);
    *arena = (Arena){0};
}
