#include "shared/judge/shot.hpp"

#include "shared/game/filled_in.hpp"
#include "shared/judge/live/blast.hpp"
#include "shared/judge/pellet.hpp"

namespace hantei {
namespace {

[[gnu::noinline]] void judge_explosion(const Attack& attack, const Ignored& ignored, const Game& game,
                                       const History& history, const Defenders* defenders, Ruling& ruling) {
    const Weapon& weapon = game.weapons[attack.weapon];
    const live::Step instant({game, history, weapon, ignored,
                              judged_value(weapon, attack.values, Varied::damage_scale), defenders},
                             attack.view, {}, {});
    const Vec3 centre = in_the_open(decode(attack.aim.origin), game.level, {ignored, attack.view, history});
    live::explode(instant, explosion_of(weapon).value(), {0, centre, {0, 1, 0}}, 0, ruling.contacts);
    if (has_hit(ruling.contacts)) ruling.outcome = Outcome::hit;
}

}  // namespace

Ruling judge_shot(const Attack& attack, const Attacker& attacker, SpreadSeed seed, const Game& game,
                  const History& history, const Defenders* defenders) {
    Ruling ruling;
    ruling.outcome = Outcome::miss;
    const Weapon& weapon = game.weapons[attack.weapon];
    const Ignored ignored(attacker, weapon, game.rules);
    const auto* ray = std::get_if<RayWeapon>(&weapon.kind);
    if (ray == nullptr) {
        judge_explosion(attack, ignored, game, history, defenders, ruling);
        return ruling;
    }
    const bool is_as_written = !weapon.charge && attack.values.given == AttackValues{}.given;
    const auto value = [&](Varied which, double own) {
        return is_as_written ? own : judged_value(weapon, attack.values, which);
    };
    const Shot shot{game,
                    history,
                    weapon,
                    attack.view,
                    ignored,
                    attack.aim.origin,
                    value(Varied::range_m, ray->range_m),
                    ray->radius_m,
                    hit_rules(game, weapon, {&ignored, value(Varied::damage_scale, 1), defenders})};
    const bool follows_aim = attack.pellets.empty() && ray->pellets == 1 &&
                             value(Varied::spread_degrees, ray->spread_degrees) == 0;
    const Pellets pattern = follows_aim ? Pellets{} : pellet_directions(attack, seed, weapon);
    const auto directions =
        follows_aim ? std::span(&attack.aim.direction, 1) : std::span(pattern.data(), pattern.size());
    std::size_t spare = Contacts::capacity() - directions.size() * max_counted_per_pellet;

    for (std::size_t i = 0; i < directions.size(); ++i) {
        Pellet(shot, directions[i]).trace(static_cast<std::uint8_t>(i), ruling, spare);
    }
    return ruling;
}

}  // namespace hantei
