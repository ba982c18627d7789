#include "shared/judge/shot.hpp"

#include "shared/judge/pellet.hpp"

namespace hantei {

Ruling judge_shot(const Attack& attack, SpreadSeed seed, const Game& game, const History& history) {
    Ruling ruling;
    ruling.outcome = Outcome::miss;
    const Weapon& weapon = game.weapons[attack.weapon];
    const Shot shot{game, history, weapon, std::get<RayWeapon>(weapon.kind),
                    Ignored::by(attack, game.rules, history)};
    const Pellets directions = pellet_directions(attack, seed, shot.ballistics);
    std::size_t spare = Contacts::capacity() - directions.size() * max_counted_per_pellet;

    for (std::size_t i = 0; i < directions.size(); ++i) {
        const Ray ray{decode(attack.aim.origin), decode(directions[i]), shot.ballistics.range_m};
        Pellet pellet(shot, ray, static_cast<std::uint8_t>(i));
        history.for_each_body_along(ray, shot.ballistics.radius_m, attack.view, attack.attacker,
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
