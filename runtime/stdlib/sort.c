/* sort.c: heapsort, which needs no stack and is never quadratic, and binary search. */
#include "../small.h"

#include <stdlib.h>

typedef int Comparison(const void *, const void *);

typedef struct {
    char *items;
    size_t size;
    Comparison *compare;
} Heap;

typedef unsigned Word __attribute__((mode(word), may_alias));

static void exchange(char *a, char *b, size_t size) {
    char *end = a + size;
    if (!IS_SMALL && ((size_t)a | (size_t)b | size) % sizeof(Word) == 0) {
        for (; a != end; a += sizeof(Word), b += sizeof(Word)) {
            Word kept = *(Word *)a;
            *(Word *)a = *(Word *)b;
            *(Word *)b = kept;
        }
    }
    for (; a != end; a++, b++) {
        char kept = *a;
        *a = *b;
        *b = kept;
    }
}

/* Places are offsets, so that no step multiplies. `last` is that of the heap's last item. */
static void sift_down(const Heap *heap, size_t parent, size_t last) {
    char *items = heap->items;
    size_t size = heap->size;
    while (parent < last - parent) {
        size_t child = parent + parent + size;
        if (child < last && heap->compare(items + child, items + child + size) < 0)
            child += size;
        if (heap->compare(items + parent, items + child) >= 0)
            return;
        exchange(items + parent, items + child, size);
        parent = child;
    }
}

void qsort(void *items, size_t count, size_t size, Comparison *compare) {
    if (count < 2 || size == 0)
        return;
    Heap heap = {items, size, compare};
    size_t last = (count - 1) * size;
    for (size_t parent = count / 2 * size; parent;)
        sift_down(&heap, parent -= size, last);
    while (last) {
        exchange(heap.items, heap.items + last, size);
        sift_down(&heap, 0, last -= size);
    }
}

void *bsearch(const void *key, const void *items, size_t count, size_t size, Comparison *compare) {
    while (count) {
        char *middle = (char *)items + count / 2 * size;
        int order = compare(key, middle);
        if (order == 0)
            return middle;
        if (order > 0) {
            items = middle + size;
            count--;
        }
        count /= 2;
    }
    return NULL;
}
