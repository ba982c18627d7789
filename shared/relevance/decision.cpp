#include <glm/common.hpp>

#include "base/core/run_of.hpp"
#include "shared/relevance/sight_check.hpp"
#include "shared/relevance/snapshot_rules.hpp"

namespace hantei {
namespace {

using Value = RelevanceOverride::Value;

constexpr Millis attacker_time{2000};
/// How often a relevant body is looked at again, and how long it stays relevant after it was in plain sight
/// or heard.
constexpr Millis look_interval{125}, keep_time{250};
/// How many snapshots in a row a lossy link is expected to lose.
constexpr double lost_snapshots = 2;
/// How far an eye can move beyond what its root does, by leaning or crouching.
constexpr double lean_m = 0.25;

}  // namespace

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
        viewer_.has_sudden_reveal_ = false;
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
        const double drawn_s =
            (1 + (viewer_.is_lossy_ ? lost_snapshots : 0)) / static_cast<double>(time.snapshot_hz);
        const double lead_s = std::chrono::duration<double>(lead).count() + drawn_s;
        const double beyond_root_m = lean_m + rules_.snapshots.camera_m;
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

            is_crowd = viewer_.eyes_.size() == viewer_.eye_room_;
            if (is_crowd) continue;
            viewer_.eyes_.push_back({body.track, body.root, body.eye, body.velocity,
                                     body.speed_mps * lead_s + beyond_root_m,
                                     body.climb_mps * lead_s + beyond_root_m, drawn_s});
        }
        if (is_crowd) {
            viewer_.crowd_ = bounds;
        } else if (viewer_.has_proofs_) {
            viewer_.proofs_.resize(
                std::max(viewer_.proofs_.size(), viewer_.eyes_.size() * viewer_.pairs_.size()));
        }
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
                if (relevance_.occluders_ && !bodies_[ring].is_scenery) {
                    if (!may_see(eye, ring)) return;
                    pair_of(ring).seen = viewer_.snapshots_;
                }
                add(ring);
            });
        }
    }

    /// It notes a body that is in range, for the hysteresis.
    bool is_in_range(RingIndex ring, const Vec3& from) {
        if (!range_m_) return true;
        Viewer::Pair& pair = pair_of(ring);
        const bool was_in_range = pair.in_range + 1 >= viewer_.snapshots_;
        if (!is_within(from, bodies_[ring].root, *range_m_ * (was_in_range ? range_hysteresis : 1)))
            return false;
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
        if (is_heard || check.is_in_plain_sight()) {
            pair.kept_until = now + ticks_in(keep_time, rules_.time);
            viewer_.has_sudden_reveal_ |= pair.seen + 1 < viewer_.snapshots_ && check.is_in_plain_sight();
        } else if (!is_kept) {
            const bool was_hidden = proof.eye_track == eye.track;
            if ((was_hidden || !check.is_in_sight_from_aside()) && check.prove_hidden(proof)) return false;
            pair.kept_until = pair.next_look;
        }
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

void Relevance::decide(Viewer& viewer, const Join& player, Nanos rtt, RingSet relevant) {
    Decision(*this, viewer, player, relevant).make(rtt);
}

}  // namespace hantei
