/* opaque.h: the compiler may assume that distinct symbols have distinct addresses, but the bounds
 * of an empty section are the same. */
#ifndef RUNTIME_START_OPAQUE_H
#define RUNTIME_START_OPAQUE_H

static inline void *opaque(void *address) {
    __asm__("" : "+g"(address));
    return address;
}

#endif
