/* mm_malloc.h: aligned memory for vectors. */
#ifndef _MM_MALLOC_H_INCLUDED
#define _MM_MALLOC_H_INCLUDED

#include <stdlib.h>

extern int posix_memalign(void **, size_t, size_t);

static __inline__ void *_mm_malloc(size_t __size, size_t __align) {
    void *__p;
    return posix_memalign(&__p, __align < sizeof __p ? sizeof __p : __align, __size) ? NULL : __p;
}

static __inline__ void _mm_free(void *__p) { free(__p); }

#endif
