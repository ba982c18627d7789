#pragma once

namespace hantei {

struct SinCos {
    double sin, cos;
};

/// The same bits on every platform, which the C library's sine does not promise. Within 3e-16 for any finite
/// angle, and exact at multiples of 90 degrees. Both are NaN for an angle that is not finite.
[[nodiscard]] SinCos sin_cos_degrees(double degrees);

}  // namespace hantei
