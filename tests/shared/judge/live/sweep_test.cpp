#include <glm/geometric.hpp>
#include <glm/gtc/quaternion.hpp>

#include <random>

#include "tests/shared/judge/live/oracle.hpp"
#include "tests/shared/judge/live/stage.hpp"
#include "tests/support/catch.hpp"

// Seeded random attacks on bodies that run, tumble, flail and swell, compared with the oracle. The attacks
// are aimed to pass close by, so that many are grazes.

namespace hantei::test {
namespace {

using oracle::Window;

constexpr int cases = 1000;
constexpr std::int64_t tick_hz = 40;
constexpr double snapshot_s = 0.05;
constexpr double attack_s = 0.1;
/// No point of a random body moves faster: 17 m/s of the root, 28 of its turn, 14 of its limbs and 11 of
/// its growth.
constexpr double body_speed_mps = 80;

class Dice {
public:
    explicit Dice(int seed) : engine_(static_cast<std::uint64_t>(seed)) {}

    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(engine_() >> 11) * 0x1p-53;
    }
    bool flip() { return engine_() % 2 == 0; }
    Vec3 within(double size) { return {between(-size, size), between(-size, size), between(-size, size)}; }
    Vec3 direction() { return glm::normalize(within(1)); }

private:
    std::mt19937_64 engine_;
};

/// One body of three capsules or of one box near the world's origin, over three snapshot intervals.
struct Trial {
    Trial(Dice& dice, const decltype(Weapon::kind)& kind, bool is_box)
        : stage(kind, tick_hz), start_s(dice.between(0, snapshot_s)) {
        stage.game.rules.time.snapshot_hz = 20;
        stage.game.rules.time.history = Millis{200};
        stage.game.rules.max_bodies = 1;
        Rig& rig = stage.game.rigs[0];
        rig.capsules.clear();
        if (is_box) rig.boxes = {{{dice.within(0.3), {}, glm::abs(dice.within(0.4))}, wood}};
        for (int i = 0; i < (is_box ? 0 : 3); ++i) {
            rig.capsules.push_back(bone("bone", torso_group, dice.between(0.01, 0.15), Vec3(0), Vec3(0)));
        }
        track = {&rig, snapshot_s, tumble(dice, rig)};
        stage.play(150, [&](double ms) {
            // The ticks between snapshots are empty, which no step may notice.
            const auto tick = static_cast<std::size_t>(std::lround(ms / 25));
            return tick % 2 == 0 ? Poses{track.samples[tick / 2]} : Poses{};
        });
        start_s = stage.game.rules.time.tick_rate.seconds({stage.time(start_s * 1000).fractions});
    }

    Poses tumble(Dice& dice, const Rig& rig) const {
        std::vector<CapsuleEnds> rest;
        rest.reserve(rig.capsules.size());
        for (std::size_t i = 0; i < rig.capsules.size(); ++i) {
            rest.push_back({dice.within(0.5), dice.within(0.5)});
        }
        Vec3 position(0);
        glm::dquat turn(1, 0, 0, 0);
        const double least_scale = dice.flip() ? 1 : 0.6;
        Poses samples;
        for (int i = 0; i < 4; ++i) {
            position += dice.within(0.5);
            const Vec3 axis = dice.direction();
            turn = glm::angleAxis(dice.between(0, 1.1), axis) * turn * (dice.flip() ? 1.0 : -1.0);
            std::vector<CapsuleEnds> ends = rest;
            for (CapsuleEnds& end : ends) {
                end = {end.a + dice.within(0.2), end.b + dice.within(0.2)};
            }
            const Transform root{position, {turn.x, turn.y, turn.z, turn.w}, dice.between(least_scale, 1)};
            samples.push_back(pose_of(stage.game, 1, 0, root, ends));
        }
        return samples;
    }

    /// A point near the body, this long into the attack.
    Vec3 near_body(Dice& dice, double elapsed_s, double spread_m) const {
        const double time_s = start_s + elapsed_s;
        const Vec3 part = track.rig->boxes.empty() ? track.capsule(0, time_s).a : track.box(0, time_s).centre;
        return part + dice.within(spread_m);
    }

    /// `gap_to` measures from the attack's shape, this long into it, to one part of the body.
    template <typename GapToCapsule>
    Window capsule_window(double speed_mps, const GapToCapsule& gap_to) const {
        Window window;
        for (std::size_t i = 0; i < track.rig->capsules.size(); ++i) {
            const auto gap = [&](double s) { return gap_to(s, track.capsule(i, start_s + s)); };
            window = window.or_sooner(oracle::first_contact(gap, 0, attack_s, speed_mps + body_speed_mps));
        }
        return window;
    }

    Window window(double speed_mps, const std::function<Capsule(double)>& shape_at) const {
        if (track.rig->boxes.empty()) {
            return capsule_window(speed_mps, [&](double s, const Capsule& capsule) {
                return oracle::gap(shape_at(s), oracle::capsule_field(capsule));
            });
        }
        const auto gap = [&](double s) {
            return oracle::gap(shape_at(s), oracle::box_field(track.box(0, start_s + s)));
        };
        return oracle::first_contact(gap, 0, attack_s, speed_mps + body_speed_mps);
    }

    Stage stage;
    double start_s;
    oracle::Track track;
};

/// Counts the cases, so that a test cannot pass on misses alone or on hits at the very start.
struct Tally {
    int swept_hits = 0, misses = 0;

    void compare(const Trial& trial, const Story& story, const Window& window) {
        REQUIRE(story.outcome != Outcome::pending);
        if (story.contacts.empty()) {
            REQUIRE(window.latest_s == oracle::never);
            ++misses;
            return;
        }
        // A delay is rounded to a fraction of a tick, and the oracle's own steps are 0.2 mm long.
        constexpr double rounding_s = 1.0 / tick_hz / fractions_per_tick;
        const double delay_s = trial.stage.delay_ms(story.contacts[0]) / 1000;
        REQUIRE(delay_s >= window.earliest_s - rounding_s);
        REQUIRE(delay_s <= window.latest_s + rounding_s);
        swept_hits += delay_s > 0;
    }

    void require_plenty() const {
        CHECK(swept_hits > cases / 4);
        CHECK(misses > cases / 4);
    }
};

/// Snaps to the steps that attacks are quantised in, so that the oracle starts where the attack does.
Vec3 snapped(const Vec3& point) {
    return glm::round(point * 8192.0) / 8192.0;
}

/// Takes +Z to the aim and keeps +X level.
glm::dquat turn_toward(const Vec3& aim) {
    return glm::angleAxis(std::atan2(aim.x, aim.z), Vec3(0, 1, 0)) *
           glm::angleAxis(-std::asin(aim.y), Vec3(1, 0, 0));
}

/// A swing's grip at the end of each step, and between them.
struct Steering {
    struct Key {
        double elapsed_s;
        Vec3 origin;
        glm::dquat turn;
    };

    [[nodiscard]] Key grip(double elapsed_s) const {
        std::size_t next = 1;
        while (next + 1 < keys.size() && keys[next].elapsed_s < elapsed_s) {
            ++next;
        }
        const Key &from = keys[next - 1], &to = keys[next];
        const double share = (elapsed_s - from.elapsed_s) / (to.elapsed_s - from.elapsed_s);
        const double side = glm::dot(from.turn, to.turn) < 0 ? -1 : 1;
        return {elapsed_s, glm::mix(from.origin, to.origin, share),
                glm::normalize(from.turn * (1 - share) + to.turn * (side * share))};
    }

    [[nodiscard]] Capsule blade(const MeleeWeapon& weapon, double elapsed_s) const {
        const Key at = grip(elapsed_s);
        const double degrees = glm::mix(weapon.from_degrees, weapon.to_degrees, elapsed_s / attack_s);
        const Vec3 along = at.turn * glm::angleAxis(glm::radians(weapon.roll_degrees), forward) *
                           glm::angleAxis(glm::radians(degrees), Vec3(0, 1, 0)) * forward;
        return {at.origin + along * weapon.hilt_m, at.origin + along * weapon.tip_m, weapon.radius_m};
    }

    [[nodiscard]] Capsule hitbox(const Hitbox& of, double elapsed_s) const {
        const Key at = grip(elapsed_s);
        const double share = (elapsed_s * 1000 - static_cast<double>(of.from.count())) /
                             static_cast<double>((of.to - of.from).count());
        const double place = std::clamp(share, 0.0, 1.0) * static_cast<double>(of.track.size() - 1);
        const Hitbox::Key& before = of.track[static_cast<std::size_t>(std::floor(place))];
        const Hitbox::Key& after = of.track[static_cast<std::size_t>(std::ceil(place))];
        return {at.origin + at.turn * glm::mix(before.a, after.a, glm::fract(place)),
                at.origin + at.turn * glm::mix(before.b, after.b, glm::fract(place)), of.radius_m.value()};
    }

    std::vector<Key> keys;
    /// The fastest that steering moves a point 1.5 m from the origin.
    double speed_mps = 0;
};

/// Steps the swing to its end, with a new grip for every step. A level aim stays level.
Story steer_at_random(Dice& dice, Trial& trial, Vec3 origin, Vec3 aim, Steering& steering) {
    LiveAttack swing = trial.stage.launch(origin, aim, trial.start_s * 1000);
    const MatchTime began = trial.stage.time(trial.start_s * 1000);
    steering.keys = {{0, origin, turn_toward(aim)}};
    Story story;
    while (story.outcome == Outcome::pending) {
        const Steering::Key last = steering.keys.back();
        const double elapsed_s = trial.stage.game.rules.time.tick_rate.seconds(swing.step_end() - began);
        const double step_s = elapsed_s - last.elapsed_s;
        origin = snapped(origin + dice.within(8 * step_s));
        aim = glm::normalize(aim + dice.within(15 * step_s) * Vec3(1, aim.y != 0, 1));
        steering.keys.push_back({elapsed_s, origin, turn_toward(aim)});
        const double turned = 2 * std::acos(std::min(std::abs(glm::dot(last.turn, turn_toward(aim))), 1.0));
        steering.speed_mps =
            std::max(steering.speed_mps, (glm::distance(origin, last.origin) + 2 * turned) / step_s);

        swing.steer(aim_of(origin, aim));
        const Ruling ruling = swing.step(trial.stage.game, trial.stage.history());
        story.contacts.insert(story.contacts.end(), ruling.contacts.begin(), ruling.contacts.end());
        story.outcome = ruling.outcome;
    }
    return story;
}

MeleeWeapon random_blade(Dice& dice) {
    return {.hilt_m = 0,
            .tip_m = dice.between(0.6, 1.5),
            .radius_m = dice.flip() ? 0 : dice.between(0, 0.05),
            .from_degrees = dice.between(-180, 0),
            .to_degrees = dice.between(0, 180),
            .roll_degrees = dice.between(-180, 180),
            .duration = Millis{100},
            .on_wall = StopOrPass::stop,
            .turn_degrees_per_s = 100'000};
}

/// One hitbox that jerks about within 1.5 m of the root, for part of the move.
MeleeWeapon random_move(Dice& dice) {
    Hitbox hitbox{.radius_m = dice.flip() ? 0 : dice.between(0, 0.05),
                  .from = Millis{static_cast<int>(dice.between(0, 30))},
                  .to = Millis{static_cast<int>(dice.between(60, 101))}};
    hitbox.track.resize(static_cast<std::size_t>(dice.between(1, 10)));
    for (Hitbox::Key& key : hitbox.track) {
        key = {forward * 0.6 + dice.within(0.4), forward * 0.6 + dice.within(0.4)};
    }
    return {.duration = Millis{100}, .turn_degrees_per_s = 100'000, .hitboxes = {hitbox}};
}

double blade_speed_mps(const MeleeWeapon& weapon, const Steering& steering) {
    return steering.speed_mps +
           glm::radians(weapon.to_degrees - weapon.from_degrees) * weapon.tip_m / attack_s;
}

}  // namespace

TEST_CASE("projectiles agree with the oracle on moving capsules and boxes") {
    const bool is_box = GENERATE(false, true);
    Tally tally;
    for (int seed = 0; seed < cases; ++seed) {
        CAPTURE(is_box, seed);
        Dice dice(seed);
        const ProjectileWeapon weapon{dice.flip() ? dice.between(5, 50) : dice.between(50, 2000),
                                      dice.between(0, 100), dice.flip() ? 0 : dice.between(0, 0.15),
                                      Millis{100}};
        Trial trial(dice, weapon, is_box);
        const double flight_s = dice.between(0.03, attack_s);
        const Vec3 aim = dice.direction();
        const auto flown = [&](double s) {
            return aim * weapon.speed_mps * s - Vec3(0, weapon.gravity_mps2 * s * s / 2, 0);
        };
        const Vec3 origin = snapped(trial.near_body(dice, flight_s, 0.3) - flown(flight_s));
        // The oracle knows nothing of leaving what a projectile starts in, which has tests of its own.
        const auto at_start = [&](double) { return Capsule{origin, origin, weapon.radius_m}; };
        if (weapon.radius_m > 0 && trial.window(0, at_start).earliest_s == 0) continue;
        const Window window = trial.window(weapon.speed_mps + 10, [&](double s) {
            return Capsule{origin + flown(s), origin + flown(s), weapon.radius_m};
        });
        tally.compare(trial, trial.stage.run(origin, aim, trial.start_s * 1000), window);
    }
    tally.require_plenty();
}

TEST_CASE("steered swings agree with the oracle on moving capsules and boxes") {
    const bool is_box = GENERATE(false, true);
    Tally tally;
    for (int seed = 0; seed < cases; ++seed) {
        CAPTURE(is_box, seed);
        Dice dice(seed);
        const MeleeWeapon weapon = random_blade(dice);
        Trial trial(dice, weapon, is_box);
        const Vec3 aim = dice.direction();
        const Vec3 origin = snapped(trial.near_body(dice, attack_s / 2, 0.2) - aim * weapon.tip_m * 0.8);
        Steering steering;
        const Story story = steer_at_random(dice, trial, origin, aim, steering);
        tally.compare(trial, story, trial.window(blade_speed_mps(weapon, steering), [&](double s) {
            return steering.blade(weapon, std::min(s, steering.keys.back().elapsed_s));
        }));
    }
    tally.require_plenty();
}

TEST_CASE("steered moves agree with the oracle on moving capsules") {
    Tally tally;
    for (int seed = 0; seed < cases; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        const MeleeWeapon weapon = random_move(dice);
        const Hitbox& hitbox = weapon.hitboxes[0];
        Trial trial(dice, weapon, false);
        const Vec3 aim = glm::normalize(dice.direction() * Vec3(1, 0, 1));
        const Vec3 origin = snapped(trial.near_body(dice, attack_s / 2, 0.6) - aim * 0.6);
        Steering steering;
        const Story story = steer_at_random(dice, trial, origin, aim, steering);
        // An end moves at most 1.4 m between two keys, which are at least 3 ms apart.
        const double speed_mps = steering.speed_mps + 470 + body_speed_mps;
        const double from_s = std::chrono::duration<double>(hitbox.from).count();
        const double to_s =
            std::min(std::chrono::duration<double>(hitbox.to).count(), steering.keys.back().elapsed_s);
        Window window;
        for (std::size_t i = 0; i < 3; ++i) {
            const auto gap = [&](double s) {
                return oracle::gap(steering.hitbox(hitbox, s),
                                   oracle::capsule_field(trial.track.capsule(i, trial.start_s + s)));
            };
            window = window.or_sooner(oracle::first_contact(gap, from_s, to_s, speed_mps));
        }
        tally.compare(trial, story, window);
    }
    tally.require_plenty();
}

TEST_CASE("steered swings agree with the oracle on a wall without thickness") {
    Tally tally;
    for (int seed = 0; seed < cases; ++seed) {
        CAPTURE(seed);
        Dice dice(seed);
        MeleeWeapon weapon = random_blade(dice);
        // The oracle cannot tell how deep a line is in a sheet.
        weapon.radius_m += 0.002;
        Trial trial(dice, weapon, false);
        trial.stage.add_wall(50, 1, -0.5F, 0.5F);
        const Vec3 middle{0, 0.5, 50}, aim = dice.direction();
        const Vec3 origin = snapped(middle - aim * (weapon.tip_m + dice.between(-0.2, 0.5)));
        Steering steering;
        const Story story = steer_at_random(dice, trial, origin, aim, steering);
        const oracle::Field wall = oracle::box_field({middle, {}, {0.5, 0.5, 0}});
        const auto gap = [&](double s) { return oracle::gap(steering.blade(weapon, s), wall); };
        tally.compare(
            trial, story,
            oracle::first_contact(gap, 0, steering.keys.back().elapsed_s, blade_speed_mps(weapon, steering)));
    }
    tally.require_plenty();
}

TEST_CASE("hazards agree with the oracle on when a body enters, and it has left when they say so") {
    const HazardShape shape = GENERATE(HazardShape::sphere, HazardShape::capsule, HazardShape::box);
    Tally tally;
    for (int seed = 0; seed < cases; ++seed) {
        CAPTURE(shape, seed);
        Dice dice(seed);
        const HazardWeapon weapon{
            shape,      dice.between(0.05, 0.3), dice.between(0, 1), glm::abs(dice.within(0.6)) + 0.01, 0,
            Millis{100}};
        Trial trial(dice, weapon, false);
        const Vec3 aim = dice.direction(), origin = snapped(trial.near_body(dice, 0.08, 0.45));
        const Vec3 level = glm::normalize(Vec3(aim.x, 0, aim.z));
        const oracle::Field volume =
            shape == HazardShape::box
                ? oracle::box_field({origin, {{level.z, 0, -level.x}, {0, 1, 0}, level}, weapon.size_m / 2.0})
                : oracle::capsule_field({origin,
                                         origin + aim * (shape == HazardShape::capsule ? weapon.length_m : 0),
                                         weapon.radius_m});
        const Story story = trial.stage.run(origin, aim, trial.start_s * 1000);
        tally.compare(trial, story, trial.capsule_window(0, [&](double, const Capsule& capsule) {
            return oracle::gap(capsule, volume);
        }));

        for (const Contact& left : story.of(ContactKind::left)) {
            const double elapsed_s = trial.stage.delay_ms(left) / 1000;
            double gap_m = oracle::never;
            for (std::size_t i = 0; i < 3; ++i) {
                gap_m =
                    std::min(gap_m, oracle::gap(trial.track.capsule(i, trial.start_s + elapsed_s), volume));
            }
            REQUIRE(gap_m < 0.001);
            if (elapsed_s < attack_s - 1e-9) REQUIRE(gap_m > -0.001);
        }
    }
    tally.require_plenty();
}

}  // namespace hantei::test
