/*
 * heap.c: a fault for every page is a sixth of a small compile, so ask for pages in batches.
 * Huge pages would add a fifth in a virtual machine that hands the free ones back to its host.
 */
#include "base/heap.h"

#include <limits.h>
#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    PAGE = 4 << 10,
    BATCH = 64 << 10,
    LARGEST_FILLED_BLOCK = 320 << 10, /* a larger one is likely a vector with room to spare */
    GROWTH = 32 << 20,                /* of addresses only: nothing is touched */
    LARGEST_BLOCK = 4 << 20, /* beyond it a block is mapped apart, and so goes back when freed */
};

static char *filled_end; /* of the heap that grows by sbrk; null until heap_prepare */

static char *page_of(char *address) {
    return address - (uintptr_t)address % PAGE;
}

void heap_advise(void *block, size_t size) {
    char *end = (char *)block + size;
    if (!filled_end || end <= filled_end || end > (char *)sbrk(0))
        return;
    if (size > LARGEST_FILLED_BLOCK) {
        filled_end = page_of(end);
        return;
    }
    char *start = filled_end;
    filled_end = page_of(end + BATCH);
    madvise(start, (size_t)(filled_end - start), MADV_POPULATE_WRITE);
}

void heap_prepare(void) {
    filled_end = page_of(sbrk(0));
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK);
    mallopt(M_TOP_PAD, GROWTH);
}
