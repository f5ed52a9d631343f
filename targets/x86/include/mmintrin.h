/* mmintrin.h: MMX, computed in the low halves of SSE registers, which a double stands for. */
#ifndef _MMINTRIN_H_INCLUDED
#define _MMINTRIN_H_INCLUDED

#include <mdcc_intrin.h>

typedef int __v2si __VECTOR(8);
typedef short __v4hi __VECTOR(8);
typedef char __v8qi __VECTOR(8);
typedef union {
    __m64 __vector;
    double __number;
} __m64_view;

#define __M64_REAL(vector) (((__m64_view *)&(vector))->__number)
#define __M64_OPERATION(name, text) \
    __INTRINSIC __m64 _mm_##name(__m64 __a, __m64 __b) { \
        __asm__(text : "+x"(__M64_REAL(__a)) : "x"(__M64_REAL(__b))); \
        return __a; \
    }
#define __M64_BINARY(name, op) __M64_OPERATION(name, op " %1, %0")
#define __M64_HIGH(name, op) __M64_OPERATION(name, op " %1, %0; psrldq $8, %0")
#define __M64_PACK(name, op) __M64_OPERATION(name, "punpcklqdq %1, %0; " op " %0, %0")

__INTRINSIC void _mm_empty(void) { __asm__ volatile("emms"); }
__INTRINSIC __m64 _mm_cvtsi64_m64(long long __n) { return (__m64)__n; }
__INTRINSIC long long _mm_cvtm64_si64(__m64 __a) { return (long long)__a; }
__INTRINSIC __m64 _mm_cvtsi32_si64(int __n) { return _mm_cvtsi64_m64((unsigned)__n); }
__INTRINSIC int _mm_cvtsi64_si32(__m64 __a) { return __a[0]; }
__INTRINSIC __m64 _mm_setzero_si64(void) { return _mm_cvtsi64_m64(0); }
#define _m_empty _mm_empty
#define _m_from_int _mm_cvtsi32_si64
#define _m_to_int _mm_cvtsi64_si32

__M64_BINARY(add_pi8, "paddb") __M64_BINARY(add_pi16, "paddw") __M64_BINARY(add_pi32, "paddd")
__M64_BINARY(add_si64, "paddq") __M64_BINARY(sub_pi8, "psubb") __M64_BINARY(sub_pi16, "psubw")
__M64_BINARY(sub_pi32, "psubd") __M64_BINARY(sub_si64, "psubq") __M64_BINARY(adds_pi8, "paddsb")
__M64_BINARY(adds_pi16, "paddsw") __M64_BINARY(adds_pu8, "paddusb")
__M64_BINARY(adds_pu16, "paddusw") __M64_BINARY(subs_pi8, "psubsb")
__M64_BINARY(subs_pi16, "psubsw") __M64_BINARY(subs_pu8, "psubusb")
__M64_BINARY(subs_pu16, "psubusw") __M64_BINARY(madd_pi16, "pmaddwd")
__M64_BINARY(mulhi_pi16, "pmulhw") __M64_BINARY(mullo_pi16, "pmullw") __M64_BINARY(and_si64, "pand")
__M64_BINARY(andnot_si64, "pandn") __M64_BINARY(or_si64, "por") __M64_BINARY(xor_si64, "pxor")
__M64_BINARY(cmpeq_pi8, "pcmpeqb") __M64_BINARY(cmpeq_pi16, "pcmpeqw")
__M64_BINARY(cmpeq_pi32, "pcmpeqd") __M64_BINARY(cmpgt_pi8, "pcmpgtb")
__M64_BINARY(cmpgt_pi16, "pcmpgtw") __M64_BINARY(cmpgt_pi32, "pcmpgtd")
__M64_BINARY(unpacklo_pi8, "punpcklbw") __M64_BINARY(unpacklo_pi16, "punpcklwd")
__M64_BINARY(unpacklo_pi32, "punpckldq")
__M64_HIGH(unpackhi_pi8, "punpcklbw") __M64_HIGH(unpackhi_pi16, "punpcklwd")
__M64_HIGH(unpackhi_pi32, "punpckldq")
__M64_PACK(packs_pi16, "packsswb") __M64_PACK(packs_pi32, "packssdw")
__M64_PACK(packs_pu16, "packuswb")

#define __M64_SHIFT(kind, element, op) \
    __M64_BINARY(kind##_##element, op) \
    __INTRINSIC __m64 _mm_##kind##i_##element(__m64 __a, int __n) { \
        return _mm_##kind##_##element(__a, _mm_cvtsi32_si64(__n)); \
    }
__M64_SHIFT(sll, pi16, "psllw") __M64_SHIFT(sll, pi32, "pslld") __M64_SHIFT(sll, si64, "psllq")
__M64_SHIFT(srl, pi16, "psrlw") __M64_SHIFT(srl, pi32, "psrld") __M64_SHIFT(srl, si64, "psrlq")
__M64_SHIFT(sra, pi16, "psraw") __M64_SHIFT(sra, pi32, "psrad")

__INTRINSIC __m64 _mm_setr_pi32(int __a, int __b) { return __extension__(__m64){__a, __b}; }
__INTRINSIC __m64 _mm_setr_pi16(short __a, short __b, short __c, short __d) {
    return (__m64)__extension__(__v4hi){__a, __b, __c, __d};
}
__INTRINSIC __m64 _mm_setr_pi8(char __a, char __b, char __c, char __d, char __e, char __f, char __g,
                               char __h) {
    return (__m64)__extension__(__v8qi){__a, __b, __c, __d, __e, __f, __g, __h};
}
__INTRINSIC __m64 _mm_set_pi32(int __b, int __a) { return _mm_setr_pi32(__a, __b); }
__INTRINSIC __m64 _mm_set_pi16(short __d, short __c, short __b, short __a) {
    return _mm_setr_pi16(__a, __b, __c, __d);
}
__INTRINSIC __m64 _mm_set_pi8(char __h, char __g, char __f, char __e, char __d, char __c, char __b,
                              char __a) {
    return _mm_setr_pi8(__a, __b, __c, __d, __e, __f, __g, __h);
}
__INTRINSIC __m64 _mm_set1_pi32(int __a) { return _mm_setr_pi32(__a, __a); }
__INTRINSIC __m64 _mm_set1_pi16(short __a) { return _mm_setr_pi16(__a, __a, __a, __a); }
__INTRINSIC __m64 _mm_set1_pi8(char __a) {
    return _mm_setr_pi8(__a, __a, __a, __a, __a, __a, __a, __a);
}

#endif
