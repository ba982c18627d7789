#pragma once

// Include this before any Highway header that selects instruction sets.

// Highway 1.0 refuses a -march that has these instructions, unless it is also asked for them.
#if defined(__AVX512VNNI__) && !defined(HWY_WANT_AVX3_DL)
#define HWY_WANT_AVX3_DL
#endif
