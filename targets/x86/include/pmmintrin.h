/* pmmintrin.h: SSE3. */
#ifndef _PMMINTRIN_H_INCLUDED
#define _PMMINTRIN_H_INCLUDED

#include <emmintrin.h>

__MM_BINARY(, addsub_ps, "addsubps") __MM_BINARY(, hadd_ps, "haddps")
__MM_BINARY(, hsub_ps, "hsubps")
__MM_BINARY(d, addsub_pd, "addsubpd") __MM_BINARY(d, hadd_pd, "haddpd")
__MM_BINARY(d, hsub_pd, "hsubpd")
__MM_UNARY(, , movehdup_ps, "movshdup") __MM_UNARY(, , moveldup_ps, "movsldup")
__MM_UNARY(d, d, movedup_pd, "movddup")
#define _mm_loaddup_pd _mm_load1_pd
#define _mm_lddqu_si128 _mm_loadu_si128

#define _MM_DENORMALS_ZERO_OFF 0x00
#define _MM_DENORMALS_ZERO_ON 0x40
#define _MM_DENORMALS_ZERO_MASK 0x40
#define _MM_GET_DENORMALS_ZERO_MODE() (_mm_getcsr() & _MM_DENORMALS_ZERO_MASK)
#define _MM_SET_DENORMALS_ZERO_MODE(bits) \
    _mm_setcsr((_mm_getcsr() & ~_MM_DENORMALS_ZERO_MASK) | (bits))

#endif
