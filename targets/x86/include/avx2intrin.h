/* avx2intrin.h: AVX2, by lanes of 128 bits. */
#ifndef _AVX2INTRIN_H_INCLUDED
#define _AVX2INTRIN_H_INCLUDED

#include <avxintrin.h>

__MM256_BINARY(i, add_epi8) __MM256_BINARY(i, add_epi16) __MM256_BINARY(i, add_epi32)
__MM256_BINARY(i, add_epi64) __MM256_BINARY(i, sub_epi8) __MM256_BINARY(i, sub_epi16)
__MM256_BINARY(i, sub_epi32) __MM256_BINARY(i, sub_epi64) __MM256_BINARY(i, adds_epi8)
__MM256_BINARY(i, adds_epi16) __MM256_BINARY(i, adds_epu8) __MM256_BINARY(i, adds_epu16)
__MM256_BINARY(i, subs_epi8) __MM256_BINARY(i, subs_epi16) __MM256_BINARY(i, subs_epu8)
__MM256_BINARY(i, subs_epu16) __MM256_BINARY(i, avg_epu8) __MM256_BINARY(i, avg_epu16)
__MM256_BINARY(i, madd_epi16) __MM256_BINARY(i, sad_epu8) __MM256_BINARY(i, max_epi16)
__MM256_BINARY(i, max_epu8) __MM256_BINARY(i, min_epi16) __MM256_BINARY(i, min_epu8)
__MM256_BINARY(i, mulhi_epi16) __MM256_BINARY(i, mulhi_epu16) __MM256_BINARY(i, mullo_epi16)
__MM256_BINARY(i, mul_epu32) __MM256_BINARY(i, cmpeq_epi8) __MM256_BINARY(i, cmpeq_epi16)
__MM256_BINARY(i, cmpeq_epi32) __MM256_BINARY(i, cmpgt_epi8) __MM256_BINARY(i, cmpgt_epi16)
__MM256_BINARY(i, cmpgt_epi32) __MM256_BINARY(i, packs_epi16) __MM256_BINARY(i, packs_epi32)
__MM256_BINARY(i, packus_epi16) __MM256_BINARY(i, unpacklo_epi8) __MM256_BINARY(i, unpacklo_epi16)
__MM256_BINARY(i, unpacklo_epi32) __MM256_BINARY(i, unpacklo_epi64) __MM256_BINARY(i, unpackhi_epi8)
__MM256_BINARY(i, unpackhi_epi16) __MM256_BINARY(i, unpackhi_epi32)
__MM256_BINARY(i, unpackhi_epi64) __MM256_BINARY(i, hadd_epi16) __MM256_BINARY(i, hadd_epi32)
__MM256_BINARY(i, hadds_epi16) __MM256_BINARY(i, hsub_epi16) __MM256_BINARY(i, hsub_epi32)
__MM256_BINARY(i, hsubs_epi16) __MM256_BINARY(i, maddubs_epi16) __MM256_BINARY(i, mulhrs_epi16)
__MM256_BINARY(i, shuffle_epi8) __MM256_BINARY(i, sign_epi8) __MM256_BINARY(i, sign_epi16)
__MM256_BINARY(i, sign_epi32) __MM256_BINARY(i, cmpeq_epi64) __MM256_BINARY(i, cmpgt_epi64)
__MM256_BINARY(i, min_epi8) __MM256_BINARY(i, max_epi8) __MM256_BINARY(i, min_epu16)
__MM256_BINARY(i, max_epu16) __MM256_BINARY(i, min_epi32) __MM256_BINARY(i, max_epi32)
__MM256_BINARY(i, min_epu32) __MM256_BINARY(i, max_epu32) __MM256_BINARY(i, mullo_epi32)
__MM256_BINARY(i, mul_epi32) __MM256_BINARY(i, packus_epi32)
__MM256_UNARY(i, i, abs_epi8) __MM256_UNARY(i, i, abs_epi16) __MM256_UNARY(i, i, abs_epi32)
__MM256_WITH(i, int, shuffle_epi32) __MM256_WITH(i, int, shufflelo_epi16)
__MM256_WITH(i, int, shufflehi_epi16) __MM256_WITH(i, int, slli_epi16)
__MM256_WITH(i, int, slli_epi32) __MM256_WITH(i, int, slli_epi64) __MM256_WITH(i, int, srli_epi16)
__MM256_WITH(i, int, srli_epi32) __MM256_WITH(i, int, srli_epi64) __MM256_WITH(i, int, srai_epi16)
__MM256_WITH(i, int, srai_epi32)
__MM256_WITH(i, __m128i, sll_epi16) __MM256_WITH(i, __m128i, sll_epi32)
__MM256_WITH(i, __m128i, sll_epi64) __MM256_WITH(i, __m128i, srl_epi16)
__MM256_WITH(i, __m128i, srl_epi32) __MM256_WITH(i, __m128i, srl_epi64)
__MM256_WITH(i, __m128i, sra_epi16) __MM256_WITH(i, __m128i, sra_epi32)
__MM256_WIDENING(i, i, cvtepi8_epi16, 8) __MM256_WIDENING(i, i, cvtepi8_epi32, 4)
__MM256_WIDENING(i, i, cvtepi8_epi64, 2) __MM256_WIDENING(i, i, cvtepi16_epi32, 8)
__MM256_WIDENING(i, i, cvtepi16_epi64, 4) __MM256_WIDENING(i, i, cvtepi32_epi64, 8)
__MM256_WIDENING(i, i, cvtepu8_epi16, 8) __MM256_WIDENING(i, i, cvtepu8_epi32, 4)
__MM256_WIDENING(i, i, cvtepu8_epi64, 2) __MM256_WIDENING(i, i, cvtepu16_epi32, 8)
__MM256_WIDENING(i, i, cvtepu16_epi64, 4) __MM256_WIDENING(i, i, cvtepu32_epi64, 8)
__MM_THREE_OPERAND(i, i, sllv_epi32, "vpsllvd") __MM_THREE_OPERAND(i, i, sllv_epi64, "vpsllvq")
__MM_THREE_OPERAND(i, i, srlv_epi32, "vpsrlvd") __MM_THREE_OPERAND(i, i, srlv_epi64, "vpsrlvq")
__MM_THREE_OPERAND(i, i, srav_epi32, "vpsravd")
__MM256_BINARY_IMM(i, alignr_epi8) __MM256_BINARY_IMM(i, blend_epi16)
__MM256_TERNARY(i, blendv_epi8) __MM256_MASK(i, movemask_epi8, 16)
__MM_MASKED(i, int, epi32, "vpmaskmovd") __MM_MASKED(i, long long, epi64, "vpmaskmovq")
__MM_BINARY_IMM(i, blend_epi32, "blendps")
#define _mm256_blend_epi32(a, b, n) __BY_SELECTOR(i, blend_epi32, 4, a, b, n)
#define _mm256_mpsadbw_epu8(a, b, n) __BY_SELECTOR(i, mpsadbw_epu8, 3, a, b, n)

#define __MM256_BITWISE(whole, half) \
    __INTRINSIC __m256i _mm256_##whole(__m256i __a, __m256i __b) { \
        __BY_LANE(i, _mm_##half(__LANE(i, __a, __i), __LANE(i, __b, __i))) \
    }
__MM256_BITWISE(and_si256, and_si128) __MM256_BITWISE(andnot_si256, andnot_si128)
__MM256_BITWISE(or_si256, or_si128) __MM256_BITWISE(xor_si256, xor_si128)
__INTRINSIC __m256i _mm256_slli_si256(__m256i __a, int __n) {
    __BY_LANE(i, _mm_slli_si128(__LANE(i, __a, __i), __n))
}
__INTRINSIC __m256i _mm256_srli_si256(__m256i __a, int __n) {
    __BY_LANE(i, _mm_srli_si128(__LANE(i, __a, __i), __n))
}
#define _mm256_bslli_epi128 _mm256_slli_si256
#define _mm256_bsrli_epi128 _mm256_srli_si256
#define _mm256_extracti128_si256 _mm256_extractf128_si256
#define _mm256_inserti128_si256 _mm256_insertf128_si256
#define _mm256_permute2x128_si256 _mm256_permute2f128_si256
#define _mm256_stream_load_si256 _mm256_load_si256
#define _mm256_broadcastsi128_si256 _mm256_castsi128_si256
#define _mm_broadcastsi128_si256 _mm256_castsi128_si256

#define __MM_BROADCAST(t, name, op) \
    __MM_UNARY(t, t, name, op) __MM256_SPLAT(t, __m128##t, name)
__MM_BROADCAST(i, broadcastb_epi8, "vpbroadcastb")
__MM_BROADCAST(i, broadcastw_epi16, "vpbroadcastw")
__MM_BROADCAST(i, broadcastd_epi32, "vpbroadcastd")
__MM_BROADCAST(i, broadcastq_epi64, "vpbroadcastq")
__MM_BROADCAST(, broadcastss_ps, "vbroadcastss") __MM_BROADCAST(d, broadcastsd_pd, "movddup")

/* Bits 1 and 3 of the selector choose lanes, and bits 0 and 2 elements in them. */
__INTRINSIC __m128d __mm256_pick_pair(__m256d __a, int __n) {
    __m128d __first = __LANE(d, __a, __n >> 1 & 1), __second = __LANE(d, __a, __n >> 3 & 1);
    if (__n & 1)
        return __n & 4 ? _mm_unpackhi_pd(__first, __second) : _mm_shuffle_pd(__first, __second, 1);
    return __n & 4 ? _mm_shuffle_pd(__first, __second, 2) : _mm_unpacklo_pd(__first, __second);
}
__INTRINSIC __m256d _mm256_permute4x64_pd(__m256d __a, int __n) {
    __BY_LANE(d, __mm256_pick_pair(__a, __n >> 4 * __i))
}
__INTRINSIC __m256i _mm256_permute4x64_epi64(__m256i __a, int __n) {
    return (__m256i)_mm256_permute4x64_pd((__m256d)__a, __n);
}
__INTRINSIC __m256 _mm256_permutevar8x32_ps(__m256 __a, __m256i __indices) {
    __BY_LANE(, _mm_blendv_ps(_mm_permutevar_ps(__LANE(, __a, 0), __LANE(i, __indices, __i)),
                              _mm_permutevar_ps(__LANE(, __a, 1), __LANE(i, __indices, __i)),
                              (__m128)_mm_slli_epi32(__LANE(i, __indices, __i), 29)))
}
__INTRINSIC __m256i _mm256_permutevar8x32_epi32(__m256i __a, __m256i __indices) {
    return (__m256i)_mm256_permutevar8x32_ps((__m256)__a, __indices);
}

/* Gathers go element by element. `bits` is an integer of an element's size. Elements that have no
 * index become 0. */
#define __MM_GATHER(prefix, name, vector, element, bits, indices, index) \
    __INTRINSIC vector prefix##mask_##name(vector __old, const element *__p, indices __where, \
                                           vector __mask, int __scale) { \
        unsigned __k; \
        for (__k = 0; __k < sizeof(vector) / sizeof(bits); __k++) { \
            if (__k >= sizeof(indices) / sizeof(index)) \
                __ANYWHERE(bits, (bits *)&__old + __k) = 0; \
            else if (__ANYWHERE(bits, (bits *)&__mask + __k) < 0) \
                __ANYWHERE(bits, (bits *)&__old + __k) = __ANYWHERE( \
                    bits, (const char *)__p + \
                              (long)__ANYWHERE(index, (index *)&__where + __k) * __scale); \
        } \
        return __old; \
    } \
    __INTRINSIC vector prefix##name(const element *__p, indices __where, int __scale) { \
        vector __all; \
        __builtin_memset(&__all, -1, sizeof __all); \
        return prefix##mask_##name(__all, __p, __where, __all, __scale); \
    }
#define __MM_GATHERS(t, suffix, element, bits, narrow_indices, wide_result) \
    __MM_GATHER(_mm_, i32gather_##suffix, __m128##t, element, bits, __m128i, int) \
    __MM_GATHER(_mm_, i64gather_##suffix, __m128##t, element, bits, __m128i, long long) \
    __MM_GATHER(_mm256_, i32gather_##suffix, __m256##t, element, bits, narrow_indices, int) \
    __MM_GATHER(_mm256_, i64gather_##suffix, wide_result, element, bits, __m256i, long long)
__MM_GATHERS(i, epi32, int, int, __m256i, __m128i)
__MM_GATHERS(, ps, float, int, __m256i, __m128)
__MM_GATHERS(i, epi64, long long, long long, __m128i, __m256i)
__MM_GATHERS(d, pd, double, long long, __m128i, __m256d)

#endif
