#pragma once

namespace hantei {

struct SinCos {
    double sin, cos;
};

/// Sine and cosine with the same bits on every platform, which the C library does not promise. They are
/// within 3e-16 for any finite angle, exact at multiples of 90 degrees, and NaN for an angle that is not
/// finite.
[[nodiscard]] SinCos sin_cos_degrees(double degrees);

}  // namespace hantei
