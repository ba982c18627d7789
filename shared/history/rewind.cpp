#include <limits>

#include "shared/history/history.hpp"

// Placing a history's bodies under a view.

namespace hantei {
namespace {

const Override* override_of(const View& view, EntityId entity) {
    const auto before = [](const Override& item, EntityId id) { return item.entity < id; };
    const Override* found = std::lower_bound(view.overrides.begin(), view.overrides.end(), entity, before);
    return found != view.overrides.end() && found->entity == entity ? found : nullptr;
}

const Placement& placement_of(const View& view, EntityId entity) {
    const Override* found = override_of(view, entity);
    return found != nullptr ? found->placement : view.placement;
}

std::array<float, 3> to_floats(const Vec3& v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// Lengths beyond any in the world are cut, so that their squares fit a float.
float to_steps(double metres) {
    constexpr double longest_m = 1e9;
    return static_cast<float>(std::min(metres, longest_m) * (1 / position_step_m));
}

/// An origin outside the world moves onto its edge, and the ray thickens by as much.
SphereQuery sphere_query(const Ray& ray, double radius_m) {
    const FixedPoint origin = saturate_point(ray.origin);
    const Vec3 moved = ray.origin - decode(origin);
    const double thickness_m = radius_m + std::abs(moved.x) + std::abs(moved.y) + std::abs(moved.z);
    return {.origin = origin,
            .direction = to_floats(ray.direction),
            .length = to_steps(ray.length),
            .radius = to_steps(thickness_m) + margin_steps};
}

}  // namespace

std::optional<View> History::snapshot_view(MatchTime time) const {
    return view_between_closed(time, shape_.snapshot_interval);
}

std::optional<View> History::closest_view(MatchTime time) const {
    return view_between_closed(time, 1);
}

std::optional<View> History::view_between_closed(MatchTime time, std::int64_t interval) const {
    const Tick tick = time.tick();
    if (tick < oldest_tick() || tick > newest_ || tick < Tick{0}) return std::nullopt;
    const auto first_closed = [&](std::int64_t offset, std::int64_t sign) -> std::optional<std::uint8_t> {
        for (; offset <= max_placement_ticks && frame_of(tick + offset * sign) != no_frame;
             offset += interval) {
            if (is_closed(tick + offset * sign)) return static_cast<std::uint8_t>(offset);
        }
        return std::nullopt;
    };
    const std::int64_t past_snapshot = tick.number % interval;
    const auto back = first_closed(past_snapshot, -1);
    if (!back) return std::nullopt;
    if (time == MatchTime::at(tick - *back)) return View{time, {}, {}};
    const auto ahead = first_closed(interval - past_snapshot, 1);
    if (!ahead) return std::nullopt;
    return View{time, {*back, *ahead}, {}};
}

inline History::Bracket History::bracket_of(const Placement& placement, MatchTime time) const {
    const std::size_t from = frame_of(placement.from(time)), to = frame_of(placement.to(time));
    if (to == from || to == no_frame) return {from, from, 0};
    const Duration elapsed = time - MatchTime::at(placement.from(time));
    const Duration gap = Duration::ticks(placement.back + placement.ahead);
    return {from, to, static_cast<double>(elapsed.fractions) / static_cast<double>(gap.fractions)};
}

/// The ring must have the bracket's first sample.
inline Body History::body_in(std::size_t ring, const Bracket& bracket) const {
    const PoseHead& from = head_at(ring, bracket.from);
    const bool blends = has_sample(ring, bracket.to) && is_continuous(from, head_at(ring, bracket.to));
    const std::size_t to = blends ? bracket.to : bracket.from;
    return {rigs_[from.rig],
            rig_bounds_[from.rig].step_m,
            from,
            ends_at(ring, bracket.from),
            head_at(ring, to),
            ends_at(ring, to),
            bracket.fraction};
}

std::optional<Body> History::place(std::size_t ring, const Placement& placement, MatchTime time) const {
    if (placement.absent) {
        if (!rings_[ring].has_boxes) return std::nullopt;
        const auto held = hold_newest(ring, time);
        return held && !held->rig().boxes.empty() ? held : std::nullopt;
    }
    const Bracket bracket = bracket_of(placement, time);
    if (!has_sample(ring, bracket.from)) return std::nullopt;
    return body_in(ring, bracket);
}

std::size_t History::newest_frame_with(std::size_t ring, MatchTime time) const {
    for (Tick tick = std::min(time.tick(), newest_); tick >= oldest_tick(); tick = tick - 1) {
        const std::size_t frame = frame_of(tick);
        if (has_sample(ring, frame)) return frame;
        if (frames_[frame].is_closed()) break;
    }
    return no_frame;
}

std::optional<Body> History::hold_newest(std::size_t ring, MatchTime time) const {
    const std::size_t frame = newest_frame_with(ring, time);
    if (frame == no_frame) return std::nullopt;
    return body_in(ring, {frame, frame, 0});
}

std::optional<Body> History::rewind(EntityId entity, const View& view) const {
    const auto ring = rings_.find(entity);
    if (!ring) return std::nullopt;
    return place(*ring, placement_of(view, entity), view.time);
}

std::optional<Body> History::rewind_always(EntityId entity, const View& view) const {
    const auto ring = rings_.find(entity);
    if (!ring) return std::nullopt;
    const Placement& placement = placement_of(view, entity);
    return placement.absent ? hold_newest(*ring, view.time) : place(*ring, placement, view.time);
}

const PoseHead* History::state_of(EntityId entity, const View& view) const {
    const auto ring = rings_.find(entity);
    if (!ring) return nullptr;
    const Placement& placement = placement_of(view, entity);
    const std::size_t frame =
        placement.absent ? newest_frame_with(*ring, view.time) : frame_of(placement.from(view.time));
    return has_sample(*ring, frame) ? &head_at(*ring, frame) : nullptr;
}

void History::for_each_body(const View& view, FunctionRef<void(const Body&)> visit) const {
    for (std::size_t ring = 0; ring < rings_.size(); ++ring) {
        if (const auto body = place(ring, placement_of(view, rings_[ring].entity), view.time)) visit(*body);
    }
}

void History::for_each_body_near(const Ray& ray, double radius_m, const View& view,
                                 FunctionRef<void(const Body&)> visit) const {
    for_each_body_along(ray, radius_m, view, EntityId::none, [&](const Body& body) {
        visit(body);
        return std::numeric_limits<double>::infinity();
    });
}

void History::for_each_body_along(const Ray& ray, double radius_m, const View& view, EntityId except,
                                  FunctionRef<double(const Body&)> visit) const {
    if (view.placement.absent) {
        return for_each_body(view, [&](const Body& body) {
            if (body.state().entity != except) visit(body);
        });
    }
    double horizon_m = std::numeric_limits<double>::infinity();
    for (const Override& item : view.overrides) {
        if (item.entity == except) continue;
        if (const auto body = rewind(item.entity, view)) horizon_m = visit(*body);
    }
    const Bracket bracket = bracket_of(view.placement, view.time);
    if (bracket.from == no_frame) return;

    SphereQuery query = sphere_query(ray, radius_m);
    query.from = spheres_.get() + bracket.from;
    query.to = spheres_.get() + bracket.to;
    query.stride = shape_.ticks;
    std::array<NearRing, blocks_per_pass * max_lanes> found;
    for (std::size_t first = 0; first < blocks_in_use(); first += blocks_per_pass) {
        const std::size_t last = std::min(first + blocks_per_pass, blocks_in_use());
        const std::span candidates(found.data(), spheres_near(query, first, last, found.data()));
        if (candidates.size() > 1) {
            std::sort(candidates.begin(), candidates.end(),
                      [](const NearRing& a, const NearRing& b) { return a.entry < b.entry; });
        }
        for (const NearRing& candidate : candidates) {
            const RingTable::Ring& ring = rings_[candidate.ring];
            if (ring.entity == except) continue;
            if (candidate.entry * position_step_m > horizon_m && !ring.has_boxes) continue;
            if (!view.overrides.empty() && override_of(view, ring.entity) != nullptr) continue;
            horizon_m = visit(body_in(candidate.ring, bracket));
        }
    }
}

CapsuleList History::capsules_near(const Body& body, const Ray& local_ray, double radius_m,
                                   LayerMask layers) const {
    // The line restarts beside the body in double precision, so its range costs the floats nothing.
    const Vec3 point = local_ray.at(-dot(local_ray.origin, local_ray.direction));
    const double steps_per_m = 1 / body.step_m_;
    const CapsuleQuery query{.from = body.from_ends_,
                             .to = body.to_ends_,
                             .fraction = static_cast<float>(body.fraction_),
                             .point = to_floats(point * steps_per_m),
                             .direction = to_floats(local_ray.direction),
                             .radius = with_margin(static_cast<float>(radius_m * steps_per_m)),
                             .layers = layers};
    CapsuleList found;
    hantei::capsules_near(query, rig_bounds_[body.state().rig], found);
    return found;
}

}  // namespace hantei
