#pragma once

#include <map>
#include <set>
#include <span>

#include "client-sim/oracle/archive.hpp"
#include "client-sim/oracle/solids.hpp"
#include "shared/game/game.hpp"

// Times here are in ticks.

namespace hantei::sim {

struct Aim {
    Vec3 origin{0};
    /// Of unit length.
    Vec3 direction{0, 0, 1};
};

/// Which samples of one body a bot drew.
struct Drawn {
    hantei_entity entity = 0;
    std::int64_t from_tick = 0, to_tick = 0;
    double fraction = 0;
};

/// A swing's new aim, and the view of the frame that gave it.
struct Steer {
    double view = 0;
    Aim aim;
};

/// What an attack fills in.
struct Values {
    /// Without one it is the weapon's own.
    std::optional<double> speed_mps{};
    Vec3 added_velocity_mps{0};
    /// By the bot's own count, up to a full charge.
    double charge_ms = 0;
    /// Otherwise it leaves the match to count the charge.
    bool states_charge = false;
    std::optional<double> play_rate{};
};

/// An attack as its bot made it, and what was on its screen.
struct Act {
    hantei_entity attacker = 0;
    /// As its player knew it when it fired, whatever its own body was at the view.
    std::uint8_t team = 0;
    std::uint32_t weapon = 0;
    double view = 0;
    Aim aim;
    /// For a weapon with a spread. With none, one pellet follows the aim. Empty if the spread is secret.
    std::vector<Vec3> pellets;
    std::vector<Drawn> drawn;
    std::vector<Steer> steers;
    /// The life that its player took itself to be in, and the match's true present when it fired.
    std::uint16_t life = 0;
    double fire = 0;
    /// What it rode on its own screen, or 0.
    hantei_entity parent = 0;
    /// A driver draws its vehicle, and all that is on it, where the vehicle will be this much after the view.
    double vehicle_lead = 0;
    Values values{};
    std::uint64_t tag = 0;
    /// How many teleports its player knew of when it fired.
    std::uint8_t discontinuity = 0;
    /// The fire time that the match was told lies between these: a client may date an attack back by a frame.
    double earliest_stamp = 0, latest_stamp = 0;
    /// When its attacker's death, respawn, teleport or next swing cuts a swing short: at the earliest, and at
    /// the latest.
    Window interruption{};
    /// Of its attacker, as its player had it.
    std::uint32_t rig = 0;
    double scale = 1;
    /// Asks whom a swing would cut if nobody were invulnerable.
    bool ignores_dodges = false;
};

using Victims = std::set<hantei_entity>;

struct BodyPart {
    /// 0 for the level, which has no parts.
    hantei_entity entity = 0;
    std::size_t part = 0;

    friend auto operator<=>(const BodyPart&, const BodyPart&) = default;
};

/// A verdict's word that its attack met a part, and when.
struct Touch {
    BodyPart part;
    double time = 0;
};

/// What a projectile's direct hit on one body can be, as the grazes fall.
struct Wound {
    /// Those that can count.
    PartMask capsules{};
    /// Before the hit group's multiplier.
    double least_damage = 0, most_damage = 0;
};

/// Whom an attack hit on its attacker's screen.
struct Seen {
    /// Hit, however each graze falls.
    Victims sure{};
    /// Also those who are hit if the grazes fall their way.
    Victims possible{};
    /// The boxes and armour that a pellet, a projectile or a blade met before anything else, however each
    /// graze falls.
    std::set<BodyPart> solids{};
    /// For each body that a projectile may hit directly.
    std::map<hantei_entity, Wound> wounds{};
    /// Holds the centre of a bouncing projectile's explosion.
    std::optional<Sphere> blast{};
    /// When a swing first cuts each of its possible victims.
    std::map<hantei_entity, Window> cut_times{};
    /// Why the oracle cannot tell, as a key of the report's `unchecked`. Null if it can.
    const char* unchecked = nullptr;
};

struct Obstacle {
    Solid solid;
    Sphere bounds;
    std::uint8_t material = 0;
    BodyPart owner{};
};

/// Works out what a player saw by brute force, from the archive's samples. It shares the rules
/// of the game with the judge, and none of its code.
class Oracle {
public:
    explicit Oracle(const Game& game);

    /// The archive must reach `horizon`. A shot is placed by what was drawn. A live attack then follows
    /// every snapshot, as a client does that loses none.
    [[nodiscard]] Seen watch(const Act& act, const Archive& archive) const;

    /// Whether each of these parts was in the match, and on, at that moment of the attacker's screen.
    [[nodiscard]] bool shows(const Act& act, const Archive& archive, std::span<const Touch> touches) const;

    [[nodiscard]] const Game& game() const { return game_; }

    /// The last tick that the attack can depend on.
    [[nodiscard]] std::int64_t horizon(const Act& act) const;

private:
    const Game& game_;
    std::vector<Obstacle> walls_;
};

[[nodiscard]] double ticks_in(Millis span, const Game& game);
/// Which bit of a pose's `weapons` it needs.
[[nodiscard]] inline std::uint32_t slot_of(std::uint32_t weapon, const Game& game) {
    const auto& slot = game.weapons[weapon].slot;
    return slot ? *slot : weapon;
}
/// Whether it is a beam or a flame.
[[nodiscard]] bool is_held(const Weapon& weapon);
/// How long an attack can go on. Zero for a shot.
[[nodiscard]] Millis duration_of(const Weapon& weapon);
/// When a move's first hitbox becomes active, and when its last ceases to be.
[[nodiscard]] std::pair<Millis, Millis> active_span(const Weapon& move);
/// The game's rules let a swing pause for this many hits.
inline constexpr int most_hit_stops = 8;
/// A whole number, which is 0 for a weapon that has no hit-stop.
[[nodiscard]] double hit_stop_ticks(const MeleeWeapon& weapon, const Game& game);
/// When the attack ends at the latest, if nothing stops it sooner.
[[nodiscard]] double end_of(const Act& act, const Game& game);

}  // namespace hantei::sim
