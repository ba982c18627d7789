#include "shared/net/withheld_bodies.hpp"

#include "shared/world/insert_sorted.hpp"

namespace hantei {
namespace {

/// The tangent of the cone's half angle, and how far a body reaches from its root.
constexpr double cone_slope = 0.268, body_reach_m = 2;

struct Near {
    /// The tangent of its angle from the aim.
    double slope;
    EntityId entity;
};

}  // namespace

WithheldBodies withheld_near_aim(const Attack& attack, const SnapshotFeed& feed, const History& history) {
    const Tick tick = attack.view.placement.from(attack.view.time);
    const SnapshotFeed::Record* record = feed.find(tick);
    if (record == nullptr) return {};
    const Vec3 origin = decode(attack.aim.origin), direction = decode(attack.aim.direction);
    FixedVector<Near, WithheldBodies::capacity()> nearest;
    for (std::size_t ring = 0; ring < history.ring_count(); ++ring) {
        if (record->sent.has(ring) || history.presence(tick, ring) != Presence::present) continue;
        const Vec3 offset = decode(history.head(tick, ring).position) - origin;
        const double along_m = std::max(dot(offset, direction), 0.0),
                     aside_m = length(offset - direction * along_m);
        if (aside_m > body_reach_m + cone_slope * along_m) continue;
        insert_sorted(nearest, Near{aside_m / (along_m + body_reach_m), history.entity_in(ring)},
                      [](const Near& body) { return body.slope; });
    }
    WithheldBodies bodies;
    for (const Near& body : nearest) {
        bodies.push_back(body.entity);
    }
    return bodies;
}

}  // namespace hantei
