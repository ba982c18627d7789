#include "tests/shared/judge/live/oracle.hpp"

#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <utility>

namespace hantei::oracle {
namespace {

/// Two samples and the root between them.
struct Moment {
    const Pose &from, &to;
    double fraction;
    Vec3 position;
    glm::dquat rotation;
    double scale;
};

Moment moment(const Track& track, double time_s) {
    const double samples = time_s / track.spacing_s;
    const std::size_t index = std::min(static_cast<std::size_t>(samples), track.samples.size() - 2);
    const Pose &from = track.samples[index], &to = track.samples[index + 1];
    const double fraction = samples - static_cast<double>(index);

    const auto place = [](const FixedPoint& p) { return Vec3(p.x, p.y, p.z) / 8192.0; };
    const auto turn = [](const FixedRotation& r) { return glm::dquat(r.w, r.x, r.y, r.z); };
    const glm::dquat first = turn(from.head.rotation), second = turn(to.head.rotation);
    const double side = glm::dot(first, second) < 0 ? -1 : 1;
    return {from,
            to,
            fraction,
            glm::mix(place(from.head.position), place(to.head.position), fraction),
            glm::normalize(first * (1 - fraction) + second * (side * fraction)),
            glm::mix<double>(from.head.scale, to.head.scale, fraction) / 1024.0};
}

}  // namespace

Field capsule_field(const Capsule& capsule) {
    return [capsule](const Vec3& point) {
        const Vec3 axis = capsule.b - capsule.a;
        const double along = glm::dot(point - capsule.a, axis) / std::max(glm::dot(axis, axis), 1e-30);
        return glm::distance(point, capsule.a + axis * std::clamp(along, 0.0, 1.0)) - capsule.radius;
    };
}

Field box_field(const OrientedBox& box) {
    return [box](const Vec3& point) {
        const Vec3 offset = point - box.centre;
        const Vec3 local(glm::dot(offset, box.axes.x), glm::dot(offset, box.axes.y),
                         glm::dot(offset, box.axes.z));
        const Vec3 beyond = glm::abs(local) - box.half_size;
        return glm::length(glm::max(beyond, 0.0)) + std::min(std::max({beyond.x, beyond.y, beyond.z}), 0.0);
    };
}

double gap(const Capsule& capsule, const Field& solid) {
    if (capsule.a == capsule.b) return solid(capsule.a) - capsule.radius;
    // The distance to a convex solid has one valley along the axis: a golden-section search finds it.
    const auto at = [&](double along) { return solid(glm::mix(capsule.a, capsule.b, along)); };
    constexpr double golden = 0.6180339887498949;
    double outer = 0, far = 1, inner = golden, least = at(inner);
    for (int i = 0; i < 26; ++i) {
        const double probe = outer + (inner - outer) * golden;
        const double found = at(probe);
        if (found < least) {
            far = std::exchange(inner, probe);
            least = found;
        } else {
            outer = std::exchange(far, probe);
        }
    }
    return least - capsule.radius;
}

Capsule Track::capsule(std::size_t index, double time_s) const {
    const Moment now = moment(*this, time_s);
    const std::size_t count = rig->capsules.size();
    const auto end = [&](std::size_t plane) {
        const auto stored = [&](const Pose& pose) {
            const auto value = [&](std::size_t axis) { return pose.ends[(plane + axis) * count + index]; };
            return Vec3(value(0), value(1), value(2)) / 8192.0;
        };
        return now.position +
               now.rotation * glm::mix(stored(now.from), stored(now.to), now.fraction) * now.scale;
    };
    return {end(0), end(3), rig->capsules[index].radius_m * now.scale};
}

OrientedBox Track::box(std::size_t index, double time_s) const {
    const Moment now = moment(*this, time_s);
    const OrientedBox& local = rig->boxes[index].shape;
    return {now.position + now.rotation * local.centre * now.scale,
            {now.rotation * local.axes.x, now.rotation * local.axes.y, now.rotation * local.axes.z},
            local.half_size * now.scale};
}

Window Window::or_sooner(const Window& other) const {
    return {std::min(earliest_s, other.earliest_s), std::min(latest_s, other.latest_s)};
}

Window first_contact(const std::function<double(double)>& gap_at, double from_s, double to_s,
                     double top_speed_mps) {
    Window window;
    for (double time_s = from_s; time_s <= to_s;) {
        const double gap_m = gap_at(time_s);
        if (gap_m < 0.001) window.earliest_s = std::min(window.earliest_s, time_s);
        if (gap_m < -0.001) return {window.earliest_s, time_s};
        time_s += std::max(0.0002, gap_m - 0.001) / top_speed_mps;
    }
    return window;
}

}  // namespace hantei::oracle
