#include "shared/judge/shot.hpp"

#include "shared/judge/pellet.hpp"

namespace hantei {

Ruling judge_shot(const Attack& attack, const Attacker& attacker, SpreadSeed seed, const Game& game,
                  const History& history) {
    Ruling ruling;
    ruling.outcome = Outcome::miss;
    const Weapon& weapon = game.weapons[attack.weapon];
    const auto& ballistics = std::get<RayWeapon>(weapon.kind);
    const Shot shot{
        game, history, weapon, ballistics, attack, {attacker, weapon, game.rules}, hit_rules(game, weapon)};
    const bool follows_aim =
        attack.pellets.empty() && ballistics.pellets == 1 && ballistics.spread_degrees == 0;
    const Pellets pattern = follows_aim ? Pellets{} : pellet_directions(attack, seed, ballistics);
    const auto directions =
        follows_aim ? std::span(&attack.aim.direction, 1) : std::span(pattern.data(), pattern.size());
    std::size_t spare = Contacts::capacity() - directions.size() * max_counted_per_pellet;

    for (std::size_t i = 0; i < directions.size(); ++i) {
        Pellet(shot, directions[i], static_cast<std::uint8_t>(i)).trace(ruling, spare);
    }
    return ruling;
}

}  // namespace hantei
