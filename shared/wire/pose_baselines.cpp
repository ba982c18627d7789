#include "shared/wire/pose_baselines.hpp"

#include "base/core/prefetch.hpp"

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

void PoseBaseline::prefetch() const {
    // A datagram holds about this much of a tick. The CPU finds the rest by itself.
    constexpr std::size_t most_bytes = 2048;
    if (values_.empty()) return;
    hantei::prefetch(entries_.data(), std::min(entries_.size() * sizeof(Entry), most_bytes));
    hantei::prefetch(values_.data(), std::min(values_.size() * sizeof(std::int16_t), most_bytes));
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
