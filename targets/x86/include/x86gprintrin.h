/* x86gprintrin.h: the intrinsics of the general registers. */
#ifndef _X86GPRINTRIN_H_INCLUDED
#define _X86GPRINTRIN_H_INCLUDED

#include <popcntintrin.h>

#define __GPR_BINARY(type, name, op) \
    __INTRINSIC type name(type __a, type __b) { \
        type __r; \
        __asm__(op " %2, %1, %0" : "=r"(__r) : "r"(__a), "r"(__b)); \
        return __r; \
    }
#define __GPR_RANDOM(type, name, op) \
    __INTRINSIC int name(type *__p) { \
        unsigned char __is_ready; \
        __asm__ volatile(op " %0; setc %1" : "=r"(*__p), "=Q"(__is_ready)); \
        return __is_ready; \
    }
#define __GPR_CARRYING(type, name, overflows) \
    __INTRINSIC unsigned char name(unsigned char __carry, type __a, type __b, type *__p) { \
        type __partial; \
        int __first = overflows(__a, __b, &__partial); \
        return (unsigned char)(__first | overflows(__partial, (type)(__carry != 0), __p)); \
    }
#define __GPR_ROTATES(type, left, right) \
    __INTRINSIC type left(type __a, int __n) { \
        return (type)(__a << (__n & (8 * sizeof __a - 1)) | __a >> (-__n & (8 * sizeof __a - 1))); \
    } \
    __INTRINSIC type right(type __a, int __n) { return left(__a, -__n); }
#define __GPR_WORD(type, bits) \
    __BIT_COUNT(type, type, _tzcnt_u##bits, "tzcnt") \
    __BIT_COUNT(type, type, _lzcnt_u##bits, "lzcnt") \
    __GPR_BINARY(type, _pdep_u##bits, "pdep") __GPR_BINARY(type, _pext_u##bits, "pext") \
    __GPR_BINARY(type, _bzhi_u##bits, "bzhi") \
    __GPR_RANDOM(type, _rdrand##bits##_step, "rdrand") \
    __GPR_RANDOM(type, _rdseed##bits##_step, "rdseed") \
    __GPR_CARRYING(type, _addcarry_u##bits, __builtin_add_overflow) \
    __GPR_CARRYING(type, _addcarryx_u##bits, __builtin_add_overflow) \
    __GPR_CARRYING(type, _subborrow_u##bits, __builtin_sub_overflow) \
    __INTRINSIC type _andn_u##bits(type __a, type __b) { return ~__a & __b; } \
    __INTRINSIC type _blsi_u##bits(type __a) { return __a & -__a; } \
    __INTRINSIC type _blsr_u##bits(type __a) { return __a & (__a - 1); } \
    __INTRINSIC type _blsmsk_u##bits(type __a) { return __a ^ (__a - 1); } \
    __INTRINSIC type _bextr_u##bits(type __a, unsigned __start, unsigned __length) { \
        type __range = (__start & 255) | (__length & 255) << 8; \
        __asm__("bextr %1, %0, %0" : "+r"(__a) : "r"(__range)); \
        return __a; \
    }

__GPR_WORD(unsigned, 32)
__GPR_RANDOM(unsigned short, _rdrand16_step, "rdrand")
__GPR_RANDOM(unsigned short, _rdseed16_step, "rdseed")
__GPR_ROTATES(unsigned short, _rotwl, _rotwr) __GPR_ROTATES(unsigned, __rold, __rord)
__GPR_ROTATES(unsigned long, _lrotl, _lrotr)
#define _rotl(a, n) __rold(a, n)
#define _rotr(a, n) __rord(a, n)
#define __tzcnt_u32 _tzcnt_u32
#define __lzcnt32 _lzcnt_u32
#define _popcnt32(n) __builtin_popcount(n)
#define _bswap(n) ((int)__builtin_bswap32(n))
#define _bit_scan_forward(n) __builtin_ctz(n)
#define _bit_scan_reverse(n) (31 - __builtin_clz(n))

#ifdef __x86_64__
__GPR_WORD(unsigned long long, 64)
__GPR_ROTATES(unsigned long long, __rolq, __rorq)
#define __tzcnt_u64 _tzcnt_u64
#define __lzcnt64 _lzcnt_u64
#define _popcnt64(n) __builtin_popcountll(n)
#define _bswap64(n) ((long long)__builtin_bswap64(n))
__INTRINSIC unsigned long long _mulx_u64(unsigned long long __a, unsigned long long __b,
                                         unsigned long long *__high) {
    __uint128_t __product = (__uint128_t)__a * __b;
    *__high = (unsigned long long)(__product >> 64);
    return (unsigned long long)__product;
}
#endif

#define __rdtsc() __builtin_ia32_rdtsc()
#define _rdtsc() __builtin_ia32_rdtsc()
#define __pause() __builtin_ia32_pause()
__INTRINSIC unsigned long long __rdtscp(unsigned *__processor) {
    unsigned __low, __high;
    __asm__ volatile("rdtscp" : "=a"(__low), "=d"(__high), "=c"(*__processor));
    return (unsigned long long)__high << 32 | __low;
}
__INTRINSIC long long _xgetbv(unsigned __index) {
    unsigned __low, __high;
    __asm__ volatile("xgetbv" : "=a"(__low), "=d"(__high) : "c"(__index));
    return (long long)((unsigned long long)__high << 32 | __low);
}

#endif
