#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/core/function_ref.hpp"
#include "shared/history/body.hpp"
#include "shared/history/cull.hpp"
#include "shared/history/props.hpp"
#include "shared/history/ring_table.hpp"
#include "shared/history/view.hpp"

namespace hantei {

/// What a history knows of one body at one tick.
enum class Presence : std::uint8_t {
    /// The tick has a sample of the body.
    present,
    /// The tick is closed without the body, so it did not exist then.
    absent,
    /// The tick is not closed, or is not in the history. The sample may be lost or still to come.
    unknown,
    /// The body existed, and the sender chose not to send its sample. No view places it, and it is not lost.
    withheld,
};

/// A body that passed the broad phase, and has not been interpolated yet.
struct Candidate {
    const Rig& rig;
    const RigBounds& bounds;
    const SamplePair& samples;
    /// The capsules that are on, on the wanted layers, and that the beam may touch.
    PartBits capsules{};

    [[nodiscard]] const PoseHead& state() const { return *samples.from; }
    [[nodiscard]] Body body() const {
        const auto& [from, to, fraction] = samples;
        return {rig,     bounds.step_m, *from, SamplePair::ends_of(*from), *to, SamplePair::ends_of(*to),
                fraction};
    }
};

/// The lag compensation history: the recent samples of every body, and the props. All its memory is taken at
/// construction. A prop is looked up and placed as any body is, but is on no tick's roster.
///
/// No attack comes near most samples, so the ends of one that came as bones are rebuilt when they are first
/// read. Even the const functions are therefore for one thread at a time.
class History {
public:
    /// `rigs` must outlive the history.
    History(std::span<const Rig> rigs, const HistoryShape& shape);

    /// Stores one sample, in any order of ticks. A tick beyond the newest pushes the oldest out. A pose that
    /// is refused changes nothing.
    [[nodiscard]] Result<void, PoseProblem> store(Tick tick, const PoseView& pose);
    /// Loads the places of the next tick's samples into the cache, for a caller that has yet to decode them.
    void prefetch_next_tick() const;
    /// Records that the sender left the entity out of an open tick on purpose. It counts as a sample.
    [[nodiscard]] Result<void, PoseProblem> withhold(Tick tick, EntityId entity);
    /// Says how many bodies a tick has. The tick is closed once it holds that many samples.
    void set_roster_size(Tick tick, std::size_t bodies);
    /// Closes a tick with the samples that it holds now.
    void close(Tick tick);
    /// Forgets every tick. The props go when their generation changes.
    void clear();

    /// Forgets the props, unless they are of this generation.
    void follow_props(std::uint32_t generation) {
        if (generation == props_.cursor().generation) return;
        props_.restart(generation);
        for (Frame& frame : frames_) {
            frame.prop_serial = 0;
        }
    }
    /// Changes of another generation are ignored.
    void store(const PropChanges& changes) { props_.take(changes); }
    /// Says that a tick in the history shows the changes of props below this serial.
    void set_prop_serial(Tick tick, std::uint64_t serial) {
        if (const std::size_t frame = frame_of(tick); frame != no_frame) frames_[frame].prop_serial = serial;
    }
    /// Zero for a tick that has not said.
    [[nodiscard]] std::uint64_t prop_serial(Tick tick) const {
        const std::size_t frame = frame_of(tick);
        return frame == no_frame ? 0 : frames_[frame].prop_serial;
    }
    /// Whether every change that the tick is known to show has come.
    [[nodiscard]] bool has_props_of(Tick tick) const { return prop_serial(tick) <= props_.cursor().serial; }
    [[nodiscard]] const Props& props() const { return props_; }

    [[nodiscard]] const HistoryShape& shape() const { return shape_; }
    [[nodiscard]] bool is_closed(Tick tick) const;
    [[nodiscard]] std::optional<Tick> newest_closed() const;
    /// The ticks that the rings hold now, whether or not they have samples.
    [[nodiscard]] Tick oldest_tick() const { return newest_ - static_cast<std::int64_t>(shape_.ticks - 1); }
    [[nodiscard]] Tick newest_tick() const { return newest_; }
    [[nodiscard]] std::size_t sample_count(Tick tick) const;
    /// How many bodies the tick has. Nothing until `set_roster_size` or `close` has said so.
    [[nodiscard]] std::optional<std::size_t> roster_size(Tick tick) const;
    [[nodiscard]] Presence presence(Tick tick, EntityId entity) const;
    /// Nothing unless the entity is `present`.
    [[nodiscard]] std::optional<PoseView> sample(Tick tick, EntityId entity) const;
    /// Its head, or null, without the work of rebuilding its ends.
    [[nodiscard]] const PoseHead* head(Tick tick, EntityId entity) const;
    /// The same sample in the form that it was stored in.
    [[nodiscard]] std::optional<PoseView> source(Tick tick, EntityId entity) const;
    /// Visits the samples on one tick's roster, in no particular order.
    void for_each_sample(Tick tick, FunctionRef<void(const PoseView&)> visit) const;
    /// Whether the entity is present or withheld in any tick that is still in the history.
    [[nodiscard]] bool contains(EntityId entity) const;
    /// The entity's newest sample at or before `newest_closed()`. Null if it has none.
    [[nodiscard]] const PoseHead* newest_head(EntityId entity) const;
    /// False if no body has boxes or armour.
    [[nodiscard]] bool has_solids() const { return has_solids_ || !props_.empty(); }
    /// Visits every entity that has a ring, and says whether any of its samples has had boxes.
    void for_each_entity(FunctionRef<void(EntityId, bool has_boxes)> visit) const;

    // A ring is a body's own for as long as any tick has it, so its number can index a table. Props have
    // none.
    [[nodiscard]] std::size_t ring_count() const { return rings_.size(); }
    [[nodiscard]] std::optional<std::size_t> ring_of(EntityId entity) const { return rings_.find(entity); }
    /// `EntityId::none` while the ring is free.
    [[nodiscard]] EntityId entity_in(std::size_t ring) const { return rings_[ring].entity; }
    [[nodiscard]] Presence presence(Tick tick, std::size_t ring) const {
        return presence_in(ring, frame_of(tick));
    }
    /// For these three, the body must be `present`.
    [[nodiscard]] const PoseHead& head(Tick tick, std::size_t ring) const {
        return head_at(ring, frame_of(tick));
    }
    [[nodiscard]] PoseView sample(Tick tick, std::size_t ring) const { return view_at(ring, frame_of(tick)); }
    [[nodiscard]] PoseView source(Tick tick, std::size_t ring) const {
        return source_at(ring, frame_of(tick));
    }
    /// Whether any body has been withheld from this tick or a later one.
    [[nodiscard]] bool has_withheld_since(Tick tick) const { return withheld_ >= tick; }

    /// The view of a client that lost nothing: the nearest closed snapshot ticks around `time`, or a hold
    /// when `time` is one of them. Nothing when either side has none within `max_placement_ticks`.
    [[nodiscard]] std::optional<View> snapshot_view(MatchTime time) const;
    /// Like `snapshot_view`, but between any closed ticks.
    [[nodiscard]] std::optional<View> closest_view(MatchTime time) const;

    /// One body as the view places it. A view cannot leave out a body with boxes, or a client could shoot
    /// through a door by claiming not to have seen it: such a body is placed as by `rewind_always`.
    [[nodiscard]] std::optional<Body> rewind(EntityId entity, const View& view) const;
    /// Like `rewind`, but where the view says `absent` the body holds its newest sample at or before the
    /// view's time, unless a closed tick since then shows that it had left.
    [[nodiscard]] std::optional<Body> rewind_always(EntityId entity, const View& view) const;
    /// The `state` of the body that `rewind_always` gives, or null, without the work of placing it.
    [[nodiscard]] const PoseHead* state_of(EntityId entity, const View& view) const;
    /// Visits every body that the view places, in no particular order.
    void for_each_body(const View& view, FunctionRef<void(const Body&)> visit) const;

    /// Visits, in no particular order, every body that the view places and that comes within `radius_m` of
    /// the ray at any fraction between its two samples, and perhaps others. With a length of zero the ray is
    /// a point, and its direction may be zero too.
    void for_each_body_near(const Ray& ray, double radius_m, const View& view,
                            FunctionRef<void(const Body&)> visit) const;
    /// The same, without the work of placing each body. The candidates' `capsules` are empty.
    void for_each_candidate_near(const Ray& ray, double radius_m, const View& view,
                                 FunctionRef<void(const Candidate&)> visit) const;
    /// Visits, mostly nearest first, every body but props and `except` whose boxes, or capsules on these
    /// layers, touch the beam at the view's time, and perhaps others. `visit` returns how far along the beam
    /// soft capsules still matter, which must never grow: a body that has nothing else and lies wholly beyond
    /// is then skipped.
    void for_each_body_along(const Beam& beam, LayerMask layers, const View& view, EntityId except,
                             FunctionRef<double(const Candidate&)> visit) const;
    /// The same for props. Any that lies wholly beyond `horizon_m`, or beyond what `visit` returns, is
    /// skipped.
    void for_each_prop_along(const Beam& beam, LayerMask layers, const View& view, EntityId except,
                             double horizon_m, FunctionRef<double(const Candidate&)> visit) const;

private:
    static constexpr std::uint32_t no_roster = ~std::uint32_t{0};
    static constexpr std::size_t no_frame = ~std::size_t{0};
    /// The first value of a sample whose ends are yet to be rebuilt. No rebuilt end has it.
    static constexpr std::int16_t not_rebuilt = INT16_MIN;

    /// One tick's slot in every ring, and the count of its samples.
    struct Frame {
        std::uint32_t samples = 0;
        std::uint32_t roster = no_roster;
        std::uint64_t prop_serial = 0;

        [[nodiscard]] bool is_closed() const { return samples >= roster; }
    };

    /// The two frames that a placement interpolates. If the second is not in the history, it equals the
    /// first.
    struct Bracket {
        std::size_t from, to;
        double fraction;
    };

    [[nodiscard]] std::size_t frame_of(Tick tick) const {
        const auto age = static_cast<std::uint64_t>(newest_ - tick);
        if (age >= shape_.ticks) return no_frame;
        return age <= newest_frame_ ? newest_frame_ - age : newest_frame_ + shape_.ticks - age;
    }
    [[nodiscard]] CylinderBlock& block_of(std::size_t ring, std::size_t frame) const {
        return cylinders_[ring / max_lanes * block_stride_ + frame * frame_stride_];
    }
    [[nodiscard]] bool has_sample(std::size_t ring, std::size_t frame) const {
        return frame != no_frame && block_of(ring, frame).radius[ring % max_lanes] >= 0;
    }
    [[nodiscard]] Presence presence_in(std::size_t ring, std::size_t frame) const {
        if (frame == no_frame) return Presence::unknown;
        const float radius = block_of(ring, frame).radius[ring % max_lanes];
        if (radius >= 0) return Presence::present;
        if (radius == CylinderBlock::withheld) return Presence::withheld;
        return frames_[frame].is_closed() ? Presence::absent : Presence::unknown;
    }
    /// A sample is its head, then its ends.
    [[nodiscard]] std::byte* sample_at(std::size_t ring, std::size_t frame) const {
        return &samples_[index_of(ring, frame) * sample_bytes_];
    }
    [[nodiscard]] std::size_t index_of(std::size_t ring, std::size_t frame) const {
        return ring * samples_per_ring_ + (frame >> frame_shift_);
    }
    [[nodiscard]] const PoseHead& head_at(std::size_t ring, std::size_t frame) const {
        return *reinterpret_cast<const PoseHead*>(sample_at(ring, frame));
    }
    [[nodiscard]] std::size_t blocks_in_use() const { return (rings_.size() + max_lanes - 1) / max_lanes; }
    /// The head, with the ends behind it in place.
    [[nodiscard]] const PoseHead& whole_at(std::size_t ring, std::size_t frame) const {
        const PoseHead& head = head_at(ring, frame);
        if (head.source == PoseForm::bones && *SamplePair::ends_of(head) == not_rebuilt) [[unlikely]]
            rebuild_ends(ring, frame);
        return head;
    }
    void rebuild_ends(std::size_t ring, std::size_t frame) const;
    [[nodiscard]] PoseView view_at(std::size_t ring, std::size_t frame) const;
    [[nodiscard]] PoseView source_at(std::size_t ring, std::size_t frame) const;

    [[nodiscard]] bool takes_samples(Tick tick) const;
    [[nodiscard]] Tick oldest_with(Tick tick) const;
    /// Makes room for the entity at an open tick, and returns its ring. A refusal changes nothing.
    [[nodiscard]] Result<std::size_t, PoseProblem> reserve(Tick tick, EntityId entity);
    /// The pose must be valid, and have the form `ends`, or `bones` to leave them for later. Returns its
    /// ring.
    [[nodiscard]] Result<std::size_t, PoseProblem> store_sample(Tick tick, const PoseView& pose,
                                                                PoseForm source);
    [[nodiscard]] Result<void, PoseProblem> store_with_source(Tick tick, const PoseView& pose);
    void advance_to(Tick tick);
    [[nodiscard]] std::size_t add_ring(EntityId entity, Tick tick);
    void note_if_closed(Tick tick, const Frame& frame);

    [[nodiscard]] std::optional<View> view_between_closed(MatchTime time, std::int64_t interval) const;
    [[nodiscard]] Bracket bracket_of(const Placement& placement, MatchTime time) const;
    [[nodiscard]] SamplePair pair_in(std::size_t ring, const Bracket& bracket) const;
    [[nodiscard]] std::optional<SamplePair> place(std::size_t ring, const Placement& placement,
                                                  MatchTime time) const;
    [[nodiscard]] std::size_t newest_frame_with(std::size_t ring, MatchTime time) const;
    [[nodiscard]] std::optional<SamplePair> hold_newest(std::size_t ring, MatchTime time) const;
    [[nodiscard]] std::optional<SamplePair> place_prop(std::size_t slot, const View& view) const;
    [[nodiscard]] std::optional<SamplePair> find_prop(EntityId entity, const View& view) const;
    void for_each_prop_near(const Beam& beam, const View& view, const double& horizon_m,
                            FunctionRef<void(const SamplePair&)> visit) const;
    [[nodiscard]] Candidate candidate_along(const Beam& beam, LayerMask layers, const SamplePair& pair) const;
    [[nodiscard]] Body body_of(const SamplePair& pair) const;
    [[nodiscard]] std::optional<Body> body_of(const std::optional<SamplePair>& pair) const;

    void prefetch(std::size_t ring, const Bracket& bracket) const;
    /// Visits the bodies that `scan` cannot cull by the view's own two ticks: those with an override, and all
    /// of them if the view's placement is `absent`.
    void for_each_overridden(const View& view, EntityId except,
                             FunctionRef<void(const SamplePair&)> visit) const;
    /// Visits the bodies near the beam whose rig or scale changes within the view's own bracket.
    void for_each_reshaped(const Beam& beam, const View& view, const Bracket& bracket, EntityId except,
                           FunctionRef<void(const SamplePair&)> visit) const;
    /// Visits the samples of every body that may touch the beam. `visit` may lower `horizon_m`.
    template <typename Visit>
    void scan(const Beam& beam, const View& view, EntityId except, const double& horizon_m,
              Visit visit) const;

    std::span<const Rig> rigs_;
    HistoryShape shape_;
    std::size_t sample_bytes_;
    /// Runs of 2^frame_shift_ frames share the room for one sample, since at most one is a snapshot.
    int frame_shift_;
    std::size_t samples_per_ring_;
    /// The strides in `cylinders_` from one block of rings to the next, and from one frame to the next.
    std::size_t block_stride_, frame_stride_;
    Tick newest_{-1};
    std::size_t newest_frame_ = 0;
    // These are laid out ring by ring, so the pages of unused rings are never touched. In a large match the
    // cylinders lie frame by frame instead, so that a scan reads contiguous memory.
    std::unique_ptr<std::byte[]> samples_;
    std::unique_ptr<CylinderBlock[]> cylinders_;
    /// The values of the samples that came as bones. They lie apart, since attacks seldom read them.
    std::size_t bone_values_per_sample_;
    std::unique_ptr<std::int16_t[]> bone_values_;
    CircleBroadPhase broad_phase_;
    std::vector<RigBounds> rig_bounds_;
    RingTable rings_;
    std::vector<Frame> frames_;
    std::optional<Tick> newest_closed_;
    /// The latest `reshaped` of any ring.
    Tick reshaped_{-1};
    /// The newest tick with a withheld body.
    Tick withheld_{-1};
    bool has_solids_ = false;
    Props props_;
};

}  // namespace hantei
