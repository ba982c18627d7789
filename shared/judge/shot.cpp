#include "shared/judge/shot.hpp"

#include "shared/judge/pellet.hpp"

namespace hantei {

Ruling judge_shot(const Attack& attack, SpreadSeed seed, const Game& game, const History& history) {
    Ruling ruling;
    ruling.outcome = Outcome::miss;
    const Weapon& weapon = game.weapons[attack.weapon];
    const Shot shot{game, history, weapon, std::get<RayWeapon>(weapon.kind),
                    Ignored::by(attack, game.rules, history)};
    const RayWeapon& ballistics = shot.ballistics;
    const bool follows_aim =
        attack.pellets.empty() && ballistics.pellets == 1 && ballistics.spread_degrees == 0;
    const Pellets pattern = follows_aim ? Pellets{} : pellet_directions(attack, seed, ballistics);
    const auto directions =
        follows_aim ? std::span(&attack.aim.direction, 1) : std::span(pattern.data(), pattern.size());
    std::size_t spare = Contacts::capacity() - directions.size() * max_counted_per_pellet;

    for (std::size_t i = 0; i < directions.size(); ++i) {
        Pellet pellet(shot, attack.aim.origin, directions[i], static_cast<std::uint8_t>(i));
        history.for_each_body_along(attack.aim.origin, directions[i], ballistics.range_m, ballistics.radius_m,
                                    attack.view, attack.attacker,
                                    [&](const Body& body) { return pellet.meet(body); });
        pellet.meet_level();
        const Reason blocked_by = pellet.report(ruling.contacts, spare);
        if (ruling.reason == Reason::none) ruling.reason = blocked_by;
    }

    const auto counts = [](const Contact& contact) { return is_hit(contact.kind); };
    if (std::any_of(ruling.contacts.begin(), ruling.contacts.end(), counts)) {
        ruling.outcome = Outcome::hit;
        ruling.reason = Reason::none;
    } else if (ruling.reason != Reason::none) {
        ruling.outcome = Outcome::blocked;
    }
    return ruling;
}

}  // namespace hantei
