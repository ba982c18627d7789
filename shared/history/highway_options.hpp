#pragma once

// Include this before any Highway header that selects instruction sets.

// Highway 1.0 refuses a -march that has these instructions, unless it is also asked for them.
#if defined(__AVX512VNNI__) && !defined(HWY_WANT_AVX3_DL)
#define HWY_WANT_AVX3_DL
#endif

// The kernels keep vectors in structs, which those of SVE cannot be in. A CPU with SSSE3 but no SSE4 is too
// rare to be worth its copy of them.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
