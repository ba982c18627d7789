// A player who plays freely is told exactly what it predicted.

#include <random>

#include "tests/shared/capi/weapons/range.hpp"

using namespace hantei;
using namespace hantei::test;

namespace {

/// Player 1 runs among six runners, half of them its team-mates, and presses buttons at random.
class Brawl : public Range {
public:
    Brawl(MatchKind kind, int rtt_ms) : Range(kind, rtt_ms), random_(static_cast<std::uint32_t>(rtt_ms)) {
        poses[1].team = 1;
        for (hantei_entity entity = 4; entity < 10; ++entity) {
            add(entity, {between(-4, 4), 0, between(-4, 4)}).team = entity % 2 == 0 ? 1 : 2;
        }
        settle();
    }

    void play_frame() {
        if (one_in(40)) turn_everyone();
        const glm::dvec3 at = eye_of(victim_) - glm::dvec3(0, between(0, 1.5), 0);
        if (wielded_ != 0 && client.steer(wielded_, eye_of(1), at - eye_of(1)).code == HANTEI_NOT_FOUND)
            wielded_ = 0;
        if (one_in(12)) attack(at);
        if (one_in(50)) REQUIRE(client.charge(1, weapon(one_in(2) ? "bow" : "frag")));
        if (one_in(60)) REQUIRE(client.end(ending(one_in(2) ? HANTEI_CANCEL : HANTEI_DETONATE)));
        frame();
    }

    std::vector<std::uint64_t> numbers;

private:
    bool one_in(std::uint32_t count) { return random_() % count == 0; }
    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(random_() % 1001) / 1000;
    }

    void turn_everyone() {
        victim_ = static_cast<hantei_entity>(4 + random_() % 6);
        for (const auto& [entity, pose] : poses) {
            velocities[entity] = glm::dvec3(between(-4, 4), 0, between(-4, 4)) - to_glm(pose.position) / 4.0;
            REQUIRE(host.set_health(entity, 1e6));
        }
    }

    void attack(const glm::dvec3& at) {
        constexpr std::array names{"rifle", "rocket", "dart",    "bow",   "frag", "sticky",
                                   "blast", "flak",   "medigun", "flame", "sword"};
        hantei_attack attack = aim(names[random_() % names.size()], at);
        const hantei_weapon_info& info = *must(game.weapon(attack.weapon));
        if (info.can_steer && wielded_ != 0) return;
        const auto within = [&](const hantei_interval& bounds) { return between(bounds.low, bounds.high); };
        attack.values.spread_degrees = within(info.bounds->spread_degrees);
        attack.values.speed_mps = within(info.bounds->speed_mps);
        attack.values.damage_scale = within(info.bounds->damage_scale);
        attack.values.play_rate = within(info.bounds->play_rate);
        attack.values.cooldown_ms = within(info.bounds->cooldown_ms);
        attack.values.added_velocity.x = std::max(within(info.bounds->added_speed_mps), 0.0);
        const auto made = client.attack(attack);
        if (made.code == HANTEI_COOLING_DOWN) return;
        numbers.push_back(must(made)->number);
        if (info.can_steer) wielded_ = numbers.back();
    }

    std::mt19937 random_;
    hantei_entity victim_ = 4;
    /// The swing, beam or flame that is being steered, or 0.
    std::uint64_t wielded_ = 0;
};

}  // namespace

TEST_CASE("every attack, steer, charge, cancel and detonation of a brawl is predicted exactly") {
    const MatchKind kind = EACH_KIND;
    const int rtt_ms = GENERATE(15, 80, 150);
    CAPTURE(kind, rtt_ms);
    Brawl brawl(kind, rtt_ms);
    for (hantei_entity entity = 1; entity < 10; ++entity) {
        REQUIRE(brawl.host.set_health(entity, 1e6));
    }
    for (int frame = 0; frame < 3000; ++frame) {
        brawl.play_frame();
    }
    REQUIRE(brawl.client.end(EndDef()));

    std::map<std::string, int> results;
    for (const std::uint64_t number : brawl.numbers) {
        INFO(must(brawl.game.name(HANTEI_WEAPONS, brawl.await(number).verdict.weapon)));
        const AttackLog& judged = brawl.confirm(number);
        CHECK(judged.verdict.outcome != HANTEI_REFUSED);
        ++results[judged.result()];
    }
    CHECK(results["hit"] > 20);
    CHECK(results["hit cancelled"] > 0);
}

TEST_CASE("a standalone player charges, detonates and holds a flame, as predicted") {
    NetworkedMatch match(HANTEI_WEAPONS_GAME, MatchKind::standalone);
    match.run(1000);
    const glm::dvec3 head = match.eye_of(2);
    REQUIRE(match.client.charge(1, match.weapon("bow")));
    match.run(650);
    CHECK(match.shoot(match.aim("bow", head)).only(HANTEI_CONTACT_HIT).dealt == Approx(36).margin(0.1));

    const std::uint64_t sticky = match.fire(match.aim("sticky", head));
    match.run(1500);
    REQUIRE(match.client.end(ending(HANTEI_DETONATE, sticky)));
    CHECK(match.confirm(sticky).only(HANTEI_CONTACT_SPLASHED).entity == 2);
    match.settle();
    CHECK(match.other_log.of(sticky).launch);
    CHECK(must(match.other.health(2)) == Approx(34).margin(0.1));

    const std::uint64_t flame = match.fire(match.aim("flame", head));
    for (int frame = 0; frame < 100; ++frame) {
        match.frame();
        REQUIRE(match.client.steer(flame, match.eye_of(1), head));
    }
    REQUIRE(match.client.end(EndDef()));
    CHECK(match.confirm(flame).result() == "miss cancelled");
}
