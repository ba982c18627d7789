#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

namespace hantei::sim {

/// SplitMix64's finaliser: every bit of the result depends on every bit of `value`.
[[nodiscard]] constexpr std::uint64_t scramble(std::uint64_t value) {
    value = (value ^ (value >> 30)) * 0xBF58476D1CE4E5B9;
    value = (value ^ (value >> 27)) * 0x94D049BB133111EB;
    return value ^ (value >> 31);
}

/// The simulator's chance. The standard distributions differ between libraries, and a seed must not.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : seed_(scramble(seed + golden)), state_(seed_) {}

    /// An independent stream that depends on the seed and `label` alone, whatever has been drawn so far.
    [[nodiscard]] Dice fork(std::uint64_t label) const { return Dice(seed_ ^ scramble(label + golden)); }

    std::uint64_t bits() { return scramble(state_ += golden); }
    /// From 0 up to, but not including, 1.
    double unit() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
    double between(double low, double high) { return low + (high - low) * unit(); }
    double angle() { return between(-std::numbers::pi, std::numbers::pi); }
    bool chance(double share) { return unit() < share; }
    /// `count` must not be zero.
    std::size_t index(std::size_t count) { return static_cast<std::size_t>(bits() % count); }
    /// Normal, with a standard deviation of 1.
    double normal() {
        const double radius = std::sqrt(-2 * std::log(1 - unit()));
        return radius * std::cos(angle());
    }

private:
    static constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;

    std::uint64_t seed_, state_;
};

}  // namespace hantei::sim
