/* wmmintrin.h: AES and PCLMUL. */
#ifndef _WMMINTRIN_H_INCLUDED
#define _WMMINTRIN_H_INCLUDED

#include <emmintrin.h>

__MM_BINARY(i, aesenc_si128, "aesenc") __MM_BINARY(i, aesenclast_si128, "aesenclast")
__MM_BINARY(i, aesdec_si128, "aesdec") __MM_BINARY(i, aesdeclast_si128, "aesdeclast")
__MM_UNARY(i, i, aesimc_si128, "aesimc")
__MM_UNARY_IMM(i, i, aeskeygenassist_si128, "aeskeygenassist")
__MM_BINARY_IMM(i, clmulepi64_si128, "pclmulqdq")

#endif
