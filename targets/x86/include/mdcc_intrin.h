/* mdcc_intrin.h: the types of the intrinsics, and the macros that define them.
 *
 * An intrinsic is an asm statement. An integer, a float or a double type is named by the suffix of
 * its vector: i, nothing or d. */
#ifndef _MDCC_INTRIN_H_INCLUDED
#define _MDCC_INTRIN_H_INCLUDED

#define __INTRINSIC static __inline__ __attribute__((__always_inline__))
#define __VECTOR(size) __attribute__((__vector_size__(size), __may_alias__))
#define __LOOSE_VECTOR(size) __attribute__((__vector_size__(size), __may_alias__, __aligned__(1)))

typedef int __m64 __VECTOR(8);
typedef float __m128 __VECTOR(16), __m128_u __LOOSE_VECTOR(16), __v4sf __VECTOR(16);
typedef double __m128d __VECTOR(16), __m128d_u __LOOSE_VECTOR(16), __v2df __VECTOR(16);
typedef long long __m128i __VECTOR(16), __m128i_u __LOOSE_VECTOR(16), __v2di __VECTOR(16);
typedef unsigned long long __v2du __VECTOR(16);
typedef int __v4si __VECTOR(16);
typedef unsigned __v4su __VECTOR(16);
typedef short __v8hi __VECTOR(16);
typedef unsigned short __v8hu __VECTOR(16);
typedef char __v16qi __VECTOR(16);
typedef unsigned char __v16qu __VECTOR(16);

/* A scalar in memory of any type and alignment. */
#define __ANYWHERE(type, address) \
    (((struct __attribute__((__packed__, __may_alias__)) { type __value; } *)(address))->__value)

#define __MM_UNARY(to, from, name, op) \
    __INTRINSIC __m128##to _mm_##name(__m128##from __a) { \
        __m128##to __r; \
        __asm__(op " %1, %0" : "=x"(__r) : "x"(__a)); \
        return __r; \
    }
#define __MM_UNARY_IMM(to, from, name, op) \
    __INTRINSIC __m128##to _mm_##name(__m128##from __a, int __n) { \
        __m128##to __r; \
        __asm__(op " %2, %1, %0" : "=x"(__r) : "x"(__a), "i"(__n)); \
        return __r; \
    }
/* It works on the first element, and leaves the others. */
#define __MM_IN_PLACE(t, name, op) \
    __INTRINSIC __m128##t _mm_##name(__m128##t __a) { \
        __asm__(op " %0, %0" : "+x"(__a)); \
        return __a; \
    }
#define __MM_MERGE(t, other, name, op) \
    __INTRINSIC __m128##t _mm_##name(__m128##t __a, other __b) { \
        __asm__(op " %1, %0" : "+x"(__a) : "x"(__b)); \
        return __a; \
    }
#define __MM_BINARY(t, name, op) \
    __INTRINSIC __m128##t _mm_##name(__m128##t __a, __m128##t __b) { \
        __asm__(op " %1, %0" : "+x"(__a) : "x"(__b)); \
        return __a; \
    }
#define __MM_BINARY_IMM(t, name, op) \
    __INTRINSIC __m128##t _mm_##name(__m128##t __a, __m128##t __b, int __n) { \
        __asm__(op " %2, %1, %0" : "+x"(__a) : "x"(__b), "i"(__n)); \
        return __a; \
    }
/* The third operand is in xmm0. */
#define __MM_TERNARY(t, name, op) \
    __INTRINSIC __m128##t _mm_##name(__m128##t __a, __m128##t __b, __m128##t __c) { \
        __asm__(op " %2, %1, %0" : "+x"(__a) : "x"(__b), "Yz"(__c)); \
        return __a; \
    }
#define __MM_SWAPPED(t, name, other) \
    __INTRINSIC __m128##t _mm_##name(__m128##t __a, __m128##t __b) { return _mm_##other(__b, __a); }
#define __MM_TO_INTEGER(type, t, name, op) \
    __INTRINSIC type _mm_##name(__m128##t __a) { \
        type __r; \
        __asm__(op " %1, %0" : "=r"(__r) : "x"(__a)); \
        return __r; \
    }
#define __MM_FROM_INTEGER(type, t, name, op) \
    __INTRINSIC __m128##t _mm_##name(__m128##t __a, type __n) { \
        __asm__(op " %1, %0" : "+x"(__a) : "r"(__n)); \
        return __a; \
    }
#define __MM_TEST(t, name, op, condition) \
    __INTRINSIC int _mm_##name(__m128##t __a, __m128##t __b) { \
        unsigned char __r; \
        __asm__(op " %2, %1; set" condition " %0" : "=Q"(__r) : "x"(__a), "x"(__b)); \
        return __r; \
    }
#define __MM_EXTRACT(type, t, name, op) \
    __INTRINSIC type _mm_##name(__m128##t __a, int __n) { \
        type __r; \
        __asm__(op " %2, %1, %0" : "=r"(__r) : "x"(__a), "i"(__n)); \
        return __r; \
    }
#define __MM_INSERT(type, name, op) \
    __INTRINSIC __m128i _mm_##name(__m128i __a, type __value, int __n) { \
        __asm__(op " %2, %1, %0" : "+x"(__a) : "r"(__value), "i"(__n)); \
        return __a; \
    }
#define __MM_LOAD(prefix, type, pointee, name) \
    __INTRINSIC type prefix##name(const pointee *__p) { return *(const type##_u *)__p; }
#define __MM_STORE(prefix, type, pointee, name) \
    __INTRINSIC void prefix##name(pointee *__p, type __a) { *(type##_u *)__p = __a; }
#define __MM_CAST(prefix, to, from, name) \
    __INTRINSIC to prefix##name(from __a) { return (to)__a; }

/* What floats and doubles have alike. `p` and `s` end the names of packed and scalar operations. */
#define __MM_ARITHMETIC(t, p, s, name) \
    __MM_BINARY(t, name##_##p, #name #p) __MM_BINARY(t, name##_##s, #name #s)
#define __MM_REVERSED(t, p, s, name, other) \
    __MM_SWAPPED(t, name##_##p, other##_##p) \
    __INTRINSIC __m128##t _mm_##name##_##s(__m128##t __a, __m128##t __b) { \
        return _mm_move_##s(__a, _mm_##other##_##s(__b, __a)); \
    }
#define __MM_RELATION(t, s, name, op) \
    __INTRINSIC int _mm_comi##name##_##s(__m128##t __a, __m128##t __b) { \
        return __a[0] op __b[0]; \
    } \
    __INTRINSIC int _mm_ucomi##name##_##s(__m128##t __a, __m128##t __b) { return __a[0] op __b[0]; }
#define __MM_FLOATING(t, p, s, element) \
    __MM_ARITHMETIC(t, p, s, add) __MM_ARITHMETIC(t, p, s, sub) __MM_ARITHMETIC(t, p, s, mul) \
    __MM_ARITHMETIC(t, p, s, div) __MM_ARITHMETIC(t, p, s, min) __MM_ARITHMETIC(t, p, s, max) \
    __MM_ARITHMETIC(t, p, s, cmpeq) __MM_ARITHMETIC(t, p, s, cmpneq) \
    __MM_ARITHMETIC(t, p, s, cmplt) __MM_ARITHMETIC(t, p, s, cmpnlt) \
    __MM_ARITHMETIC(t, p, s, cmple) __MM_ARITHMETIC(t, p, s, cmpnle) \
    __MM_ARITHMETIC(t, p, s, cmpord) __MM_ARITHMETIC(t, p, s, cmpunord) \
    __MM_BINARY(t, move_##s, "mov" #s) \
    __MM_REVERSED(t, p, s, cmpgt, cmplt) __MM_REVERSED(t, p, s, cmpngt, cmpnlt) \
    __MM_REVERSED(t, p, s, cmpge, cmple) __MM_REVERSED(t, p, s, cmpnge, cmpnle) \
    __MM_RELATION(t, s, eq, ==) __MM_RELATION(t, s, lt, <) __MM_RELATION(t, s, le, <=) \
    __MM_RELATION(t, s, neq, !=) __MM_RELATION(t, s, gt, >) __MM_RELATION(t, s, ge, >=) \
    __MM_BINARY(t, and_##p, "and" #p) __MM_BINARY(t, andnot_##p, "andn" #p) \
    __MM_BINARY(t, or_##p, "or" #p) __MM_BINARY(t, xor_##p, "xor" #p) \
    __MM_BINARY(t, unpacklo_##p, "unpckl" #p) __MM_BINARY(t, unpackhi_##p, "unpckh" #p) \
    __MM_BINARY_IMM(t, shuffle_##p, "shuf" #p) __MM_UNARY(t, t, sqrt_##p, "sqrt" #p) \
    __MM_TO_INTEGER(int, t, movemask_##p, "movmsk" #p) \
    __MM_TO_INTEGER(int, t, cvt##s##_si32, "cvt" #s "2si") \
    __MM_TO_INTEGER(int, t, cvtt##s##_si32, "cvtt" #s "2si") \
    __MM_FROM_INTEGER(int, t, cvtsi32_##s, "cvtsi2" #s "l") \
    __MM_LOAD(_mm_, __m128##t, element, load_##p) __MM_LOAD(_mm_, __m128##t, element, loadu_##p) \
    __MM_STORE(_mm_, __m128##t, element, store_##p) \
    __MM_STORE(_mm_, __m128##t, element, storeu_##p) \
    __MM_STORE(_mm_, __m128##t, element, stream_##p) \
    __INTRINSIC __m128##t _mm_setzero_##p(void) { \
        __m128##t __r; \
        __asm__("xorps %0, %0" : "=x"(__r)); \
        return __r; \
    } \
    __INTRINSIC __m128##t _mm_undefined_##p(void) { return _mm_setzero_##p(); } \
    __INTRINSIC __m128##t _mm_set_##s(element __value) { \
        __m128##t __r = _mm_setzero_##p(); \
        __asm__("mov" #s " %1, %0" : "+x"(__r) : "x"(__value)); \
        return __r; \
    } \
    __INTRINSIC __m128##t _mm_set1_##p(element __value) { \
        __m128##t __r = _mm_set_##s(__value); \
        return _mm_shuffle_##p(__r, __r, 0); \
    } \
    __INTRINSIC __m128##t _mm_load_##s(const element *__p) { \
        return _mm_set_##s(__ANYWHERE(element, __p)); \
    } \
    __INTRINSIC __m128##t _mm_load1_##p(const element *__p) { return _mm_set1_##p(*__p); } \
    __INTRINSIC void _mm_store_##s(element *__p, __m128##t __a) { \
        __ANYWHERE(element, __p) = __a[0]; \
    } \
    __INTRINSIC void _mm_store1_##p(element *__p, __m128##t __a) { \
        _mm_store_##p(__p, _mm_shuffle_##p(__a, __a, 0)); \
    }
#define __MM_FLOATING_64(t, s) \
    __MM_TO_INTEGER(long long, t, cvt##s##_si64, "cvt" #s "2si") \
    __MM_TO_INTEGER(long long, t, cvtt##s##_si64, "cvtt" #s "2si") \
    __MM_FROM_INTEGER(long long, t, cvtsi64_##s, "cvtsi2" #s "q")

#endif
