#pragma once

// It goes before any of Highway's headers that know the targets.

// Highway 1.0 refuses a -march that has these instructions, unless it is also asked for them.
#if defined(__AVX512VNNI__) && !defined(HWY_WANT_AVX3_DL)
#define HWY_WANT_AVX3_DL
#endif
