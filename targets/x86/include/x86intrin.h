/* x86intrin.h: the same as immintrin.h. */
#include <immintrin.h>
