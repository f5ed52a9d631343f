/* avxintrin.h: AVX. A vector of 256 bits is computed as two of 128, which are its lanes. */
#ifndef _AVXINTRIN_H_INCLUDED
#define _AVXINTRIN_H_INCLUDED

#include <smmintrin.h>

typedef float __m256 __VECTOR(32), __m256_u __LOOSE_VECTOR(32), __v8sf __VECTOR(32);
typedef double __m256d __VECTOR(32), __m256d_u __LOOSE_VECTOR(32), __v4df __VECTOR(32);
typedef long long __m256i __VECTOR(32), __m256i_u __LOOSE_VECTOR(32), __v4di __VECTOR(32);
typedef unsigned long long __v4du __VECTOR(32);
typedef int __v8si __VECTOR(32);
typedef unsigned __v8su __VECTOR(32);
typedef short __v16hi __VECTOR(32);
typedef unsigned short __v16hu __VECTOR(32);
typedef char __v32qi __VECTOR(32);
typedef unsigned char __v32qu __VECTOR(32);

#define __LANE(t, vector, index) (((__m128##t *)&(vector))[index])

/* `lane` is computed for __i of 0 and of 1. These are macros, so that a constant stays one. */
#define __BY_LANE(t, lane) \
    __m256##t __r; \
    { enum { __i = 0 }; __LANE(t, __r, __i) = lane; } \
    { enum { __i = 1 }; __LANE(t, __r, __i) = lane; } \
    return __r;
#define __MM256_UNARY(to, from, name) \
    __INTRINSIC __m256##to _mm256_##name(__m256##from __a) { \
        __BY_LANE(to, _mm_##name(__LANE(from, __a, __i))) \
    }
#define __MM256_BINARY(t, name) \
    __INTRINSIC __m256##t _mm256_##name(__m256##t __a, __m256##t __b) { \
        __BY_LANE(t, _mm_##name(__LANE(t, __a, __i), __LANE(t, __b, __i))) \
    }
#define __MM256_TERNARY(t, name) \
    __INTRINSIC __m256##t _mm256_##name(__m256##t __a, __m256##t __b, __m256##t __c) { \
        __BY_LANE(t, _mm_##name(__LANE(t, __a, __i), __LANE(t, __b, __i), __LANE(t, __c, __i))) \
    }
/* Both lanes get the same second operand. */
#define __MM256_WITH(t, type, name) \
    __INTRINSIC __m256##t _mm256_##name(__m256##t __a, type __n) { \
        __BY_LANE(t, _mm_##name(__LANE(t, __a, __i), __n)) \
    }
#define __MM256_BINARY_IMM(t, name) \
    __INTRINSIC __m256##t _mm256_##name(__m256##t __a, __m256##t __b, int __n) { \
        __BY_LANE(t, _mm_##name(__LANE(t, __a, __i), __LANE(t, __b, __i), __n)) \
    }
/* Each lane has its own bits of the constant. */
#define __BY_SELECTOR(t, name, bits, a, b, n) \
    (__extension__({ \
        __m256##t __first = (a), __second = (b); \
        _mm256_setr_m128##t(_mm_##name(__LANE(t, __first, 0), __LANE(t, __second, 0), \
                                       (n) & ((1 << bits) - 1)), \
                            _mm_##name(__LANE(t, __first, 1), __LANE(t, __second, 1), \
                                       (n) >> bits & ((1 << bits) - 1))); \
    }))
#define __MM_THREE_OPERAND(t, other, name, op) \
    __INTRINSIC __m128##t _mm_##name(__m128##t __a, __m128##other __b) { \
        __m128##t __r; \
        __asm__(op " %2, %1, %0" : "=x"(__r) : "x"(__a), "x"(__b)); \
        return __r; \
    } \
    __INTRINSIC __m256##t _mm256_##name(__m256##t __a, __m256##other __b) { \
        __BY_LANE(t, _mm_##name(__LANE(t, __a, __i), __LANE(other, __b, __i))) \
    }
#define __MM_MASKED(t, element, suffix, op) \
    __INTRINSIC __m128##t _mm_maskload_##suffix(const element *__p, __m128i __mask) { \
        __m128##t __r; \
        __asm__(op " (%1), %2, %0" : "=x"(__r) : "r"(__p), "x"(__mask) : "memory"); \
        return __r; \
    } \
    __INTRINSIC void _mm_maskstore_##suffix(element *__p, __m128i __mask, __m128##t __a) { \
        __asm__ volatile(op " %2, %1, (%0)" : : "r"(__p), "x"(__mask), "x"(__a) : "memory"); \
    } \
    __INTRINSIC __m256##t _mm256_maskload_##suffix(const element *__p, __m256i __mask) { \
        __BY_LANE(t, _mm_maskload_##suffix(__p + __i * 16 / sizeof *__p, __LANE(i, __mask, __i))) \
    } \
    __INTRINSIC void _mm256_maskstore_##suffix(element *__p, __m256i __mask, __m256##t __a) { \
        _mm_maskstore_##suffix(__p, __LANE(i, __mask, 0), __LANE(t, __a, 0)); \
        _mm_maskstore_##suffix(__p + 16 / sizeof *__p, __LANE(i, __mask, 1), __LANE(t, __a, 1)); \
    }

/* What every type has. `whole` and `half` end the names, and `pointee` is what is loaded from. */
#define __MM256_LANES(t, whole, half, cast_whole, cast_half, pointee, loose, loose_half) \
    __INTRINSIC __m256##t _mm256_setr_m128##t(__m128##t __low, __m128##t __high) { \
        __BY_LANE(t, __i ? __high : __low) \
    } \
    __INTRINSIC __m256##t _mm256_set_m128##t(__m128##t __high, __m128##t __low) { \
        return _mm256_setr_m128##t(__low, __high); \
    } \
    __INTRINSIC __m256##t _mm256_setzero_##whole(void) { __BY_LANE(t, _mm_setzero_##half()) } \
    __INTRINSIC __m256##t _mm256_undefined_##whole(void) { return _mm256_setzero_##whole(); } \
    __INTRINSIC __m128##t _mm256_cast##cast_whole##_##cast_half(__m256##t __a) { \
        return __LANE(t, __a, 0); \
    } \
    __INTRINSIC __m256##t _mm256_zext##cast_half##_##cast_whole(__m128##t __a) { \
        return _mm256_setr_m128##t(__a, _mm_setzero_##half()); \
    } \
    __INTRINSIC __m256##t _mm256_cast##cast_half##_##cast_whole(__m128##t __a) { \
        return _mm256_setr_m128##t(__a, __a); \
    } \
    __INTRINSIC __m128##t _mm256_extractf128_##whole(__m256##t __a, int __n) { \
        return __LANE(t, __a, __n & 1); \
    } \
    __INTRINSIC __m256##t _mm256_insertf128_##whole(__m256##t __a, __m128##t __b, int __n) { \
        __LANE(t, __a, __n & 1) = __b; \
        return __a; \
    } \
    __INTRINSIC __m128##t __mm256_pick_##whole(__m256##t __a, __m256##t __b, int __n) { \
        return __n & 8 ? _mm_setzero_##half() \
             : __n & 2 ? __LANE(t, __b, __n & 1) : __LANE(t, __a, __n & 1); \
    } \
    __INTRINSIC __m256##t _mm256_permute2f128_##whole(__m256##t __a, __m256##t __b, int __n) { \
        __BY_LANE(t, __mm256_pick_##whole(__a, __b, __n >> 4 * __i)) \
    } \
    __INTRINSIC __m256##t _mm256_loadu2_m128##t(const loose_half *__high, \
            const loose_half *__low) { \
        return _mm256_setr_m128##t(_mm_loadu_##half(__low), _mm_loadu_##half(__high)); \
    } \
    __INTRINSIC void _mm256_storeu2_m128##t(loose_half *__high, loose_half *__low, \
            __m256##t __a) { \
        _mm_storeu_##half(__low, __LANE(t, __a, 0)); \
        _mm_storeu_##half(__high, __LANE(t, __a, 1)); \
    } \
    __MM_LOAD(_mm256_, __m256##t, pointee, load_##whole) \
    __MM_LOAD(_mm256_, __m256##t, loose, loadu_##whole) \
    __MM_STORE(_mm256_, __m256##t, pointee, store_##whole) \
    __MM_STORE(_mm256_, __m256##t, loose, storeu_##whole) \
    __MM_STORE(_mm256_, __m256##t, pointee, stream_##whole)
__MM256_LANES(, ps, ps, ps256, ps128, float, float, float)
__MM256_LANES(d, pd, pd, pd256, pd128, double, double, double)
__MM256_LANES(i, si256, si128, si256, si128, __m256i, __m256i_u, __m128i_u)
#define _mm256_lddqu_si256 _mm256_loadu_si256
__MM_CAST(_mm256_, __m256, __m256d, castpd_ps) __MM_CAST(_mm256_, __m256, __m256i, castsi256_ps)
__MM_CAST(_mm256_, __m256d, __m256, castps_pd) __MM_CAST(_mm256_, __m256d, __m256i, castsi256_pd)
__MM_CAST(_mm256_, __m256i, __m256, castps_si256) __MM_CAST(_mm256_, __m256i, __m256d, castpd_si256)

#define __MM256_SPLAT(t, type, name) \
    __INTRINSIC __m256##t _mm256_##name(type __value) { \
        __m128##t __lane = _mm_##name(__value); \
        return _mm256_setr_m128##t(__lane, __lane); \
    }
#define __MM256_MASK(t, name, bits) \
    __INTRINSIC int _mm256_##name(__m256##t __a) { \
        return (int)((unsigned)_mm_##name(__LANE(t, __a, 1)) << bits) | \
                _mm_##name(__LANE(t, __a, 0)); \
    }
#define __MM256_TESTS(t, whole, half) \
    __INTRINSIC int _mm256_testz_##whole(__m256##t __a, __m256##t __b) { \
        return _mm_testz_##half(__LANE(t, __a, 0), __LANE(t, __b, 0)) & \
               _mm_testz_##half(__LANE(t, __a, 1), __LANE(t, __b, 1)); \
    } \
    __INTRINSIC int _mm256_testc_##whole(__m256##t __a, __m256##t __b) { \
        return _mm_testc_##half(__LANE(t, __a, 0), __LANE(t, __b, 0)) & \
               _mm_testc_##half(__LANE(t, __a, 1), __LANE(t, __b, 1)); \
    } \
    __INTRINSIC int _mm256_testnzc_##whole(__m256##t __a, __m256##t __b) { \
        return !_mm256_testz_##whole(__a, __b) && !_mm256_testc_##whole(__a, __b); \
    }
#define __MM_COMPARE(t, suffix) \
    __INTRINSIC __m128##t _mm_cmp_##suffix(__m128##t __a, __m128##t __b, int __n) { \
        __asm__("vcmp" #suffix " %2, %1, %0, %0" : "+x"(__a) : "x"(__b), "i"(__n)); \
        return __a; \
    }
#define __MM256_FLOATING(t, p, s, element) \
    __MM256_BINARY(t, add_##p) __MM256_BINARY(t, sub_##p) __MM256_BINARY(t, addsub_##p) \
    __MM256_BINARY(t, mul_##p) __MM256_BINARY(t, div_##p) __MM256_UNARY(t, t, sqrt_##p) \
    __MM256_BINARY(t, min_##p) __MM256_BINARY(t, max_##p) __MM256_TERNARY(t, blendv_##p) \
    __MM256_BINARY(t, and_##p) __MM256_BINARY(t, andnot_##p) __MM256_BINARY(t, or_##p) \
    __MM256_BINARY(t, xor_##p) __MM256_BINARY(t, hadd_##p) __MM256_BINARY(t, hsub_##p) \
    __MM256_BINARY(t, unpacklo_##p) __MM256_BINARY(t, unpackhi_##p) \
    __MM256_WITH(t, int, round_##p) __MM256_SPLAT(t, element, set1_##p) \
    __MM_COMPARE(t, p) __MM_COMPARE(t, s) __MM256_BINARY_IMM(t, cmp_##p) \
    __MM_UNARY_IMM(t, t, permute_##p, "vpermil" #p) \
    __MM_THREE_OPERAND(t, i, permutevar_##p, "vpermil" #p) \
    __MM_MASKED(t, element, p, "vmaskmov" #p) \
    __MM_TEST(t, testz_##p, "vtest" #p, "z") __MM_TEST(t, testc_##p, "vtest" #p, "c") \
    __MM_TEST(t, testnzc_##p, "vtest" #p, "a") __MM256_TESTS(t, p, p) \
    __MM256_MASK(t, movemask_##p, 16 / sizeof(element)) \
    __INTRINSIC __m256##t _mm256_floor_##p(__m256##t __a) { return _mm256_round_##p(__a, 1); } \
    __INTRINSIC __m256##t _mm256_ceil_##p(__m256##t __a) { return _mm256_round_##p(__a, 2); } \
    __INTRINSIC __m256##t _mm256_broadcast_##s(const element *__p) { \
        return _mm256_set1_##p(*__p); \
    } \
    __INTRINSIC __m256##t _mm256_broadcast_##p(const __m128##t *__p) { \
        __BY_LANE(t, *(const __m128##t##_u *)__p) \
    }
__MM256_FLOATING(, ps, ss, float)
__MM256_FLOATING(d, pd, sd, double)
__MM256_UNARY(, , rcp_ps) __MM256_UNARY(, , rsqrt_ps) __MM256_UNARY(, , movehdup_ps)
__MM256_UNARY(, , moveldup_ps)
__MM256_UNARY(d, d, movedup_pd) __MM256_UNARY(, i, cvtepi32_ps)
__MM256_UNARY(i, , cvtps_epi32) __MM256_UNARY(i, , cvttps_epi32)
__MM256_BINARY_IMM(, shuffle_ps) __MM256_BINARY_IMM(, dp_ps) __MM256_WITH(, int, permute_ps)
__MM256_TESTS(i, si256, si128)
__MM256_SPLAT(i, char, set1_epi8) __MM256_SPLAT(i, short, set1_epi16)
__MM256_SPLAT(i, int, set1_epi32) __MM256_SPLAT(i, long long, set1_epi64x)
#define _mm256_blend_ps(a, b, n) __BY_SELECTOR(, blend_ps, 4, a, b, n)
#define _mm256_blend_pd(a, b, n) __BY_SELECTOR(d, blend_pd, 2, a, b, n)
#define _mm256_shuffle_pd(a, b, n) __BY_SELECTOR(d, shuffle_pd, 2, a, b, n)
#define _mm256_permute_pd(a, n) __BY_SELECTOR(d, shuffle_pd, 2, a, __first, n)
#define _mm_broadcast_ss _mm_load1_ps

/* `bytes` of the operand make one lane of the result. */
#define __MM256_WIDENING(to, from, name, bytes) \
    __INTRINSIC __m256##to _mm256_##name(__m128##from __a) { \
        __BY_LANE(to, _mm_##name(__i ? (__m128##from)_mm_srli_si128((__m128i)__a, bytes) : __a)) \
    }
#define __MM256_NARROWING(to, name) \
    __INTRINSIC __m128##to _mm256_##name(__m256d __a) { \
        return (__m128##to)_mm_unpacklo_epi64((__m128i)_mm_##name(__LANE(d, __a, 0)), \
                                              (__m128i)_mm_##name(__LANE(d, __a, 1))); \
    }
__MM256_WIDENING(d, i, cvtepi32_pd, 8) __MM256_WIDENING(d, , cvtps_pd, 8)
__MM256_NARROWING(, cvtpd_ps) __MM256_NARROWING(i, cvtpd_epi32) __MM256_NARROWING(i, cvttpd_epi32)

#define __MM256_ELEMENTS(type, vector, suffix) \
    __INTRINSIC type _mm256_extract_##suffix(__m256i __a, int __n) { return ((vector)__a)[__n]; } \
    __INTRINSIC __m256i _mm256_insert_##suffix(__m256i __a, type __value, int __n) { \
        (*(vector *)&__a)[__n] = __value; \
        return __a; \
    }
__MM256_ELEMENTS(int, __v32qu, epi8) __MM256_ELEMENTS(int, __v16hu, epi16)
__MM256_ELEMENTS(int, __v8si, epi32) __MM256_ELEMENTS(long long, __v4di, epi64)
__INTRINSIC int _mm256_cvtsi256_si32(__m256i __a) { return _mm_cvtsi128_si32(__LANE(i, __a, 0)); }
__INTRINSIC float _mm256_cvtss_f32(__m256 __a) { return __a[0]; }
__INTRINSIC double _mm256_cvtsd_f64(__m256d __a) { return __a[0]; }

__INTRINSIC __m256i _mm256_setr_epi8(char __e0, char __e1, char __e2, char __e3, char __e4,
        char __e5, char __e6, char __e7, char __e8, char __e9, char __e10, char __e11, char __e12,
        char __e13, char __e14, char __e15, char __e16, char __e17, char __e18, char __e19,
        char __e20, char __e21, char __e22, char __e23, char __e24, char __e25, char __e26,
        char __e27, char __e28, char __e29, char __e30, char __e31) {
    return (__m256i)__extension__(__v32qi){__e0, __e1, __e2, __e3, __e4, __e5, __e6, __e7,
        __e8, __e9, __e10, __e11, __e12, __e13, __e14, __e15, __e16, __e17, __e18, __e19, __e20,
        __e21, __e22, __e23, __e24, __e25, __e26, __e27, __e28, __e29, __e30, __e31};
}
__INTRINSIC __m256i _mm256_set_epi8(char __e31, char __e30, char __e29, char __e28,
        char __e27, char __e26, char __e25, char __e24, char __e23, char __e22, char __e21,
        char __e20, char __e19, char __e18, char __e17, char __e16, char __e15, char __e14,
        char __e13, char __e12, char __e11, char __e10, char __e9, char __e8, char __e7, char __e6,
        char __e5, char __e4, char __e3, char __e2, char __e1, char __e0) {
    return _mm256_setr_epi8(__e0, __e1, __e2, __e3, __e4, __e5, __e6, __e7, __e8, __e9, __e10,
        __e11, __e12, __e13, __e14, __e15, __e16, __e17, __e18, __e19, __e20, __e21, __e22, __e23,
        __e24, __e25, __e26, __e27, __e28, __e29, __e30, __e31);
}
__INTRINSIC __m256i _mm256_setr_epi16(short __e0, short __e1, short __e2, short __e3,
        short __e4, short __e5, short __e6, short __e7, short __e8, short __e9, short __e10,
        short __e11, short __e12, short __e13, short __e14, short __e15) {
    return (__m256i)__extension__(__v16hi){__e0, __e1, __e2, __e3, __e4, __e5, __e6, __e7,
        __e8, __e9, __e10, __e11, __e12, __e13, __e14, __e15};
}
__INTRINSIC __m256i _mm256_set_epi16(short __e15, short __e14, short __e13, short __e12,
        short __e11, short __e10, short __e9, short __e8, short __e7, short __e6, short __e5,
        short __e4, short __e3, short __e2, short __e1, short __e0) {
    return _mm256_setr_epi16(__e0, __e1, __e2, __e3, __e4, __e5, __e6, __e7, __e8, __e9,
        __e10, __e11, __e12, __e13, __e14, __e15);
}
__INTRINSIC __m256i _mm256_setr_epi32(int __e0, int __e1, int __e2, int __e3, int __e4,
        int __e5, int __e6, int __e7) {
    return (__m256i)__extension__(__v8si){__e0, __e1, __e2, __e3, __e4, __e5, __e6, __e7};
}
__INTRINSIC __m256i _mm256_set_epi32(int __e7, int __e6, int __e5, int __e4, int __e3,
        int __e2, int __e1, int __e0) {
    return _mm256_setr_epi32(__e0, __e1, __e2, __e3, __e4, __e5, __e6, __e7);
}
__INTRINSIC __m256i _mm256_setr_epi64x(long long __e0, long long __e1, long long __e2,
        long long __e3) {
    return (__m256i)__extension__(__v4di){__e0, __e1, __e2, __e3};
}
__INTRINSIC __m256i _mm256_set_epi64x(long long __e3, long long __e2, long long __e1,
        long long __e0) {
    return _mm256_setr_epi64x(__e0, __e1, __e2, __e3);
}
__INTRINSIC __m256 _mm256_setr_ps(float __e0, float __e1, float __e2, float __e3,
        float __e4, float __e5, float __e6, float __e7) {
    return (__m256)__extension__(__v8sf){__e0, __e1, __e2, __e3, __e4, __e5, __e6, __e7};
}
__INTRINSIC __m256 _mm256_set_ps(float __e7, float __e6, float __e5, float __e4, float __e3,
        float __e2, float __e1, float __e0) {
    return _mm256_setr_ps(__e0, __e1, __e2, __e3, __e4, __e5, __e6, __e7);
}
__INTRINSIC __m256d _mm256_setr_pd(double __e0, double __e1, double __e2, double __e3) {
    return (__m256d)__extension__(__v4df){__e0, __e1, __e2, __e3};
}
__INTRINSIC __m256d _mm256_set_pd(double __e3, double __e2, double __e1, double __e0) {
    return _mm256_setr_pd(__e0, __e1, __e2, __e3);
}

/* No upper half of a register is in use here, but assembly code may have left one dirty. */
__INTRINSIC void _mm256_zeroupper(void) { __asm__ volatile("vzeroupper"); }
#define _mm256_zeroall _mm256_zeroupper

#define _CMP_EQ_OQ 0
#define _CMP_LT_OS 1
#define _CMP_LE_OS 2
#define _CMP_UNORD_Q 3
#define _CMP_NEQ_UQ 4
#define _CMP_NLT_US 5
#define _CMP_NLE_US 6
#define _CMP_ORD_Q 7
#define _CMP_EQ_UQ 8
#define _CMP_NGE_US 9
#define _CMP_NGT_US 10
#define _CMP_FALSE_OQ 11
#define _CMP_NEQ_OQ 12
#define _CMP_GE_OS 13
#define _CMP_GT_OS 14
#define _CMP_TRUE_UQ 15
#define _CMP_EQ_OS 16
#define _CMP_LT_OQ 17
#define _CMP_LE_OQ 18
#define _CMP_UNORD_S 19
#define _CMP_NEQ_US 20
#define _CMP_NLT_UQ 21
#define _CMP_NLE_UQ 22
#define _CMP_ORD_S 23
#define _CMP_EQ_US 24
#define _CMP_NGE_UQ 25
#define _CMP_NGT_UQ 26
#define _CMP_FALSE_OS 27
#define _CMP_NEQ_OS 28
#define _CMP_GE_OQ 29
#define _CMP_GT_OQ 30
#define _CMP_TRUE_US 31

#endif
