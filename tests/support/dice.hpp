#pragma once

#include <cstdint>

#include "shared/geometry/vector.hpp"

namespace hantei::test {

/// Seeded random geometry, the same on every platform.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : state_(seed) {}

    std::uint32_t below(std::size_t bound) { return static_cast<std::uint32_t>(next() % bound); }
    bool one_in(std::size_t count) { return below(count) == 0; }
    bool chance(double probability) { return between(0, 1) < probability; }
    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(next() >> 11) * 0x1p-53;
    }
    /// Spread evenly over the orders of magnitude from 2^low to 2^high.
    double magnitude(int low, int high) {
        const int exponent = low + static_cast<int>(below(high - low));
        return std::ldexp(between(1, 2), exponent);
    }
    Vec3 point(double reach) {
        return {between(-reach, reach), between(-reach, reach), between(-reach, reach)};
    }
    Vec3 direction() {
        while (true) {
            const Vec3 v = point(1);
            if (length(v) > 0.1 && length(v) < 1) return normalised(v);
        }
    }
    /// Not of unit length.
    Quat quaternion() { return {between(-1, 1), between(-1, 1), between(-1, 1), between(-1, 1)}; }
    Basis rotation() { return basis_of(quaternion()); }

private:
    /// SplitMix64.
    std::uint64_t next() {
        std::uint64_t z = state_ += 0x9e3779b97f4a7c15;
        z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
        z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
        return z ^ (z >> 31);
    }

    std::uint64_t state_;
};

}  // namespace hantei::test
