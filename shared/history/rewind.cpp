#include <hwy/cache_control.h>

#include <limits>

#include "shared/geometry/separation.hpp"
#include "shared/history/history.hpp"

// Placing a history's bodies under a view.

namespace hantei {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();

const Override* override_of(const View& view, EntityId entity) {
    const auto before = [](const Override& item, EntityId id) { return item.entity < id; };
    const Override* found = std::lower_bound(view.overrides.begin(), view.overrides.end(), entity, before);
    return found != view.overrides.end() && found->entity == entity ? found : nullptr;
}

const Placement& placement_of(const View& view, EntityId entity) {
    const Override* found = override_of(view, entity);
    return found != nullptr ? found->placement : view.placement;
}

/// Up to this many rings, scanning the cylinders costs less than setting up a scan of the circles.
constexpr std::size_t max_rings_without_circles = 128;

/// How many candidates of one pass are visited nearest first. The cap keeps the cost linear when many bodies
/// overlap.
constexpr std::size_t max_ordered = 8;

/// One step of a selection sort. Once a body has been hit the rest are skipped in any order, so a full sort
/// would mostly be wasted.
void take_nearest(NearRing* first, NearRing* end) {
    NearRing* nearest = first;
    for (NearRing* other = first + 1; other != end; ++other) {
        nearest = other->entry < nearest->entry ? other : nearest;
    }
    std::swap(first->entry, nearest->entry);
    std::swap(first->ring, nearest->ring);
}

/// The mid phase of a body that reshapes, which keeps every capsule on the layers.
HWY_NOINLINE PartBits capsules_on(LayerMask layers, const RigBounds& rig) {
    PartBits bits;
    for (std::size_t i = 0; i < rig.capsules; ++i) {
        if ((rig.layers[i] & layers) != 0) bits.add(i);
    }
    return bits;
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
HWY_INLINE SamplePair History::pair_in(std::size_t ring, const Bracket& bracket) const {
    const PoseHead* from = &whole_at(ring, bracket.from);
    if (HWY_UNLIKELY(!has_sample(ring, bracket.to) || !is_root_continuous(*from, head_at(ring, bracket.to))))
        return {from, from, bracket.fraction};
    return {from, &whole_at(ring, bracket.to), bracket.fraction};
}

Body History::body_of(const SamplePair& pair) const {
    return Candidate{rigs_[pair.from->rig], rig_bounds_[pair.from->rig], pair}.body();
}

std::optional<Body> History::body_of(const std::optional<SamplePair>& pair) const {
    if (!pair) return std::nullopt;
    return body_of(*pair);
}

std::optional<SamplePair> History::place(std::size_t ring, const Placement& placement, MatchTime time) const {
    if (placement.absent) {
        if (!rings_[ring].has_boxes) return std::nullopt;
        const auto held = hold_newest(ring, time);
        return held && rig_bounds_[held->from->rig].has_boxes ? held : std::nullopt;
    }
    const Bracket bracket = bracket_of(placement, time);
    if (!has_sample(ring, bracket.from)) return std::nullopt;
    return pair_in(ring, bracket);
}

std::size_t History::newest_frame_with(std::size_t ring, MatchTime time) const {
    for (Tick tick = std::min(time.tick(), newest_); tick >= oldest_tick(); tick = tick - 1) {
        const std::size_t frame = frame_of(tick);
        const Presence presence = presence_in(ring, frame);
        if (presence != Presence::unknown) return presence == Presence::present ? frame : no_frame;
    }
    return no_frame;
}

std::optional<SamplePair> History::hold_newest(std::size_t ring, MatchTime time) const {
    const std::size_t frame = newest_frame_with(ring, time);
    if (frame == no_frame) return std::nullopt;
    return pair_in(ring, {frame, frame, 0});
}

/// A viewer never lacks a prop's samples, so overrides do not apply to it, and it is held where the view is
/// `absent`.
std::optional<SamplePair> History::place_prop(std::size_t slot, const View& view) const {
    const Bracket bracket = bracket_of(view.placement, view.time);
    if (bracket.from == no_frame) return std::nullopt;
    const Tick from = view.placement.from(view.time);
    return props_.place(slot, from, bracket.to == bracket.from ? from : view.placement.to(view.time),
                        bracket.fraction);
}

std::optional<SamplePair> History::find_prop(EntityId entity, const View& view) const {
    const auto slot = props_.slot_of(entity);
    const auto pair = slot ? place_prop(*slot, view) : std::nullopt;
    return pair && pair->from->entity == entity ? pair : std::nullopt;
}

std::optional<Body> History::rewind(EntityId entity, const View& view) const {
    const auto ring = rings_.find(entity);
    const auto pair = ring ? place(*ring, placement_of(view, entity), view.time) : std::nullopt;
    return body_of(pair ? pair : find_prop(entity, view));
}

std::optional<Body> History::rewind_always(EntityId entity, const View& view) const {
    const auto ring = rings_.find(entity);
    const Placement& placement = placement_of(view, entity);
    std::optional<SamplePair> pair;
    if (ring) pair = placement.absent ? hold_newest(*ring, view.time) : place(*ring, placement, view.time);
    return body_of(pair ? pair : find_prop(entity, view));
}

const PoseHead* History::state_of(EntityId entity, const View& view) const {
    if (const auto ring = rings_.find(entity)) {
        const Placement& placement = placement_of(view, entity);
        const std::size_t frame =
            placement.absent ? newest_frame_with(*ring, view.time) : frame_of(placement.from(view.time));
        if (has_sample(*ring, frame)) return &head_at(*ring, frame);
    }
    const auto prop = find_prop(entity, view);
    return prop ? prop->from : nullptr;
}

void History::for_each_body(const View& view, FunctionRef<void(const Body&)> visit) const {
    for (std::size_t ring = 0; ring < rings_.size(); ++ring) {
        if (const auto body = body_of(place(ring, placement_of(view, rings_[ring].entity), view.time)))
            visit(*body);
    }
    for (std::size_t slot = 0; slot < props_.slot_count(); ++slot) {
        if (const auto body = body_of(place_prop(slot, view))) visit(*body);
    }
}

/// Prefetches every cache line of both samples, rather than missing them one after another. It must be
/// inlined: GCC drops a call that does nothing but prefetch.
HWY_INLINE void History::prefetch(std::size_t ring, const Bracket& bracket) const {
    constexpr std::size_t line_bytes = 64;
    const std::byte* from = sample_at(ring, bracket.from);
    const std::byte* to = sample_at(ring, bracket.to);
    for (std::size_t at = 0; at < sample_bytes_; at += line_bytes) {
        hwy::Prefetch(from + at);
        hwy::Prefetch(to + at);
    }
    hwy::Prefetch(to + sample_bytes_ - 1);
}

HWY_NOINLINE void History::for_each_overridden(const View& view, EntityId except,
                                               FunctionRef<void(const SamplePair&)> visit) const {
    const auto take = [&](std::size_t ring, const Placement& placement) {
        if (rings_[ring].entity == except) return;
        if (const auto pair = place(ring, placement, view.time)) visit(*pair);
    };
    for (const Override& item : view.overrides) {
        if (const auto ring = rings_.find(item.entity)) take(*ring, item.placement);
    }
    for (std::size_t ring = 0; view.placement.absent && ring < rings_.size(); ++ring) {
        if (override_of(view, rings_[ring].entity) == nullptr) take(ring, view.placement);
    }
}

HWY_NOINLINE void History::for_each_reshaped(const Beam& beam, const View& view, const Bracket& bracket,
                                             EntityId except,
                                             FunctionRef<void(const SamplePair&)> visit) const {
    const Vec3 origin = decode(beam.origin),
               direction(beam.direction[0], beam.direction[1], beam.direction[2]);
    // No body lies further along the beam than this, and rounding moves the beam less than `margin_m` there.
    const double length_m = std::min(beam.length * position_step_m, 4 * world_limit_m), margin_m = 0.1;
    const Capsule path{origin, origin + direction * length_m, beam.radius * position_step_m + margin_m};

    for (std::size_t ring = 0; ring < rings_.size(); ++ring) {
        const RingTable::Ring& owner = rings_[ring];
        if (owner.reshaped < view.placement.from(view.time) || !has_sample(ring, bracket.from)) continue;
        const SamplePair pair = pair_in(ring, bracket);
        if (!pair.reshapes() || owner.entity == except || override_of(view, owner.entity) != nullptr)
            continue;

        // The body stays within a sphere about its root: the larger unscaled reach, at the larger scale.
        const auto reach = [&](std::size_t frame, const PoseHead& head) {
            const CylinderBlock& block = block_of(ring, frame);
            const std::size_t lane = ring % max_lanes;
            const double rise = std::abs(static_cast<double>(block.y[lane]) - head.position.y);
            return (rise + block.radius[lane] + block.half_height[lane]) / head.scale;
        };
        const double reach_m = std::max(reach(bracket.from, *pair.from), reach(bracket.to, *pair.to)) *
                               std::max(pair.from->scale, pair.to->scale) * position_step_m;
        if (separation(path, Capsule{decode(pair.from->position), decode(pair.to->position), reach_m})
                .touching())
            visit(pair);
    }
}

template <typename Visit>
HWY_INLINE void History::scan(const Beam& beam, const View& view, EntityId except, const double& horizon_m,
                              Visit visit) const {
    if (view.placement.absent || !view.overrides.empty()) for_each_overridden(view, except, visit);
    const Bracket bracket = bracket_of(view.placement, view.time);
    if (view.placement.absent || bracket.from == no_frame) return;
    const bool may_reshape = view.placement.from(view.time) <= reshaped_;
    if (HWY_UNLIKELY(may_reshape)) for_each_reshaped(beam, view, bracket, except, visit);

    const CircleBlock* circles =
        rings_.size() > max_rings_without_circles
            ? broad_phase_.around(view.placement.from(view.time), view.placement.to(view.time))
            : nullptr;
    const CylinderPairs pairs{&block_of(0, bracket.from), &block_of(0, bracket.to), block_stride_, circles};
    NearRings near;
    for (std::size_t first = 0, blocks = blocks_in_use(); first < blocks; first += blocks_per_pass) {
        const std::size_t count =
            cull_bodies(beam, pairs, first, std::min(first + blocks_per_pass, blocks), near);
        for (std::size_t i = 0; i < count; ++i) {
            prefetch(near[i].ring, bracket);
        }
        for (std::size_t i = 0; i < count; ++i) {
            if (i + 1 < count && i < max_ordered) take_nearest(&near[i], near.data() + count);
            const RingTable::Ring& ring = rings_[near[i].ring];
            if (ring.entity == except) continue;
            if (near[i].entry * position_step_m > horizon_m && !ring.has_solids) continue;
            if (!view.overrides.empty() && override_of(view, ring.entity) != nullptr) continue;
            const SamplePair pair = pair_in(near[i].ring, bracket);
            if (HWY_LIKELY(!may_reshape || !pair.reshapes())) visit(pair);
        }
    }
}

void History::for_each_prop_near(const Beam& beam, const View& view, const double& horizon_m,
                                 FunctionRef<void(const SamplePair&)> visit) const {
    props_.grid().for_each_along(beam, horizon_m, [&](std::uint16_t slot) {
        if (const auto pair = place_prop(slot, view)) visit(*pair);
    });
}

void History::for_each_body_near(const Ray& ray, double radius_m, const View& view,
                                 FunctionRef<void(const Body&)> visit) const {
    for_each_candidate_near(ray, radius_m, view, [&](const Candidate& near) { visit(near.body()); });
}

void History::for_each_candidate_near(const Ray& ray, double radius_m, const View& view,
                                      FunctionRef<void(const Candidate&)> visit) const {
    const Beam beam(ray, radius_m);
    const auto take = [&](const SamplePair& pair) {
        visit({rigs_[pair.from->rig], rig_bounds_[pair.from->rig], pair});
    };
    scan(beam, view, EntityId::none, endless, take);
    if (!props_.empty()) for_each_prop_near(beam, view, endless, take);
}

HWY_INLINE Candidate History::candidate_along(const Beam& beam, LayerMask layers,
                                              const SamplePair& pair) const {
    const Rig& rig = rigs_[pair.from->rig];
    const RigBounds& bounds = rig_bounds_[pair.from->rig];
    PartBits capsules = HWY_UNLIKELY(pair.reshapes() || bounds.capsules == 0)
                            ? capsules_on(layers, bounds)
                            : cull_capsules(beam, layers, pair, bounds);
    if (HWY_UNLIKELY(pair.from->has_parts_off != 0))
        capsules = capsules - decode_parts_off(SamplePair::ends_of(*pair.from), rig);
    return {rig, bounds, pair, capsules};
}

HWY_FLATTEN void History::for_each_body_along(const Beam& beam, LayerMask layers, const View& view,
                                              EntityId except,
                                              FunctionRef<double(const Candidate&)> visit) const {
    double horizon_m = endless;
    scan(beam, view, except, horizon_m, [&](const SamplePair& pair) {
        const Candidate candidate = candidate_along(beam, layers, pair);
        if (!candidate.capsules.empty() || candidate.bounds.has_boxes) horizon_m = visit(candidate);
    });
}

void History::for_each_prop_along(const Beam& beam, LayerMask layers, const View& view, EntityId except,
                                  double horizon_m, FunctionRef<double(const Candidate&)> visit) const {
    for_each_prop_near(beam, view, horizon_m, [&](const SamplePair& pair) {
        if (pair.from->entity != except)
            horizon_m = std::min(horizon_m, visit(candidate_along(beam, layers, pair)));
    });
}

}  // namespace hantei
