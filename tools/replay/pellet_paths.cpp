#include "tools/replay/pellet_paths.hpp"

namespace hantei {

void PelletPaths::step(const LiveAttack& attack, const History& history, Visitor visit) {
    flush(visit);
    if (pellets_.empty()) {
        attack.for_each_place(game_, [&](const AttackPlace& place) {
            pellets_.push_back({{attack.time(), place.position}, length(place.velocity)});
        });
        return;
    }
    // The outline has the pellets that began the step, in order, and the places those that outlast it.
    std::array<std::optional<AttackPlace>, max_pellets> places;
    attack.for_each_place(game_, [&](const AttackPlace& place) { places.at(place.pellet) = place; });
    std::size_t index = 0;
    attack.outline(game_, history, [&](const AttackShape& shape) {
        while (index < pellets_.size() && !pellets_[index].is_in_play) {
            ++index;
        }
        Pellet& pellet = pellets_.at(index);
        const auto& place = places.at(index++);
        Point& next = pellet.next.emplace(Point{attack.time(), std::get<Capsule>(shape).a});
        pellet.is_in_play = place.has_value();
        pellet.was_at_rest = pellet.is_at_rest;
        if (place) {
            pellet.is_at_rest = place->carrier != EntityId::none || place->velocity == Vec3(0);
            pellet.speed_mps = length(place->velocity);
        } else if (pellet.speed_mps > 0 && !pellet.is_at_rest) {
            // The end of its range has no contact to give its time.
            const TickRate rate = game_.rules.time.tick_rate;
            const double flown_s = std::min(length(next.centre - pellet.last.centre) / pellet.speed_mps,
                                            rate.seconds(next.time - pellet.last.time));
            next.time = pellet.last.time + rate.duration(Nanos(round_to<std::int64_t>(flown_s * 1e9)));
        }
    });
}

void PelletPaths::note(const Verdict& verdict) {
    for (const RuledContact& ruled : verdict.contacts) {
        const Contact& contact = ruled.contact;
        if (contact.pellet >= pellets_.size() || !pellets_[contact.pellet].next) continue;
        Pellet& pellet = pellets_[contact.pellet];
        const MatchTime time = std::max(verdict.head.used + Duration{contact.delay}, pellet.last.time);
        if (contact.kind == ContactKind::bounced || contact.kind == ContactKind::stuck ||
            contact.kind == ContactKind::rested)
            pellet.corners.push_back({time, decode(contact.point) + decode(contact.normal) * radius_m_});
        const bool may_end = contact.kind == ContactKind::stopped || contact.kind == ContactKind::hit ||
                             contact.kind == ContactKind::exploded;
        if (!pellet.is_in_play && may_end) pellet.next->time = time;
    }
}

void PelletPaths::flush(Visitor visit) {
    for (std::size_t index = 0; index < pellets_.size(); ++index) {
        Pellet& pellet = pellets_[index];
        if (!pellet.next) continue;
        const auto go_to = [&](Point to, bool is_at_rest, bool is_corner) {
            to.time = std::max(to.time, pellet.last.time);
            visit({static_cast<std::uint8_t>(index), std::exchange(pellet.last, to), to, is_at_rest,
                   is_corner});
        };
        for (const Point& corner : pellet.corners) {
            go_to(corner, false, true);
        }
        go_to(*pellet.next, pellet.is_at_rest && (pellet.was_at_rest || !pellet.corners.empty()),
              !pellet.is_in_play);
        pellet.corners.clear();
        pellet.next.reset();
    }
}

}  // namespace hantei
