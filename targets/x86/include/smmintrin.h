/* smmintrin.h: SSE4.1 and SSE4.2. */
#ifndef _SMMINTRIN_H_INCLUDED
#define _SMMINTRIN_H_INCLUDED

#include <popcntintrin.h>
#include <tmmintrin.h>

__MM_BINARY(i, cmpeq_epi64, "pcmpeqq") __MM_BINARY(i, cmpgt_epi64, "pcmpgtq")
__MM_BINARY(i, min_epi8, "pminsb") __MM_BINARY(i, max_epi8, "pmaxsb")
__MM_BINARY(i, min_epu16, "pminuw") __MM_BINARY(i, max_epu16, "pmaxuw")
__MM_BINARY(i, min_epi32, "pminsd") __MM_BINARY(i, max_epi32, "pmaxsd")
__MM_BINARY(i, min_epu32, "pminud") __MM_BINARY(i, max_epu32, "pmaxud")
__MM_BINARY(i, mullo_epi32, "pmulld") __MM_BINARY(i, mul_epi32, "pmuldq")
__MM_BINARY(i, packus_epi32, "packusdw")
__MM_UNARY(i, i, cvtepi8_epi16, "pmovsxbw") __MM_UNARY(i, i, cvtepi8_epi32, "pmovsxbd")
__MM_UNARY(i, i, cvtepi8_epi64, "pmovsxbq") __MM_UNARY(i, i, cvtepi16_epi32, "pmovsxwd")
__MM_UNARY(i, i, cvtepi16_epi64, "pmovsxwq") __MM_UNARY(i, i, cvtepi32_epi64, "pmovsxdq")
__MM_UNARY(i, i, cvtepu8_epi16, "pmovzxbw") __MM_UNARY(i, i, cvtepu8_epi32, "pmovzxbd")
__MM_UNARY(i, i, cvtepu8_epi64, "pmovzxbq") __MM_UNARY(i, i, cvtepu16_epi32, "pmovzxwd")
__MM_UNARY(i, i, cvtepu16_epi64, "pmovzxwq") __MM_UNARY(i, i, cvtepu32_epi64, "pmovzxdq")
__MM_UNARY(i, i, minpos_epu16, "phminposuw")
__MM_BINARY_IMM(i, blend_epi16, "pblendw") __MM_BINARY_IMM(i, mpsadbw_epu8, "mpsadbw")
__MM_BINARY_IMM(, blend_ps, "blendps") __MM_BINARY_IMM(d, blend_pd, "blendpd")
__MM_BINARY_IMM(, dp_ps, "dpps") __MM_BINARY_IMM(d, dp_pd, "dppd")
__MM_BINARY_IMM(, insert_ps, "insertps") __MM_TERNARY(i, blendv_epi8, "pblendvb")
__MM_TERNARY(, blendv_ps, "blendvps") __MM_TERNARY(d, blendv_pd, "blendvpd")
__MM_EXTRACT(int, i, extract_epi8, "pextrb") __MM_INSERT(int, insert_epi8, "pinsrb")
__MM_EXTRACT(int, i, extract_epi32, "pextrd") __MM_INSERT(int, insert_epi32, "pinsrd")
__MM_EXTRACT(int, , extract_ps, "extractps")
#ifdef __x86_64__
__MM_EXTRACT(long long, i, extract_epi64, "pextrq") __MM_INSERT(long long, insert_epi64, "pinsrq")
#endif
#define _mm_stream_load_si128 _mm_load_si128

__MM_TEST(i, testz_si128, "ptest", "z") __MM_TEST(i, testc_si128, "ptest", "c")
__MM_TEST(i, testnzc_si128, "ptest", "a")
#define _mm_test_all_zeros _mm_testz_si128
#define _mm_test_mix_ones_zeros _mm_testnzc_si128
#define _mm_test_all_ones(a) _mm_testc_si128(a, _mm_set1_epi32(-1))

#define _MM_FROUND_TO_NEAREST_INT 0
#define _MM_FROUND_TO_NEG_INF 1
#define _MM_FROUND_TO_POS_INF 2
#define _MM_FROUND_TO_ZERO 3
#define _MM_FROUND_CUR_DIRECTION 4
#define _MM_FROUND_RAISE_EXC 0
#define _MM_FROUND_NO_EXC 8
#define _MM_FROUND_NINT 0
#define _MM_FROUND_FLOOR 1
#define _MM_FROUND_CEIL 2
#define _MM_FROUND_TRUNC 3
#define _MM_FROUND_RINT 4
#define _MM_FROUND_NEARBYINT 12
__MM_UNARY_IMM(, , round_ps, "roundps") __MM_UNARY_IMM(d, d, round_pd, "roundpd")
__MM_BINARY_IMM(, round_ss, "roundss") __MM_BINARY_IMM(d, round_sd, "roundsd")
#define _mm_floor_ps(a) _mm_round_ps(a, _MM_FROUND_FLOOR)
#define _mm_floor_pd(a) _mm_round_pd(a, _MM_FROUND_FLOOR)
#define _mm_floor_ss(a, b) _mm_round_ss(a, b, _MM_FROUND_FLOOR)
#define _mm_floor_sd(a, b) _mm_round_sd(a, b, _MM_FROUND_FLOOR)
#define _mm_ceil_ps(a) _mm_round_ps(a, _MM_FROUND_CEIL)
#define _mm_ceil_pd(a) _mm_round_pd(a, _MM_FROUND_CEIL)
#define _mm_ceil_ss(a, b) _mm_round_ss(a, b, _MM_FROUND_CEIL)
#define _mm_ceil_sd(a, b) _mm_round_sd(a, b, _MM_FROUND_CEIL)

#define _SIDD_UBYTE_OPS 0x00
#define _SIDD_UWORD_OPS 0x01
#define _SIDD_SBYTE_OPS 0x02
#define _SIDD_SWORD_OPS 0x03
#define _SIDD_CMP_EQUAL_ANY 0x00
#define _SIDD_CMP_RANGES 0x04
#define _SIDD_CMP_EQUAL_EACH 0x08
#define _SIDD_CMP_EQUAL_ORDERED 0x0c
#define _SIDD_POSITIVE_POLARITY 0x00
#define _SIDD_NEGATIVE_POLARITY 0x10
#define _SIDD_MASKED_POSITIVE_POLARITY 0x20
#define _SIDD_MASKED_NEGATIVE_POLARITY 0x30
#define _SIDD_LEAST_SIGNIFICANT 0x00
#define _SIDD_MOST_SIGNIFICANT 0x40
#define _SIDD_BIT_MASK 0x00
#define _SIDD_UNIT_MASK 0x40

/* Strings that end in a null, and strings with lengths. `after` turns the flags into a result. */
#define __MM_STRINGS(type, name, kind, place, after) \
    __INTRINSIC type _mm_cmpistr##name(__m128i __a, __m128i __b, int __n) { \
        type __r; \
        __asm__("pcmpistr" kind " %3, %2, %1" after : place(__r) : "x"(__a), "x"(__b), "i"(__n)); \
        return __r; \
    } \
    __INTRINSIC type _mm_cmpestr##name(__m128i __a, int __la, __m128i __b, int __lb, int __n) { \
        type __r; \
        __asm__("pcmpestr" kind " %3, %2, %1" after \
                : place(__r) : "x"(__a), "x"(__b), "i"(__n), "a"(__la), "d"(__lb)); \
        return __r; \
    }
#define __MM_STRING_FLAG(name, flag) \
    __MM_STRINGS(int, name, "i", "=c", "; set" flag " %b0; movzbl %b0, %0")
__MM_STRINGS(__m128i, m, "m", "=Yz", "") __MM_STRINGS(int, i, "i", "=c", "")
__MM_STRING_FLAG(a, "a") __MM_STRING_FLAG(c, "c") __MM_STRING_FLAG(o, "o")
__MM_STRING_FLAG(s, "s") __MM_STRING_FLAG(z, "z")

#define __MM_CRC(sum, type, name, op) \
    __INTRINSIC sum _mm_##name(sum __crc, type __n) { \
        __asm__(op " %1, %0" : "+r"(__crc) : "q"(__n)); \
        return __crc; \
    }
__MM_CRC(unsigned, unsigned char, crc32_u8, "crc32b")
__MM_CRC(unsigned, unsigned short, crc32_u16, "crc32w")
__MM_CRC(unsigned, unsigned, crc32_u32, "crc32l")
#ifdef __x86_64__
__MM_CRC(unsigned long long, unsigned long long, crc32_u64, "crc32q")
#endif

#endif
