#include "shared/geometry/trig.hpp"

#include <cmath>
#include <limits>
#include <numbers>

namespace hantei {
namespace {

/// 1 - x^2 / (n (n - 1)) (1 - ...), from the innermost term `last` outwards: the Taylor series of the cosine
/// when `last` is even, and of sin(x) / x when it is odd.
double series(double x_squared, int last) {
    double sum = 1;
    for (int n = last; n >= 2; n -= 2) {
        sum = 1 - x_squared / (n * (n - 1)) * sum;
    }
    return sum;
}

}  // namespace

SinCos sin_cos_degrees(double degrees) {
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    if (!std::isfinite(degrees)) return {nan, nan};

    // In degrees the reduction to [-45, 45] is exact: neither the remainder nor the subtraction rounds.
    const double within_turn = std::fmod(degrees, 360.0);
    const int quarters = static_cast<int>(within_turn / 90 + (within_turn < 0 ? -0.5 : 0.5));
    const double x = (within_turn - 90.0 * quarters) * (std::numbers::pi / 180);
    const double sin = x * series(x * x, 17);
    const double cos = series(x * x, 18);

    // Subtracting from zero, unlike negating, never gives -0.
    switch ((quarters + 4) % 4) {
        case 0: return {sin, cos};
        case 1: return {cos, 0 - sin};
        case 2: return {0 - sin, -cos};
        default: return {-cos, sin};
    }
}

}  // namespace hantei
