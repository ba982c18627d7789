#pragma once

#include <algorithm>

#include "shared/game/game.hpp"
#include "shared/judge/attack.hpp"
#include "shared/judge/attacker.hpp"

namespace hantei {

/// What an attack passes through as if it were not there. A plain value, fixed when the attack is made.
/// The view and the history that its functions take place the parents of the body that is asked about.
class Ignored {
public:
    /// For a line of sight from the attacker: no team is ignored.
    explicit Ignored(const Attacker& attacker) : attacker_(attacker) {}
    Ignored(const Attacker& attacker, const Weapon& weapon, const Rules& rules)
        : attacker_(attacker),
          team_(targets_of(weapon, rules) == TargetRule::enemies ? attacker.team : std::uint8_t{0}),
          is_for_allies_(weapon.targets == TargetRule::allies),
          hits_own_vehicle_(weapon.hits_own_vehicle) {}

    [[nodiscard]] const Attacker& attacker() const { return attacker_; }

    /// Whether the whole body is ignored: it is the attacker, a team-mate or dead, or, unless the weapon hits
    /// its own vehicle, an ancestor or a descendant of the attacker.
    [[nodiscard]] bool body(const PoseHead& state, const View& view, const History& history) const {
        return is_excused(state) || (!hits_own_vehicle_ && is_family(state, view, history));
    }

    /// Whether the body's capsules are ignored. A weapon for allies passes those of everyone else, though
    /// their boxes stop it.
    [[nodiscard]] bool capsules(const PoseHead& state, const View& view, const History& history) const {
        return spares(state.team) || body(state, view, history);
    }
    /// Whether the weapon is for allies, and this team is not the attacker's.
    [[nodiscard]] bool spares(std::uint8_t team) const {
        return is_for_allies_ && (team == 0 || team != attacker_.team);
    }

    /// Whether the body's boxes are ignored. Those of a descendant, such as the attacker's shield, always
    /// are.
    [[nodiscard]] bool boxes(const PoseHead& state, const View& view, const History& history) const {
        return body(state, view, history) || rides(state, attacker_.entity, view, history);
    }

    /// Whether the body is an ancestor or a descendant of the attacker.
    [[nodiscard]] bool is_family(const PoseHead& state, const View& view, const History& history) const {
        return is_ancestor(state.entity) || rides(state, attacker_.entity, view, history);
    }

    /// Whether `carrier` is among the body's ancestors.
    [[nodiscard]] static bool rides(const PoseHead& state, EntityId carrier, const View& view,
                                    const History& history) {
        const PoseHead* child = &state;
        for (std::size_t links = 0; links < max_ancestors; ++links) {
            if (child == nullptr || child->parent == EntityId::none) return false;
            if (child->parent == carrier) return true;
            child = history.state_of(child->parent, view);
        }
        return false;
    }

private:
    [[nodiscard]] bool is_excused(const PoseHead& state) const {
        return state.entity == attacker_.entity || (team_ != 0 && state.team == team_) ||
               (state.flags & pose_flags::dead) != 0;
    }
    [[nodiscard]] bool is_ancestor(EntityId entity) const {
        const auto& ancestors = attacker_.ancestors;
        return !ancestors.empty() && std::find(ancestors.begin(), ancestors.end(), entity) != ancestors.end();
    }

    Attacker attacker_;
    /// The team whose bodies are ignored. Zero unless the weapon is for enemies, and for an attacker without
    /// a team.
    std::uint8_t team_ = 0;
    bool is_for_allies_ = false;
    bool hits_own_vehicle_ = false;
};

}  // namespace hantei
