#include "tests/support/referee.hpp"

namespace hantei::test {
namespace {

constexpr EntityId shooter{1};

Game game_with_bounds() {
    Game game = armed_game();
    Weapon& gun = game.weapons[rifle];
    gun.bounds.emplace();
    (*gun.bounds)[Varied::damage_scale] = {0.5, 1.3};
    (*gun.bounds)[Varied::cooldown_ms] = {50.5, 100};
    game.weapons[pistol].charge = Charge{.full = Millis{400}, .damage_share = 0.5};
    return game;
}

/// Fires the weapon now, and gives the word on it.
std::string fire(Referee& referee, std::uint8_t weapon, const std::function<void(AttackValues&)>& fill = {}) {
    Attack attack = referee.attack(referee.now_ms - 70, referee.now_ms - 20, weapon);
    if (fill) fill(attack.values);
    return referee.final_word_on(attack);
}

auto scaled(float damage_scale) {
    return [=](AttackValues& values) { values[Varied::damage_scale] = damage_scale; };
}

void set(Referee& referee, const decltype(SetWeapon::change)& change) {
    referee.match.apply(Referee::instant(referee.now_ms), SetWeapon{shooter, rifle, change});
}

}  // namespace

TEST_CASE("a value outside the weapon's bounds is refused by name, and one on their edge is not") {
    Referee referee(game_with_bounds());
    referee.run_to(500);
    CHECK(fire(referee, rifle, scaled(1.31F)) == "out_of_bounds");
    CHECK(fire(referee, rifle, [](AttackValues& values) { values[Varied::range_m] = 501; }) ==
          "out_of_bounds");
    CHECK(fire(referee, rifle, [](AttackValues& values) { values.added_velocity[0] = 1; }) ==
          "out_of_bounds");
    CHECK(fire(referee, rifle, scaled(1.3F)) == "hit");
    CHECK(referee.verdicts.back().contacts[0].contact.damage == 100 * 1.3F);
    CHECK(referee.verdicts.back().head.values.find(Varied::damage_scale) == 1.3F);
}

TEST_CASE("an attack starts the cooldown that it gives") {
    Referee referee(game_with_bounds());
    const auto quick = [](AttackValues& values) { values[Varied::cooldown_ms] = 50.5; };
    referee.run_to(500);
    REQUIRE(fire(referee, rifle, quick) == "hit");
    referee.run_to(550.4);
    CHECK(fire(referee, rifle, quick) == "cooldown");
    referee.run_to(550.6);
    CHECK(fire(referee, rifle) == "hit");
    set(referee, ResetCooldown{});
    CHECK(fire(referee, rifle) == "hit");
    CHECK(fire(referee, rifle) == "cooldown");
}

TEST_CASE("a body's narrowed bounds hold once its player can have heard of them") {
    Referee referee(game_with_bounds());
    referee.run_to(500);
    ValueBounds weak;
    weak[Varied::damage_scale] = {0.5, 0.8};
    set(referee, weak);
    referee.run_to(540);
    CHECK(fire(referee, rifle, scaled(1.3F)) == "hit");
    referee.run_to(800);
    CHECK(fire(referee, rifle, scaled(1.3F)) == "out_of_bounds");
    CHECK(fire(referee, rifle) == "out_of_bounds");
    CHECK(fire(referee, rifle, scaled(0.8F)) == "hit");

    // An old view does not bring the old bounds back.
    referee.run_to(1200);
    set(referee, ValueBounds{});
    set(referee, weak);
    referee.run_to(1500);
    CHECK(referee.final_word_on(referee.attack(1100, 1480)) == "out_of_bounds");
}

TEST_CASE("each launch spends a round, and a refusal none") {
    Referee referee;
    referee.run_to(500);
    set(referee, SetAmmo{1});
    set(referee, SetAmmo{1, true});
    for (const char* word : {"hit", "hit", "no_ammo"}) {
        referee.run_to(referee.now_ms + 200);
        CHECK(fire(referee, rifle) == word);
        CHECK(fire(referee, rifle) != "hit");
    }
    set(referee, SetAmmo{});
    CHECK(fire(referee, rifle) == "hit");
}

TEST_CASE("a charge counts for as long as it was held after the cooldown, and is spent by an attack") {
    Referee referee(game_with_bounds());
    const auto begin = [&] {
        referee.submit(BeginCharge{referee.attack(referee.now_ms - 70, referee.now_ms - 20, pistol)});
    };
    const auto claim = [](float ms) { return [=](AttackValues& values) { values.charge_ms = ms; }; };
    referee.run_to(500);
    CHECK(fire(referee, pistol, claim(1)) == "charge_not_held");
    begin();
    referee.run_to(700);
    CHECK(fire(referee, pistol, claim(201)) == "charge_not_held");
    REQUIRE(fire(referee, pistol, claim(200)) == "hit");
    CHECK(referee.verdicts.back().contacts[0].contact.damage == 30);

    begin();
    referee.run_to(900);
    REQUIRE(fire(referee, pistol) == "hit");
    CHECK(referee.verdicts.back().head.values.charge_ms == 100);
    referee.run_to(1500);
    CHECK(fire(referee, pistol, claim(1)) == "charge_not_held");

    // It is lost while another weapon is in hand.
    begin();
    referee.direct = [](int ms, std::vector<Pose>& poses) { poses[0].head.weapons = ms == 2200 ? 1U : ~0U; };
    referee.run_to(2500);
    CHECK(fire(referee, pistol, claim(1)) == "charge_not_held");
}

TEST_CASE("healing stops at full health, and never revives") {
    Game game = armed_game();
    game.rules.damage.enabled = true;
    game.weapons[rifle].damage = -10;
    Referee referee(game);
    referee.run_to(500);
    for (const auto& [before, after] : {std::pair(30.0, 70.0), {70.0, 100.0}, {150.0, 150.0}, {0.0, 0.0}}) {
        referee.match.apply(Referee::instant(referee.now_ms), SetHealth{EntityId{2}, before});
        referee.run_to(referee.now_ms + 200);
        REQUIRE(fire(referee, rifle) == "hit");
        CHECK(referee.verdicts.back().contacts[0].dealt == before - after);
        CHECK(referee.match.damage_layer().health_of(EntityId{2}, no_index) == after);
    }
}

}  // namespace hantei::test
