#include "shared/wire/pose_batch.hpp"

namespace hantei {
namespace {

constexpr int entity_order = 4;

static_assert(sizeof(PoseHead) + sizeof(PropStamp) + sizeof(std::int16_t) * max_values_per_pose <=
              wire_cost::poses_room);
static_assert(max_coded_bytes(max_values_per_pose) <= wire_cost::poses_room);

BaselineUse read_use(BitReader& in) {
    const auto slot = [&] {
        return static_cast<BaselineSlot>(in.code_up_to(static_cast<int>(BaselineSlot::third), 0));
    };
    const BaselineUse use{slot(), slot()};
    in.require(use.kept_in == BaselineSlot::none || use.kept_in != use.coded_against);
    return use;
}

std::optional<PoseView> find_in(const PoseBaseline* baseline, EntityId entity) {
    return baseline != nullptr ? baseline->find(entity) : std::nullopt;
}

}  // namespace

void PoseBatch::add(const PoseView& pose) {
    if (heads_.full() || values_ + pose.ends.size() > UnpackedPoses::max_values) finish();
    const std::size_t start = out_.size();
    write(pose);
    if (out_.size() >= 8 * room_ && !heads_.empty()) {
        out_.truncate(start);
        finish();
        write(pose);
    }
    heads_.push_back(pose.head);
    values_ += pose.ends.size();
}

void PoseBatch::begin() {
    out_.code(static_cast<std::uint64_t>(use_.coded_against), 0);
    out_.code(static_cast<std::uint64_t>(use_.kept_in), 0);
}

void PoseBatch::write(const PoseView& pose) {
    out_.flag(true);
    out_.code(static_cast<std::uint32_t>(pose.head.entity), entity_order);
    const auto before = find_in(baseline_, pose.head.entity);
    write_pose(out_, pose, before ? &*before : nullptr, rigs_);
}

void PoseBatch::finish() {
    out_.flag(false);
    emit_({heads_, {}, out_.bytes()});
    heads_.clear();
    values_ = 0;
    out_.truncate(0);
    begin();
}

bool unpack(Bytes packed, std::span<const Rig> rigs, UnpackedPoses& poses, const PoseBaselines* baselines) {
    poses.heads.clear();
    poses.values.clear();
    BitReader in(packed);
    const BaselineSlot slot = read_use(in).coded_against;
    if (!in.is_sound() || (slot != BaselineSlot::none && baselines == nullptr)) return in.is_sound();
    const PoseBaseline* baseline = slot != BaselineSlot::none ? &(*baselines)[slot] : nullptr;
    if (baseline != nullptr) baseline->prefetch();
    Pose pose;
    while (in.flag()) {
        const EntityId entity{in.code_up_to(UINT32_MAX, entity_order)};
        const auto before = find_in(baseline, entity);
        if (!read_pose(in, entity, before ? &*before : nullptr, rigs, pose)) break;
        in.require(poses.heads.push_back(pose.head) &&
                   poses.values.size() + pose.ends.size() <= UnpackedPoses::max_values);
        poses.values.append(pose.ends.data(), pose.ends.size());
    }
    return in.is_sound();
}

BaselineUse baseline_use_of(Bytes packed) {
    BitReader in(packed);
    return read_use(in);
}

void for_each_part(const Samples& tick, std::span<const Rig> rigs, FunctionRef<void(const Samples&)> visit) {
    Samples part = tick;
    PoseList& list = part.poses;
    list = {list.heads.first(0), list.ends.first(0)};
    tick.poses.for_each(rigs, [&](const PoseView& pose) {
        if (!list.heads.empty() && wire_cost::of(list) + wire_cost::of(pose) > wire_cost::poses_room) {
            visit(part);
            list = {{list.heads.data() + list.heads.size(), 0}, pose.ends.first(0)};
        }
        list = {{list.heads.data(), list.heads.size() + 1},
                {list.ends.data(), list.ends.size() + pose.ends.size()}};
    });
    visit(part);
}

std::size_t max_parts_per_tick(const Game& game) {
    const std::size_t pose_bytes =
        max_coded_bytes(most_values_per_pose(game.rigs, PoseForm::stretched_bones));
    return game.rules.max_bodies / std::max<std::size_t>(wire_cost::stream_room / pose_bytes, 1) + 1;
}

}  // namespace hantei
