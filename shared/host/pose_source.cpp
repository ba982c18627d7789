#include "shared/host/pose_source.hpp"

namespace hantei {
namespace {

using Code = Failure::Code;

CallResult as_call(const Result<void, PoseProblem>& changed) {
    if (changed) return {};
    return Failure{changed == PoseProblem::no_such_prop  ? Code::not_found
                   : changed == PoseProblem::prop_or_not ? Code::invalid_argument
                                                         : Code::full,
                   describe(changed.error())};
}

Epoch after(Epoch epoch) {
    return Epoch{static_cast<std::uint32_t>(epoch) + 1};
}

}  // namespace

PoseSource::PoseSource(const Game& game, std::uint32_t seed)
    : game_(game),
      clock_(game.rules.time),
      meter_(game.rules.time.tick_rate),
      props_(game.rigs, history_shape(game.rules)) {
    if (most_values_per_prop(game.rigs)) props_.restart(seed | 1);
    heads_.reserve(game.rules.max_bodies);
    ends_.reserve(game.rules.max_bodies * most_values_per_pose(game.rigs, PoseForm::stretched_bones));
    seen_.reserve(game.rules.max_bodies);
}

CallResult PoseSource::open_tick(Tick tick) {
    if (is_open_) return Failure{Code::not_allowed, "the tick before this one has not been closed"};
    if (tick < Tick{0} || tick >= max_tick)
        return Failure{Code::invalid_argument, "a tick must lie from 0 up to 2^40"};
    if (tick <= tick_) {
        seen_.clear();
        // Generations are odd, so that none is zero.
        if (const std::uint32_t generation = props_.cursor().generation; generation != 0)
            props_.restart(generation + 2);
        begin_epoch_after(epoch_);
    }
    const auto kept = static_cast<std::int64_t>(history_shape(game_.rules).ticks);
    std::erase_if(seen_, [&](const Seen& body) { return tick - body.last >= kept; });
    props_.forget_before(tick - (kept - 1));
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
    const auto at = std::ranges::lower_bound(seen_, entity, {}, &Seen::entity);
    if (game_.rigs[pose.head.rig].is_prop) {
        const bool is_body = at != seen_.end() && at->entity == entity && at->last == tick_;
        return as_call(is_body ? PoseProblem::prop_or_not : props_.set(tick_, pose));
    }
    if (props_.find(entity)) return as_call(PoseProblem::prop_or_not);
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

CallResult PoseSource::remove_prop(EntityId entity) {
    if (!is_open_) return Failure{Code::not_allowed, "no tick is open"};
    return as_call(props_.remove(tick_, entity));
}

Result<Samples, Failure> PoseSource::close_tick(Instant now) {
    if (!std::exchange(is_open_, false)) return Failure{Code::not_allowed, "no tick is open"};
    meter_.add(tick_, now);
    clock_.close(tick_, now, meter_.pace());
    // After a stall a new epoch tells clients that keep their own clocks to set them again.
    const TimeRules& rules = game_.rules.time;
    if (clock_.lateness() > rules.tick_rate.duration(rules.max_stall)) epoch_ = after(epoch_);
    return Samples{epoch_,          tick_,         static_cast<std::uint32_t>(heads_.size()),
                   {heads_, ends_}, meter_.pace(), props_.cursor()};
}

std::optional<PoseHead> PoseSource::pose_of(EntityId entity) const {
    if (const auto prop = props_.find(entity)) return prop->pose.head;
    const auto head = std::ranges::find(heads_, entity, &PoseHead::entity);
    return head != heads_.end() ? std::optional(*head) : std::nullopt;
}

void PoseSource::begin_epoch_after(Epoch epoch) {
    epoch_ = after(std::max(epoch, epoch_));
    clock_.reset();
    meter_.restart();
}

}  // namespace hantei
