#include "shared/wire/pose_batch.hpp"

namespace hantei {

static_assert(sizeof(PoseHead) + sizeof(PropStamp) + sizeof(std::int16_t) * max_values_per_pose <=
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

void for_each_part(const History& history, Epoch epoch, Tick tick, Pace pace,
                   FunctionRef<void(const Samples&)> visit) {
    const auto roster_size = static_cast<std::uint32_t>(history.sample_count(tick));
    const PropCursor props{history.props().cursor().generation, history.prop_serial(tick)};
    const auto emit = [&](const PoseList& poses) { visit({epoch, tick, roster_size, poses, pace, props}); };
    PoseBatch batch(emit);
    history.for_each_sample(tick, [&](const PoseView& pose) { batch.add(pose); });
    batch.finish();
}

void for_each_part(const Samples& tick, std::span<const Rig> rigs, FunctionRef<void(const Samples&)> visit,
                   std::size_t room) {
    Samples part = tick;
    PoseList& list = part.poses;
    list = {list.heads.first(0), list.ends.first(0)};
    tick.poses.for_each(rigs, [&](const PoseView& pose) {
        if (!list.heads.empty() && wire_cost::of(list) + wire_cost::of(pose) > room) {
            visit(part);
            list = {{list.heads.data() + list.heads.size(), 0}, pose.ends.first(0)};
        }
        list = {{list.heads.data(), list.heads.size() + 1},
                {list.ends.data(), list.ends.size() + pose.ends.size()}};
    });
    visit(part);
}

std::size_t max_parts_per_tick(const Game& game) {
    const std::size_t pose_bytes = sizeof(PoseHead) + sizeof(std::int16_t) * most_values_per_pose(game.rigs);
    return game.rules.max_bodies / std::max<std::size_t>(wire_cost::stream_room / pose_bytes, 1) + 1;
}

}  // namespace hantei
