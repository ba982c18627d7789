// Calls that are wrong say so, and change nothing.

#include "tests/shared/capi/weapons/range.hpp"

using namespace hantei;
using namespace hantei::test;

namespace {

constexpr hantei_entity nobody = 99;
/// The second is a weapon of the game's if only its low 16 bits are read.
constexpr std::array<std::uint32_t, 2> no_weapons{14, 65536};

}  // namespace

TEST_CASE("a value that is not finite, or that no weapon could allow, is an error") {
    Range range;
    const Scene scene = must(range.client.scene());
    const auto expect_invalid = [&](const hantei_attack& attack) {
        CHECK(range.client.attack(attack).code == HANTEI_INVALID_ARGUMENT);
        CHECK(range.host.attack(attack, nullptr, range.now_ns).code == HANTEI_INVALID_ARGUMENT);
        CHECK(scene.path(attack).code == HANTEI_INVALID_ARGUMENT);
    };
    for (const double wrong : {double{NAN}, double{INFINITY}, 1e7, 1e300}) {
        CAPTURE(wrong);
        for (const auto value :
             {&hantei_values::spread_degrees, &hantei_values::speed_mps, &hantei_values::range_m,
              &hantei_values::damage_scale, &hantei_values::play_rate, &hantei_values::cooldown_ms,
              &hantei_values::charge_ms}) {
            hantei_attack attack = range.at_target("dart");
            attack.values.*value = wrong;
            expect_invalid(attack);
        }
        hantei_attack attack = range.at_target("dart");
        attack.values.added_velocity.y = wrong;
        expect_invalid(attack);
    }
    range.settle();
    CHECK(range.host_log.attacks.empty());
}

TEST_CASE("a value that the weapon lacks is an error that names it") {
    Range range;
    hantei_attack shot = range.at_target("rifle");
    shot.values.speed_mps = 10;
    expect_error(range.client.attack(shot), HANTEI_INVALID_ARGUMENT, "speed_mps");
    shot = range.at_target("rifle");
    shot.values.charge_ms = 10;
    expect_error(range.client.attack(shot), HANTEI_INVALID_ARGUMENT, "charge_ms");
    shot = range.at_target("bow");
    shot.values.charge_ms = NAN;
    expect_error(range.client.attack(shot), HANTEI_INVALID_ARGUMENT, "charge_ms");
    CHECK(range.shoot(range.at_target("rifle")).result() == "hit");
}

TEST_CASE("an unknown weapon is an error in every call") {
    Range range(MatchKind::sidecar);
    REQUIRE(range.game.weapon(no_weapons[0] - 1));
    RelayDef relay;
    relay.player = 1;
    for (const std::uint32_t weapon : no_weapons) {
        CHECK(range.game.weapon(weapon).code == HANTEI_NOT_FOUND);
        EndDef end;
        end.weapon = weapon;
        const hantei_attack attack = make_attack(1, weapon, {0, 1.6, 0}, {0, 0, 1});
        int index = 0;
        for (const Status status : std::initializer_list<Status>{
                 range.client.attack(attack), range.client.charge(1, weapon), range.client.end(end),
                 range.client.reset_cooldown(1, weapon), range.client.readiness(1, weapon),
                 must(range.client.scene()).path(attack), range.host.set_bounds(1, weapon, Bounds()),
                 range.host.clear_bounds(1, weapon), range.host.set_ammo(1, weapon, 1),
                 range.host.add_ammo(1, weapon, 1), range.host.reset_cooldown(1, weapon),
                 range.host.charge(1, weapon, relay, range.now_ns), range.host.end(end, range.now_ns)}) {
            CAPTURE(weapon, index++);
            CHECK(status.code == HANTEI_INVALID_ARGUMENT);
        }
    }
    CHECK(range.host.set_ammo(1, HANTEI_ANY, 1).code == HANTEI_INVALID_ARGUMENT);
    CHECK(range.client.readiness(1, HANTEI_ANY).code == HANTEI_INVALID_ARGUMENT);
}

TEST_CASE("the host cannot set the weapon of a body that it has not posed") {
    Range range(EACH_KIND);
    for (const hantei_entity entity : {0U, nobody}) {
        CHECK(range.host.set_bounds(entity, 0, Bounds()).code == HANTEI_NOT_FOUND);
        CHECK(range.host.set_ammo(entity, 0, 1).code == HANTEI_NOT_FOUND);
        CHECK(range.host.add_ammo(entity, 0, 1).code == HANTEI_NOT_FOUND);
        CHECK(range.host.reset_cooldown(entity).code == HANTEI_NOT_FOUND);
    }
}

TEST_CASE("a player cannot charge the weapon of another's body, or end another's attack") {
    Range range(EACH_KIND);
    const std::uint32_t bow = range.weapon("bow");
    CHECK(range.client.readiness(nobody, bow).code == HANTEI_NOT_FOUND);
    CHECK_FALSE(range.client.charge(nobody, bow));
    CHECK(range.client.end(ending(HANTEI_CANCEL, 12345)).code == HANTEI_NOT_FOUND);

    const std::uint64_t sticky = range.fire(range.aim("sticky", {5, 0, 5}));
    // A client does not know which bodies it owns, so only the match can refuse these.
    REQUIRE(range.other.charge(1, bow));
    range.settle();
    EndDef end = ending(HANTEI_DETONATE);
    end.player = end.attacker = 1;
    REQUIRE(range.other.end(end));
    range.run(1000);
    CHECK_FALSE(range.host_log.of(sticky).is_final());
    hantei_attack arrow = range.at_target("bow");
    arrow.values.charge_ms = 1000;
    CHECK(range.await(range.fire(arrow)).result() == "refused charge_not_held");
}

TEST_CASE("bounds that are not numbers, are backward or can never be met are an error") {
    Range range;
    const std::uint32_t rifle = range.weapon("rifle");
    for (const hantei_interval wrong : {hantei_interval{NAN, 1}, {1, NAN}, {2, 1}, {1, -1}, {3, 4}}) {
        CAPTURE(wrong.low, wrong.high);
        Bounds bounds;
        bounds.damage_scale = wrong;
        expect_error(range.host.set_bounds(1, rifle, bounds), HANTEI_INVALID_ARGUMENT, "damage_scale");
    }
    Bounds bounds;
    bounds.speed_mps = {1, 2};
    expect_error(range.host.set_bounds(1, rifle, bounds), HANTEI_INVALID_ARGUMENT, "speed_mps");
    expect_error(range.host.set_bounds(1, rifle, hantei_bounds{}), HANTEI_INVALID_ARGUMENT, "_init");
    range.run(1000);
    CHECK(range.shoot(range.at_target("rifle")).result() == "hit");
}

TEST_CASE("a weapon is charged, steered, ended or given a path only if it is of that kind") {
    Range range(MatchKind::sidecar);
    RelayDef relay;
    relay.player = 2;
    expect_error(range.client.charge(1, range.weapon("rifle")), HANTEI_NOT_ALLOWED, "charge");
    expect_error(range.host.charge(2, range.weapon("rifle"), relay, range.now_ns), HANTEI_NOT_ALLOWED,
                 "charge");
    expect_error(must(range.client.scene()).path(range.at_target("rifle")), HANTEI_NOT_ALLOWED, "projectile");

    const std::uint64_t rocket = range.fire(range.at_target("rocket"));
    CHECK_FALSE(range.client.steer(rocket, {0, 1.6, 0}, {1, 0, 0}));
    CHECK(range.client.end(ending(HANTEI_CANCEL, rocket)).code == HANTEI_NOT_ALLOWED);
    EndDef rockets;
    rockets.weapon = range.weapon("rocket");
    CHECK(range.client.end(rockets).code == HANTEI_NOT_ALLOWED);
    CHECK(range.client.end(EndDef()));
    CHECK(range.confirm(rocket).result() == "hit");
}

TEST_CASE("an ending is checked") {
    Range range;
    const std::uint64_t sticky = range.fire(range.at_target("sticky"));
    for (const hantei_end_kind how : {3U, 256U}) {
        CHECK(range.client.end(ending(how)).code == HANTEI_INVALID_ARGUMENT);
        CHECK(range.host.end(ending(how), range.now_ns).code == HANTEI_INVALID_ARGUMENT);
    }
    CHECK(range.client.end(ending(HANTEI_INTERRUPT)).code == HANTEI_NOT_ALLOWED);
    expect_error(range.client.end(hantei_end_def{}), HANTEI_INVALID_ARGUMENT, "_init");
    CHECK(range.host.end(EndDef(), INT64_MIN).code == HANTEI_INVALID_ARGUMENT);
    range.settle();
    // Each player numbers its own attacks, so a number alone names none.
    expect_error(range.host.end(ending(HANTEI_CANCEL, sticky), range.now_ns), HANTEI_INVALID_ARGUMENT,
                 "player");
    range.settle();
    CHECK_FALSE(range.host_log.of(sticky).is_final());
}

TEST_CASE(
    "only the host's own attack is credited, and only a relayed player's charge is the host's to begin") {
    Range range(MatchKind::sidecar);
    RelayDef relay;
    relay.player = 1;
    relay.credit = 2;
    expect_error(range.host.attack(range.at_target("rifle"), &relay, range.now_ns), HANTEI_INVALID_ARGUMENT,
                 "credit");

    const std::uint32_t bow = range.weapon("bow");
    CHECK_FALSE(range.host.charge(1, bow, RelayDef(), range.now_ns));
    relay.credit = 0;
    relay.player = 77;
    CHECK(range.host.charge(1, bow, relay, range.now_ns).code == HANTEI_NOT_FOUND);
    Range hosted;
    relay.player = 1;
    CHECK_FALSE(hosted.host.charge(1, bow, relay, hosted.now_ns));
}

TEST_CASE("an observer hears launches and draws live attacks, but cannot charge, end or reset") {
    Range range;
    range.admit_observer();
    const std::uint64_t sticky = range.fire(range.at_target("sticky"));
    range.settle();
    CHECK(range.observer_log.of(sticky).launch);
    CHECK(must(range.observer.live_attacks()).size == 1);
    CHECK(range.observer.charge(1, range.weapon("bow")).code == HANTEI_NOT_ALLOWED);
    CHECK(range.observer.end(EndDef()).code == HANTEI_NOT_ALLOWED);
    CHECK(range.observer.reset_cooldown(1).code == HANTEI_NOT_ALLOWED);
    CHECK(range.observer.readiness(1, 0).code == HANTEI_NOT_ALLOWED);
}

TEST_CASE("a standalone player cannot reset a cooldown") {
    NetworkedMatch match(HANTEI_WEAPONS_GAME, MatchKind::standalone);
    expect_error(match.client.reset_cooldown(1), HANTEI_NOT_ALLOWED, "no host");
}

TEST_CASE("before it is ready a client cannot charge or end, and has nothing to draw") {
    const Game game = must(Game::open(HANTEI_WEAPONS_GAME));
    Client client = must(Client::create(game));
    const std::uint32_t bow = must(game.find(HANTEI_WEAPONS, "bow"));
    CHECK(client.charge(1, bow).code == HANTEI_NOT_READY);
    CHECK(client.end(EndDef()).code == HANTEI_NOT_READY);
    CHECK(client.reset_cooldown(1).code == HANTEI_NOT_READY);
    CHECK(client.readiness(1, bow).code == HANTEI_NOT_READY);
    CHECK(client.live_attacks().code == HANTEI_NOT_READY);
    Host host = must(Host::create(game));
    CHECK(host.live_attacks().code == HANTEI_NOT_READY);
    CHECK(host.end(EndDef(), 0).code == HANTEI_NOT_READY);
}

TEST_CASE("a null argument of a weapon's call is an error") {
    Range range(MatchKind::embedded);
    hantei_client* client = range.client.get();
    hantei_host* host = range.host.get();
    hantei_scene* scene = must(range.client.scene()).get();
    const hantei_attack attack = range.at_target("bow");
    const hantei_live_attack* live = nullptr;
    const hantei_path_point* points = nullptr;
    std::uint32_t count = 0;
    for (const hantei_status status :
         {hantei_bounds_init(nullptr, sizeof(hantei_bounds)),
          hantei_end_def_init(nullptr, sizeof(hantei_end_def)),
          hantei_game_weapon(range.game.get(), 0, nullptr), hantei_client_charge(nullptr, 1, attack.weapon),
          hantei_client_end(client, nullptr), hantei_client_readiness(client, 1, 0, nullptr),
          hantei_client_live_attacks(client, nullptr, &count),
          hantei_client_live_attacks(client, &live, nullptr), hantei_host_end(host, nullptr, range.now_ns),
          hantei_host_charge(host, 1, attack.weapon, nullptr, range.now_ns),
          hantei_host_live_attacks(host, nullptr, &count), hantei_host_set_ammo(nullptr, 1, 0, 1),
          hantei_scene_path(scene, nullptr, &points, &count),
          hantei_scene_path(scene, &attack, nullptr, &count)}) {
        CHECK(status == HANTEI_INVALID_ARGUMENT);
    }
}

TEST_CASE("an attack from the first release's header has no tag, and the weapon's own values") {
    Range range;
    hantei_attack shot = range.at_target("rifle");
    shot.size = offsetof(hantei_attack, tag);
    shot.tag = 9;
    shot.values = {};
    const AttackLog& judged = range.shoot(shot);
    CHECK((judged.verdict.tag == 0 && judged.only(HANTEI_CONTACT_HIT).damage == 10));
}
