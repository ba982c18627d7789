#pragma once

#include <memory>
#include <vector>

#include "shared/game/game.hpp"
#include "shared/history/ring_set.hpp"
#include "shared/match/input.hpp"
#include "shared/relevance/cover.hpp"
#include "shared/relevance/override.hpp"

namespace hantei {

/// What is remembered of one player from snapshot to snapshot. It allocates only when it is made, and
/// in `reserve_eyes`.
class Viewer {
public:
    explicit Viewer(const Game& game);
    /// A copy would not have the reserve.
    Viewer(Viewer&&) noexcept = default;

    /// Makes room to look from this many bodies, up to a limit. A player who has more is served by distance.
    void reserve_eyes(std::int64_t bodies);
    /// Starts to load what the next `decide` reads, for the first few bodies.
    void prefetch() const;
    /// Forgets all times, because the match's ticks have started over.
    void clear();
    /// On a link that loses snapshots, each must look further ahead, since it may stand in for the next ones.
    void set_lossy(bool is_lossy) { is_lossy_ = is_lossy; }
    /// Whether the last snapshot brought a body that was in plain sight at once, as after a teleport. If that
    /// snapshot is lost, the body pops in.
    [[nodiscard]] bool has_sudden_reveal() const { return has_sudden_reveal_; }

private:
    friend class Relevance;

    static constexpr std::size_t least_eyes = 4, max_eyes = 64;
    using Point = std::array<float, 3>;

    struct Eye {
        /// The body's `TickBody::track`.
        std::uint64_t track;
        Vec3 root, position, velocity;
        /// How far the eye or the camera can be from `position` while this snapshot is drawn, in metres:
        /// along the ground, and up or down.
        double reach_m, climb_m;
        /// For how long after its own time this snapshot may be drawn, in seconds.
        double drawn_s;
    };

    /// The places between which sight was last shown to be blocked. Lengths are in metres.
    struct Proof {
        /// Of the eye's body. Zero if there is no proof.
        std::uint64_t eye_track = 0;
        Tick expires;
        Point eye{}, target{};
        /// These include how far each can move.
        float eye_reach_m = 0, eye_climb_m = 0, target_radius_m = 0, target_half_height_m = 0;
        std::uint32_t boxes_version = 0;
        /// It outlasts the proof, since the next is likely to be of the same kind.
        Cover cover = Cover::none;
        /// Which of the margins it has, and which the next proof tries first.
        std::uint8_t margin = 0, next_margin = 2;
        std::uint8_t points_through_walls = 0;
    };

    /// What is remembered of one body.
    struct Pair {
        /// The rest is about the body with this `TickBody::track`.
        std::uint64_t track = 0;
        /// The last snapshots, by `Viewer::snapshots_`, in which it was in range, was urgent, and may have
        /// been seen.
        std::uint64_t in_range = 0, urgent = 0, seen = 0;
        /// It is relevant before `kept_until`, and not looked at before `next_look`.
        Tick kept_until, next_look;
    };

    struct Attacker {
        EntityId entity;
        /// Its pose when it attacked, or else in the first snapshot to have it.
        std::optional<PoseHead> head;
        /// The next snapshot sets it.
        std::optional<Tick> until;
    };

    /// Counts the calls of `decide`, from 2 so that a new pair was not in range in the one before.
    std::uint64_t snapshots_ = 1;
    bool is_lossy_ = false, has_sudden_reveal_ = false;
    /// How many eyes there is room for, and whether each needs proofs.
    std::size_t eye_room_ = 0;
    bool has_proofs_;
    /// These two stay as they were while the player has no body.
    std::vector<Eye> eyes_;
    FixedVector<std::uint8_t, 255> teams_;
    /// The bounds of the roots of its bodies, if it has more eyes than fit.
    std::optional<AlignedBox> crowd_;
    /// The latest is last.
    FixedVector<Attacker, 32> attackers_;
    /// By ring.
    std::vector<Pair> pairs_;
    /// By eye, then ring. It grows within its reserve as eyes appear, so the rest is never touched.
    std::vector<Proof> proofs_;
};

class Occluders;
class TickBodies;

/// Decides which bodies each player is told of. One serves a match, and allocates only in `reserve`.
class Relevance {
public:
    /// The game must outlive it.
    explicit Relevance(const Game& game);
    Relevance(Relevance&&) noexcept;
    ~Relevance();
    /// Takes the memory, if that has not been done. It must come before `begin_snapshot` and `note_attacker`.
    void reserve();
    /// The same for `set` alone.
    void reserve_overrides();

    /// False while every body is relevant to every player.
    [[nodiscard]] bool can_hide() const;

    /// Returns false, and changes nothing, if there is no room for another override.
    bool set(const RelevanceOverride& given);
    /// Those whose value is not `by_rules`.
    [[nodiscard]] std::span<const RelevanceOverride> overrides() const { return overrides_; }
    /// The one for this player, or else the one for all.
    [[nodiscard]] RelevanceOverride::Value override_for(PlayerId player, EntityId entity) const;
    void forget_overrides(PlayerId player);
    void forget_overrides() { overrides_.clear(); }

    /// Turns to a closed snapshot tick. The calls below are about that tick, and the history must still hold
    /// it. Ticks rise until they start over.
    void begin_snapshot(const History& history, Tick tick);
    /// Fills `relevant` with the tick's bodies that the player is told of.
    void decide(Viewer& viewer, const Join& player, Nanos rtt, RingSet relevant);
    /// After `decide` for this viewer: how little one of those bodies matters to it, from 0 for its own. The
    /// budget withholds the highest first.
    [[nodiscard]] float rank(const Viewer& viewer, const Join& player, std::size_t ring) const;

    // These two may come between snapshots.
    /// The body has just attacked one of the player's own. Returns whether that makes it relevant.
    bool note_attacker(Viewer& viewer, PlayerId player, EntityId attacker);
    /// Whether the player may be told of something that happens at this point, such as an explosion.
    [[nodiscard]] bool is_relevant(const Viewer& viewer, const Vec3& point) const;

private:
    class Decision;
    class SightCheck;

    const Game& game_;
    const History* history_ = nullptr;
    Tick tick_;
    /// Sorted by player, then entity.
    std::vector<RelevanceOverride> overrides_;
    /// Null unless the rule is `sight`.
    std::unique_ptr<const Occluders> occluders_;
    std::unique_ptr<TickBodies> bodies_;
    /// Scratch for `decide`: marks by ring, and a list of rings.
    std::vector<std::uint8_t> marks_;
    std::vector<std::uint32_t> rings_;
};

}  // namespace hantei
