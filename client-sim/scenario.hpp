#pragma once

#include <memory>

#include "client-sim/motion/circuit.hpp"
#include "client-sim/motion/clip.hpp"
#include "client-sim/motion/ground.hpp"
#include "client-sim/motion/performer.hpp"
#include "client-sim/motion/puppet.hpp"
#include "client-sim/options.hpp"
#include "client-sim/oracle/opaque_faces.hpp"
#include "client-sim/oracle/oracle.hpp"
#include "hantei/game.h"

namespace hantei::sim {

/// The options, checked, with their files loaded. Every match of a run reads it, and none changes it.
class Scenario {
public:
    [[nodiscard]] static Result<std::unique_ptr<const Scenario>> load(const Options& options);

    [[nodiscard]] const TimeRules& time() const { return game->rules.time; }
    [[nodiscard]] double tick_hz() const { return static_cast<double>(time().tick_rate.hz); }
    [[nodiscard]] bool is_performed(std::uint32_t rig) const { return performer && rig == player_rig; }
    [[nodiscard]] double height_m(std::uint32_t rig) const {
        return is_performed(rig) ? performer->height_m() : puppets[rig].height_m();
    }

    /// Each car and each turret is a body.
    [[nodiscard]] std::uint32_t vehicle_bodies() const {
        return options.behaviours.vehicle ? 2 * Circuit::cars : 0;
    }

    /// Neighbours share one, so that both teams have each.
    [[nodiscard]] std::uint32_t weapon_of(std::uint32_t entity) const {
        return weapons[(entity - 1) / 2 % weapons.size()];
    }

    Options options;
    std::vector<std::uint8_t> game_bytes;
    /// For the bots' wits, and for the oracle. Only in a test do they differ.
    std::shared_ptr<const Game> game, oracle_game;
    /// The same game, for the library.
    std::shared_ptr<hantei_game> library_game;
    std::optional<Trace> trace;
    /// `--motion` gives one of these: captured motion for any humanoid, or the players' own character.
    std::optional<Clip> clip;
    std::optional<Performer> performer;

    /// All the weapons that a bot can use, in rising order.
    std::vector<std::uint32_t> wieldable;
    /// Bodies take these in turn.
    std::vector<std::uint32_t> weapons;
    std::uint32_t player_rig = 0;
    /// Enemies take these in turn.
    std::vector<std::uint32_t> npc_rigs;
    /// It stands at the origin, if the game has a rig named "door" and its own level, and the match a host.
    std::optional<std::uint32_t> door_rig;
    double door_height_m = 0;
    /// With the `vehicle` behaviour: the rigs named "car" and "turret", and where they drive.
    std::uint32_t car_rig = 0, turret_rig = 0;
    std::optional<Circuit> circuit;
    /// With the `sever` behaviour: the rig named "crate", and how many props wear it.
    std::uint32_t crate_rig = 0, crate_count = 0;
    /// With the `dodge` behaviour, enemies and a host: the weapon named "claw". The enemies that wear the
    /// players' rig use it.
    std::optional<std::uint32_t> claw;

    /// One for each rig.
    std::vector<Puppet> puppets;
    std::optional<Ground> ground;
    std::optional<Oracle> oracle;
    std::optional<OpaqueFaces> opaque_faces;
};

}  // namespace hantei::sim
