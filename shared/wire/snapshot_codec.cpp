#include "shared/wire/snapshot_codec.hpp"

namespace hantei {
namespace {

constexpr int serial_bits = 16;
/// The end of a part, and the flag that says that no other follows.
constexpr std::size_t closing_bits = 4;
constexpr std::size_t max_named_per_part = 1024;

std::uint32_t number(EntityId entity) {
    return static_cast<std::uint32_t>(entity);
}

}  // namespace

SnapshotWriter::SnapshotWriter(std::uint16_t serial, std::size_t room) : room_bits_(8 * room) {
    out_.write(serial, serial_bits);
}

bool SnapshotWriter::keep_if_it_fits(std::size_t start) {
    if (out_.size() + closing_bits <= room_bits_) return true;
    out_.truncate(start);
    return false;
}

bool SnapshotWriter::begin_part(const SnapshotHead& head, EntityId after) {
    part_start_ = out_.size();
    named_ = 0;
    last_ = after;
    out_.flag(true);
    out_.code(static_cast<std::uint32_t>(head.epoch), 1);
    out_.code(static_cast<std::uint64_t>(head.tick.number), 14);
    out_.signed_code(head.pace.value - Pace::real_time, 0);
    out_.code(head.roster_size, 4);
    out_.code(head.over_budget, 0);
    if (out_.flag(head.props.generation != 0)) {
        out_.write(head.props.generation, 32);
        out_.code(head.props.serial, 0);
    }
    out_.signed_code(head.baseline ? head.tick - *head.baseline : 0, 4);
    out_.flag(head.is_repeat);
    out_.code(number(after), 0);
    return keep_if_it_fits(part_start_);
}

bool SnapshotWriter::add(EntityId entity, BodyChange change, const std::uint8_t* pose,
                         std::size_t pose_bits) {
    if (named_ == max_named_per_part) return false;
    const std::size_t start = out_.size();
    if (!out_.flag(change == BodyChange::pose)) {
        out_.flag(true);
        out_.flag(change == BodyChange::withheld);
    }
    out_.code(number(entity) - number(last_) - 1, 0);
    out_.append(pose, pose_bits);
    if (!keep_if_it_fits(start)) return false;
    last_ = entity;
    ++named_;
    return true;
}

void SnapshotWriter::end_part(bool is_last) {
    if (!is_last && named_ == 0) return out_.truncate(part_start_);
    out_.write(0, 2);
    out_.flag(is_last);
}

Bytes SnapshotWriter::finish() {
    if (out_.size() == serial_bits) return {};
    out_.flag(false);
    return out_.bytes();
}

SnapshotReader::SnapshotReader(Bytes bits, const Game& game, const History& history)
    : in_(bits), game_(game), history_(history), serial_(static_cast<std::uint16_t>(in_.read(serial_bits))) {}

bool SnapshotReader::is_valid() const {
    SnapshotReader copy = *this;
    while (const auto head = copy.next_part()) {
        std::uint32_t bodies = 0;
        copy.read_bodies(*head, [&](EntityId, const PoseView*) { ++bodies; });
        copy.in_.require(bodies <= head->roster_size);
    }
    return copy.in_.is_sound();
}

std::optional<SnapshotHead> SnapshotReader::next_part() {
    if (!in_.flag()) return std::nullopt;
    SnapshotHead head;
    head.epoch = Epoch{in_.code_up_to(UINT32_MAX, 1)};
    head.tick = {in_.code_up_to(max_tick.number - 1, 14)};
    const std::int64_t pace = Pace::real_time + in_.signed_code(Pace::fastest, 0);
    head.pace = {static_cast<std::uint16_t>(pace)};
    head.roster_size = in_.code_up_to(game_.rules.max_bodies, 4);
    head.over_budget = in_.code_up_to(head.roster_size, 0);
    if (in_.flag())
        head.props = {static_cast<std::uint32_t>(in_.read(32)), in_.code_up_to(UINT64_MAX / 4, 0)};
    const auto kept = static_cast<std::int64_t>(history_.shape().ticks);
    if (const std::int64_t age = in_.signed_code(kept - 1, 4); age != 0) head.baseline = head.tick - age;
    head.is_repeat = in_.flag();
    const bool is_valid = head.epoch != Epoch::none && pace >= Pace::slowest && pace <= Pace::fastest &&
                          head.tick.number % game_.rules.time.snapshot_interval() == 0;
    return in_.require(is_valid) ? std::optional(head) : std::nullopt;
}

void SnapshotReader::read_bodies(const SnapshotHead& head, Visit visit) {
    if (!in_.require(!head.baseline || history_.is_closed(*head.baseline))) return;
    const auto in_baseline = [&](std::optional<std::size_t> ring) {
        return head.baseline && ring ? history_.presence(*head.baseline, *ring) : Presence::absent;
    };
    const std::uint32_t after = in_.code_up_to(UINT32_MAX, 0);
    std::uint32_t last = after;
    FixedVector<EntityId, max_named_per_part> named;
    Pose pose;
    for (bool has_pose = false; (has_pose = in_.flag()) || in_.flag();) {
        const bool is_withheld = !has_pose && in_.flag();
        if (!in_.require(last < UINT32_MAX)) return;
        last += 1 + in_.code_up_to(UINT32_MAX - 1 - last, 0);
        const EntityId entity{last};
        if (!in_.require(named.push_back(entity))) return;
        if (is_withheld) visit(entity, nullptr);
        if (!has_pose) continue;

        const auto ring = history_.ring_of(entity);
        const bool has_base = in_baseline(ring) == Presence::present;
        const PoseView base = has_base ? history_.source(head.baseline.value(), ring.value()) : PoseView{};
        if (!read_pose(in_, entity, has_base ? &base : nullptr, game_.rigs, pose) ||
            !in_.require(!game_.rigs[pose.head.rig].is_prop))
            return;
        const PoseView view = pose.view();
        visit(entity, &view);
    }
    if (in_.flag()) last = UINT32_MAX;
    if (!in_.is_sound() || !head.baseline) return;

    for (std::size_t ring = 0; ring < history_.ring_count(); ++ring) {
        const EntityId entity = history_.entity_in(ring);
        if (number(entity) <= after || number(entity) > last || std::ranges::binary_search(named, entity))
            continue;
        if (in_baseline(ring) == Presence::withheld) visit(entity, nullptr);
        if (in_baseline(ring) != Presence::present) continue;
        const PoseView unchanged = history_.source(*head.baseline, ring);
        visit(entity, &unchanged);
    }
}

}  // namespace hantei
