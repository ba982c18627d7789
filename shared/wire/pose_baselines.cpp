#include "shared/wire/pose_baselines.hpp"

namespace hantei {

PoseBaseline::PoseBaseline(const Game& game) : max_poses_(game.rules.max_bodies) {
    entries_.reserve(max_poses_);
    values_.reserve(max_poses_ * most_values_per_pose(game.rigs, PoseForm::stretched_bones));
}

void PoseBaseline::clear() {
    entries_.clear();
    values_.clear();
}

void PoseBaseline::add(const PoseView& pose) {
    const auto at = place_of(pose.head.entity);
    if (entries_.size() == max_poses_ || (at != entries_.end() && at->head.entity == pose.head.entity))
        return;
    entries_.insert(at, {pose.head, static_cast<std::uint32_t>(values_.size()),
                         static_cast<std::uint32_t>(pose.ends.size())});
    values_.insert(values_.end(), pose.ends.begin(), pose.ends.end());
}

std::optional<PoseView> PoseBaseline::find(EntityId entity) const {
    const auto at = place_of(entity);
    if (at == entries_.end() || at->head.entity != entity) return std::nullopt;
    return PoseView{at->head, std::span(values_).subspan(at->first, at->count)};
}

std::vector<PoseBaseline::Entry>::const_iterator PoseBaseline::place_of(EntityId entity) const {
    return std::ranges::lower_bound(entries_, entity, {},
                                    [](const Entry& entry) { return entry.head.entity; });
}

}  // namespace hantei
