/* xmmintrin.h: SSE. */
#ifndef _XMMINTRIN_H_INCLUDED
#define _XMMINTRIN_H_INCLUDED

#include <mmintrin.h>

#if __STDC_HOSTED__
#include <mm_malloc.h>
#endif

#define _MM_SHUFFLE(d, c, b, a) ((d) << 6 | (c) << 4 | (b) << 2 | (a))

__MM_FLOATING(, ps, ss, float)
#ifdef __x86_64__
__MM_FLOATING_64(, ss)
#endif
__MM_UNARY(, , rcp_ps, "rcpps") __MM_UNARY(, , rsqrt_ps, "rsqrtps")
__MM_IN_PLACE(, rcp_ss, "rcpss") __MM_IN_PLACE(, rsqrt_ss, "rsqrtss")
__MM_IN_PLACE(, sqrt_ss, "sqrtss")
__MM_BINARY(, movehl_ps, "movhlps") __MM_BINARY(, movelh_ps, "movlhps")

#define _mm_set_ps1 _mm_set1_ps
#define _mm_load_ps1 _mm_load1_ps
#define _mm_store_ps1 _mm_store1_ps
#define _mm_cvt_ss2si _mm_cvtss_si32
#define _mm_cvtt_ss2si _mm_cvttss_si32
#define _mm_cvt_si2ss _mm_cvtsi32_ss

__INTRINSIC float _mm_cvtss_f32(__m128 __a) { return __a[0]; }
__INTRINSIC __m128 _mm_setr_ps(float __a, float __b, float __c, float __d) {
    return __extension__(__m128){__a, __b, __c, __d};
}
__INTRINSIC __m128 _mm_set_ps(float __d, float __c, float __b, float __a) {
    return _mm_setr_ps(__a, __b, __c, __d);
}
__INTRINSIC __m128 _mm_loadr_ps(const float *__p) {
    return _mm_shuffle_ps(_mm_load_ps(__p), _mm_load_ps(__p), 0x1b);
}
__INTRINSIC void _mm_storer_ps(float *__p, __m128 __a) {
    _mm_store_ps(__p, _mm_shuffle_ps(__a, __a, 0x1b));
}

#define __MM_HALF(t, pointee, load, store, op) \
    __INTRINSIC __m128##t load(__m128##t __a, const pointee *__p) { \
        __asm__(op " %1, %0" : "+x"(__a) : "m"(__ANYWHERE(double, __p))); \
        return __a; \
    } \
    __INTRINSIC void store(pointee *__p, __m128##t __a) { \
        __asm__(op " %1, %0" : "=m"(__ANYWHERE(double, __p)) : "x"(__a)); \
    }
__MM_HALF(, __m64, _mm_loadl_pi, _mm_storel_pi, "movlps")
__MM_HALF(, __m64, _mm_loadh_pi, _mm_storeh_pi, "movhps")

__M64_BINARY(avg_pu8, "pavgb") __M64_BINARY(avg_pu16, "pavgw") __M64_BINARY(max_pi16, "pmaxsw")
__M64_BINARY(max_pu8, "pmaxub") __M64_BINARY(min_pi16, "pminsw") __M64_BINARY(min_pu8, "pminub")
__M64_BINARY(mulhi_pu16, "pmulhuw") __M64_BINARY(sad_pu8, "psadbw")
__M64_BINARY(mul_su32, "pmuludq")
__INTRINSIC __m64 _mm_shuffle_pi16(__m64 __a, int __n) {
    __asm__("pshuflw %1, %0, %0" : "+x"(__M64_REAL(__a)) : "i"(__n));
    return __a;
}
__INTRINSIC int _mm_movemask_pi8(__m64 __a) {
    int __r;
    __asm__("pmovmskb %1, %0" : "=r"(__r) : "x"(__M64_REAL(__a)));
    return __r & 0xff;
}
__INTRINSIC int _mm_extract_pi16(__m64 __a, int __n) {
    return (unsigned short)((__v4hi)__a)[__n & 3];
}
__INTRINSIC __m64 _mm_insert_pi16(__m64 __a, int __value, int __n) {
    (*(__v4hi *)&__a)[__n & 3] = (short)__value;
    return __a;
}
__INTRINSIC void _mm_stream_pi(__m64 *__p, __m64 __a) { *__p = __a; }

#define _MM_TRANSPOSE4_PS(a, b, c, d) \
    do { \
        __m128 __ab_low = _mm_unpacklo_ps(a, b), __ab_high = _mm_unpackhi_ps(a, b); \
        __m128 __cd_low = _mm_unpacklo_ps(c, d), __cd_high = _mm_unpackhi_ps(c, d); \
        (a) = _mm_movelh_ps(__ab_low, __cd_low); \
        (b) = _mm_movehl_ps(__cd_low, __ab_low); \
        (c) = _mm_movelh_ps(__ab_high, __cd_high); \
        (d) = _mm_movehl_ps(__cd_high, __ab_high); \
    } while (0)

enum _mm_hint { _MM_HINT_NTA, _MM_HINT_T2, _MM_HINT_T1, _MM_HINT_T0, _MM_HINT_ET1 = 6,
        _MM_HINT_ET0 };
#define _mm_prefetch(address, hint) __builtin_prefetch(address, (hint) >> 2, (hint) & 3)
__INTRINSIC void _mm_sfence(void) { __asm__ volatile("sfence" ::: "memory"); }
__INTRINSIC void _mm_pause(void) { __builtin_ia32_pause(); }

__INTRINSIC unsigned _mm_getcsr(void) {
    unsigned __bits;
    __asm__ volatile("stmxcsr %0" : "=m"(__bits));
    return __bits;
}
__INTRINSIC void _mm_setcsr(unsigned __bits) { __asm__ volatile("ldmxcsr %0" : : "m"(__bits)); }

#define _MM_EXCEPT_INVALID 0x01
#define _MM_EXCEPT_DENORM 0x02
#define _MM_EXCEPT_DIV_ZERO 0x04
#define _MM_EXCEPT_OVERFLOW 0x08
#define _MM_EXCEPT_UNDERFLOW 0x10
#define _MM_EXCEPT_INEXACT 0x20
#define _MM_EXCEPT_MASK 0x3f
#define _MM_MASK_INVALID 0x0080
#define _MM_MASK_DENORM 0x0100
#define _MM_MASK_DIV_ZERO 0x0200
#define _MM_MASK_OVERFLOW 0x0400
#define _MM_MASK_UNDERFLOW 0x0800
#define _MM_MASK_INEXACT 0x1000
#define _MM_MASK_MASK 0x1f80
#define _MM_ROUND_NEAREST 0x0000
#define _MM_ROUND_DOWN 0x2000
#define _MM_ROUND_UP 0x4000
#define _MM_ROUND_TOWARD_ZERO 0x6000
#define _MM_ROUND_MASK 0x6000
#define _MM_FLUSH_ZERO_OFF 0x0000
#define _MM_FLUSH_ZERO_ON 0x8000
#define _MM_FLUSH_ZERO_MASK 0x8000
#define _MM_GET_EXCEPTION_STATE() (_mm_getcsr() & _MM_EXCEPT_MASK)
#define _MM_SET_EXCEPTION_STATE(bits) _mm_setcsr((_mm_getcsr() & ~_MM_EXCEPT_MASK) | (bits))
#define _MM_GET_EXCEPTION_MASK() (_mm_getcsr() & _MM_MASK_MASK)
#define _MM_SET_EXCEPTION_MASK(bits) _mm_setcsr((_mm_getcsr() & ~_MM_MASK_MASK) | (bits))
#define _MM_GET_ROUNDING_MODE() (_mm_getcsr() & _MM_ROUND_MASK)
#define _MM_SET_ROUNDING_MODE(bits) _mm_setcsr((_mm_getcsr() & ~_MM_ROUND_MASK) | (bits))
#define _MM_GET_FLUSH_ZERO_MODE() (_mm_getcsr() & _MM_FLUSH_ZERO_MASK)
#define _MM_SET_FLUSH_ZERO_MODE(bits) _mm_setcsr((_mm_getcsr() & ~_MM_FLUSH_ZERO_MASK) | (bits))

/* Programs count on getting SSE2 too. */
#include <emmintrin.h>

#endif
