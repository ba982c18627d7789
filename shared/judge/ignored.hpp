#pragma once

#include "shared/game/rules.hpp"
#include "shared/history/history.hpp"
#include "shared/judge/attack.hpp"

namespace hantei {

/// What an attack passes through as if it were not there. A plain value, fixed when the attack is made.
struct Ignored {
    EntityId attacker = EntityId::none;
    EntityId parent = EntityId::none;
    /// The team whose bodies are ignored. Zero with friendly fire, and for an attacker without a team.
    std::uint8_t team = 0;

    /// Takes the attacker's parent and team from the attack's view.
    [[nodiscard]] static Ignored by(const Attack& attack, const Rules& rules, const History& history) {
        const PoseHead* state = history.state_of(attack.attacker, attack.view);
        if (state == nullptr) return {attack.attacker};
        return {attack.attacker, state->parent, rules.friendly_fire ? std::uint8_t{0} : state->team};
    }

    /// Whether the whole body is ignored: it is the attacker, its parent, a team-mate, or dead.
    [[nodiscard]] bool body(const PoseHead& state) const {
        return state.entity == attacker || state.entity == parent || (team != 0 && state.team == team) ||
               (state.flags & pose_flags::dead) != 0;
    }

    /// Whether the body's boxes are ignored. Those of the attacker's children, such as its shield, are too.
    [[nodiscard]] bool boxes(const PoseHead& state) const {
        return body(state) || (attacker != EntityId::none && state.parent == attacker);
    }
};

}  // namespace hantei
