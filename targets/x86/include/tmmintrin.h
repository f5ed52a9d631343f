/* tmmintrin.h: SSSE3. */
#ifndef _TMMINTRIN_H_INCLUDED
#define _TMMINTRIN_H_INCLUDED

#include <pmmintrin.h>

__MM_BINARY(i, hadd_epi16, "phaddw") __MM_BINARY(i, hadd_epi32, "phaddd")
__MM_BINARY(i, hadds_epi16, "phaddsw") __MM_BINARY(i, hsub_epi16, "phsubw")
__MM_BINARY(i, hsub_epi32, "phsubd") __MM_BINARY(i, hsubs_epi16, "phsubsw")
__MM_BINARY(i, maddubs_epi16, "pmaddubsw") __MM_BINARY(i, mulhrs_epi16, "pmulhrsw")
__MM_BINARY(i, shuffle_epi8, "pshufb") __MM_BINARY(i, sign_epi8, "psignb")
__MM_BINARY(i, sign_epi16, "psignw") __MM_BINARY(i, sign_epi32, "psignd")
__MM_UNARY(i, i, abs_epi8, "pabsb") __MM_UNARY(i, i, abs_epi16, "pabsw")
__MM_UNARY(i, i, abs_epi32, "pabsd")
__MM_BINARY_IMM(i, alignr_epi8, "palignr")

#endif
