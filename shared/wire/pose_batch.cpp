#include "shared/wire/pose_batch.hpp"

namespace hantei {

static_assert(sizeof(PoseHead) + sizeof(std::int16_t) * values_per_capsule * max_capsules_per_rig <=
              wire_cost::poses_room);

void PoseBatch::add(const PoseView& pose) {
    if (wire_cost::of(PoseList{heads_, ends_}) + wire_cost::of(pose) > wire_cost::poses_room) finish();
    heads_.push_back(pose.head);
    ends_.append(pose.ends.data(), pose.ends.size());
}

void PoseBatch::finish() {
    emit_({heads_, ends_});
    heads_.clear();
    ends_.clear();
}

void for_each_part(const History& history, Epoch epoch, Tick tick, FunctionRef<void(const Samples&)> visit) {
    const auto roster_size = static_cast<std::uint32_t>(history.sample_count(tick));
    const auto emit = [&](const PoseList& poses) { visit({epoch, tick, roster_size, poses}); };
    PoseBatch batch(emit);
    history.for_each_sample(tick, [&](const PoseView& pose) { batch.add(pose); });
    batch.finish();
}

std::size_t max_parts_per_tick(const Game& game) {
    std::size_t capsules = 0;
    for (const Rig& rig : game.rigs) {
        capsules = std::max(capsules, rig.capsules.size());
    }
    const std::size_t pose_bytes = sizeof(PoseHead) + sizeof(std::int16_t) * values_per_capsule * capsules;
    return game.rules.max_bodies / (wire_cost::poses_room / pose_bytes) + 1;
}

}  // namespace hantei
