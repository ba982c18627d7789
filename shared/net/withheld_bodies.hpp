#pragma once

#include "shared/net/snapshot_feed.hpp"

namespace hantei {

/// The bodies that the snapshot of the attack's view left out, and whose roots lie within 2 m of a cone of 15
/// degrees around its aim. Empty if the feed no longer has that snapshot.
[[nodiscard]] WithheldBodies withheld_near_aim(const Attack& attack, const SnapshotFeed& feed,
                                               const History& history);

}  // namespace hantei
