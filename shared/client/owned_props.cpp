#include "shared/client/owned_props.hpp"

#include "shared/wire/pose_batch.hpp"

namespace hantei {
namespace {

/// A change that the match does not show after this many sends has been refused.
constexpr std::uint8_t max_sends = 20;
/// This bounds a burst, such as a level's worth of props, to a few datagrams at each snapshot.
constexpr std::size_t max_bytes_per_send = 4 * wire_cost::poses_room;
/// Besides a round trip, the time for a change to be taken into a tick and to come back with a snapshot.
constexpr Millis echo_margin{150};

}  // namespace

OwnedProps::OwnedProps(const Game& game, const History& history, const DamageLayer& damage,
                       ClientChannel& channel)
    : game_(game),
      history_(history),
      damage_(damage),
      channel_(channel),
      values_per_change_(most_values_per_prop(game.rigs).value_or(0)) {
    if (!most_values_per_prop(game.rigs)) return;
    changes_.reserve(game.rules.max_props);
    values_.reserve(game.rules.max_props * values_per_change_);
}

CallResult OwnedProps::pose(const Pose& pose) {
    const auto known =
        std::ranges::find(changes_, pose.head.entity, [](const Change& of) { return of.head.entity; });
    const auto index = static_cast<std::size_t>(known - changes_.begin());
    if (known != changes_.end() ? pose_at(index) == pose.view() : is_shown(pose.view())) return {};
    if (known == changes_.end()) {
        if (changes_.size() == game_.rules.max_props)
            return Failure{Failure::Code::full, describe(PoseProblem::too_many_props)};
        changes_.emplace_back();
        values_.resize(changes_.size() * values_per_change_);
    }
    changes_[index] = {pose.head};
    std::ranges::copy(pose.ends, values_.data() + index * values_per_change_);
    return {};
}

void OwnedProps::forget(EntityId entity) {
    const auto known = std::ranges::find(changes_, entity, [](const Change& of) { return of.head.entity; });
    if (known != changes_.end()) erase(static_cast<std::size_t>(known - changes_.begin()));
}

void OwnedProps::clear() {
    changes_.clear();
    values_.clear();
}

void OwnedProps::send(MatchTime time, Instant now) {
    const auto send = [&](const PoseList& poses) {
        channel_.send_payload(encode(OwnerPoses{time, poses, {}}), now);
    };
    PoseBatch batch(game_.rigs, send);
    std::size_t bytes = 0;
    // A copy that is still catching up cannot show a change, so sends do not count against it meanwhile.
    const bool is_current = history_.has_props_of(history_.newest_tick());
    for (std::size_t index = 0; index < changes_.size() && bytes < max_bytes_per_send;) {
        Change& change = changes_[index];
        const bool is_due = change.sends == 0 || (is_current && now >= change.due_at);
        if (is_due && change.sends > 0 && (change.sends == max_sends || is_shown(pose_at(index)))) {
            erase(index);
            continue;
        }
        if (is_due) {
            batch.add(pose_at(index));
            bytes += wire_cost::of(pose_at(index));
            change = {change.head, now + channel_.round_trip().timeout() + echo_margin,
                      static_cast<std::uint8_t>(change.sends + 1)};
        }
        ++index;
    }
    if (bytes > 0) batch.finish();
}

PoseView OwnedProps::pose_at(std::size_t index) const {
    const PoseHead& head = changes_[index].head;
    return {head, {values_.data() + index * values_per_change_, value_count(game_.rigs[head.rig], head)}};
}

bool OwnedProps::is_shown(const PoseView& pose) const {
    const auto shown = history_.props().find(pose.head.entity);
    Pose expected = Pose::copy_of(pose);
    damage_.show_in(expected);
    return shown && shown->pose == expected.view();
}

void OwnedProps::erase(std::size_t index) {
    changes_[index] = changes_.back();
    changes_.pop_back();
    std::copy_n(values_.data() + changes_.size() * values_per_change_,
                index < changes_.size() ? values_per_change_ : 0,
                values_.data() + index * values_per_change_);
    values_.resize(changes_.size() * values_per_change_);
}

}  // namespace hantei
