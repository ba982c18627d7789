#include "shared/judge/vehicle_shift.hpp"

#include "shared/geometry/quaternion.hpp"

namespace hantei {

VehicleShift VehicleShift::between(const Body& from, const Body& to) {
    const Quat turn = product(to.rotation(), conjugate(from.rotation()));
    return {to.position() - basis_of(turn).to_world(from.position()), turn};
}

Vec3 VehicleShift::apply(const Vec3& point) const {
    return basis_of(rotation).to_world(point) + translation;
}

Ray VehicleShift::undo(const Ray& ray) const {
    const Basis axes = basis_of(rotation);
    return {axes.to_local(ray.origin - translation), axes.to_local(ray.direction), ray.length};
}

VehicleShift VehicleShift::after(const VehicleShift& first) const {
    return {apply(first.translation), product(rotation, first.rotation)};
}

Body ShiftSpan::apply(const Body& body) const {
    const Body start = body.at(first_fraction), end = body.at(last_fraction);
    const Quat a = product(first.rotation, start.rotation()), b = product(last.rotation, end.rotation());
    const double sign = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -1 : 1;
    const auto extrapolate = [&](PoseView sample, double fraction) {
        const double t = (fraction - first_fraction) / (last_fraction - first_fraction);
        const auto blend = [&](double from, double to) { return from + (sign * to - from) * t; };
        const Quat turn{blend(a.x, b.x), blend(a.y, b.y), blend(a.z, b.z), blend(a.w, b.w)};
        sample.head.position =
            saturate_point(lerp(first.apply(start.position()), last.apply(end.position()), t));
        sample.head.rotation = quantise_rotation(turn).value_or(sample.head.rotation);
        return sample;
    };
    return {body.rig(), extrapolate(body.from(), 0), extrapolate(body.to(), 1), body.fraction()};
}

std::optional<VehicleShift> shift_at(EntityId vehicle, MatchTime time, Duration lead,
                                     const History& history) {
    const auto place = [&](MatchTime at) {
        const auto view = history.snapshot_view(at);
        return view ? history.rewind_always(vehicle, *view) : std::nullopt;
    };
    const auto behind = place(time), ahead = place(time + lead);
    if (!behind || !ahead || !is_continuous(behind->state(), ahead->state())) return std::nullopt;
    return VehicleShift::between(*behind, *ahead);
}

}  // namespace hantei
