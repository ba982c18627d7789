#pragma once

#include "server/core/roster.hpp"
#include "shared/wire/pose_batch.hpp"

namespace hantei {

/// Sends a tick that has just closed, if it is a snapshot tick, to the members who draw from the server.
inline void fan_out_snapshot(const Roster& roster, const History& history, const Samples& last_part,
                             FunctionRef<void(Slot, Bytes)> send) {
    const Tick tick = last_part.tick;
    if (!roster.has_snapshot_readers() || tick.number % history.shape().snapshot_interval != 0) return;
    const auto draws_from_server = [](const auto& member) {
        return member->reads_snapshots() && member->peer->route();
    };
    if (std::ranges::none_of(roster.members(), draws_from_server)) return;
    const auto send_to_all = [&](const auto& message) {
        const Payload payload = encode(message);
        for (const auto& member : roster.members()) {
            if (draws_from_server(member)) send(member->slot.value(), payload);
        }
    };
    for_each_part(history, last_part.epoch, tick, last_part.pace, send_to_all);
    for_each_snapshot_batch(history, tick, send_to_all);
}

}  // namespace hantei
