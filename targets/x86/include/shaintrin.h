/* shaintrin.h: SHA. */
#ifndef _SHAINTRIN_H_INCLUDED
#define _SHAINTRIN_H_INCLUDED

#include <emmintrin.h>

__MM_BINARY(i, sha1msg1_epu32, "sha1msg1") __MM_BINARY(i, sha1msg2_epu32, "sha1msg2")
__MM_BINARY(i, sha1nexte_epu32, "sha1nexte") __MM_BINARY(i, sha256msg1_epu32, "sha256msg1")
__MM_BINARY(i, sha256msg2_epu32, "sha256msg2")
__MM_BINARY_IMM(i, sha1rnds4_epu32, "sha1rnds4") __MM_TERNARY(i, sha256rnds2_epu32, "sha256rnds2")

#endif
