#include "shared/relevance/relevance.hpp"

#include <glm/common.hpp>

#include "base/core/run_of.hpp"
#include "shared/relevance/sight.hpp"
#include "shared/relevance/tick_bodies.hpp"

namespace hantei {
namespace {

using Value = RelevanceOverride::Value;

constexpr std::size_t overrides_per_player = 16;
/// A body that is in range stays so up to this multiple of the distance.
constexpr double hysteresis = 1.1;
constexpr Millis attacker_time{2000};
/// How long a body stays relevant after it may have been seen, and how often one ray renews that.
constexpr Millis keep_time{375}, look_interval{125};
/// No proof is trusted for longer, since a body that passes through a wall leaves it.
constexpr Millis proof_time{1000};
/// How far an eye can move beyond what its root does, by leaning or crouching.
constexpr double lean_m = 0.25;
/// How many snapshot intervals past its own a snapshot's bodies are drawn, if the next is lost.
constexpr double drawn_intervals = 2;
/// How far each party can move before a proof is made again. A wide one fails more often.
struct Margin {
    double level_m, upright_m;
};
constexpr std::array<Margin, 3> margins{{{0.3, 0.15}, {1.2, 0.5}, {3, 1.2}}};
/// The size of what happens at a point, and how far off a wall that is taken to be.
constexpr double event_radius_m = 1, event_clearance_m = 0.05;

bool is_before(const RelevanceOverride& a, const RelevanceOverride& b) {
    return std::pair(a.player, a.entity) < std::pair(b.player, b.entity);
}

/// Nothing if distance does not count.
std::optional<double> range_of(const SnapshotRules& rules) {
    if (rules.relevance == RelevanceRule::everyone) return std::nullopt;
    if (rules.relevance == RelevanceRule::sight) return rules.distance_m;
    return rules.distance_m.value_or(SnapshotRules::default_distance_m);
}

/// How far ahead of a moving party a proof is centred, so that it lasts longer.
Vec3 drift_of(const Vec3& velocity, const Margin& margin) {
    constexpr double most_s = 0.5, most_share = 0.8;
    const double seconds = std::min(most_s, most_share * margin.level_m / (length(velocity) + 1e-9));
    const double most_rise_m = most_share * margin.upright_m / 2;
    return {velocity.x * seconds, std::clamp(velocity.y * seconds, -most_rise_m, most_rise_m),
            velocity.z * seconds};
}

bool is_within(const Vec3& a, const Vec3& b, double distance_m) {
    return length_squared(a - b) <= distance_m * distance_m;
}

double distance_to(const AlignedBox& box, const Vec3& point) {
    return length(point - glm::clamp(point, box.min, box.max));
}

/// Rounded down, but at least 1.
std::int64_t ticks_in(Millis span, const TimeRules& time) {
    return std::max<std::int64_t>(span.count() * time.tick_rate.hz / 1000, 1);
}

}  // namespace

/// Whether one eye may see one body in this snapshot.
class Relevance::SightCheck {
public:
    SightCheck(const Relevance& relevance, const Viewer::Eye& eye, const TickBody& body)
        : relevance_(relevance),
          eye_(eye),
          body_(body),
          travel_m_(body.speed_mps * drawn_intervals /
                    static_cast<double>(relevance.game_.rules.time.snapshot_hz)) {}

    /// Whether the places that both can reach are still among those of the proof.
    [[nodiscard]] bool is_covered_by(const Viewer::Proof& proof) const {
        const auto stays = [&](const Viewer::Point& then, const Vec3& now, double wider_m, double taller_m) {
            const Vec3 moved = now - Vec3{then[0], then[1], then[2]};
            const double room_m = margins[proof.margin].level_m - wider_m;
            return room_m >= 0 && moved.x * moved.x + moved.z * moved.z <= room_m * room_m &&
                   std::abs(moved.y) + taller_m <= margins[proof.margin].upright_m;
        };
        const double further_m = eye_.reach_m - proof.eye_reach_m;
        return proof.eye_track == eye_.track && relevance_.tick_ < proof.expires &&
               body_.through_walls.size() <= proof.points_through_walls &&
               (!proof.needs_boxes || proof.boxes_version == relevance_.bodies_->boxes_version()) &&
               stays(proof.eye, eye_.position, further_m, further_m) &&
               stays(proof.target, body_.centre, body_.radius_m + travel_m_ - proof.target_radius_m,
                     body_.half_height_m - proof.target_half_height_m);
    }

    /// One ray, to the upper body.
    [[nodiscard]] bool is_in_plain_sight() const {
        const SightLine line{eye_.position, body_.centre + Vec3{0, 0.6 * body_.half_height_m, 0}};
        return !relevance_.occluders_->blocks(line) &&
               !relevance_.occluders_->blocks(line, relevance_.bodies_->boxes_near(line, 0));
    }

    /// Returns whether the body is hidden, and if so renews the proof.
    bool prove_hidden(Viewer::Proof& proof) const {
        proof.eye_track = 0;
        const std::size_t first = std::exchange(proof.next_margin, 0);
        const TickBodies::Boxes boxes = relevance_.bodies_->boxes_near(
            {eye_.position, body_.centre},
            margins[first].level_m +
                std::max(eye_.reach_m, body_.radius_m + body_.half_height_m + travel_m_));
        for (std::size_t margin = first + 1; margin-- > 0;) {
            const Cover cover = cover_with(margins[margin], boxes);
            if (cover == Cover::none) continue;
            proof = {.eye_track = eye_.track,
                     .expires = relevance_.tick_ + ticks_in(proof_time, relevance_.game_.rules.time),
                     .eye = to_floats(eye_.position + drift_of(eye_.velocity, margins[margin])),
                     .target = to_floats(body_.centre + drift_of(body_.velocity, margins[margin])),
                     .eye_reach_m = static_cast<float>(eye_.reach_m),
                     .target_radius_m = static_cast<float>(body_.radius_m + travel_m_),
                     .target_half_height_m = static_cast<float>(body_.half_height_m),
                     .boxes_version = relevance_.bodies_->boxes_version(),
                     .needs_boxes = cover == Cover::movable,
                     .margin = static_cast<std::uint8_t>(margin),
                     .next_margin = static_cast<std::uint8_t>(
                         margin == first ? std::min(margin + 1, margins.size() - 1) : margin),
                     .points_through_walls = static_cast<std::uint8_t>(body_.through_walls.size())};
            return true;
        }
        return false;
    }

private:
    [[nodiscard]] Cover cover_with(const Margin& margin, MovableBoxes boxes) const {
        const Reach eye{eye_.position, eye_.reach_m + margin.level_m, 0, eye_.reach_m + margin.upright_m,
                        drift_of(eye_.velocity, margin)};
        const Vec3 drift = drift_of(body_.velocity, margin);
        Cover cover = find_cover(*relevance_.occluders_, boxes, eye,
                                 {body_.centre, body_.radius_m + travel_m_ + margin.level_m,
                                  body_.half_height_m, travel_m_ + margin.upright_m, drift});
        for (const Vec3& point : body_.through_walls) {
            if (cover == Cover::none) break;
            const Cover of_point =
                find_cover(*relevance_.occluders_, boxes, eye,
                           {point, travel_m_ + margin.level_m, 0, margin.upright_m, drift});
            if (of_point != Cover::level) cover = of_point;
        }
        return cover;
    }

    const Relevance& relevance_;
    const Viewer::Eye& eye_;
    const TickBody& body_;
    /// How far the body can move while this snapshot is drawn.
    double travel_m_;
};

/// One call of `decide`.
class Relevance::Decision {
public:
    Decision(Relevance& relevance, Viewer& viewer, const Join& player, RingSet relevant)
        : relevance_(relevance),
          bodies_(*relevance.bodies_),
          rules_(relevance.game_.rules),
          range_m_(range_of(rules_.snapshots)),
          viewer_(viewer),
          player_(player),
          relevant_(relevant),
          marks_(relevance.marks_),
          own_(relevance.rings_) {}

    void make(Nanos rtt) {
        ++viewer_.snapshots_;
        relevant_.fill(false);
        std::ranges::fill(marks_, 0);
        find_own_bodies();
        viewer_.crowd_.reset();
        if (!own_.empty()) place_eyes(rtt);
        for_each_override(Value::never, [&](RingIndex ring) {
            if ((marks_[ring] & own) == 0) marks_[ring] |= banned;
        });
        for_each_override(Value::always, [&](RingIndex ring) { add_urgent(ring); });
        const std::size_t own_count = own_.size();
        add_families();
        own_.resize(own_count);

        if (rules_.snapshots.relevance == RelevanceRule::sight) {
            add_team_mates();
            add_attackers();
        }
        if (rules_.snapshots.relevance == RelevanceRule::everyone || viewer_.crowd_) {
            add_all_in_range();
        } else {
            add_by_eyes();
        }
    }

private:
    enum Mark : std::uint8_t { own = 1, banned = 2, added = 4, in_family = 8 };

    void find_own_bodies() {
        own_.clear();
        const auto take = [&](RingIndex ring) {
            if (ring == no_ring || (marks_[ring] & own) != 0) return;
            marks_[ring] |= own | in_family;
            own_.push_back(ring);
        };
        for (const EntityRange& range : player_.entities) {
            if (range.count <= bodies_.present().size()) {
                for (std::uint32_t i = 0; i < range.count; ++i) {
                    take(bodies_.find(EntityId{range.first + i}));
                }
                continue;
            }
            for (const RingIndex ring : bodies_.present()) {
                if (range.contains(bodies_[ring].head.entity)) take(ring);
            }
        }
    }

    void place_eyes(Nanos rtt) {
        const TimeRules& time = rules_.time;
        const Nanos lead = std::clamp<Nanos>(rtt, Nanos(0), time.max_rewind) + time.interpolation +
                           player_.pose_delay + rules_.snapshots.look_ahead;
        const double lead_s =
            std::chrono::duration<double>(lead).count() + 1 / static_cast<double>(time.snapshot_hz);
        // A door or a carried shield is no place to look from, unless the player has nothing else.
        const auto can_look = [&](RingIndex ring) {
            const TickBody& body = bodies_[ring];
            return !relevance_.game_.rigs[body.head.rig].capsules.empty() ||
                   (!body.is_scenery && body.parent == no_ring);
        };
        const bool takes_all =
            rules_.snapshots.relevance != RelevanceRule::sight || std::ranges::none_of(own_, can_look);

        viewer_.eyes_.clear();
        viewer_.teams_.clear();
        bool is_crowd = false;
        AlignedBox bounds{bodies_[own_[0]].root, bodies_[own_[0]].root};
        for (const RingIndex ring : own_) {
            const TickBody& body = bodies_[ring];
            bounds = {glm::min(bounds.min, body.root), glm::max(bounds.max, body.root)};
            if (body.head.team != 0 && std::ranges::count(viewer_.teams_, body.head.team) == 0)
                viewer_.teams_.push_back(body.head.team);
            if (!takes_all && !can_look(ring)) continue;
            const double reach_m = body.speed_mps * lead_s + lean_m + rules_.snapshots.camera_m;
            is_crowd |= !viewer_.eyes_.push_back({body.track, body.root, body.eye, body.velocity, reach_m});
        }
        if (is_crowd) viewer_.crowd_ = bounds;
    }

    template <typename Visit>
    void for_each_override(Value value, const Visit& visit) const {
        for (const PlayerId player : {PlayerId::host, player_.player}) {
            const auto [first, last] = run_of(relevance_.overrides_, player, &RelevanceOverride::player);
            for (const RelevanceOverride& given : std::span(first, last)) {
                if (given.value != value || relevance_.override_for(player_.player, given.entity) != value)
                    continue;
                if (const RingIndex ring = bodies_.find(given.entity); ring != no_ring) visit(ring);
            }
        }
    }

    /// Adds the body and its ancestors, but none that the host has banned. A banned body brings no others.
    void add(RingIndex ring) {
        for (; ring != no_ring && (marks_[ring] & (added | banned)) == 0; ring = bodies_[ring].parent) {
            marks_[ring] |= added;
            relevant_.add(ring);
        }
    }

    void add_urgent(RingIndex ring) {
        add(ring);
        // The walk ends in a loop of parents too, since it stops at a body that it has marked.
        for (; ring != no_ring && pair_of(ring).urgent != viewer_.snapshots_; ring = bodies_[ring].parent) {
            pair_of(ring).urgent = viewer_.snapshots_;
        }
    }

    /// Breadth first from the player's own bodies. It appends their descendants to `own_`.
    void add_families() {
        for (std::size_t next = 0; next < own_.size(); ++next) {
            add_urgent(own_[next]);
            for (RingIndex child = bodies_[own_[next]].first_child; child != no_ring;
                 child = bodies_[child].next_sibling) {
                if ((marks_[child] & in_family) == 0) own_.push_back(child);
                marks_[child] |= in_family;
            }
        }
    }

    void add_team_mates() {
        for (const std::uint8_t team : viewer_.teams_) {
            for (RingIndex ring = bodies_.first_in_team(team); ring != no_ring;
                 ring = bodies_[ring].next_in_team) {
                add(ring);
            }
        }
    }

    void add_attackers() {
        auto& attackers = viewer_.attackers_;
        for (std::size_t i = attackers.size(); i-- > 0;) {
            Viewer::Attacker& attacker = attackers[i];
            if (!attacker.until) attacker.until = relevance_.tick_ + ticks_in(attacker_time, rules_.time);
            const RingIndex ring = bodies_.find(attacker.entity);
            if (ring != no_ring && !attacker.head) attacker.head = bodies_[ring].head;
            if (relevance_.tick_ >= *attacker.until ||
                (ring != no_ring && !is_root_continuous(*attacker.head, bodies_[ring].head))) {
                attackers.erase(&attacker);
            } else if (ring != no_ring) {
                add_urgent(ring);
            }
        }
    }

    void add_all_in_range() {
        for (const RingIndex ring : bodies_.present()) {
            const auto is_near = [&](RingIndex mine) { return is_in_range(ring, bodies_[mine].root); };
            if (!range_m_ || std::ranges::any_of(own_, is_near)) add(ring);
        }
    }

    void add_by_eyes() {
        if (viewer_.eyes_.empty() && !range_m_) {
            for (const RingIndex ring : bodies_.present()) {
                if (bodies_[ring].is_scenery) add(ring);
            }
        }
        for (std::size_t eye = 0; eye < viewer_.eyes_.size(); ++eye) {
            const Vec3& root = viewer_.eyes_[eye].root;
            bodies_.for_each_near(root, [&](RingIndex ring) {
                if ((marks_[ring] & (added | banned)) != 0 || !is_in_range(ring, root)) return;
                if (!relevance_.occluders_ || bodies_[ring].is_scenery || may_see(eye, ring)) add(ring);
            });
        }
    }

    /// It notes a body that is in range, for the hysteresis.
    bool is_in_range(RingIndex ring, const Vec3& from) {
        if (!range_m_) return true;
        Viewer::Pair& pair = pair_of(ring);
        const bool was_in_range = pair.in_range + 1 >= viewer_.snapshots_;
        if (!is_within(from, bodies_[ring].root, *range_m_ * (was_in_range ? hysteresis : 1))) return false;
        pair.in_range = viewer_.snapshots_;
        return true;
    }

    bool may_see(std::size_t eye_index, RingIndex ring) {
        const Tick now = relevance_.tick_;
        Viewer::Pair& pair = pair_of(ring);
        if (now < pair.next_look && now < pair.kept_until) return true;
        const Viewer::Eye& eye = viewer_.eyes_[eye_index];
        Viewer::Proof& proof = viewer_.proofs_[eye_index * viewer_.pairs_.size() + ring];
        const SightCheck check(relevance_, eye, bodies_[ring]);
        const bool is_heard = is_within(eye.root, bodies_[ring].root, rules_.snapshots.earshot_m);
        const bool is_kept = now < pair.kept_until;
        if (!is_heard && !is_kept && check.is_covered_by(proof)) return false;

        pair.next_look = now + ticks_in(look_interval, rules_.time);
        if (!is_heard && !check.is_in_plain_sight()) {
            if (is_kept) return true;
            if (check.prove_hidden(proof)) return false;
        }
        pair.kept_until = now + ticks_in(keep_time, rules_.time);
        return true;
    }

    /// What was remembered of an earlier body in the ring, or of this one before a teleport, is dropped.
    Viewer::Pair& pair_of(RingIndex ring) {
        Viewer::Pair& pair = viewer_.pairs_[ring];
        if (pair.track == bodies_[ring].track) return pair;
        for (std::size_t at = ring; at < viewer_.proofs_.size(); at += viewer_.pairs_.size()) {
            viewer_.proofs_[at] = {};
        }
        return pair = {.track = bodies_[ring].track};
    }

    const Relevance& relevance_;
    const TickBodies& bodies_;
    const Rules& rules_;
    std::optional<double> range_m_;
    Viewer& viewer_;
    const Join& player_;
    RingSet relevant_;
    std::vector<std::uint8_t>& marks_;
    std::vector<RingIndex>& own_;
};

Viewer::Viewer(const Game& game)
    : pairs_(game.rules.max_bodies),
      proofs_(game.rules.snapshots.relevance == RelevanceRule::sight ? max_eyes * pairs_.size() : 0) {}

void Viewer::clear() {
    eyes_.clear();
    teams_.clear();
    crowd_.reset();
    attackers_.clear();
    std::ranges::fill(pairs_, Pair{});
}

Relevance::Relevance(const Game& game) : game_(game) {}
Relevance::Relevance(Relevance&&) noexcept = default;
Relevance::~Relevance() = default;

void Relevance::reserve_overrides() {
    overrides_.reserve(overrides_per_player * game_.rules.max_players + game_.rules.max_bodies);
}

void Relevance::reserve() {
    if (bodies_) return;
    const Rules& rules = game_.rules;
    reserve_overrides();
    marks_.resize(rules.max_bodies);
    rings_.reserve(rules.max_bodies);
    if (rules.snapshots.relevance == RelevanceRule::sight) occluders_ = std::make_unique<Occluders>(game_);
    std::optional<double> range_m = range_of(rules.snapshots);
    if (range_m) *range_m *= hysteresis;
    bodies_ = std::make_unique<TickBodies>(game_, occluders_.get(), range_m);
}

bool Relevance::can_hide() const {
    return game_.rules.snapshots.relevance != RelevanceRule::everyone ||
           std::ranges::count(overrides_, Value::never, &RelevanceOverride::value) > 0;
}

bool Relevance::set(const RelevanceOverride& given) {
    const auto at = std::ranges::lower_bound(overrides_, given, is_before);
    const bool is_known = at != overrides_.end() && !is_before(given, *at);
    if (given.value == Value::by_rules) {
        if (is_known) overrides_.erase(at);
    } else if (is_known) {
        *at = given;
    } else {
        if (overrides_.size() == overrides_.capacity()) return false;
        overrides_.insert(at, given);
    }
    return true;
}

void Relevance::forget_overrides(PlayerId player) {
    std::erase_if(overrides_, [player](const RelevanceOverride& given) { return given.player == player; });
}

Value Relevance::override_for(PlayerId player, EntityId entity) const {
    for (const PlayerId whose : {player, PlayerId::host}) {
        const auto at = std::ranges::lower_bound(overrides_, RelevanceOverride{whose, entity}, is_before);
        if (at != overrides_.end() && at->player == whose && at->entity == entity) return at->value;
    }
    return Value::by_rules;
}

void Relevance::begin_snapshot(const History& history, Tick tick) {
    history_ = &history;
    tick_ = tick;
    bodies_->read(history, tick);
}

void Relevance::decide(Viewer& viewer, const Join& player, Nanos rtt, RingSet relevant) {
    Decision(*this, viewer, player, relevant).make(rtt);
}

float Relevance::rank(const Viewer& viewer, const Join& player, std::size_t ring) const {
    const TickBody& body = (*bodies_)[ring];
    if (owns(player.entities, body.head.entity)) return 0;
    double nearest_m = viewer.eyes_.empty() ? 0 : HUGE_VAL;
    for (const Viewer::Eye& eye : viewer.eyes_) {
        nearest_m = std::min(nearest_m, length(body.root - eye.root));
    }
    // Urgent bodies rank from 1 to 2 and the rest from 2 up, each by distance.
    const bool is_urgent = viewer.pairs_[ring].urgent == viewer.snapshots_;
    return static_cast<float>(is_urgent ? 1 + nearest_m / (nearest_m + 100) : 2 + nearest_m);
}

bool Relevance::note_attacker(Viewer& viewer, PlayerId player, EntityId attacker) {
    if (const Value value = override_for(player, attacker); value != Value::by_rules)
        return value == Value::always;
    const RelevanceRule rule = game_.rules.snapshots.relevance;
    if (rule != RelevanceRule::sight) return rule == RelevanceRule::everyone;
    auto& attackers = viewer.attackers_;
    const auto* known = std::ranges::find(attackers, attacker, &Viewer::Attacker::entity);
    if (known != attackers.end() || attackers.full())
        attackers.erase(known != attackers.end() ? known : attackers.begin());
    const PoseHead* head = history_ ? history_->newest_head(attacker) : nullptr;
    attackers.push_back({attacker, head ? std::optional(*head) : std::nullopt, std::nullopt});
    return true;
}

bool Relevance::is_relevant(const Viewer& viewer, const Vec3& point) const {
    const SnapshotRules& rules = game_.rules.snapshots;
    if (rules.relevance == RelevanceRule::everyone) return true;
    const double range_m = range_of(rules).value_or(HUGE_VAL);
    if (viewer.crowd_) return distance_to(*viewer.crowd_, point) <= range_m;
    return std::ranges::any_of(viewer.eyes_, [&](const Viewer::Eye& eye) {
        if (!is_within(eye.root, point, range_m)) return false;
        if (!occluders_ || is_within(eye.root, point, rules.earshot_m) ||
            !occluders_->blocks({eye.position, point}))
            return true;
        const auto may_see = [&](const Vec3& place) {
            return find_cover(*occluders_, {}, {eye.position, eye.reach_m, 0, eye.reach_m},
                              {place, event_radius_m, 0, event_radius_m}) == Cover::none;
        };
        // A point on a surface could be on either side of it.
        const auto wall = game_.level.nearest({point, point, 0}, event_clearance_m / 2);
        if (!wall) return may_see(point);
        return may_see(point + wall->normal * event_clearance_m) ||
               may_see(point - wall->normal * event_clearance_m);
    });
}

}  // namespace hantei
