/* emmintrin.h: SSE2. */
#ifndef _EMMINTRIN_H_INCLUDED
#define _EMMINTRIN_H_INCLUDED

#include <xmmintrin.h>

#define _MM_SHUFFLE2(b, a) ((b) << 1 | (a))

__MM_FLOATING(d, pd, sd, double)
__MM_BINARY(d, sqrt_sd, "sqrtsd")
__MM_HALF(d, double, _mm_loadl_pd, _mm_storel_pd, "movlpd")
__MM_HALF(d, double, _mm_loadh_pd, _mm_storeh_pd, "movhpd")
#define _mm_set_pd1 _mm_set1_pd
#define _mm_load_pd1 _mm_load1_pd
#define _mm_store_pd1 _mm_store1_pd

__INTRINSIC double _mm_cvtsd_f64(__m128d __a) { return __a[0]; }
__INTRINSIC __m128d _mm_setr_pd(double __a, double __b) { return __extension__(__m128d){__a, __b}; }
__INTRINSIC __m128d _mm_set_pd(double __b, double __a) { return _mm_setr_pd(__a, __b); }
__INTRINSIC __m128d _mm_loadr_pd(const double *__p) { return _mm_setr_pd(__p[1], __p[0]); }
__INTRINSIC void _mm_storer_pd(double *__p, __m128d __a) {
    _mm_store_pd(__p, _mm_shuffle_pd(__a, __a, 1));
}

__MM_CAST(_mm_, __m128, __m128d, castpd_ps) __MM_CAST(_mm_, __m128, __m128i, castsi128_ps)
__MM_CAST(_mm_, __m128d, __m128, castps_pd) __MM_CAST(_mm_, __m128d, __m128i, castsi128_pd)
__MM_CAST(_mm_, __m128i, __m128, castps_si128) __MM_CAST(_mm_, __m128i, __m128d, castpd_si128)
__MM_UNARY(, i, cvtepi32_ps, "cvtdq2ps") __MM_UNARY(d, i, cvtepi32_pd, "cvtdq2pd")
__MM_UNARY(i, , cvtps_epi32, "cvtps2dq") __MM_UNARY(i, , cvttps_epi32, "cvttps2dq")
__MM_UNARY(i, d, cvtpd_epi32, "cvtpd2dq") __MM_UNARY(i, d, cvttpd_epi32, "cvttpd2dq")
__MM_UNARY(d, , cvtps_pd, "cvtps2pd") __MM_UNARY(, d, cvtpd_ps, "cvtpd2ps")
__MM_MERGE(, __m128d, cvtsd_ss, "cvtsd2ss") __MM_MERGE(d, __m128, cvtss_sd, "cvtss2sd")

__MM_BINARY(i, add_epi8, "paddb") __MM_BINARY(i, add_epi16, "paddw")
__MM_BINARY(i, add_epi32, "paddd") __MM_BINARY(i, add_epi64, "paddq")
__MM_BINARY(i, sub_epi8, "psubb") __MM_BINARY(i, sub_epi16, "psubw")
__MM_BINARY(i, sub_epi32, "psubd") __MM_BINARY(i, sub_epi64, "psubq")
__MM_BINARY(i, adds_epi8, "paddsb") __MM_BINARY(i, adds_epi16, "paddsw")
__MM_BINARY(i, adds_epu8, "paddusb") __MM_BINARY(i, adds_epu16, "paddusw")
__MM_BINARY(i, subs_epi8, "psubsb") __MM_BINARY(i, subs_epi16, "psubsw")
__MM_BINARY(i, subs_epu8, "psubusb") __MM_BINARY(i, subs_epu16, "psubusw")
__MM_BINARY(i, avg_epu8, "pavgb") __MM_BINARY(i, avg_epu16, "pavgw")
__MM_BINARY(i, madd_epi16, "pmaddwd") __MM_BINARY(i, sad_epu8, "psadbw")
__MM_BINARY(i, max_epi16, "pmaxsw") __MM_BINARY(i, max_epu8, "pmaxub")
__MM_BINARY(i, min_epi16, "pminsw") __MM_BINARY(i, min_epu8, "pminub")
__MM_BINARY(i, mulhi_epi16, "pmulhw") __MM_BINARY(i, mulhi_epu16, "pmulhuw")
__MM_BINARY(i, mullo_epi16, "pmullw") __MM_BINARY(i, mul_epu32, "pmuludq")
__MM_BINARY(i, cmpeq_epi8, "pcmpeqb") __MM_BINARY(i, cmpeq_epi16, "pcmpeqw")
__MM_BINARY(i, cmpeq_epi32, "pcmpeqd") __MM_BINARY(i, cmpgt_epi8, "pcmpgtb")
__MM_BINARY(i, cmpgt_epi16, "pcmpgtw") __MM_BINARY(i, cmpgt_epi32, "pcmpgtd")
__MM_BINARY(i, packs_epi16, "packsswb") __MM_BINARY(i, packs_epi32, "packssdw")
__MM_BINARY(i, packus_epi16, "packuswb") __MM_BINARY(i, unpacklo_epi8, "punpcklbw")
__MM_BINARY(i, unpacklo_epi16, "punpcklwd") __MM_BINARY(i, unpacklo_epi32, "punpckldq")
__MM_BINARY(i, unpacklo_epi64, "punpcklqdq") __MM_BINARY(i, unpackhi_epi8, "punpckhbw")
__MM_BINARY(i, unpackhi_epi16, "punpckhwd") __MM_BINARY(i, unpackhi_epi32, "punpckhdq")
__MM_BINARY(i, unpackhi_epi64, "punpckhqdq") __MM_BINARY(i, and_si128, "pand")
__MM_BINARY(i, andnot_si128, "pandn") __MM_BINARY(i, or_si128, "por")
__MM_BINARY(i, xor_si128, "pxor")
__MM_SWAPPED(i, cmplt_epi8, cmpgt_epi8) __MM_SWAPPED(i, cmplt_epi16, cmpgt_epi16)
__MM_SWAPPED(i, cmplt_epi32, cmpgt_epi32)
__MM_UNARY_IMM(i, i, shuffle_epi32, "pshufd") __MM_UNARY_IMM(i, i, shufflelo_epi16, "pshuflw")
__MM_UNARY_IMM(i, i, shufflehi_epi16, "pshufhw")
__MM_UNARY(i, i, move_epi64, "movq")
__MM_TO_INTEGER(int, i, movemask_epi8, "pmovmskb") __MM_TO_INTEGER(int, i, cvtsi128_si32, "movd")
__MM_EXTRACT(int, i, extract_epi16, "pextrw") __MM_INSERT(int, insert_epi16, "pinsrw")

#define __MM_MOVE_IN(type, name, op) \
    __INTRINSIC __m128i _mm_##name(type __n) { \
        __m128i __r; \
        __asm__(op " %1, %0" : "=x"(__r) : "r"(__n)); \
        return __r; \
    }
__MM_MOVE_IN(int, cvtsi32_si128, "movd")
#ifdef __x86_64__
__MM_MOVE_IN(long long, cvtsi64_si128, "movq")
__MM_TO_INTEGER(long long, i, cvtsi128_si64, "movq")
__MM_FLOATING_64(d, sd)
#define _mm_cvtsi64x_si128 _mm_cvtsi64_si128
#define _mm_cvtsi128_si64x _mm_cvtsi128_si64
#endif

/* The count need not be a constant. */
#define __MM_SHIFT(kind, element, op) \
    __MM_BINARY(i, kind##_##element, op) \
    __INTRINSIC __m128i _mm_##kind##i_##element(__m128i __a, int __n) { \
        if (!__builtin_constant_p(__n) || (unsigned)__n > 255) \
            return _mm_##kind##_##element(__a, _mm_cvtsi32_si128(__n)); \
        __asm__(op " %1, %0" : "+x"(__a) : "i"(__n)); \
        return __a; \
    }
__MM_SHIFT(sll, epi16, "psllw") __MM_SHIFT(sll, epi32, "pslld") __MM_SHIFT(sll, epi64, "psllq")
__MM_SHIFT(srl, epi16, "psrlw") __MM_SHIFT(srl, epi32, "psrld") __MM_SHIFT(srl, epi64, "psrlq")
__MM_SHIFT(sra, epi16, "psraw") __MM_SHIFT(sra, epi32, "psrad")

#define __MM_SHIFT_BYTES(name, op) \
    __INTRINSIC __m128i _mm_##name(__m128i __a, int __n) { \
        __asm__(op " %1, %0" : "+x"(__a) : "i"(__n)); \
        return __a; \
    }
__MM_SHIFT_BYTES(slli_si128, "pslldq") __MM_SHIFT_BYTES(srli_si128, "psrldq")
#define _mm_bslli_si128 _mm_slli_si128
#define _mm_bsrli_si128 _mm_srli_si128

__INTRINSIC __m128i _mm_setr_epi8(char __e0, char __e1, char __e2, char __e3, char __e4,
        char __e5, char __e6, char __e7, char __e8, char __e9, char __e10, char __e11, char __e12,
        char __e13, char __e14, char __e15) {
    return (__m128i)__extension__(__v16qi){__e0, __e1, __e2, __e3, __e4, __e5, __e6, __e7,
        __e8, __e9, __e10, __e11, __e12, __e13, __e14, __e15};
}
__INTRINSIC __m128i _mm_set_epi8(char __e15, char __e14, char __e13, char __e12, char __e11,
        char __e10, char __e9, char __e8, char __e7, char __e6, char __e5, char __e4, char __e3,
        char __e2, char __e1, char __e0) {
    return _mm_setr_epi8(__e0, __e1, __e2, __e3, __e4, __e5, __e6, __e7, __e8, __e9, __e10,
        __e11, __e12, __e13, __e14, __e15);
}
__INTRINSIC __m128i _mm_setr_epi16(short __e0, short __e1, short __e2, short __e3,
        short __e4, short __e5, short __e6, short __e7) {
    return (__m128i)__extension__(__v8hi){__e0, __e1, __e2, __e3, __e4, __e5, __e6, __e7};
}
__INTRINSIC __m128i _mm_set_epi16(short __e7, short __e6, short __e5, short __e4,
        short __e3, short __e2, short __e1, short __e0) {
    return _mm_setr_epi16(__e0, __e1, __e2, __e3, __e4, __e5, __e6, __e7);
}
__INTRINSIC __m128i _mm_setr_epi32(int __e0, int __e1, int __e2, int __e3) {
    return (__m128i)__extension__(__v4si){__e0, __e1, __e2, __e3};
}
__INTRINSIC __m128i _mm_set_epi32(int __e3, int __e2, int __e1, int __e0) {
    return _mm_setr_epi32(__e0, __e1, __e2, __e3);
}
__INTRINSIC __m128i _mm_set_epi64x(long long __b, long long __a) {
    return __extension__(__m128i){__a, __b};
}
__INTRINSIC __m128i _mm_set_epi64(__m64 __b, __m64 __a) {
    return _mm_set_epi64x((long long)__b, (long long)__a);
}
__INTRINSIC __m128i _mm_movpi64_epi64(__m64 __a) { return _mm_set_epi64x(0, (long long)__a); }
__INTRINSIC __m64 _mm_movepi64_pi64(__m128i __a) { return (__m64)__a[0]; }
__INTRINSIC __m128i _mm_setzero_si128(void) { return (__m128i)_mm_setzero_ps(); }
__INTRINSIC __m128i _mm_undefined_si128(void) { return _mm_setzero_si128(); }
__INTRINSIC __m128i _mm_set1_epi32(int __n) { return _mm_shuffle_epi32(_mm_cvtsi32_si128(__n), 0); }
__INTRINSIC __m128i _mm_set1_epi16(short __n) {
    return _mm_set1_epi32((int)((unsigned short)__n * 0x10001u));
}
__INTRINSIC __m128i _mm_set1_epi8(char __n) {
    return _mm_set1_epi32((int)((unsigned char)__n * 0x1010101u));
}
__INTRINSIC __m128i _mm_set1_epi64x(long long __n) { return _mm_set_epi64x(__n, __n); }

__MM_LOAD(_mm_, __m128i, __m128i, load_si128) __MM_LOAD(_mm_, __m128i, __m128i_u, loadu_si128)
__MM_STORE(_mm_, __m128i, __m128i, store_si128) __MM_STORE(_mm_, __m128i, __m128i_u, storeu_si128)
__MM_STORE(_mm_, __m128i, __m128i, stream_si128)
__INTRINSIC __m128i _mm_loadu_si64(const void *__p) {
    return (__m128i)_mm_load_sd((const double *)__p);
}
__INTRINSIC __m128i _mm_loadu_si32(const void *__p) {
    return _mm_cvtsi32_si128(__ANYWHERE(int, __p));
}
__INTRINSIC __m128i _mm_loadu_si16(const void *__p) {
    return _mm_cvtsi32_si128(__ANYWHERE(unsigned short, __p));
}
__INTRINSIC void _mm_storeu_si64(void *__p, __m128i __a) {
    _mm_storel_pi((__m64 *)__p, (__m128)__a);
}
__INTRINSIC void _mm_storeu_si32(void *__p, __m128i __a) {
    __ANYWHERE(int, __p) = _mm_cvtsi128_si32(__a);
}
__INTRINSIC void _mm_storeu_si16(void *__p, __m128i __a) {
    __ANYWHERE(short, __p) = (short)_mm_cvtsi128_si32(__a);
}
__INTRINSIC __m128i _mm_loadl_epi64(const __m128i_u *__p) { return _mm_loadu_si64(__p); }
__INTRINSIC void _mm_storel_epi64(__m128i_u *__p, __m128i __a) { _mm_storeu_si64(__p, __a); }
__INTRINSIC void _mm_stream_si32(int *__p, int __n) { *__p = __n; }
__INTRINSIC void _mm_stream_si64(long long *__p, long long __n) { *__p = __n; }
__INTRINSIC void _mm_maskmoveu_si128(__m128i __a, __m128i __mask, char *__p) {
    __asm__ volatile("maskmovdqu %1, %0" : : "x"(__a), "x"(__mask), "D"(__p) : "memory");
}

__INTRINSIC void _mm_lfence(void) { __asm__ volatile("lfence" ::: "memory"); }
__INTRINSIC void _mm_mfence(void) { __asm__ volatile("mfence" ::: "memory"); }
__INTRINSIC void _mm_clflush(const void *__p) {
    __asm__ volatile("clflush (%0)" : : "r"(__p) : "memory");
}

#endif
