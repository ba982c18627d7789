#pragma once

#include <functional>
#include <vector>

#include "shared/match/match.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scene.hpp"

namespace hantei::test {

inline constexpr std::uint8_t sword = 1, rocket = 2, pistol = 3;
inline constexpr PlayerId first_player{1}, second_player{2};

/// `small_game`, whose ticks are 10 ms, with a sword, a rocket, and a pistol that shares the rifle's
/// cooldown.
inline Game armed_game() {
    Game game = small_game();
    game.cooldown_groups = {"guns", "sword", "rocket"};
    game.weapons.push_back({"sword",
                            1,
                            Millis{300},
                            damage_layer,
                            50,
                            {},
                            MeleeWeapon{.duration = Millis{200}, .turn_degrees_per_s = 100'000}});
    game.weapons.push_back({"rocket", 2, Millis{0}, damage_layer, 50, {}, ProjectileWeapon{.speed_mps = 50}});
    game.weapons.push_back({"pistol", 0, Millis{100}, damage_layer, 10, {}, RayWeapon{}});
    return game;
}

/// A match whose verdicts are drained into a list after each input.
class DrainedMatch : public Match {
public:
    DrainedMatch(const Game& game, std::vector<Verdict>& verdicts) : Match(game), verdicts_(verdicts) {}

    template <typename Input>
    void apply(Instant at, const Input& input) {
        Match::apply(at, input);
        drain();
    }
    void wait_until(Instant at) {
        Match::wait(at);
        drain();
    }

private:
    void drain() {
        drain_verdicts([this](const Verdict& verdict) { verdicts_.push_back(verdict); });
    }

    std::vector<Verdict>& verdicts_;
};

/// A match with a host that closes every tick on time. Times are milliseconds of the match. The first player
/// owns entity 1, a head at the origin; the second owns entity 2, a head at z 10.
struct Referee {
    explicit Referee(Game the_game = armed_game(), std::int64_t first_tick = 0)
        : game(std::move(the_game)), base(first_tick) {
        match.apply(Instant{}, Join{first_player, {{1, 1}}});
        match.apply(Instant{}, Join{second_player, {{2, 1}}});
    }

    [[nodiscard]] MatchTime time(double ms) const {
        return MatchTime::at(Tick{base}) + Duration{round_to<std::int64_t>(ms / 10 * fractions_per_tick)};
    }
    [[nodiscard]] double ms_of(MatchTime at) const {
        return game.rules.time.tick_rate.seconds(at - time(0)) * 1000;
    }
    [[nodiscard]] static Instant instant(double ms) {
        return Instant(Nanos(round_to<std::int64_t>(ms * 1e6)));
    }

    void close_tick(int ms, double at_ms) {
        std::vector<Pose> poses{head_at(game, 1, {0, 0, 0}), head_at(game, 2, {0, 0, 10})};
        direct(ms, poses);
        for (const Pose& pose : poses) {
            match.apply(instant(at_ms), Samples{epoch,
                                                time(ms).tick(),
                                                static_cast<std::uint32_t>(poses.size()),
                                                {{&pose.head, 1}, pose.ends}});
        }
    }
    void run_to(double ms) {
        for (; next_tick_ms <= ms; next_tick_ms += 10) {
            close_tick(next_tick_ms, next_tick_ms);
        }
        now_ms = ms;
        match.wait_until(instant(ms));
    }

    /// The first player's next attack, from its eye along +z.
    Attack attack(double view_ms, double fire_ms, std::uint8_t weapon = rifle) {
        const MatchTime view = time(view_ms);
        const bool is_on_a_tick = view == MatchTime::at(view.tick());
        Attack made = attack_of({view, {0, is_on_a_tick ? std::uint8_t{0} : std::uint8_t{1}}, {}},
                                {0, head_height_m, 0}, {0, 0, 1}, weapon, 1);
        made.number = next_number++;
        made.fire = time(fire_ms);
        made.epoch = epoch;
        return made;
    }
    void submit(const PlayerAction& made, PlayerId player = first_player) {
        Submit given{FromHost{}, made};
        if (player != PlayerId::host) given.sender = FromPlayer{player, rtt};
        match.apply(instant(now_ms), given);
    }
    void commit(double view_ms, double clock_ms) {
        match.apply(instant(now_ms), Commit{first_player, {epoch, time(clock_ms), time(view_ms)}});
    }
    /// Submits an attack that must get one verdict at once.
    Verdict rule(const Attack& made, PlayerId player = first_player) {
        const std::size_t before = verdicts.size();
        submit(made, player);
        REQUIRE(verdicts.size() == before + 1);
        REQUIRE(verdicts.back().head.number == made.number);
        return verdicts.back();
    }
    std::string word_on(const Attack& made, PlayerId player = first_player) {
        return word(rule(made, player));
    }
    /// The same for an attack that may wait for ticks first.
    std::string final_word_on(const PlayerAction& made, PlayerId player = first_player) {
        const std::size_t before = verdicts.size();
        submit(made, player);
        for (const double end = now_ms + 600; verdicts.size() == before && now_ms < end;) {
            run_to(now_ms + 10);
        }
        REQUIRE(verdicts.size() == before + 1);
        return word(verdicts.back());
    }
    /// The reason if there is one, or else the outcome.
    [[nodiscard]] static std::string word(const Verdict& verdict) {
        return verdict.head.reason == Reason::none ? name(verdict.head.outcome) : name(verdict.head.reason);
    }

    Game game;
    std::int64_t base;
    std::vector<Verdict> verdicts;
    DrainedMatch match{game, verdicts};
    /// Changes a tick's poses.
    std::function<void(int ms, std::vector<Pose>&)> direct = [](int, std::vector<Pose>&) {};
    Epoch epoch{1};
    Nanos rtt = Millis(40);
    int next_tick_ms = 0;
    double now_ms = 0;
    AttackNumber next_number = 1;
};

inline Game walled_game(double wall_z) {
    Game game = armed_game();
    LevelShapes shapes;
    shapes.boxes.push_back({{{0, 2, wall_z + 0.01}, {}, {5, 2, 0.01}}, stone});
    game.level = *Level::from(shapes);
    return game;
}

inline void place(Pose& pose, const Vec3& root) {
    pose.head.position = quantise_point(root).value();
}

/// Directs the second body to cross x 0 at this time, at 5 m/s.
inline auto crossing_at(int crossing_ms) {
    return [=](int ms, std::vector<Pose>& poses) { place(poses[1], {(ms - crossing_ms) * 0.005, 0, 10}); };
}

}  // namespace hantei::test
