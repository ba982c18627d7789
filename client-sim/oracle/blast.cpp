#include "client-sim/oracle/blast.hpp"

#include <map>

namespace hantei::sim {
namespace {

Answer splashes(const Screen& screen, const Figures& figures, const Figure& figure, const Lookout& lookout,
                const Explosion& explosion) {
    const bool is_own = figure.entity() == screen.act().attacker;
    const bool is_spared = is_own ? !explosion.hurts_attacker : screen.passes_through(figure);
    Answer reached = Answer::no;
    if (is_spared || figure.status().has(HANTEI_POSE_DEAD | HANTEI_POSE_INVULNERABLE)) return reached;
    figure.for_each_capsule(screen.weapon().layers, [&](const Capsule& capsule) {
        if (reached == Answer::yes) return;
        reached =
            std::max(reached, screen.is_in_sight(figures, lookout, figure, capsule, explosion.radius_m));
    });
    return reached;
}

}  // namespace

void note_splashes(Seen& seen, const Screen& screen, std::span<const Blast> blasts,
                   const Explosion& explosion) {
    std::map<hantei_entity, std::size_t> times_splashed;
    for (const Blast& blast : blasts) {
        Figures figures = screen.at(blast.time);
        std::erase_if(figures,
                      [&](const Figure& figure) { return figure.entity() == screen.act().attacker; });
        if (const auto own = screen.attacker_at(blast.time)) figures.push_back(*own);
        const Lookout lookout = screen.lookout_at(blast.centre);
        for (const Figure& figure : figures) {
            const Answer hit = splashes(screen, figures, figure, lookout, explosion);
            const bool always = hit == Answer::yes && ++times_splashed[figure.entity()] == blasts.size();
            note(seen, figure.entity(), always ? Answer::yes : std::min(hit, Answer::graze));
        }
    }
}

Seen watch(const Screen& screen, const ExplosionWeapon& /*weapon*/) {
    const Blast blast{screen.act().aim.origin, screen.act().view};
    Seen seen;
    note_splashes(seen, screen, {&blast, 1}, explosion_of(screen.weapon()).value());
    return seen;
}

}  // namespace hantei::sim
