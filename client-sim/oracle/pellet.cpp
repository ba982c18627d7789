#include "client-sim/oracle/pellet.hpp"

#include "client-sim/oracle/thickness.hpp"

namespace hantei::sim {
namespace {

bool comes_first(const Window& other, const Window& when, bool against) {
    return against ? other.early <= when.late : other.late < when.early;
}

}  // namespace

PelletPath::PelletPath(const Screen& screen, const Ray& ray, double radius_m)
    : game_(screen.game()), rules_(pellet_rules(screen.weapon()).value()), ray_(ray), radius_m_(radius_m) {}

void PelletPath::add_barrier(const Obstacle& obstacle, const Window& when) {
    const auto& resistance = game_.materials[obstacle.material].resistance;
    barriers_.push_back(
        {when, obstacle.solid, obstacle.owner, rules_.pierce_walls_m > 0 ? resistance : std::nullopt});
}

std::size_t PelletPath::bodies_before(hantei_entity victim, const Window& when, bool against) const {
    return static_cast<std::size_t>(std::ranges::count_if(bodies_, [&](const Encounter& body) {
        return body.entity != victim && comes_first(body.when, when, against);
    }));
}

std::size_t PelletPath::barriers_before(const Window& when, bool against) const {
    return static_cast<std::size_t>(std::ranges::count_if(
        barriers_, [&](const Barrier& barrier) { return comes_first(barrier.when, when, against); }));
}

bool PelletPath::reaches(hantei_entity victim, const Window& when, bool against) const {
    const auto stops = [&](const Encounter& body) {
        return body.hurts == Answer::no && comes_first(body.when, when, against);
    };
    if (std::ranges::any_of(bodies_, stops) || bodies_before(victim, when, against) > rules_.pierce_bodies)
        return false;
    std::vector<Pierceable> passed;
    for (const Barrier& barrier : barriers_) {
        if (!comes_first(barrier.when, when, against)) continue;
        if (!barrier.resistance) return false;
        // Armour costs only the way to its wearer's flesh, unless the pellet must pass that too. Where bodies
        // overlap, the wearer need not be the victim.
        const auto wearer = std::ranges::find(bodies_, barrier.owner.entity, &Encounter::entity);
        Window flesh;
        if (wearer != bodies_.end() && !comes_first(wearer->when, when, against)) flesh = wearer->when;
        if (barrier.owner.entity == victim) flesh = when;
        passed.push_back(
            {barrier.solid, *barrier.resistance, (against ? flesh.late : flesh.early) + radius_m_});
    }
    const Penetration penetration = penetrate(ray_, passed, against ? graze_m : -graze_m);
    return penetration.cost_m <= rules_.pierce_walls_m && penetration.walls <= max_pierced;
}

void PelletPath::note_hits(Seen& seen) const {
    std::vector<Encounter> all = bodies_;
    for (const Barrier& barrier : barriers_) {
        const auto& [entity, part] = barrier.owner;
        all.push_back({entity, barrier.when, Answer::no, entity != 0 ? std::optional(part) : std::nullopt});
    }
    note_first_solid(seen, all);
    for (const Encounter& body : bodies_) {
        if (body.hurts == Answer::no || !reaches(body.entity, body.when, false)) continue;
        const bool is_sure = body.when.late != never && reaches(body.entity, body.when, true);
        note(seen, body.entity, is_sure ? Answer::yes : Answer::graze);
    }
}

}  // namespace hantei::sim
