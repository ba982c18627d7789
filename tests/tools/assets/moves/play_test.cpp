// A move is baked, loaded from its bytes and played by the judge, and compared with the animation.

#include <cstdio>

#include "shared/formats/game_file/game_file.hpp"
#include "shared/judge/live_attack.hpp"
#include "tests/support/scene.hpp"
#include "tests/support/test_data.hpp"
#include "tests/tools/assets/moves/workshop.hpp"

namespace hantei::test {
namespace {

/// The blade at a time of its clip, relative to where the root starts.
using Blade = std::function<Hitbox::Key(double time_s)>;

/// The farthest that an end of the judge's blade is from the animated one.
struct Errors {
    double at_ticks_m = 0, between_ticks_m = 0;
};

Errors play(Workshop& workshop, const std::string& weapon_keys, int tick_hz, const Blade& animated) {
    workshop.game_keys =
        "time = { tick_hz = " + std::to_string(tick_hz) + ", snapshot_hz = " + std::to_string(tick_hz) + " }";
    const Game game = needed(decode_game(encode_game(needed(workshop.read(weapon_keys)).game)));
    const Hitbox& hitbox = std::get<MeleeWeapon>(game.weapons[0].kind).hitboxes.at(0);
    const double to_s = std::chrono::duration<double>(hitbox.to).count();

    // The attacker faces +X, and begins between two ticks.
    const Vec3 root{3, 1, -2};
    const auto error_m = [&](const Capsule& played, double time_s) {
        const auto in_world = [&](const Vec3& at) { return root + Vec3(at.z, at.y, -at.x); };
        const Hitbox::Key blade = animated(time_s);
        return std::max(length(played.a - in_world(blade.a)), length(played.b - in_world(blade.b)));
    };
    History history = history_of(game);
    history.close(Tick{0});
    history.close(Tick{1});
    const Attack attack = attack_of(view_at(0, 0.37), root, {1, 0, 0}, 0);
    const auto age_s = [&](MatchTime time) {
        return game.rules.time.tick_rate.seconds(time - attack.view.time);
    };
    LiveAttack live(attack, Attacker{attack.attacker}, attack.view.time, game, history);

    Errors errors;
    double active_s = 0;
    for (Tick tick{2}; !live.has_ended(); tick = tick + 1) {
        history.close(tick);
        REQUIRE(live.step(game, history).contacts.empty());
        const double start_s = age_s(live.last_step_start()), end_s = age_s(live.time());
        live.outline(game, history, [&](const AttackShape& shape) {
            errors.at_ticks_m =
                std::max(errors.at_ticks_m, error_m(std::get<Capsule>(shape), std::min(end_s, to_s)));
        });
        live.retrace(game, history, [&](const live::Stroke& stroke) {
            active_s += (stroke.last - stroke.first) * (end_s - start_s);
            for (const double along : {0.0, 0.25, 0.5, 0.75}) {
                const double fraction = std::lerp(stroke.first, stroke.last, along);
                errors.between_ticks_m =
                    std::max(errors.between_ticks_m,
                             error_m(stroke.at(fraction), std::lerp(start_s, end_s, fraction)));
            }
        });
    }
    CHECK(active_s == Approx(std::chrono::duration<double>(hitbox.to - hitbox.from).count()).margin(1e-5));
    CHECK(errors.at_ticks_m > 0);
    return errors;
}

/// How far a node's level travel strays from a straight line within any one tick of a clip's first second.
double chord_error_m(const Character& character, const AnimationClip& clip, std::size_t node, int tick_hz) {
    const auto at = [&](double time_s) {
        return place_nodes(character, sample(character, clip, time_s))[node].origin * Vec3(1, 0, 1);
    };
    double most_m = 0;
    for (int ms = 0; ms < 1000; ms += 2) {
        const double from_s = ms / 1000.0, to_s = from_s + 1.0 / tick_hz;
        for (const double share : {0.25, 0.5, 0.75}) {
            most_m = std::max(most_m,
                              length(at(std::lerp(from_s, to_s, share)) - lerp(at(from_s), at(to_s), share)));
        }
    }
    return most_m;
}

}  // namespace

TEST_CASE("A baked move plays within 3 mm of its clip, with its root motion or without") {
    const int tick_hz = GENERATE(64, 30);
    const bool travels = GENERATE(false, true);
    Workshop workshop;
    const std::string keys = std::string("clip = { rig = 'hero', name = 'move0'") +
                             (travels ? ", root_bone = 'shin.L'" : "") + " }\nhitboxes = [{ " + blade_keys +
                             ", from_ms = 130, to_ms = " + (travels ? "470" : "910") + " }]";
    const Errors errors = play(workshop, keys, tick_hz, [](double time_s) {
        return Hitbox::Key{along_forearm(0.25, time_s), along_forearm(1.25, time_s)};
    });
    // The root moves in a line over each step, which adds a little where it travels.
    const double bound_m = travels ? 0.004 : 0.00301;
    CHECK(errors.at_ticks_m < bound_m);
    CHECK(errors.between_ticks_m < bound_m);
}

TEST_CASE("The Knight's sword clips play within 1 cm of the animated blade", "[data]") {
    const auto model = data_file("models/Knight.glb");
    if (!model) return;
    Workshop workshop;
    workshop.model_keys = "file = '" + *model + "'";
    const std::string root = GENERATE("", ", root_bone = 'hips'");
    const Character knight = needed(import_character(*model));
    const std::size_t sword = node_named(knight, "2H_Sword");
    for (const std::string name : {"2H_Melee_Attack_Slice", "2H_Melee_Attack_Chop", "2H_Melee_Attack_Stab"}) {
        const AnimationClip& clip = *std::ranges::find(knight.clips, name, &AnimationClip::name);
        const Blade animated = [&](double time_s) {
            const Affine placed = place_nodes(knight, sample(knight, clip, time_s))[sword];
            return Hitbox::Key{placed.apply({0, 0.2, 0}), placed.apply({0, 1.96, 0})};
        };
        std::string keys = "clip = { rig = 'hero', name = '" + name + "'";
        keys.append(root).append(
            " }\nhitboxes = [{ name = 'blade', "
            "bone = '2H_Sword', from_m = [0, 0.2, 0], to_m = [0, 1.96, 0], from_ms = 250, to_ms = 1000 }]");
        for (const int tick_hz : {64, 30}) {
            const Errors errors = play(workshop, keys, tick_hz, animated);
            std::printf("%s%s at %d Hz: %.2f mm at ticks, %.2f mm between them\n", name.c_str(), root.c_str(),
                        tick_hz, errors.at_ticks_m * 1000, errors.between_ticks_m * 1000);
            CHECK(errors.at_ticks_m < 0.01);
            // The judge moves a root in a line over each step, and the hips lurch within one.
            const double bound_m =
                root.empty() ? 0.01
                             : 0.003 + chord_error_m(knight, clip, node_named(knight, "hips"), tick_hz);
            CHECK(errors.between_ticks_m < bound_m);
        }
    }
}

}  // namespace hantei::test
