#include "server/runtime/match_placer.hpp"

#include <algorithm>
#include <vector>

namespace hantei {

Result<std::size_t, MatchPlacer::Refusal> MatchPlacer::place(MatchId match,
                                                             std::span<const ShardState> shards,
                                                             Instant now) {
    std::erase_if(placements_, [&](const auto& item) { return now >= item.second.expires_at; });
    const Instant expires_at = now + token_life_;
    if (const auto running = std::ranges::find_if(shards, &ShardState::has_match); running != shards.end()) {
        const auto shard = static_cast<std::size_t>(running - shards.begin());
        placements_[match] = {shard, expires_at, Instant::min()};
        return shard;
    }
    if (const auto earlier = placements_.find(match); earlier != placements_.end()) {
        Placement& placement = earlier->second;
        // A match that began after the shards were read has its room, whatever they said.
        const bool has_just_begun = placement.began_at >= now && placement.began_at != Instant::max();
        if (!has_just_begun && shards[placement.shard].free_rooms == 0) return Refusal::own_shard_full;
        placement = {placement.shard, expires_at, has_just_begun ? placement.began_at : Instant::max()};
        return placement.shard;
    }
    if (placements_.size() >= max_remembered) return Refusal::too_many_remembered;
    const std::size_t shard = choose(match, shards, now);
    if (shards[shard].free_rooms == 0) return Refusal::all_shards_full;
    placements_[match] = {shard, expires_at, Instant::max()};
    return shard;
}

/// Tokens that are on their way steer the choice, but refuse nobody, since they may never be used.
std::size_t MatchPlacer::choose(MatchId match, std::span<const ShardState> shards, Instant now) const {
    std::vector<std::int64_t> unpromised;
    for (const ShardState& shard : shards) {
        unpromised.push_back(shard.free_rooms == 0 ? INT32_MIN : static_cast<std::int64_t>(shard.free_rooms));
    }
    for (const auto& [other, placement] : placements_) {
        if (placement.began_at >= now) --unpromised[placement.shard];
    }
    const std::size_t usual = static_cast<std::uint64_t>(match) % shards.size();
    if (unpromised[usual] > 0) return usual;
    return static_cast<std::size_t>(std::ranges::max_element(unpromised) - unpromised.begin());
}

void MatchPlacer::on_match_began(MatchId match, Instant now) {
    if (const auto found = placements_.find(match); found != placements_.end()) found->second.began_at = now;
}

}  // namespace hantei
