/* heap.h: the C library's heap, set up for a program that grows quickly and soon ends. */
#ifndef BASE_HEAP_H
#define BASE_HEAP_H

#include <stddef.h>

/* Call it first in main. It only changes speed. */
void heap_prepare(void);
/* Call it on a block from malloc before touching it. It only changes speed. */
void heap_advise(void *block, size_t size);

#endif
