/* immintrin.h: every intrinsic. There are none of AVX-512. */
#include <avx2intrin.h>
#include <fmaintrin.h>
#include <shaintrin.h>
#include <wmmintrin.h>
#include <x86gprintrin.h>
