#pragma once

#include <map>

#include "client-sim/oracle/archive.hpp"
#include "hantei/verdict.h"
#include "shared/game/game.hpp"

namespace hantei::sim {

/// What verdicts have done to one life of a body. With the damage layer it takes their word for what broke.
/// Without it, it adds up the contacts' damage against the health that the rig gives, as a game would.
class Wounds {
public:
    explicit Wounds(const Game& game) : game_(&game) {}

    /// Switches the contact's part off in `parts_off` if it has broken. Returns whether it was on until now.
    [[nodiscard]] bool take(const hantei_attack_contact& contact, PartMask& parts_off);
    [[nodiscard]] bool are_fatal() const { return are_fatal_; }

private:
    /// Returns whether the part has taken as much as its health.
    [[nodiscard]] bool add_damage(const hantei_attack_contact& contact);

    const Game* game_;
    double body_damage_ = 0;
    std::map<std::uint8_t, double> part_damage_;
    bool are_fatal_ = false;
};

}  // namespace hantei::sim
