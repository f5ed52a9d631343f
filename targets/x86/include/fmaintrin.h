/* fmaintrin.h: FMA and F16C. */
#ifndef _FMAINTRIN_H_INCLUDED
#define _FMAINTRIN_H_INCLUDED

#include <avxintrin.h>

#define __MM_FUSED(t, name, suffix) \
    __INTRINSIC __m128##t _mm_##name##_##suffix(__m128##t __a, __m128##t __b, __m128##t __c) { \
        __asm__("v" #name "213" #suffix " %2, %1, %0" : "+x"(__a) : "x"(__b), "x"(__c)); \
        return __a; \
    }
#define __MM_FUSED_PACKED(name) \
    __MM_FUSED(, name, ps) __MM256_TERNARY(, name##_ps) \
    __MM_FUSED(d, name, pd) __MM256_TERNARY(d, name##_pd)
#define __MM_FUSED_ALL(name) __MM_FUSED_PACKED(name) __MM_FUSED(, name, ss) __MM_FUSED(d, name, sd)
__MM_FUSED_ALL(fmadd) __MM_FUSED_ALL(fmsub) __MM_FUSED_ALL(fnmadd) __MM_FUSED_ALL(fnmsub)
__MM_FUSED_PACKED(fmaddsub) __MM_FUSED_PACKED(fmsubadd)

__MM_UNARY(, i, cvtph_ps, "vcvtph2ps") __MM256_WIDENING(, i, cvtph_ps, 8)
__MM_UNARY_IMM(i, , cvtps_ph, "vcvtps2ph")
__INTRINSIC __m128i _mm256_cvtps_ph(__m256 __a, int __n) {
    return _mm_unpacklo_epi64(_mm_cvtps_ph(__LANE(, __a, 0), __n),
                              _mm_cvtps_ph(__LANE(, __a, 1), __n));
}
__INTRINSIC float _cvtsh_ss(unsigned short __n) { return _mm_cvtph_ps(_mm_cvtsi32_si128(__n))[0]; }
__INTRINSIC unsigned short _cvtss_sh(float __value, int __n) {
    return (unsigned short)_mm_cvtsi128_si32(_mm_cvtps_ph(_mm_set_ss(__value), __n));
}

#endif
