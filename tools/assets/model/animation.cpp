#include "tools/assets/model/animation.hpp"

#include <glm/gtc/quaternion.hpp>

#include <algorithm>

namespace hantei {
namespace {

constexpr double longest_frame_s = 1.0 / 60;
/// No game ticks faster.
constexpr double shortest_frame_s = 0.001;
/// A game shows the jump of a stepped curve within one tick, which is taken to be this long.
constexpr double jump_s = 1.0 / 128;

Vec3 numbers_of(const Vec3& v) {
    return v;
}

glm::dquat numbers_of(const Quat& q) {
    return {q.w, q.x, q.y, q.z};
}

Vec3 value_of(const Vec3& v) {
    return v;
}

Quat value_of(const glm::dquat& q) {
    return unit_quaternion({q.x, q.y, q.z, q.w});
}

Vec3 mix(const Vec3& from, const Vec3& to, double share) {
    return lerp(from, to, share);
}

Quat mix(const Quat& from, const Quat& to, double share) {
    return value_of(glm::slerp(numbers_of(from), numbers_of(to), share));
}

template <typename Value>
Value value_at(const Curve<Value>& curve, double time_s, const Value& rest) {
    const std::vector<double>& times = curve.times_s;
    if (times.empty()) return rest;
    const auto next =
        static_cast<std::size_t>(std::upper_bound(times.begin(), times.end(), time_s) - times.begin());
    if (next == 0) return curve.values.front();
    const Value& from = curve.values[next - 1];
    if (next == times.size() || curve.interpolation == Interpolation::step) return from;

    const Value& to = curve.values[next];
    const double span_s = times[next] - times[next - 1], t = (time_s - times[next - 1]) / span_s;
    if (curve.interpolation == Interpolation::linear) return mix(from, to, t);
    const double eased = t * t * (3 - 2 * t);
    return value_of(numbers_of(from) * (1 - eased) + numbers_of(to) * eased +
                    numbers_of(curve.tangents[2 * next - 1]) * (span_s * t * (1 - t) * (1 - t)) +
                    numbers_of(curve.tangents[2 * next]) * (span_s * t * t * (t - 1)));
}

template <typename Value>
void add_key_times(const Curve<Value>& curve, std::vector<double>& times_s) {
    times_s.insert(times_s.end(), curve.times_s.begin(), curve.times_s.end());
    for (std::size_t i = 1; curve.interpolation == Interpolation::step && i < curve.values.size(); ++i) {
        if (numbers_of(curve.values[i]) != numbers_of(curve.values[i - 1]))
            times_s.push_back(curve.times_s[i] - jump_s);
    }
}

}  // namespace

Affine affine_of(const LocalTransform& local) {
    const Basis axes = basis_of(local.rotation);
    return {{axes.x * local.scale.x, axes.y * local.scale.y, axes.z * local.scale.z}, local.position};
}

LocalTransform decompose(const Affine& matrix) {
    const auto& [x, y, z] = matrix.axes;
    LocalTransform local{
        matrix.origin, {}, {matrix.mirrors() ? -length(x) : length(x), length(y), length(z)}};
    const Vec3 across = cross(y, z);
    if (!std::isnormal(length_squared(across))) return local;
    const Vec3 unit_x = normalised(across), unit_y = normalised(y);
    local.rotation = value_of(glm::quat_cast(glm::dmat3(unit_x, unit_y, cross(unit_x, unit_y))));
    return local;
}

LocalTransform blend(const LocalTransform& from, const LocalTransform& to, double share) {
    return {mix(from.position, to.position, share), mix(from.rotation, to.rotation, share),
            mix(from.scale, to.scale, share)};
}

Quat unit_quaternion(const Quat& q) {
    const double size = std::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return std::isnormal(size) ? Quat{q.x / size, q.y / size, q.z / size, q.w / size} : Quat{};
}

void Track::add_key(double time_s, const LocalTransform& local) {
    positions.add(time_s, local.position);
    rotations.add(time_s, local.rotation);
    scales.add(time_s, local.scale);
}

LocalTransform Track::at(double time_s, LocalTransform rest) const {
    return {value_at(positions, time_s, rest.position), value_at(rotations, time_s, rest.rotation),
            value_at(scales, time_s, rest.scale)};
}

double Track::end_s() const {
    double end = 0;
    for (const auto* times : {&positions.times_s, &rotations.times_s, &scales.times_s}) {
        if (!times->empty()) end = std::max(end, times->back());
    }
    return end;
}

std::vector<double> frame_times(const AnimationClip& clip) {
    std::vector<double> keys{clip.length_s};
    for (const Track& track : clip.tracks) {
        add_key_times(track.positions, keys);
        add_key_times(track.rotations, keys);
        add_key_times(track.scales, keys);
    }
    std::sort(keys.begin(), keys.end());
    std::vector<double> times{0};
    for (const double key_s : keys) {
        const double from_s = times.back(), gap_s = key_s - from_s;
        if (gap_s < shortest_frame_s) continue;
        const int steps = static_cast<int>(gap_s / longest_frame_s + 0.99);
        for (int i = 1; i < steps; ++i) {
            times.push_back(from_s + gap_s * i / steps);
        }
        times.push_back(key_s);
    }
    return times;
}

}  // namespace hantei
