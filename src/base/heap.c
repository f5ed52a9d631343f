/* heap.c: a page fault for every 4 KiB is a sixth of a small compile, so ask for huge pages. */
#include "base/heap.h"

#include <limits.h>
#include <malloc.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    SMALL_PAGE = 4 << 10,
    HUGE_PAGE = 2 << 20,
    FIRST_GROWTH = 256 << 20, /* of addresses only: nothing is touched */
    LATER_GROWTH = 32 << 20,
    LARGEST_BLOCK = 4 << 20, /* beyond it a block is mapped apart, and so goes back when freed */
};

static char *advised_end; /* of the heap that grows by sbrk; null until heap_prepare */

static void advise_growth(void) {
    char *end = sbrk(0);
    if (!advised_end || end <= advised_end)
        return;
    madvise(advised_end, (size_t)(end - advised_end), MADV_HUGEPAGE);
    advised_end = end;
}

/* The advice covers the block's whole mapping, since realloc cannot move one that is in pieces. */
void heap_advise(void *block, size_t size) {
    advise_growth();
    if (size < LARGEST_BLOCK)
        return;
    size_t header = (uintptr_t)block % SMALL_PAGE;
    madvise((char *)block - header, header + malloc_usable_size(block), MADV_HUGEPAGE);
}

void heap_prepare(void) {
    /* A page that is touched before the advice stays small, so start just below a huge one. */
    sbrk((intptr_t)((-(uintptr_t)sbrk(0) - SMALL_PAGE) % HUGE_PAGE));
    advised_end = (char *)sbrk(0) + SMALL_PAGE;
    mallopt(M_TRIM_THRESHOLD, INT_MAX);
    mallopt(M_MMAP_THRESHOLD, LARGEST_BLOCK);
    mallopt(M_TOP_PAD, FIRST_GROWTH);
    void *volatile first = malloc(1);
    free(first);
    mallopt(M_TOP_PAD, LATER_GROWTH);
    advise_growth();
}
