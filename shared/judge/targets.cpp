#include "shared/judge/targets.hpp"

namespace hantei {

bool Targets::is_aboard(const PoseHead& state) const {
    const EntityId vehicle = attacker().ancestors.empty() ? attacker().entity : attacker().ancestors.back();
    return state.entity == vehicle || Ignored::rides(state, vehicle, view_, history_);
}

std::optional<Body> Targets::rewind(EntityId entity) const {
    std::optional<Body> body = history_.rewind_always(entity, view_);
    if (body && has_shift()) body = as_met(*body);
    return body;
}

void Targets::for_each_near(const Ray& ray, double radius_m, Filter wanted,
                            FunctionRef<void(const Body&)> visit) const {
    const bool shifts = has_shift();
    history_.for_each_candidate_near(ray, radius_m, view_, [&](const Candidate& near) {
        if (wanted(near.rig, near.state()) && !(shifts && is_aboard(near.state()))) visit(near.body());
    });
    if (!shifts) return;
    const ShiftSpan shift = span();
    const Ray first = shift.first.undo(ray), last = shift.last.undo(ray);
    const double drift_m =
        std::max(length(last.origin - first.origin), length(last.at(ray.length) - first.at(ray.length)));
    history_.for_each_candidate_near(first, radius_m + drift_m + shift_rounding_m, view_,
                                     [&](const Candidate& near) {
                                         if (wanted(near.rig, near.state()) && is_aboard(near.state()))
                                             visit(shift.apply(near.body()));
                                     });
}

void Targets::for_each_with_boxes_near(const Ray& ray, double radius_m,
                                       FunctionRef<void(const Body&)> visit) const {
    if (!history_.has_solids()) return;
    for_each_near(
        ray, radius_m, [&](const Rig& rig, const PoseHead& state) { return tests_boxes(rig, state); }, visit);
}

}  // namespace hantei
