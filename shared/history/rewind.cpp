#include <hwy/cache_control.h>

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

/// Lengths beyond any in the world are cut, so that their squares fit a float.
float to_steps(double metres) {
    constexpr double longest_m = 1e9;
    return static_cast<float>(std::min(metres, longest_m) * (1 / position_step_m));
}

/// How many candidates of one pass are taken nearest first. It keeps the cost linear in a pile of bodies.
constexpr std::size_t max_ordered = 8;

/// Swaps the nearest ring to the front. Once a body has been hit the rest are skipped in any order, so a full
/// sort would mostly be wasted.
void take_nearest(NearRing* first, NearRing* end) {
    NearRing* nearest = first;
    for (NearRing* other = first + 1; other != end; ++other) {
        nearest = other->entry < nearest->entry ? other : nearest;
    }
    std::swap(first->entry, nearest->entry);
    std::swap(first->ring, nearest->ring);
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
    // An origin outside the world moves onto its edge, and the ray thickens by as much.
    const FixedPoint origin = saturate_point(ray.origin);
    const Vec3 moved = ray.origin - decode(origin);
    const double thickness_m = radius_m + std::abs(moved.x) + std::abs(moved.y) + std::abs(moved.z);
    SphereQuery query{.origin = origin,
                      .direction = to_floats(ray.direction),
                      .length = to_steps(ray.length),
                      .radius = to_steps(thickness_m) + margin_steps};
    scan(query, view, EntityId::none, [&](const Body& body) {
        visit(body);
        return std::numeric_limits<double>::infinity();
    });
}

void History::for_each_body_along(const FixedPoint& origin, const FixedDirection& direction, double length_m,
                                  double radius_m, const View& view, EntityId except,
                                  FunctionRef<double(const Body&)> visit) const {
    const auto unit = [](std::int32_t steps) { return static_cast<float>(steps) * 0x1p-30F; };
    SphereQuery query{.origin = {origin.x, origin.y, origin.z},
                      .direction = {unit(direction.x), unit(direction.y), unit(direction.z)},
                      .length = to_steps(length_m),
                      .radius = to_steps(radius_m) + margin_steps};
    scan(query, view, except, visit);
}

/// Asks for all the cache lines of both samples at once, rather than missing them one after another.
inline void History::prefetch(std::size_t ring, const Bracket& bracket) const {
    constexpr std::size_t line_bytes = 64;
    const std::byte* from = sample_at(ring, bracket.from);
    const std::byte* to = sample_at(ring, bracket.to);
    for (std::size_t at = 0; at < sample_bytes_; at += line_bytes) {
        hwy::Prefetch(from + at);
        hwy::Prefetch(to + at);
    }
    hwy::Prefetch(to + sample_bytes_ - 1);
}

void History::scan(SphereQuery& query, const View& view, EntityId except,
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

    query.from = spheres_.get() + bracket.from * frame_stride_;
    query.to = spheres_.get() + bracket.to * frame_stride_;
    query.stride = block_stride_;
    NearRings near;
    for (std::size_t first = 0, blocks = blocks_in_use(); first < blocks; first += blocks_per_pass) {
        const std::size_t count = spheres_near(query, first, std::min(first + blocks_per_pass, blocks), near);
        for (std::size_t i = 0; i < count; ++i) {
            prefetch(near[i].ring, bracket);
        }
        for (std::size_t i = 0; i < count; ++i) {
            if (i + 1 < count && i < max_ordered) take_nearest(&near[i], near.data() + count);
            const RingTable::Ring& ring = rings_[near[i].ring];
            if (ring.entity == except) continue;
            if (near[i].entry * position_step_m > horizon_m && !ring.has_boxes) continue;
            if (!view.overrides.empty() && override_of(view, ring.entity) != nullptr) continue;
            horizon_m = visit(body_in(near[i].ring, bracket));
        }
    }
}

}  // namespace hantei
