#include "tests/shared/judge/brute_force.hpp"

#include <map>

#include "shared/geometry/direction.hpp"
#include "tests/shared/history/only_target.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/scene.hpp"

namespace hantei::test {
namespace {

constexpr std::int64_t scene_ticks = 4;

Rig odd_rig(std::size_t capsules, double size_m, Dice& dice) {
    Rig rig = rig_of("odd", {});
    rig.reach_m = 2 * size_m;
    for (std::size_t i = 0; i < capsules; ++i) {
        const Vec3 a = dice.point(size_m);
        rig.capsules.push_back({"", dice.between(0, 0.15) * size_m, static_cast<std::uint8_t>(dice.below(3)),
                                static_cast<LayerMask>(1 + dice.below(3)), a,
                                dice.chance(0.2) ? a : a + dice.point(0.4 * size_m)});
    }
    if (dice.chance(0.5)) rig.boxes = {{{dice.point(size_m), dice.rotation(), {0.5, 0.4, 0.05}}, wood}};
    return rig;
}

Game random_game(const Vec3& centre, Dice& dice) {
    Game game = small_game();
    game.rules.friendly_fire = dice.chance(0.5);
    game.rules.max_bodies = 300;
    game.rules.time.history = Millis{30};
    game.rigs.push_back(odd_rig(1 + dice.below(max_capsules_per_rig), 1, dice));
    game.rigs.push_back(odd_rig(1 + dice.below(17), dice.chance(0.2) ? 20 : 0.5, dice));
    game.materials.push_back({"brick", 3.0});
    const Weapon plain = game.weapons[rifle];
    for (int i = 0; i < 5; ++i) {
        Weapon& weapon = game.weapons.emplace_back(plain);
        weapon.layers = static_cast<LayerMask>(1 + dice.below(3));
        weapon.hits_own_vehicle = dice.chance(0.3);
        weapon.falloff = {5, 300, 0.3};
        weapon.kind = RayWeapon{.range_m = dice.chance(0.3) ? 20.0 : 600.0,
                                .radius_m = dice.chance(0.5) ? 0 : dice.between(0, 0.3),
                                .counts = dice.chance(0.5) ? CapsuleRule::first : CapsuleRule::best,
                                .pellets = static_cast<std::uint8_t>(i == 0 ? 3 : 1),
                                .spread_degrees = i == 0 ? dice.between(0, 4) : 0,
                                .pierce_bodies = static_cast<std::uint8_t>(dice.below(max_pierced + 1)),
                                .pierce_walls_m = dice.chance(0.3) ? 0 : dice.between(0, 2)};
    }
    LevelShapes shapes;
    for (std::size_t i = dice.below(8); i > 0; --i) {
        shapes.boxes.push_back(
            {{centre + dice.point(8), dice.rotation(), {3, 3, 0.1}}, dice.chance(0.8) ? wood : stone});
        // More layers, which overlap it, adjoin it or stand a little apart.
        while (dice.chance(0.5)) {
            LevelBox layer{shapes.boxes.back().box, static_cast<MaterialIndex>(1 + dice.below(2))};
            layer.box.centre += layer.box.axes.z * (dice.chance(0.3) ? 0.2 : dice.between(-0.3, 0.3));
            shapes.boxes.push_back(layer);
        }
    }
    game.level = *Level::from(shapes);
    return game;
}

/// A body that may tilt, spin, flail, sprint, teleport, grow, change its rig, lose parts and miss ticks.
void add_body(const Game& game, std::uint32_t entity, Vec3 root, Dice& dice, History& history) {
    PoseHead state{.entity = EntityId{entity},
                   .parent = EntityId{dice.chance(0.2) ? dice.below(4) : 0},
                   .flags = static_cast<std::uint16_t>(dice.chance(0.15) ? dice.below(8) : 0),
                   .rig = static_cast<std::uint8_t>(dice.below(game.rigs.size())),
                   .team = static_cast<std::uint8_t>(dice.below(4))};
    double scale = dice.chance(0.6) ? 1 : std::pow(10, dice.between(-2, 0.7));
    const double stride_m = dice.chance(0.5) ? 0 : dice.between(0, 2), flail_m = dice.chance(0.5) ? 0 : 0.2;
    const bool tilts = dice.chance(0.4), loses_parts = dice.chance(0.3);
    for (std::int64_t tick = 0; tick < scene_ticks; ++tick) {
        root += dice.point(stride_m);
        if (dice.chance(0.05)) {
            ++state.discontinuity;
            root = dice.chance(0.5) ? root + dice.point(30) : -root;
        }
        if (dice.chance(0.03)) state.rig = static_cast<std::uint8_t>(dice.below(game.rigs.size()));
        if (dice.chance(0.1)) scale *= dice.between(0.5, 1.5);
        std::vector<CapsuleEnds> ends;
        for (const RigCapsule& capsule : game.rigs[state.rig].capsules) {
            ends.push_back({capsule.a + dice.point(flail_m), capsule.b + dice.point(flail_m)});
        }
        const Transform place{root, tilts ? dice.quaternion() : yaw(dice.between(0, 720)), scale};
        const Rig& rig = game.rigs[state.rig];
        PartBits off;
        for (std::size_t i = 0; loses_parts && i < rig.capsules.size(); ++i) {
            if (dice.chance(0.3)) off.add(static_cast<std::uint8_t>(i));
        }
        if (loses_parts && !rig.boxes.empty() && dice.chance(0.3)) off.add(box_part(0));
        if (dice.chance(0.95)) store(history, tick, *quantise(state, place, ends, game.rigs, off));
    }
}

Placement random_placement(Dice& dice) {
    if (dice.chance(0.04)) return {0, 0, true};
    return {static_cast<std::uint8_t>(dice.below(2)), static_cast<std::uint8_t>(dice.below(4))};
}

/// Most pass within a hair of a capsule's surface, on one side or the other; some run along its axis.
Attack random_attack(const Game& game, const History& history, std::uint32_t bodies, const Vec3& centre,
                     Dice& dice) {
    View view{time_at(1, dice.between(0, 1)), random_placement(dice), {}};
    for (std::uint32_t entity = 1; entity <= bodies; ++entity) {
        if (dice.chance(0.03)) view.overrides.push_back({EntityId{entity}, random_placement(dice)});
    }
    const auto weapon = static_cast<std::uint8_t>(dice.below(game.weapons.size()));
    Vec3 direction = dice.direction(), target = centre + dice.point(5);
    const auto body = history.rewind(EntityId{1 + dice.below(bodies)}, view);
    if (body && !body->rig().capsules.empty()) {
        const Capsule bone = body->capsule(dice.below(body->rig().capsules.size()));
        if (dice.chance(0.1) && bone.a != bone.b) direction = normalised(bone.b - bone.a);
        const double graze_m = bone.radius + std::get<RayWeapon>(game.weapons[weapon].kind).radius_m;
        target = lerp(bone.a, bone.b, dice.between(0, 1)) +
                 common_perpendicular(direction, bone.b - bone.a) * (graze_m + dice.between(-2e-5, 1e-5));
    } else if (body) {
        target = body->to_world(Vec3{dice.between(0.9, 1), dice.between(2.4, 2.5), 0} * body->scale());
    }
    // Rounding the origin first keeps it from spoiling the graze.
    const Vec3 origin =
        decode(saturate_point(target - direction * (dice.chance(0.4) ? 500 : dice.between(0.01, 22))));
    Attack attack = attack_of(view, origin, target - origin, weapon, 1 + dice.below(4));
    attack.number = dice.below(1000);
    return attack;
}

}  // namespace

TEST_CASE("the judge equals brute force, bit for bit, on every instruction set of this machine") {
    const auto targets = hwy::SupportedAndGeneratedTargets();
    std::map<Outcome, int> outcomes;
    std::map<ContactKind, int> kinds;
    for (std::uint64_t seed = 0; seed < 60; ++seed) {
        Dice dice(seed);
        const Vec3 centre = seed % 2 == 0 ? Vec3{0} : Vec3{99'000, -99'000, 99'000};
        const Game game = random_game(centre, dice);
        const auto bodies = static_cast<std::uint32_t>(seed % 10 == 9 ? 300 : 1 + dice.below(40));

        // Storing runs vector code too, so each instruction set fills a history of its own.
        std::vector<History> histories;
        for (const std::int64_t target : targets) {
            const OnlyTarget only(target);
            Dice same_dice(seed + 1000);
            History& history = histories.emplace_back(history_of(game));
            for (std::uint32_t entity = bodies; entity > 0; --entity) {
                add_body(game, entity, centre + same_dice.point(bodies > 40 ? 60 : 6), same_dice, history);
            }
        }
        std::vector<Attack> attacks;
        std::vector<Attacker> attackers;
        std::vector<Ruling> expected;
        while (attacks.size() < 150) {
            const Attack attack = random_attack(game, histories[0], bodies, centre, dice);
            Attacker attacker = attacker_of(attack, histories[0]);
            if (dice.chance(0.3)) attacker.vehicle_shift = {dice.point(2), {0, 0.28, 0, 0.96}};
            const auto ruling = brute_force_shot(attack, attacker, SpreadSeed{seed}, game, histories[0]);
            if (!ruling) continue;
            attacks.push_back(attack);
            attackers.push_back(attacker);
            expected.push_back(*ruling);
            ++outcomes[expected.back().outcome];
            for (const Contact& contact : expected.back().contacts) {
                ++kinds[contact.kind];
            }
        }
        for (std::size_t t = 0; t < targets.size(); ++t) {
            const OnlyTarget only(targets[t]);
            for (std::size_t i = 0; i < attacks.size(); ++i) {
                const Ruling ruling =
                    judge_shot(attacks[i], attackers[i], SpreadSeed{seed}, game, histories[t]);
                if (ruling.outcome == expected[i].outcome && ruling.reason == expected[i].reason &&
                    ruling.contacts == expected[i].contacts) {
                    continue;
                }
                for (const Ruling* one : {&ruling, &std::as_const(expected[i])}) {
                    UNSCOPED_INFO((one == &ruling ? "judged" : "expected"));
                    for (const Contact& contact : one->contacts) {
                        UNSCOPED_INFO("  " << name(contact.kind) << ' ' << static_cast<int>(contact.entity)
                                           << '.' << int{contact.part} << " at " << contact.distance_m
                                           << " m: " << contact.damage);
                    }
                }
                FAIL("seed " << seed << ", shot " << i << ", " << hwy::TargetName(targets[t]));
            }
        }
    }
    for (const Outcome outcome : {Outcome::hit, Outcome::miss, Outcome::blocked}) {
        CHECK(outcomes[outcome] > 500);
    }
    for (const ContactKind kind : {ContactKind::crossed, ContactKind::pierced, ContactKind::stopped}) {
        CHECK(kinds[kind] > 500);
    }
}

}  // namespace hantei::test
