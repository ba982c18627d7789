#pragma once

#include "tests/support/recorded_match.hpp"

namespace hantei::test {

/// A recorded match in which the second player stands 1.5 m in front of the first, and faces it.
///
/// The move "flurry" lasts 600 ms. Its hitbox "low" sweeps from x -1 to 1 at a height of 1 m from 100 to 200
/// ms, and "high" sweeps back at the height of a head from 300 to 400 ms. Both reach to z 2.
struct Duel : Studio {
    static constexpr WeaponIndex flurry = 4;

    static Game duel_game(const std::function<void(Weapon&, MeleeWeapon&)>& change) {
        const auto across = [](double x, double y) { return Hitbox::Key{{x, y, 0.2}, {x, y, 2}}; };
        MeleeWeapon move{.duration = Millis{600}};
        move.hitboxes = {{"low", 0.05, Millis{100}, Millis{200}}, {"high", 0.03, Millis{300}, Millis{400}}};
        move.hitboxes[0].track = {across(-1, 1), across(1, 1)};
        move.hitboxes[1].track = {across(1, head_height_m), across(-1, head_height_m)};
        Weapon weapon{"flurry", 1, Millis{200}, damage_layer, 10, {}, move};
        change(weapon, std::get<MeleeWeapon>(weapon.kind));
        Game game = armed_game();
        game.weapons.push_back(weapon);
        return game;
    }

    explicit Duel(const std::function<void(Weapon&, MeleeWeapon&)>& change = [](Weapon&, MeleeWeapon&) {})
        : Studio(duel_game(change)) {
        direct = [this](int ms, std::vector<Pose>& poses) {
            poses[1] = pose_of(game, 2, head_rig, {victim_root, yaw(180)});
            poses[1].head.flags = ms >= flags_from_ms ? flags : 0;
            if (has_door) poses.push_back(pose_of(game, 3, door_rig, {{0, 0, 1.8}}));
        };
    }

    /// Plays on to this time, while the second player reports views that are 150 ms old.
    void play_to(double ms) {
        while (now_ms < ms) {
            run_to(now_ms + 10);
            if (now_ms > 500)
                match.apply(instant(now_ms),
                            Commit{second_player, {epoch, time(now_ms - 10), time(now_ms - 150)}});
        }
    }
    /// The first player's move, in a view that is 100 ms old.
    void strike(PlayerId sender = first_player) {
        Attack made = attack(now_ms - 100, now_ms - 20, flurry);
        made.aim = aim_of({0, 0, 0}, {0, 0, 1});
        submit(made, sender);
    }
    /// One move, from 900 ms.
    void fight(PlayerId sender = first_player) {
        play_to(1000);
        strike(sender);
        play_to(3000);
    }

    Vec3 victim_root{0, 0, 1.5};
    std::uint16_t flags = 0;
    int flags_from_ms = 0;
    bool has_door = false;
};

}  // namespace hantei::test
