#pragma once

#include <functional>

#include "shared/judge/live_attack.hpp"
#include "tests/support/scene.hpp"

namespace hantei::test {

inline constexpr std::uint32_t attacker_id = 100;
/// Where attacks start: at the height of a head whose root is on the ground.
inline constexpr Vec3 eye{0, head_height_m, 0};
inline constexpr Vec3 forward{0, 0, 1};

using Poses = std::vector<Pose>;

/// All that an attack's steps reported.
struct Story {
    Outcome outcome = Outcome::pending;
    Reason reason = Reason::none;
    std::vector<Contact> contacts;
    Inexact inexact = Inexact::exact;

    [[nodiscard]] std::vector<Contact> of(ContactKind kind) const;
    /// Each contact's kind and entity: "hit 1, stopped 0".
    [[nodiscard]] std::string summary() const;
};

/// The small game with one more weapon, which does 10, and a history that a test scripts.
class Stage {
public:
    explicit Stage(const decltype(Weapon::kind)& kind, std::int64_t tick_hz = 100);

    [[nodiscard]] Weapon& weapon() { return game.weapons[1]; }
    [[nodiscard]] History& history() { return history_.value(); }

    /// A stone sheet of two triangles across +Z, whose diagonal passes through x 0 at half its height.
    void add_wall(float z, float top = 4, float left = -20, float right = 20);
    void add_ground();
    void add_box(const Vec3& centre, const Vec3& size, std::uint8_t material = stone, const Quat& turn = {});

    /// Makes a history from 0 to `until_ms`. `script` gives the bodies at each time in milliseconds.
    void play(double until_ms, const std::function<Poses(double)>& script);
    /// The same for bodies that stand still.
    void stand(double until_ms, const Poses& poses);
    /// A head whose centre is at this point.
    [[nodiscard]] Pose head(std::uint32_t entity, const Vec3& centre, std::uint16_t flags = 0) const;

    [[nodiscard]] LiveAttack launch(const Vec3& origin = eye, const Vec3& aim = forward, double view_ms = 0,
                                    double present_ms = 0);
    /// Steps until the attack ends or has to wait.
    [[nodiscard]] Story finish(LiveAttack& attack);
    /// Launches at time 0 and closes tick after tick, so that it can outlast the history. `visit` is given
    /// the attack's place after each step.
    [[nodiscard]] Story follow(const Vec3& origin, const Vec3& aim,
                               const std::function<Poses(double)>& script,
                               const std::function<void(double ms, const AttackPlace&)>& visit = {});
    [[nodiscard]] Story run(const Vec3& origin = eye, const Vec3& aim = forward, double view_ms = 0,
                            double present_ms = 0);

    [[nodiscard]] MatchTime time(double ms) const;
    [[nodiscard]] double delay_ms(const Contact& contact) const;

    Game game;
    AttackValues values;
    /// The attacker as a match would have resolved it. By default it is as the attack's view has it.
    std::optional<Attacker> attacker;

private:
    LevelShapes shapes_;
    std::optional<History> history_;
};

}  // namespace hantei::test
