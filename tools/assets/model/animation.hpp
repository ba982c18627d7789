#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tools/assets/affine.hpp"

namespace hantei {

/// A node's place under its parent, in the file's units: scaled, then rotated, then moved.
struct LocalTransform {
    Vec3 position{0};
    Quat rotation;
    Vec3 scale{1};
};

[[nodiscard]] Affine affine_of(const LocalTransform& local);
/// Drops any shear. A mirror becomes a negative scale along X.
[[nodiscard]] LocalTransform decompose(const Affine& matrix);
/// The linear blend, which is spherical for the rotation.
[[nodiscard]] LocalTransform blend(const LocalTransform& from, const LocalTransform& to, double share);
/// `q` with length 1. A quaternion that has no direction gives the identity.
[[nodiscard]] Quat unit_quaternion(const Quat& q);

enum class Interpolation : std::uint8_t { linear, step, cubic };

/// One animated property. Without keys, the property stays as at rest.
template <typename Value>
struct Curve {
    Interpolation interpolation = Interpolation::linear;
    /// Strictly rising, with one value for each.
    std::vector<double> times_s;
    std::vector<Value> values;
    /// Of a cubic Hermite curve: for each key, the slope per second before it and the slope after it.
    std::vector<Value> tangents;

    /// Ignores a key that is not later than the last, and returns whether the key was added.
    bool add(double time_s, const Value& value) {
        if (!times_s.empty() && !(time_s > times_s.back())) return false;
        times_s.push_back(time_s);
        values.push_back(value);
        return true;
    }
};

/// The curves of one node.
struct Track {
    std::uint32_t node = 0;
    Curve<Vec3> positions, scales;
    Curve<Quat> rotations;

    void add_key(double time_s, const LocalTransform& local);
    /// A time outside a curve gives its first or last value.
    [[nodiscard]] LocalTransform at(double time_s, LocalTransform rest) const;
    [[nodiscard]] double end_s() const;
};

struct AnimationClip {
    std::string name;
    /// Zero for a clip that is a single pose.
    double length_s = 0;
    /// At most one for each node.
    std::vector<Track> tracks;
};

inline constexpr double max_clip_s = 3600;

/// Times that show all of a clip's motion: its start, each key, just before each jump of a stepped curve, and
/// at least 60 a second. The clip must be no longer than `max_clip_s`.
[[nodiscard]] std::vector<double> frame_times(const AnimationClip& clip);

}  // namespace hantei
