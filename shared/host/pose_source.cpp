#include "shared/host/pose_source.hpp"

namespace hantei {

using Code = Failure::Code;

PoseSource::PoseSource(const Game& game) : game_(game), clock_(game.rules.time) {
    heads_.reserve(game.rules.max_bodies);
    ends_.reserve(game.rules.max_bodies * most_ends_per_pose(game));
    seen_.reserve(game.rules.max_bodies);
}

CallResult PoseSource::open_tick(Tick tick, Instant now) {
    if (is_open_) return Failure{Code::not_allowed, "the tick before this one has not been closed"};
    if (tick < Tick{0} || tick >= max_tick)
        return Failure{Code::invalid_argument, "a tick must lie from 0 up to 2^40"};
    if (tick <= tick_) {
        seen_.clear();
        begin_epoch_after(epoch_);
    } else if (const auto newest = clock_.newest(); newest && has_lost_time(tick - *newest, now)) {
        begin_epoch_after(epoch_);
    }
    const auto kept = static_cast<std::int64_t>(history_shape(game_.rules).ticks);
    std::erase_if(seen_, [&](const Seen& body) { return tick - body.last >= kept; });
    tick_ = tick;
    is_open_ = true;
    heads_.clear();
    ends_.clear();
    return {};
}

CallResult PoseSource::add(const PoseView& pose) {
    if (!is_open_) return Failure{Code::not_allowed, "no tick is open"};
    if (const auto valid = check(pose, game_.rigs); !valid)
        return Failure{Code::invalid_argument, describe(valid.error())};
    const EntityId entity = pose.head.entity;
    const auto at = std::partition_point(seen_.begin(), seen_.end(),
                                         [&](const Seen& body) { return body.entity < entity; });
    if (at == seen_.end() || at->entity != entity) {
        if (seen_.size() == game_.rules.max_bodies)
            return Failure{Code::full, describe(PoseProblem::too_many_bodies)};
        seen_.insert(at, {entity, tick_});
    } else if (std::exchange(at->last, tick_) == tick_) {
        return Failure{Code::invalid_argument, describe(PoseProblem::duplicate)};
    }
    heads_.push_back(pose.head);
    ends_.insert(ends_.end(), pose.ends.begin(), pose.ends.end());
    return {};
}

Result<Samples, Failure> PoseSource::close_tick(Instant now) {
    if (!std::exchange(is_open_, false)) return Failure{Code::not_allowed, "no tick is open"};
    clock_.close(tick_, now);
    return Samples{epoch_, tick_, static_cast<std::uint32_t>(heads_.size()), {heads_, ends_}};
}

bool PoseSource::has_lost_time(std::int64_t ticks, Instant now) {
    const TimeRules& rules = game_.rules.time;
    const Nanos silence = clock_.silence(now);
    const Nanos late =
        silence - rules.tick_rate.nanos(Duration::ticks(std::min<std::int64_t>(ticks, INT32_MAX)));
    if (lag_ <= rules.max_future) lagging_since_ = now;
    // Clients slew their clocks back by 5 %, so they absorb a little less than that by themselves.
    lag_ = std::max(lag_ + late - silence / 25, Nanos{0});
    // A host that is catching up gets `max_stall` in which to do so.
    return late > rules.max_stall || (lag_ > rules.max_future && now - lagging_since_ >= rules.max_stall);
}

void PoseSource::begin_epoch_after(Epoch epoch) {
    lag_ = {};
    epoch_ = Epoch{static_cast<std::uint32_t>(std::max(epoch, epoch_)) + 1};
    clock_.reset();
}

}  // namespace hantei
