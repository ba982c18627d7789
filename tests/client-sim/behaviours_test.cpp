#include "client-sim/match/actor.hpp"
#include "client-sim/match/crates.hpp"
#include "client-sim/match/trigger.hpp"
#include "tests/client-sim/arena.hpp"
#include "tests/support/catch.hpp"

// That the bots really do what their behaviours say. matches_test.cpp has what the library makes of it.

using namespace hantei;
using namespace hantei::sim;

namespace {

constexpr int hz = 64;

/// A match's stage with nobody on it.
struct EmptyStage {
    explicit EmptyStage(const std::string& behaviours, Mode mode = Mode::hosted, std::uint32_t npcs = 0)
        : scenario(*Scenario::load(
              {.players = 6, .npcs = npcs, .mode = mode, .behaviours = *parse_behaviours(behaviours)})),
          network(*make_virtual_network(scheduler, scenario->game, 1, 1, 1, nullptr)),
          run{*scenario, scheduler, *network, Random(1)},
          stage(run, 0) {}

    /// One body's true samples, for a minute.
    [[nodiscard]] std::vector<Sample> film(hantei_entity entity) const {
        Actor actor(stage, entity, 0);
        std::vector<Sample> samples(std::size_t{60} * hz);
        for (std::size_t tick = 0; tick < samples.size(); ++tick) {
            actor.sample(static_cast<double>(tick), samples[tick]);
        }
        return samples;
    }

    std::unique_ptr<const Scenario> scenario;
    Scheduler scheduler;
    std::unique_ptr<Network> network;
    Run run;
    Stage stage;
};

/// Between ticks that blend.
double top_speed_mps(const std::vector<Sample>& film) {
    double top = 0;
    for (std::size_t i = 1; i < film.size(); ++i) {
        if (film[i].status.continues(film[i - 1].status))
            top = std::max(top, glm::distance(film[i].position, film[i - 1].position) * hz);
    }
    return top;
}

hantei_attack_contact blow(const Sample& victim, std::uint8_t part, double damage) {
    return {.normal = {1, 0, 0},
            .damage = damage,
            .entity = victim.entity,
            .life = victim.status.life,
            .rig = static_cast<std::uint8_t>(victim.rig),
            .part = part};
}

std::string error_of(const std::string& list) {
    const auto behaviours = parse_behaviours(list);
    return behaviours ? "" : behaviours.error().message;
}

}  // namespace

TEST_CASE("Behaviours are a list of names, and a wrong one is named") {
    CHECK(to_string(*parse_behaviours("spawn-fire,blink")) == "blink,spawn-fire");
    CHECK(to_string(*parse_behaviours("all")) == "vehicle,blink,swap,corners,spawn-fire,sever,dodge");
    CHECK_THAT(error_of("blink,corner"), ContainsSubstring("\"corner\"; did you mean \"corners\""));
    CHECK_THAT(error_of("blink,"), ContainsSubstring("no behaviour \"\""));
}

TEST_CASE("A player takes each seat in turn, at up to 30 m/s and clear of the walls") {
    const EmptyStage empty("vehicle");
    Actor actor(empty.stage, 1, 0);
    std::set<std::optional<VehicleSeat::Role>> roles;
    for (int tick = 0; tick < 30 * hz; ++tick) {
        const auto time = static_cast<double>(tick);
        const std::optional<VehicleSeat> seat = actor.state({time, time}).seat;
        roles.insert(seat ? std::optional(seat->role) : std::nullopt);
        const RigidTransform car = empty.scenario->circuit->car_at(0, time / hz);
        for (const Vec3 corner :
             {Vec3(1, 0.4, 2.2), Vec3(-1, 0.4, 2.2), Vec3(1, 0.4, 0), Vec3(-1, 0.4, -2.2)}) {
            for (const LevelBox& wall : empty.scenario->game->level.shapes().boxes) {
                REQUIRE(gap(car * corner, wall.box) > 0);
            }
        }
    }
    CHECK(roles.size() == 4);
    CHECK(top_speed_mps(empty.film(1)) == Approx(30).margin(1));
}

TEST_CASE("With a host a blink is a teleport, and without one a dash within the rig's top speed") {
    const std::vector<Sample> hosted = EmptyStage("blink").film(1);
    CHECK(hosted.back().status.discontinuity > 15);
    const std::vector<Sample> owned = EmptyStage("blink", Mode::standalone).film(1);
    CHECK(owned.back().status.discontinuity == 0);
    CHECK(top_speed_mps(owned) > 8.7);
    CHECK(top_speed_mps(owned) < 10);
}

TEST_CASE("A player that swaps holds one of two weapons at a time") {
    std::set<std::uint32_t> held;
    for (const Sample& body : EmptyStage("swap").film(1)) {
        held.insert(body.weapons);
    }
    CHECK(held == std::set<std::uint32_t>{1U << test::rifle, 1U << test::shotgun});
}

TEST_CASE("At corners a body keeps to the walls, and now and then leans its head into one") {
    const EmptyStage empty("corners");
    const Game& game = *empty.scenario->game;
    const auto gap_to_walls = [&](const Vec3& point) {
        double least_m = never;
        for (const LevelBox& wall : game.level.shapes().boxes) {
            least_m = std::min(least_m, gap(point, wall.box));
        }
        return least_m;
    };
    const std::vector<Sample> film = empty.film(1);
    std::size_t hugging = 0, leaning_in = 0;
    for (const Sample& body : film) {
        const double root_gap_m = gap_to_walls(body.position + up * 0.7);
        REQUIRE(root_gap_m > 0.2);
        if (root_gap_m < 0.35) ++hugging;
        if (gap_to_walls(body.position + body.rotation * body.ends[game.rigs[0].eye].a) < 0) ++leaning_in;
    }
    CHECK(hugging > film.size() / 4);
    CHECK(leaning_in > 0);
}

TEST_CASE("A player runs on in its old life until it hears that the host has killed it") {
    const EmptyStage empty("swap");
    Actor actor(empty.stage, 1, 0);
    Sample before, truth, believed;
    actor.sample(100.0, before);
    // Sampling makes the next tick too, so the kill falls in tick 102.
    actor.kill(before.status.life);
    actor.sample(112.0, truth);
    CHECK(truth.status.has(HANTEI_POSE_DEAD));

    actor.sample({112, 101}, believed);
    CHECK_FALSE(believed.status.has(HANTEI_POSE_DEAD));
    CHECK(glm::distance(believed.position, truth.position) > 0.3);
    actor.sample({112, 102}, believed);
    CHECK(believed.status.has(HANTEI_POSE_DEAD));
    CHECK(believed.position == truth.position);
}

TEST_CASE("A zombie loses a part that has taken its health, and has it again in its next life") {
    const EmptyStage empty("sever", Mode::standalone, 1);
    Actor actor(empty.stage, 7, 0);
    Sample body;
    double tick = 0;
    const auto after = [&](std::uint8_t part, double damage) {
        actor.hurt(blow(body, part, damage));
        actor.sample(tick += 2, body);
        return body.status.parts_off;
    };
    actor.sample(tick, body);
    CHECK(after(test::left_arm, 29).none());
    CHECK(after(test::left_arm, 1) == PartMask().set(test::left_arm));
    CHECK(after(test::helmet, 1000).count() == 2);
    CHECK(empty.run.report.parts_removed == 2);
    // The helmet passed nothing on to the body, which has 270 left.
    after(test::body, 269);
    CHECK_FALSE(body.status.has(HANTEI_POSE_DEAD));
    after(test::body, 1);
    CHECK(body.status.has(HANTEI_POSE_DEAD));
    actor.sample(tick += 4 * hz, body);
    CHECK(body.status.life == 1);
    CHECK(after(test::left_arm, 29).none());
}

TEST_CASE("A crate is posed only when it changes: it is shoved, loses its lid, is removed and comes back") {
    const EmptyStage empty("sever");
    Crates crates(empty.stage);
    std::vector<Sample> posed;
    std::vector<hantei_entity> removed;
    const auto update = [&](double seconds) {
        posed.clear();
        crates.update(
            seconds, [&](const Sample& crate) { posed.push_back(crate); },
            [&](hantei_entity crate) { removed.push_back(crate); });
        return posed.size();
    };
    REQUIRE(update(0) == 24);
    const Sample first = posed.front();
    CHECK(update(1) == 0);

    crates.hurt(blow(first, test::lid, 25));
    REQUIRE(update(2) == 1);
    CHECK(posed.front().status.parts_off == PartMask().set(test::lid));
    CHECK(posed.front().position.x == Approx(first.position.x - 0.3));
    crates.hurt(blow(first, test::crate_body, 75));
    CHECK(update(3) == 0);
    CHECK(removed == std::vector{first.entity});
    REQUIRE(update(5) == 1);
    CHECK(posed.front().status == Status{.life = 2});

    crates.hurt(blow(first, test::crate_body, 100));
    CHECK(update(6) == 0);
}

TEST_CASE("A held trigger reports the shots that fall short of the weapon's rate, by status") {
    Report report;
    sim::Trigger trigger(report);
    // A library that wants a gap of 100 ms between frames of 32 ms fires every 128 ms.
    const auto [gap_ms, not_made] = GENERATE(table<int, std::uint64_t>({{96, 0}, {128, 21}}));
    for (int ms = 0; ms < 10'000; ms += 32) {
        trigger.hold(Instant(Millis(ms)), Millis(100));
        if (ms % gap_ms == 0) trigger.fired();
        trigger.denied("cooling_down");
    }
    CHECK(report.shots_due == 100);
    CHECK(report.shots_not_made["cooling_down"] == not_made);

    trigger.release();
    const std::uint64_t due = report.shots_due;
    trigger.hold(Instant(Millis(20'000)), Millis(100));
    CHECK(report.shots_due == due + 1);
}
