#include "shared/host/relay.hpp"

namespace hantei {

PlayerRecords::PlayerRecords(const Rules& rules) : rules_(rules.time) {
    records_.reserve(4 * (std::size_t{rules.max_players} + 1));
    swings_.reserve(4 * std::size_t{rules.max_live_attacks} + 1);
}

void PlayerRecords::count(const VerdictHead& verdict, Instant now) {
    const PlayerId sender = verdict.is_credited() ? PlayerId::host : verdict.player;
    record_of(sender, now).tally.add(verdict);
    if (verdict.is_final()) std::erase(swings_, std::pair(sender, verdict.number));
}

void PlayerRecords::add_swing(PlayerId player, AttackNumber number) {
    if (swings_.size() == swings_.capacity()) swings_.erase(swings_.begin());
    swings_.emplace_back(player, number);
}

bool PlayerRecords::has_swing(PlayerId player, AttackNumber number) const {
    return std::ranges::count(swings_, std::pair(player, number)) > 0;
}

PlayerRecords::Record& PlayerRecords::record_of(PlayerId player, Instant now) {
    auto record = std::ranges::find(records_, player, &Record::player);
    if (record == records_.end()) {
        if (records_.size() == records_.capacity())
            records_.erase(std::ranges::min_element(records_, {}, &Record::used_at));
        record = records_.insert(records_.end(), Record{player});
    }
    record->used_at = now;
    return *record;
}

const Tally& PlayerRecords::tally(PlayerId player) const {
    static constexpr Tally none;
    const auto record = std::ranges::find(records_, player, &Record::player);
    return record == records_.end() ? none : record->tally;
}

Commitment PlayerRecords::date(const Relay& relay, const PoseSource& source, Instant now) {
    const TickRate rate = rules_.tick_rate;
    const Epoch epoch = source.epoch();
    if (!relay.player) {
        const MatchTime fire = relay.fire.value_or(MatchTime::at(source.clock().newest().value_or(Tick{})));
        return {epoch, fire, relay.view.value_or(fire - rate.duration(relay.delay.value_or(Nanos{0})))};
    }
    // A default time moves with the round trip. It must not fall below the last one, or the player would be
    // refused for a fault that is not its own.
    Commitment& last = record_of(*relay.player, now).dated;
    if (last.epoch != epoch) last = {epoch, Floor::lowest, Floor::lowest};
    const MatchTime arrival = source.clock().now(now);
    const Nanos one_way = source.clock().pace().scale(relay.rtt / 2);
    const MatchTime fire = relay.fire.value_or(std::max(last.clock, arrival - rate.duration(one_way)));
    const Nanos delay = relay.delay.value_or(rules_.interpolation + one_way);
    const MatchTime view = relay.view.value_or(std::max(last.view, fire - rate.duration(delay)));
    last = {epoch, std::min(fire, arrival), std::min(view, arrival)};
    return {epoch, fire, view};
}

View assumed_view(MatchTime time, const History& history) {
    if (auto view = history.snapshot_view(time)) return *view;
    if (auto view = history.closest_view(time)) return *view;
    // The match will wait for these ticks, or refuse the attack by name.
    return {time, {.back = 0, .ahead = 1}, {}};
}

}  // namespace hantei
