#include "tests/tools/replay/mishaps.hpp"

#include "tests/tools/replay/armoury.hpp"

namespace hantei::test {
namespace {

constexpr int start_ms = 700;
constexpr EntityId first_body{1};
constexpr std::uint8_t helmeted_rig = 3;
constexpr WeaponIndex rapier = Armoury::bullet + 1, axe = rapier + 1, headbutt = rapier + 2,
                      carbine = rapier + 3, dart = rapier + 4, embers = rapier + 5;

/// The armoury, with a weapon more for each cause of an inexact verdict, and a head in a helmet.
Game mishap_game(std::uint64_t seed) {
    static const Game common = [] {
        Game game = Armoury::armoury_game();
        game.weapons.resize(rapier);
        game.cooldown_groups.resize(game.weapons.back().cooldown_group + 1U);
        const auto add = [&](const char* name, const auto& kind) -> Weapon& {
            return game.weapons.emplace_back(
                Weapon{name, game.weapons[rocket].cooldown_group, Millis{0}, damage_layer, 10, {}, kind});
        };
        add("rapier", MeleeWeapon{.parry_hold = Millis{100}});
        add("axe", MeleeWeapon{}).defence = Millis{200};
        MeleeWeapon move{.duration = Millis{200}};
        move.hitboxes = {
            {.name = "brow", .radius_m = 1.2, .from = Millis{50}, .to = Millis{150}, .capsule = "head"}};
        add("headbutt", move);
        add("carbine", RayWeapon{.spread_degrees = 0.5, .secret_spread = true});
        add("dart", ProjectileWeapon{.speed_mps = 60, .lifetime = Millis{400}, .catch_up = true});
        add("embers",
            HazardWeapon{.radius_m = 2, .duration = Millis{300}, .pulse = Millis{100}, .max_stacks = 1});
        std::get<ProjectileWeapon>(game.weapons[rocket].kind).lifetime = Millis{600};
        std::get<ProjectileWeapon>(game.weapons[Armoury::frag].kind).lifetime = Millis{2100};

        RigCapsule helmet = bone("helmet", head_group, 0.13, {0, head_height_m, 0}, {0, head_height_m, 0});
        helmet.material = stone;
        game.rigs.push_back(rig_of("helmeted", {head_bone(), helmet}));
        game.rules.max_live_attacks = 4;
        game.rules.max_bodies = game.rules.max_players = 4;
        return game;
    }();
    Game game = common;
    game.rules.damage.trades = seed / Mishap::kinds() % 2 == 0 ? Trades::fired_before_death : Trades::off;
    return game;
}

}  // namespace

Mishap::Mishap(std::uint64_t seed) : Studio(mishap_game(seed)), dice_(seed) {
    weapon_ = static_cast<WeaponIndex>(dice_.below(game.weapons.size()));
    lag_ms_ = any_ms(50, 130);
    direct_victim();
    scripts()[seed % kinds()](*this);
    play(now_ms + 800);
    // A client can give any cause, whatever the verdict.
    if (dice_.one_in(2))
        order(
            InexactReport{first_player, 1,
                          static_cast<Inexact>(1 + dice_.below(static_cast<std::size_t>(Inexact::remote)))});
}

std::size_t Mishap::kinds() {
    return scripts().size();
}

int Mishap::any_ms(int least, int most) {
    return least + 10 * static_cast<int>(dice_.below(static_cast<std::size_t>(most - least) / 10 + 1));
}

void Mishap::direct_victim() {
    const std::uint16_t flag =
        std::array<std::uint16_t, 3>{0, pose_flags::invulnerable, pose_flags::blocking}[dice_.below(3)];
    const int from_ms = any_ms(start_ms - 200, start_ms + 150);
    if (flag == pose_flags::invulnerable) dodge_ms = from_ms;
    const std::uint8_t rig = dice_.one_in(8) ? helmeted_rig : head_rig;
    const double speed_mps = dice_.one_in(3) ? dice_.between(-4, 4) : 0;
    const bool has_door = dice_.one_in(10), is_behind_screen = dice_.one_in(10);
    direct = [=, this](int ms, std::vector<Pose>& poses) {
        const auto& kind = game.weapons[weapon_].kind;
        const bool is_close =
            std::holds_alternative<MeleeWeapon>(kind) || std::holds_alternative<HazardWeapon>(kind);
        const Vec3 root{speed_mps * (ms - start_ms) / 1000, 0, is_close ? 1.2 : is_behind_screen ? 17 : 10};
        poses[1] = pose_of(game, 2, rig, {root, yaw(180)});
        poses[1].head.flags = ms >= from_ms ? flag : 0;
        if (has_door) poses.push_back(pose_of(game, 3, door_rig, {{0, 0, 5}}));
        attacker_(ms, poses);
    };
}

Attack Mishap::next() {
    Attack made = attack(now_ms - lag_ms_, now_ms - 20);
    made.weapon = weapon_;
    if (weapon_ == headbutt) made.aim = aim_of({0, 0, 0}, {0, 0, 1});
    return made;
}

void Mishap::fire(const std::function<void(Attack&)>& change) {
    play(start_ms);
    Attack made = next();
    change(made);
    submit(made);
}

void Mishap::play(double ms) {
    while (now_ms < ms) {
        run_to(now_ms + 10);
        if (now_ms > start_ms && !is_silent_) commit(now_ms - lag_ms_, now_ms - 20);
        if (now_ms > 300) order(Commit{second_player, {epoch, time(now_ms - 10), time(now_ms - 150)}});
    }
}

std::span<const Mishap::Script> Mishap::scripts() {
    static const Script all[] = {
        // Nothing goes wrong, but for what the weapon and the victim bring.
        [](Mishap& m) { m.fire(); },
        [](Mishap& m) {
            m.take(std::array<WeaponIndex, 3>{sword, rapier, axe}[m.dice_.below(3)]);
            m.fire();
        },
        [](Mishap& m) {
            m.take(axe);
            m.play(start_ms);
            m.submit(m.next(), PlayerId::host);
        },
        [](Mishap& m) {
            m.take(embers);
            m.fire();
            m.fire();
        },
        [](Mishap& m) {
            m.attacker_ = [](int ms, std::vector<Pose>& poses) {
                poses[0].head.team = ms < start_ms - 30 ? 1 : 2;
            };
            m.fire();
        },
        [](Mishap& m) {
            m.fire();
            m.next_tick_ms += m.any_ms(20, 50);
        },

        // Clamps.
        [](Mishap& m) {
            m.lag_ms_ = m.any_ms(260, 450);
            m.rtt = Millis(m.dice_.one_in(2) ? 40 : 300);
            m.fire();
        },
        [](Mishap& m) {
            m.order(Join{.player = first_player, .entities = {{1, 1}}, .rewind = false});
            m.fire();
        },
        [](Mishap& m) {
            m.lag_ms_ = m.any_ms(100, 140);
            m.fire([](Attack& made) { made.view.overrides = {{EntityId{2}, {8, 0}}}; });
        },

        // What follows an attack that its player guides.
        [](Mishap& m) {
            m.take(Armoury::flame);
            m.is_silent_ = true;
            m.fire();
            m.commit(start_ms - m.lag_ms_, start_ms - 20);
        },
        [](Mishap& m) {
            m.take(Armoury::flame);
            m.is_silent_ = true;
            m.fire();
            m.play(start_ms + 150);
            m.lag_ms_ += m.any_ms(110, 120);
            m.rtt = Millis(m.dice_.one_in(2) ? 40 : 300);
            m.submit(Steer{1, m.next()});
        },
        [](Mishap& m) {
            m.take(Armoury::flame);
            m.fire();
            m.lag_ms_ += m.any_ms(10, 100);
            m.submit(Steer{1, m.next()});
        },
        [](Mishap& m) {
            m.take(m.dice_.one_in(2) ? Armoury::satchel : Armoury::flame);
            m.fire();
            m.play(start_ms + m.any_ms(10, 100));
            m.submit(End{m.dice_.one_in(2) ? Ending::cancel : Ending::detonate, {}, m.next()});
        },
        [](Mishap& m) {
            m.fire();
            m.order(EndAttacks{m.dice_.one_in(2) ? Ending::cancel : Ending::interrupt});
        },

        // Refusals for who sent it, or for the state of the match.
        [](Mishap& m) {
            m.order(Leave{first_player});
            m.fire();
        },
        [](Mishap& m) { m.fire([](Attack& made) { made.attacker = EntityId{2}; }); },
        [](Mishap& m) { m.fire([&](Attack& made) { made.epoch = Epoch{2 + m.dice_.below(9)}; }); },
        [](Mishap& m) {
            Attack early = m.attack(0, 0);
            early.epoch = Epoch::none;
            m.submit(early);
        },
        [](Mishap& m) {
            m.take(rocket);
            m.fire();
            m.order(Leave{PlayerId::host});
        },
        [](Mishap& m) {
            m.play(start_ms);
            m.now_ms += m.any_ms(300, 400);
            m.fire();
            m.now_ms += 600;
            m.match.wait_until(instant(m.now_ms));
            m.next_tick_ms = static_cast<int>(m.now_ms);
        },
        [](Mishap& m) {
            m.lag_ms_ = -10;
            m.fire([](Attack& made) { made.fire = made.view.time; });
            m.order(Leave{first_player});
        },
        [](Mishap& m) {
            m.take(carbine);
            m.lag_ms_ = -10;
            for (int shot = 0; shot < 33; ++shot) {
                m.fire([](Attack& made) { made.fire = made.view.time; });
            }
        },
        [](Mishap& m) {
            m.take(dart);
            for (int shot = 0; shot < 5; ++shot) {
                m.fire();
            }
        },

        // Refusals for its times.
        [](Mishap& m) {
            m.fire([&](Attack&) { m.commit(start_ms - m.lag_ms_, start_ms + m.any_ms(0, 30)); });
        },
        [](Mishap& m) {
            m.fire([&](Attack&) { m.commit(start_ms - m.lag_ms_ + m.any_ms(10, 20), start_ms - 20); });
        },
        [](Mishap& m) { m.fire([&](Attack& made) { made.fire = m.time(start_ms + m.any_ms(60, 900)); }); },
        [](Mishap& m) {
            m.fire([&](Attack& made) { made.fire = m.time(start_ms - m.lag_ms_ - m.any_ms(10, 200)); });
        },
        [](Mishap& m) {
            m.lag_ms_ = m.any_ms(510, 690);
            m.fire();
        },
        [](Mishap& m) {
            m.fire([&](Attack& made) {
                made.view.overrides = {
                    {EntityId{2}, {static_cast<std::uint8_t>(m.any_ms(150, 300) / 10), 1}}};
            });
        },
        [](Mishap& m) {
            m.fire([&](Attack& made) {
                made.view.placement = {static_cast<std::uint8_t>(m.any_ms(110, 300) / 10), 0};
            });
        },
        [](Mishap& m) {
            m.fire();
            m.play(start_ms + m.any_ms(10, 90));
            m.fire();
        },

        // Refusals for its attacker.
        [](Mishap& m) {
            m.order(Join{first_player, {{5, 1}}});
            m.fire([](Attack& made) { made.attacker = EntityId{5}; });
        },
        [](Mishap& m) {
            m.play(start_ms - m.any_ms(30, 300));
            m.order(SetHealth{first_body, 0});
            m.fire();
        },
        [](Mishap& m) {
            m.attacker_ = [](int, std::vector<Pose>& poses) { poses[0].head.flags = pose_flags::dead; };
            m.fire();
        },
        [](Mishap& m) {
            const std::uint16_t flags = m.dice_.one_in(2) ? pose_flags::stale : 0;
            m.attacker_ = [flags](int, std::vector<Pose>& poses) {
                poses[0].head.weapons = 0;
                poses[0].head.flags = flags;
            };
            m.fire();
        },
        [](Mishap& m) {
            const std::uint16_t flags = m.dice_.one_in(2) ? pose_flags::stale : 0;
            m.attacker_ = [flags](int, std::vector<Pose>& poses) { poses[0].head.flags = flags; };
            m.take(rifle);
            m.fire([&](Attack& made) {
                made.aim = aim_of({m.dice_.between(1, 9), head_height_m, 0}, {0, 0, 1});
            });
        },
        [](Mishap& m) {
            m.attacker_ = [&m](int, std::vector<Pose>& poses) {
                poses.push_back(pose_of(m.game, 4, door_rig, {{0, 0, 0.15}}));
            };
            m.take(rifle);
            m.fire([&](Attack& made) {
                made.aim = aim_of({0, head_height_m, m.dice_.between(0.3, 0.49)}, {0, 0, 1});
            });
        },

        // Refusals for its weapon.
        [](Mishap& m) {
            ValueBounds narrow;
            narrow[Varied::damage_scale] = {1, 1};
            m.take(Armoury::bow);
            m.play(100);
            m.order(SetWeapon{first_body, Armoury::bow, narrow});
            m.fire([&](Attack& made) {
                made.values[Varied::damage_scale] = static_cast<float>(m.dice_.between(0, 3));
            });
        },
        [](Mishap& m) {
            m.take(Armoury::bow);
            m.fire([&](Attack& made) { made.values.charge_ms = static_cast<float>(m.any_ms(100, 900)); });
        },
        [](Mishap& m) {
            m.play(100);
            m.order(SetWeapon{first_body, m.weapon_, SetAmmo{0}});
            m.fire();
        },
    };
    return all;
}

}  // namespace hantei::test
