#include "shared/history/history.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/core/prefetch.hpp"
#include "shared/rig/skeleton.hpp"

// Storing and looking up samples. Placing bodies under a view is in rewind.cpp.

namespace hantei {
namespace {

static_assert(values_per_capsule * sizeof(std::int16_t) % alignof(PoseHead) == 0);

/// Padding after the last sample, because SIMD code loads whole vectors from its last plane.
constexpr std::size_t over_read_bytes = max_lanes * sizeof(std::int16_t);

constexpr std::size_t max_bodies_without_circles = 256;
/// In the form `bones`.
constexpr std::size_t values_per_bone = 6;

std::size_t blocks_for(std::size_t rings) {
    return (rings + max_lanes - 1) / max_lanes;
}

bool is_in_range(Tick tick) {
    return tick >= Tick{0} && tick <= max_tick;
}

std::size_t most_bone_values(std::span<const Rig> rigs) {
    std::size_t most = 0;
    for (const Rig& rig : rigs) {
        for (const PoseForm form : {PoseForm::bones, PoseForm::stretched_bones}) {
            if (can_have_form(rig, form))
                most = std::max(most, value_count(rig, {.has_parts_off = 1, .form = form}));
        }
    }
    return most;
}

HistoryShape usable(HistoryShape shape) {
    shape.ticks = std::max<std::size_t>(shape.ticks, 1);
    shape.snapshot_interval = std::max<std::int64_t>(shape.snapshot_interval, 1);
    // With whole intervals in a ring, the frames of two snapshots are always an interval apart.
    const auto interval = static_cast<std::size_t>(shape.snapshot_interval);
    if (shape.is_snapshots_only) shape.ticks = (shape.ticks + interval - 1) / interval * interval;
    return shape;
}

}  // namespace

History::History(std::span<const Rig> rigs, const HistoryShape& shape)
    : rigs_(rigs),
      shape_(usable(shape)),
      sample_bytes_(sizeof(PoseHead) + most_values_per_pose(rigs) * sizeof(std::int16_t)),
      frame_shift_(shape_.is_snapshots_only
                       ? 63 - std::countl_zero(static_cast<std::uint64_t>(shape_.snapshot_interval))
                       : 0),
      samples_per_ring_(((shape_.ticks - 1) >> frame_shift_) + 1),
      block_stride_(shape_.bodies > max_bodies_without_circles ? 1 : shape_.ticks),
      frame_stride_(shape_.bodies > max_bodies_without_circles ? blocks_for(shape_.bodies) : 1),
      samples_(new std::byte[shape_.bodies * samples_per_ring_ * sample_bytes_ + over_read_bytes]),
      cylinders_(new CylinderBlock[blocks_for(shape_.bodies) * shape_.ticks]),
      bone_values_per_sample_(most_bone_values(rigs)),
      bone_values_(new std::int16_t[shape_.bodies * samples_per_ring_ * bone_values_per_sample_]),
      broad_phase_(shape_.bodies > max_bodies_without_circles ? shape_.bodies : 0, shape_.ticks,
                   shape_.snapshot_interval),
      rig_bounds_(rigs.begin(), rigs.end()),
      rings_(shape_.bodies),
      frames_(shape_.ticks),
      props_(rigs, shape_) {}

inline bool History::takes_samples(Tick tick) const {
    return is_in_range(tick) && tick >= oldest_tick() && !is_closed(tick) &&
           !(shape_.is_snapshots_only && tick.number % shape_.snapshot_interval != 0);
}

[[gnu::always_inline]] inline Result<std::size_t, PoseProblem> History::reserve(Tick tick, EntityId entity) {
    if (!takes_samples(tick)) return PoseProblem::too_old;
    const std::optional<std::size_t> known = rings_.find(entity);
    if (known && presence_in(*known, frame_of(tick)) != Presence::unknown) return PoseProblem::duplicate;
    if (!known && !rings_.has_room(oldest_with(tick))) return PoseProblem::too_many_bodies;

    // The ring is marked first, so that advancing the history cannot release it.
    if (known) rings_[*known].newest = std::max(rings_[*known].newest, tick);
    if (tick > newest_) advance_to(tick);
    return known ? *known : add_ring(entity, tick);
}

Result<void, PoseProblem> History::withhold(Tick tick, EntityId entity) {
    if (entity == EntityId::none) return PoseProblem::no_entity;
    const auto ring = reserve(tick, entity);
    if (!ring) return ring.error();
    block_of(*ring, frame_of(tick)).radius[*ring % max_lanes] = CylinderBlock::withheld;
    withheld_ = std::max(withheld_, tick);
    ++frames_[frame_of(tick)].samples;
    note_if_closed(tick, frames_[frame_of(tick)]);
    return {};
}

[[gnu::always_inline]] inline Result<std::size_t, PoseProblem> History::store_sample(Tick tick,
                                                                                     const PoseView& pose,
                                                                                     PoseForm source) {
    const auto reserved = reserve(tick, pose.head.entity);
    if (!reserved) return reserved.error();
    const std::size_t ring = *reserved;
    const std::size_t frame = frame_of(tick);
    const RigBounds& rig = rig_bounds_[pose.head.rig];

    // The pose may lie in this very ring, so its cylinder is computed first and its ends are copied with
    // memmove.
    CylinderBlock& block = block_of(ring, frame);
    set_cylinder(block, ring % max_lanes, pose, rig);
    broad_phase_.add(ring, tick, pose.head.position, block.radius[ring % max_lanes]);
    std::byte* sample = sample_at(ring, frame);
    auto* head = new (sample) PoseHead(pose.head);
    head->form = PoseForm::ends;
    head->source = source;
    const auto ends = pose.head.form == PoseForm::ends ? pose.ends : std::span(&not_rebuilt, 1);
    if (!ends.empty()) std::memmove(sample + sizeof(PoseHead), ends.data(), ends.size_bytes());
    RingTable::Ring& owner = rings_[ring];
    owner.has_boxes |= rig.has_boxes;
    owner.has_solids |= rig.has_solids;
    has_solids_ |= rig.has_solids;
    if (owner.scale != pose.head.scale || owner.rig != pose.head.rig) {
        if (owner.scale != 0) owner.reshaped = owner.newest;
        reshaped_ = std::max(reshaped_, owner.reshaped);
        owner.scale = pose.head.scale;
        owner.rig = pose.head.rig;
    }
    ++frames_[frame].samples;
    note_if_closed(tick, frames_[frame]);
    return ring;
}

Result<void, PoseProblem> History::store(Tick tick, const PoseView& pose) {
    if (const auto valid = check(pose, rigs_); !valid) return valid;
    if (pose.head.form != PoseForm::ends) return store_with_source(tick, pose);
    if (const auto ring = store_sample(tick, pose, PoseForm::ends); !ring) return ring.error();
    return {};
}

[[gnu::noinline]] Result<void, PoseProblem> History::store_with_source(Tick tick, const PoseView& pose) {
    const Rig& rig = rigs_[pose.head.rig];
    const bool can_wait = pose.head.form == PoseForm::bones && !rig.capsules.empty();
    const auto ring = can_wait ? store_sample(tick, pose, pose.head.form)
                               : store_sample(tick, with_ends(pose, rig).view(), pose.head.form);
    if (!ring) return ring.error();
    if (pose.head.form != PoseForm::rest)
        std::memmove(&bone_values_[index_of(*ring, frame_of(tick)) * bone_values_per_sample_],
                     pose.ends.data(), pose.ends.size_bytes());
    return {};
}

void History::prefetch_next_tick() const {
    if (rings_.size() == 0) return;
    const std::size_t frame = newest_frame_ + 1 == shape_.ticks ? 0 : newest_frame_ + 1;
    hantei::prefetch(&block_of(0, frame), sizeof(CylinderBlock));
    for (std::size_t ring = 0; ring < std::min(rings_.size(), max_lanes); ++ring) {
        hantei::prefetch(sample_at(ring, frame), sizeof(PoseHead) + sizeof(not_rebuilt));
        if (bone_values_per_sample_ == 0) continue;
        hantei::prefetch(&bone_values_[index_of(ring, frame) * bone_values_per_sample_],
                         values_per_bone * rig_bounds_[rings_[ring].rig].bones * sizeof(std::int16_t));
    }
}

void History::rebuild_ends(std::size_t ring, std::size_t frame) const {
    const PoseView bones = source_at(ring, frame);
    hantei::prefetch(bones.ends.data(), bones.ends.size_bytes());
    hantei::prefetch(sample_at(ring, frame), sample_bytes_);
    const Pose pose = with_ends(bones, rigs_[bones.head.rig]);
    std::memcpy(sample_at(ring, frame) + sizeof(PoseHead), pose.ends.data(), pose.view().ends.size_bytes());
    set_cylinder(block_of(ring, frame), ring % max_lanes, pose.view(), rig_bounds_[pose.head.rig]);
}

void History::set_roster_size(Tick tick, std::size_t bodies) {
    if (!takes_samples(tick)) return;
    if (tick > newest_) advance_to(tick);
    Frame& frame = frames_[frame_of(tick)];
    frame.roster = static_cast<std::uint32_t>(std::min<std::size_t>(bodies, no_roster - 1));
    note_if_closed(tick, frame);
}

void History::close(Tick tick) {
    set_roster_size(tick, sample_count(tick));
}

void History::clear() {
    rings_.release_before(max_tick + 1);
    std::fill(frames_.begin(), frames_.end(), Frame{});
    newest_ = reshaped_ = withheld_ = Tick{-1};
    has_solids_ = false;
    newest_closed_.reset();
}

bool History::is_closed(Tick tick) const {
    const std::size_t frame = frame_of(tick);
    return frame != no_frame && frames_[frame].is_closed();
}

std::optional<Tick> History::newest_closed() const {
    return newest_closed_;
}

std::size_t History::sample_count(Tick tick) const {
    const std::size_t frame = frame_of(tick);
    return frame == no_frame ? 0 : frames_[frame].samples;
}

std::optional<std::size_t> History::roster_size(Tick tick) const {
    const std::size_t frame = frame_of(tick);
    if (frame == no_frame || frames_[frame].roster == no_roster) return std::nullopt;
    return frames_[frame].roster;
}

Presence History::presence(Tick tick, EntityId entity) const {
    if (!props_.empty() && is_closed(tick) && props_.find(entity, tick)) return Presence::present;
    if (const auto ring = rings_.find(entity)) return presence_in(*ring, frame_of(tick));
    return is_closed(tick) ? Presence::absent : Presence::unknown;
}

std::optional<PoseView> History::sample(Tick tick, EntityId entity) const {
    const auto ring = rings_.find(entity);
    const std::size_t frame = frame_of(tick);
    if (ring && has_sample(*ring, frame)) return view_at(*ring, frame);
    if (props_.empty() || frame == no_frame) return std::nullopt;
    const auto prop = props_.find(entity, tick);
    return prop ? std::optional(prop->pose) : std::nullopt;
}

const PoseHead* History::head(Tick tick, EntityId entity) const {
    const auto ring = rings_.find(entity);
    const std::size_t frame = frame_of(tick);
    if (ring && has_sample(*ring, frame)) return &head_at(*ring, frame);
    if (props_.empty() || frame == no_frame) return nullptr;
    const auto slot = props_.slot_of(entity);
    const auto prop = slot ? props_.place(*slot, tick, tick, 0) : std::nullopt;
    return prop && prop->from->entity == entity ? prop->from : nullptr;
}

std::optional<PoseView> History::source(Tick tick, EntityId entity) const {
    const auto ring = rings_.find(entity);
    return ring && has_sample(*ring, frame_of(tick)) ? source(tick, *ring) : sample(tick, entity);
}

PoseView History::source_at(std::size_t ring, std::size_t frame) const {
    PoseView pose{head_at(ring, frame), {}};
    std::swap(pose.head.form, pose.head.source);
    const std::size_t count = value_count(rigs_[pose.head.rig], pose.head);
    // The mask ends the values in every form.
    pose.ends = pose.head.form < PoseForm::bones
                    ? view_at(ring, frame).ends.last(count)
                    : std::span(&bone_values_[index_of(ring, frame) * bone_values_per_sample_], count);
    return pose;
}

bool History::contains(EntityId entity) const {
    if (rings_.find(entity)) return true;
    const auto slot = props_.slot_of(entity);
    const auto last = slot ? props_.change_at(*slot) : std::nullopt;
    return last && (!last->is_removal || last->tick > oldest_tick());
}

void History::for_each_sample(Tick tick, FunctionRef<void(const PoseView&)> visit) const {
    const std::size_t frame = frame_of(tick);
    for (std::size_t ring = 0; ring < rings_.size(); ++ring) {
        if (has_sample(ring, frame)) visit(view_at(ring, frame));
    }
}

void History::for_each_entity(FunctionRef<void(EntityId, bool)> visit) const {
    for (std::size_t ring = 0; ring < rings_.size(); ++ring) {
        if (rings_[ring].entity != EntityId::none) visit(rings_[ring].entity, rings_[ring].has_boxes);
    }
}

const PoseHead* History::newest_head(EntityId entity) const {
    if ((!rings_.find(entity) && !props_.slot_of(entity)) || !newest_closed_) return nullptr;
    for (Tick tick = *newest_closed_; tick >= oldest_tick(); tick = tick - 1) {
        if (const PoseHead* found = head(tick, entity)) return found;
    }
    return nullptr;
}

PoseView History::view_at(std::size_t ring, std::size_t frame) const {
    const PoseHead& head = whole_at(ring, frame);
    return {head, {SamplePair::ends_of(head), value_count(rigs_[head.rig], head)}};
}

/// What `oldest_tick` becomes once the rings hold `tick`.
Tick History::oldest_with(Tick tick) const {
    return oldest_tick() + std::max<std::int64_t>(tick - newest_, 0);
}

void History::advance_to(Tick tick) {
    const std::size_t fresh = std::min<std::uint64_t>(tick - newest_, shape_.ticks);
    for (std::size_t i = 0; i < fresh; ++i) {
        newest_frame_ = newest_frame_ + 1 == shape_.ticks ? 0 : newest_frame_ + 1;
        frames_[newest_frame_] = {};
        for (std::size_t ring = 0; ring < rings_.size(); ring += max_lanes) {
            block_of(ring, newest_frame_).radius.fill(CylinderBlock::no_sample);
        }
    }
    broad_phase_.advance(newest_, tick);
    newest_ = tick;
    rings_.release_before(oldest_tick());
    props_.forget_before(oldest_tick());
    if (newest_closed_ && *newest_closed_ < oldest_tick()) newest_closed_.reset();
}

std::size_t History::add_ring(EntityId entity, Tick tick) {
    const std::size_t blocks_before = blocks_in_use();
    const std::size_t ring = rings_.add(entity, tick);
    if (blocks_in_use() > blocks_before) {
        CylinderBlock empty{};
        empty.radius.fill(CylinderBlock::no_sample);
        for (std::size_t frame = 0; frame < shape_.ticks; ++frame) {
            block_of(ring, frame) = empty;
        }
    }
    return ring;
}

void History::note_if_closed(Tick tick, const Frame& frame) {
    if (frame.is_closed() && (!newest_closed_ || tick > *newest_closed_)) newest_closed_ = tick;
}

}  // namespace hantei
