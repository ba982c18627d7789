#include "shared/relevance/tick_bodies.hpp"

#include <bit>

#include "shared/relevance/sight.hpp"
#include "shared/relevance/snapshot_rules.hpp"

namespace hantei {
namespace {

/// A box hides bodies once it has stood still for this long.
constexpr Millis settle_time{500};
/// Speeds are measured over at least this long, about as far as the look-ahead goes. That evens out the
/// jitter of poses that come from players.
constexpr Millis timing_interval{125};
/// A longer chain of parents is taken for a loop.
constexpr int max_family_depth = 16;

/// FNV-1a of what places a pose's parts.
std::uint64_t hash_of(const PoseView& pose) {
    std::uint64_t hash = 0xcbf29ce484222325;
    const auto mix = [&](std::int64_t value) {
        hash = (hash ^ static_cast<std::uint64_t>(value)) * 0x100000001b3;
    };
    const PoseHead& head = pose.head;
    for (const std::int64_t value : std::initializer_list<std::int64_t>{
             head.position.x, head.position.y, head.position.z, head.rotation.x, head.rotation.y,
             head.rotation.z, head.rotation.w, head.scale, head.rig,
             static_cast<std::int64_t>(head.entity)}) {
        mix(value);
    }
    std::ranges::for_each(pose.ends, mix);
    return hash;
}

/// A larger body moves faster, but a smaller one no slower.
double speed_scale_of(const PoseHead& head) {
    return std::max(static_cast<double>(head.scale) / unit_scale, 1.0);
}

bool is_dead(const PoseHead& head) {
    return (head.flags & pose_flags::dead) != 0;
}

constexpr double diagonal = 0.7071067811865476;
constexpr std::array<Vec3, 8> compass{{{1, 0, 0},
                                       {diagonal, 0, diagonal},
                                       {0, 0, 1},
                                       {-diagonal, 0, diagonal},
                                       {-1, 0, 0},
                                       {-diagonal, 0, -diagonal},
                                       {0, 0, -1},
                                       {diagonal, 0, -diagonal}}};

/// The spheres whose hull holds a body: its capsules' ends and its boxes' corners, in world space.
using Hull = FixedVector<Sphere, 2 * max_capsules_per_rig + 8 * max_boxes_per_rig>;

[[gnu::flatten]] void find_hull(const Body& body, Hull& hull) {
    for (const std::uint8_t index : body.capsules(~LayerMask{0})) {
        const Capsule capsule = body.local_capsule(index);
        hull.push_back({body.to_world(capsule.a), capsule.radius});
        hull.push_back({body.to_world(capsule.b), capsule.radius});
    }
    for (const std::uint8_t index : body.boxes()) {
        const OrientedBox box = body.box(index);
        for (const double x : {-1, 1}) {
            for (const double y : {-1, 1}) {
                for (const double z : {-1, 1}) {
                    hull.push_back({box.centre + box.axes.to_world(box.half_size * Vec3{x, y, z}), 0});
                }
            }
        }
    }
    if (hull.empty()) hull.push_back({body.position(), 0});
}

struct Interval {
    double low = HUGE_VAL, high = -HUGE_VAL;

    void add(double middle, double radius) {
        low = std::min(low, middle - radius);
        high = std::max(high, middle + radius);
    }
    [[nodiscard]] double reach_from(double place) const { return std::max(high - place, place - low); }
};

/// How far a hull extends along the axes and the two level diagonals, and how high its spheres' centres lie.
struct Outline {
    Interval x, y, z, sum, difference, centres;

    explicit Outline(const Hull& hull) {
        for (const auto& [centre, radius_m] : hull) {
            x.add(centre.x, radius_m);
            y.add(centre.y, radius_m);
            z.add(centre.z, radius_m);
            sum.add((centre.x + centre.z) * diagonal, radius_m);
            difference.add((centre.x - centre.z) * diagonal, radius_m);
            centres.add(centre.y, 0);
        }
    }

    /// Of an upright cylinder that holds it: the circle around the regular octagon that does.
    [[nodiscard]] double radius_about(const Vec3& centre) const {
        constexpr double cos_22_5_degrees = 0.9238795325112867;
        return std::max({x.reach_from(centre.x), z.reach_from(centre.z),
                         sum.reach_from((centre.x + centre.z) * diagonal),
                         difference.reach_from((centre.x - centre.z) * diagonal)}) /
               cos_22_5_degrees;
    }
};

}  // namespace

TickBodies::TickBodies(const Game& game, const Occluders* occluders, std::optional<double> range_m)
    : game_(game),
      occluders_(occluders),
      range_m_(range_m),
      settle_ticks_(game.rules.time.tick_rate.duration(settle_time).fractions / fractions_per_tick),
      bodies_(game.rules.max_bodies),
      top_speeds_(game.rigs.size()),
      cells_(range_m ? std::bit_ceil(std::size_t{4} * game.rules.max_bodies) : 0) {
    present_.reserve(bodies_.size());
}

void TickBodies::read(const History& history, Tick tick) {
    const bool has_restarted = &history != history_ || tick <= tick_;
    history_ = &history;
    tick_ = tick;
    for (const RingIndex ring : present_) {
        TickBody& body = bodies_[ring];
        body.is_present =
            ring < history.ring_count() && history.presence(tick, std::size_t{ring}) == Presence::present;
        if (!body.is_present && std::exchange(body.is_occluder, false)) ++boxes_version_;
    }
    present_.clear();
    teams_.fill(no_ring);
    std::ranges::fill(cells_, no_ring);
    for (RingIndex ring = 0; ring < std::min(history.ring_count(), bodies_.size()); ++ring) {
        if (history.presence(tick, std::size_t{ring}) == Presence::present) read_body(ring, has_restarted);
    }
    link_families();
    if (occluders_) find_occluders();
}

void TickBodies::read_body(RingIndex ring, bool has_restarted) {
    const PoseHead& head = history_->head(tick_, std::size_t{ring});
    TickBody& body = bodies_[ring];
    const Vec3 root = decode(head.position);
    body.velocity = (root - body.root) * static_cast<double>(game_.rules.time.snapshot_hz);
    if (has_restarted || !body.is_present || body.head.entity != head.entity ||
        !is_root_continuous(body.head, head)) {
        body.track = ++tracks_;
        body.velocity = Vec3(0);
        body.still_since = body.timed_at = tick_;
        body.timed_root = root;
    }
    body.head = head;
    body.is_present = true;
    body.is_scenery = true;
    body.root = root;
    body.first_child = no_ring;
    body.next_in_team = std::exchange(teams_[head.team], ring);
    if (range_m_) body.next_in_cell = std::exchange(cells_[cell_of(body.root)], ring);
    present_.push_back(ring);
}

void TickBodies::link_families() {
    for (const RingIndex ring : present_) {
        TickBody& body = bodies_[ring];
        body.parent = find(body.head.parent);
        if (body.parent != no_ring) body.next_sibling = std::exchange(bodies_[body.parent].first_child, ring);
    }
    for (const RingIndex ring : present_) {
        const TickBody& body = bodies_[ring];
        const bool is_orphan = body.head.parent != EntityId::none && body.parent == no_ring &&
                               !history_->props().slot_of(body.head.parent);
        if (is_orphan || body.head.team != 0 || !game_.rigs[body.head.rig].capsules.empty())
            bodies_[top_of_family(ring)].is_scenery = false;
    }
    for (const RingIndex ring : present_) {
        const TickBody& top = bodies_[top_of_family(ring)];
        bodies_[ring].is_scenery = top.is_scenery && top.parent == no_ring;
    }
}

RingIndex TickBodies::top_of_family(RingIndex ring) const {
    for (int depth = 0; depth < max_family_depth && bodies_[ring].parent != no_ring; ++depth) {
        ring = bodies_[ring].parent;
    }
    return ring;
}

void TickBodies::find_occluders() {
    if (std::exchange(props_, history_->props().cursor()) != history_->props().cursor()) ++boxes_version_;
    has_occluders_ = !history_->props().empty();
    for (const RingIndex ring : present_) {
        TickBody& body = bodies_[ring];
        const PoseView pose = history_->sample(tick_, std::size_t{ring});
        time_speed(body);
        measure(body, pose);
        const std::uint64_t hash = body.is_scenery ? hash_of(pose) : 0;
        if (std::exchange(body.pose_hash, hash) != hash) body.still_since = tick_;
        const bool is_occluder =
            body.is_scenery && !is_dead(body.head) && tick_ - body.still_since >= settle_ticks_;
        if (std::exchange(body.is_occluder, is_occluder) && !is_occluder) ++boxes_version_;
        has_occluders_ |= is_occluder;
    }
}

void TickBodies::time_speed(TickBody& body) {
    const TimeRules& time = game_.rules.time;
    const std::int64_t ticks = tick_ - body.timed_at;
    const bool is_carried = body.head.parent != EntityId::none;
    if (!is_carried && ticks < ticks_in(timing_interval, time)) return;
    const Vec3 way = body.root - std::exchange(body.timed_root, body.root);
    body.timed_at = tick_;
    if (is_carried) return;
    const double seconds = static_cast<double>(ticks) / static_cast<double>(time.tick_rate.hz);
    top_speeds_[body.head.rig].add(way / (seconds * speed_scale_of(body.head)), seconds);
}

Speeds TickBodies::speeds_of(const TickBody& body) const {
    const double scale = speed_scale_of(body.head);
    double limit_mps = game_.rigs[body.head.rig].limits.speed_mps;
    if (body.head.parent == EntityId::none) {
        const Speeds speeds = top_speeds_[body.head.rig].expected(body.velocity / scale, limit_mps);
        return {speeds.level_mps * scale, speeds.upright_mps * scale};
    }
    // A rider moves as fast as what it rides can.
    limit_mps *= scale;
    RingIndex carrier = body.parent;
    for (int depth = 0; depth < max_family_depth && carrier != no_ring;
         ++depth, carrier = bodies_[carrier].parent) {
        limit_mps = std::max(limit_mps, game_.rigs[bodies_[carrier].head.rig].limits.speed_mps);
    }
    return {limit_mps, limit_mps};
}

void TickBodies::measure(TickBody& entry, const PoseView& pose) const {
    const Body body(game_.rigs[pose.head.rig], pose, pose, 0);
    Hull hull;
    find_hull(body, hull);
    const Outline outline(hull);
    const auto [x, y, z] = std::tie(outline.x, outline.y, outline.z);
    const Vec3 half_size = Vec3{x.high - x.low, y.high - y.low, z.high - z.low} * 0.5;
    entry.centre = Vec3{x.low, y.low, z.low} + half_size;
    entry.radius_m = std::min(length({half_size.x, 0, half_size.z}), outline.radius_about(entry.centre));
    entry.half_height_m = half_size.y;
    entry.eye = body.rig().capsules.empty() ? entry.centre : body.eye();
    const Speeds speeds = speeds_of(entry);
    entry.speed_mps = speeds.level_mps;
    entry.climb_mps = speeds.upright_mps;
    entry.through_walls.clear();
    // Every line below lies in this box, and most bodies stand clear of all walls.
    const AlignedBox around{{x.low - poke_m, std::min(outline.centres.low, entry.centre.y), z.low - poke_m},
                            {x.high + poke_m, y.high, z.high + poke_m}};
    if (entry.is_scenery || !occluders_->may_touch(around)) return;
    // A head that leans into a wall leaves its camera on the body's side.
    if (const Vec3 to_eye = entry.eye - entry.centre; length(to_eye) > 0)
        entry.eye = moved(*occluders_, entry.centre, normalised(to_eye), length(to_eye));
    for (const Vec3& way : compass) {
        const Sphere outermost = std::ranges::max(hull, {}, [&](const Sphere& end) {
            return end.centre.x * way.x + end.centre.z * way.z + end.radius;
        });
        const Vec3 point = outermost.centre + way * (outermost.radius + poke_m);
        const auto is_beside = [&](const Vec3& other) { return !occluders_->blocks({other, point}); };
        if (occluders_->blocks({entry.centre, point}) && std::ranges::none_of(entry.through_walls, is_beside))
            entry.through_walls.push_back(point);
    }
}

RingIndex TickBodies::find(EntityId entity) const {
    const auto ring = history_ && entity != EntityId::none ? history_->ring_of(entity) : std::nullopt;
    const bool is_present =
        ring && *ring < bodies_.size() && bodies_[*ring].is_present && bodies_[*ring].head.entity == entity;
    return is_present ? static_cast<RingIndex>(*ring) : no_ring;
}

std::size_t TickBodies::cell_of(const Vec3& point, int step_x, int step_z) const {
    const auto index = [&](double metres, int step) {
        return static_cast<std::uint64_t>(static_cast<std::int64_t>(std::floor(metres / *range_m_)) + step);
    };
    const std::uint64_t hash =
        index(point.x, step_x) * 0x9e3779b97f4a7c15 + index(point.z, step_z) * 0xc2b2ae3d27d4eb4f;
    return hash >> 32 & (cells_.size() - 1);
}

void TickBodies::for_each_near(const Vec3& point, FunctionRef<void(RingIndex)> visit) const {
    if (!range_m_) {
        std::ranges::for_each(present_, visit);
        return;
    }
    for (int x = -1; x <= 1; ++x) {
        for (int z = -1; z <= 1; ++z) {
            for (RingIndex ring = cells_[cell_of(point, x, z)]; ring != no_ring;
                 ring = bodies_[ring].next_in_cell) {
                visit(ring);
            }
        }
    }
}

TickBodies::Boxes TickBodies::boxes_near(const SightLine& line, double radius_m) const {
    Boxes boxes;
    const double distance_m = length(line.target - line.eye);
    if (!has_occluders_ || distance_m <= 0) return boxes;
    const auto has_settled = [&](const Candidate& near) {
        if (!near.rig.is_prop) {
            const RingIndex ring = find(near.state().entity);
            return ring != no_ring && bodies_[ring].is_occluder;
        }
        // The newest change counts even if it is for a later tick.
        const auto change = history_->props().find(near.state().entity);
        return change && tick_ - change->tick >= settle_ticks_ && !is_dead(near.state());
    };
    const Ray ray{line.eye, (line.target - line.eye) / distance_m, distance_m};
    history_->for_each_candidate_near(ray, radius_m, {MatchTime::at(tick_), {}, {}},
                                      [&](const Candidate& near) {
                                          if (!near.bounds.has_boxes || boxes.full() || !has_settled(near))
                                              return;
                                          const Body body = near.body();
                                          for (const std::uint8_t index : body.boxes()) {
                                              if (occluders_->is_opaque(near.rig.boxes[index].material))
                                                  boxes.push_back(body.box(index));
                                          }
                                      });
    return boxes;
}

}  // namespace hantei
