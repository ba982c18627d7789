#pragma once

#include <cstdint>
#include <random>

#include "shared/geometry/vector.hpp"

namespace hantei::test {

/// Seeded draws that are the same with every standard library, which its distributions are not.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : engine_(seed) {}

    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(engine_() >> 11) * 0x1p-53;
    }
    std::size_t below(std::size_t count) { return engine_() % count; }
    bool chance(double probability) { return between(0, 1) < probability; }

    Vec3 in_cube(double half_side) {
        return Vec3{between(-1, 1), between(-1, 1), between(-1, 1)} * half_side;
    }
    Vec3 direction() { return normalised(in_cube(1)); }
    /// Not of unit length.
    Quat rotation() { return {between(-1, 1), between(-1, 1), between(-1, 1), between(-1, 1)}; }

private:
    std::mt19937_64 engine_;
};

}  // namespace hantei::test
