/* popcntintrin.h: POPCNT. */
#ifndef _POPCNTINTRIN_H_INCLUDED
#define _POPCNTINTRIN_H_INCLUDED

#include <mdcc_intrin.h>

#define __BIT_COUNT(result, type, name, op) \
    __INTRINSIC result name(type __n) { \
        __asm__(op " %0, %0" : "+r"(__n)); \
        return (result)__n; \
    }
__BIT_COUNT(int, unsigned, _mm_popcnt_u32, "popcnt")
#ifdef __x86_64__
__BIT_COUNT(long long, unsigned long long, _mm_popcnt_u64, "popcnt")
#endif

#endif
