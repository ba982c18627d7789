#pragma once

#include "tests/support/recorded_match.hpp"

namespace hantei::test {

/// A recorded match on a floor, with a wooden screen at z 15, and a weapon for each thing that attacks can
/// do.
struct Armoury : Studio {
    static constexpr WeaponIndex bow = 4, frag = 5, mine = 6, satchel = 7, barrel = 8, beam = 9, flame = 10,
                                 flechettes = 11, bullet = 12, last_gun = 300;

    static Game armoury_game() {
        Game game = with_damage();
        LevelShapes shapes;
        shapes.boxes = {{{{0, -1, 0}, {}, {60, 1, 60}}, stone}, {{{0, 2, 15.01}, {}, {0.5, 2, 0.01}}, wood}};
        game.level = *Level::from(shapes);
        const auto add = [&](const std::string& name, double damage, const auto& kind) -> Weapon& {
            const auto group = static_cast<WeaponIndex>(game.cooldown_groups.size());
            game.cooldown_groups.push_back(name + " group");
            return game.weapons.emplace_back(
                Weapon{name, group, Millis{500}, damage_layer, damage, {}, kind});
        };
        Weapon& drawn = add("bow", 20, ProjectileWeapon{.speed_mps = 40, .lifetime = Millis{600}});
        drawn.charge = Charge{.speed_share = 0.5, .damage_share = 0.5};
        drawn.bounds.emplace()[Varied::damage_scale] = {0.5, 2};

        ProjectileWeapon thrown{.speed_mps = 5,
                                .gravity_mps2 = 10,
                                .radius_m = 0.05,
                                .lifetime = Millis{3000},
                                .explosion = Explosion{1.5, 50}};
        thrown.on_wall = thrown.on_body = Response::bounce;
        add("frag", 1, thrown).charge = Charge{.full = Millis{2000}, .cooks = true};
        thrown.on_wall = thrown.on_body = Response::stick;
        thrown.lifetime = Millis{0};
        thrown.explosion = Explosion{.radius_m = 3, .damage = 50, .hurts_attacker = false};
        thrown.trigger = Trigger{2, Millis{500}};
        add("mine", 1, thrown);
        thrown.trigger.reset();
        thrown.remote = true;
        add("satchel", 1, thrown);

        add("barrel", 50, ExplosionWeapon{.radius_m = 3});
        add("beam", -10,
            HazardWeapon{.radius_m = 0.05,
                         .range_m = 12,
                         .duration = Millis{1000},
                         .pulse = Millis{200},
                         .held = true})
            .targets = TargetRule::allies;
        add("flame", 5,
            HazardWeapon{.shape = HazardShape::capsule,
                         .radius_m = 0.3,
                         .length_m = 3,
                         .duration = Millis{1000},
                         .held = true});
        add("flechettes", 10, ProjectileWeapon{.speed_mps = 100, .range_m = 12.5, .pellets = 3});
        add("bullet", 10,
            ProjectileWeapon{
                .speed_mps = 400, .lifetime = Millis{100}, .pierce_bodies = 1, .pierce_walls_m = 1});
        while (game.weapons.size() <= last_gun) {
            add("gun " + std::to_string(game.weapons.size()), 10, RayWeapon{}).slot = 31;
        }
        return game;
    }

    Armoury() : Studio(armoury_game()) {}

    /// The first player's next action, made 20 ms ago in a view that is 100 ms old.
    Attack with(WeaponIndex weapon, const Vec3& direction = {0, 0, 1},
                const Vec3& origin = {0, head_height_m, 0}) {
        Attack made = attack(now_ms - 100, now_ms - 20);
        made.weapon = weapon;
        made.aim = aim_of(origin, direction);
        return made;
    }
    void order(const MatchCommand& command) { match.apply(instant(now_ms), command); }
    /// Plays on, steering the attack every 50 ms.
    void hold(const Attack& held, double until_ms, const Vec3& direction = {0, 0, 1}) {
        while (now_ms < until_ms) {
            run_to(now_ms + 50);
            submit(Steer{held.number, with(held.weapon, direction)});
        }
    }
    /// The host's attack in the first player's name.
    void credit(Attack made) {
        made.number |= credited_bit;
        order(Submit{FromHost{first_player}, made});
    }
};

}  // namespace hantei::test
