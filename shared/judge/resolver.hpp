#pragma once

#include <limits>
#include <span>

#include "shared/game/game.hpp"
#include "shared/judge/crossing.hpp"
#include "shared/judge/defenders.hpp"
#include "shared/judge/ignored.hpp"

// The hit resolver. Every kind of weapon finds its crossings by its own geometry and leaves the rest to this
// file: which bodies count, what stops the attack, piercing, damage, and the contacts.

namespace hantei {

/// How one kind of attack treats what it touches. `hit_rules` fills it in from a weapon.
struct HitRules {
    static constexpr std::size_t every_body = std::numeric_limits<std::size_t>::max();

    const Game& game;
    /// Before the hit group's multiplier, falloff and piercing.
    double damage = 0;
    Falloff falloff{};
    CapsuleRule counts = CapsuleRule::first;
    /// Whether an invulnerable body lets the attack pass, unreported, rather than stopping it.
    bool passes_invulnerable = false;
    bool hurts_attacker = false;
    /// Whether the damage is multiplied by the hit group's multiplier.
    bool hit_groups = true;
    // As in `RayWeapon`.
    std::size_t pierce_bodies = 0;
    double pierce_walls_m = 0;
    double pierce_share = 1;
    std::size_t pierce_obstacles = max_pierced;
    /// Null, or what decides whose boxes take nothing.
    const Ignored* ignored = nullptr;
    /// Null unless late dodges count.
    const Defenders* defenders = nullptr;

    /// `body` is a `PoseHead` or a `HitTarget`.
    template <typename State>
    [[nodiscard]] bool is_invulnerable(const State& body) const {
        return (body.flags & pose_flags::invulnerable) != 0 ||
               (defenders != nullptr && defenders->dodges(body.entity, body.life));
    }

    /// Whether the body's capsules can be touched at all: teams, the dead and the attacker itself.
    [[nodiscard]] bool tests_capsules(const Ignored& passed, const PoseHead& body, const View& view,
                                      const History& history) const {
        if (passes_invulnerable && is_invulnerable(body)) return false;
        if (hurts_attacker && body.entity == passed.attacker().entity)
            return (body.flags & pose_flags::dead) == 0;
        return !passed.capsules(body, view, history);
    }

    /// Why a body stops the attack without taking a hit. `Reason::none` if it takes the hit.
    [[nodiscard]] Reason blocked_by(const HitTarget& body, Reason defence = Reason::none) const {
        return !passes_invulnerable && is_invulnerable(body) ? Reason::invulnerable : defence;
    }

    /// Whether the attack goes on through a body, when it has already passed `passed` others.
    [[nodiscard]] bool pierces_body(const HitTarget& body, std::size_t passed) const {
        return passed < pierce_bodies && blocked_by(body) == Reason::none;
    }

    /// How much of `pierce_walls_m` an obstacle uses up. Infinite for one that cannot be pierced.
    [[nodiscard]] double pierce_cost_m(std::uint8_t material, double thickness_m) const;

    /// Whether the attack goes on through an obstacle, when it has already passed `passed` others. `cost_m`
    /// is the total for all of them and this one.
    [[nodiscard]] bool pierces_obstacle(std::size_t passed, double cost_m) const {
        return passed < pierce_obstacles && cost_m <= pierce_walls_m;
    }
};

/// What one attack adds to its weapon's rules. Both pointers must outlive those rules.
struct AttackTerms {
    const Ignored* ignored = nullptr;
    double damage_scale = 1;
    const Defenders* defenders = nullptr;
};

[[nodiscard]] inline HitRules hit_rules(const Game& game, const Weapon& weapon,
                                        const AttackTerms& terms = {}) {
    HitRules rules{.game = game,
                   .damage = weapon.damage * terms.damage_scale,
                   .falloff = weapon.falloff,
                   .ignored = terms.ignored,
                   .defenders = terms.defenders};
    if (const auto pellets = pellet_rules(weapon)) {
        rules.counts = pellets->counts;
        rules.pierce_bodies = std::min<std::size_t>(pellets->pierce_bodies, max_pierced);
        rules.pierce_walls_m = pellets->pierce_walls_m;
        rules.pierce_share = pellets->pierce_share;
    } else {
        rules.falloff = {};
        rules.pierce_bodies = HitRules::every_body;
        rules.passes_invulnerable = true;
        if (const auto* hazard = std::get_if<HazardWeapon>(&weapon.kind))
            rules.hit_groups = hazard->hit_groups;
    }
    if (weapon.on_invulnerable) rules.passes_invulnerable = weapon.on_invulnerable == StopOrPass::pass;
    return rules;
}

[[nodiscard]] inline HitRules hit_rules(const Game& game, const Explosion& explosion,
                                        const AttackTerms& terms = {}) {
    return {.game = game,
            .damage = explosion.damage * terms.damage_scale,
            .falloff = explosion.falloff,
            .passes_invulnerable = true,
            .hurts_attacker = explosion.hurts_attacker,
            .hit_groups = explosion.hit_groups,
            .pierce_bodies = HitRules::every_body,
            .ignored = terms.ignored,
            .defenders = terms.defenders};
}

/// The contact for one hit that is not on a path, such as a blast's or a pulse's. If `is_hit(kind)` it has
/// damage, and on a box or armour it is `absorbed`.
[[nodiscard]] Contact make_contact(const HitRules& rules, ContactKind kind, const Hit& hit);

/// Divides what the first of one body's hits would take alone among them all, in proportion to their falloff.
void share_damage(const HitRules& rules, std::span<Hit> hits);

/// A wall, a box or armour on a path.
struct Obstacle {
    enum class Role : std::uint8_t {
        /// Where the path enters a wall, which costs it one `pierce_share`; or the piece that stops it.
        front,
        /// Another part of a body in that same wall.
        joined,
        /// The rest of a part, beyond a soft capsule that lies inside it. It has had its contact.
        remainder,
    };

    HitTarget target;
    Crossing crossing;
    /// How much of `pierce_walls_m` it uses up. Infinite for the one that stops the path.
    double cost_m;
    Role role = Role::front;
};

/// Which of a body's soft capsules takes the hit. `ahead` are the obstacles that the path has yet to pass.
[[nodiscard]] std::size_t counted_capsule(const HitRules& rules, std::span<const Crossing> capsules,
                                          std::span<const Obstacle> ahead);

/// What a path has passed through so far.
struct Pierced {
    /// How many bodies it has hit, and how many obstacles it has pierced.
    std::size_t bodies = 0, obstacles = 0;
    /// The summed cost of those obstacles.
    double cost_m = 0;
    /// The factor on damage that is left, 0 to 1.
    double kept = 1;
};

/// Follows one path, such as a pellet's or a blade's, and appends its contacts. Give it the crossings in path
/// order. Once the path has ended, it ignores the rest.
class HitResolver {
public:
    HitResolver(const HitRules& rules, Contacts& out, std::uint8_t pellet = 0)
        : rules_(rules), out_(out), pellet_(pellet) {}

    /// `spare` counts down, and is how many more `crossed` and `joined` contacts may be reported.
    void add_obstacle(const Obstacle& obstacle, std::size_t& spare);
    /// A body, with the soft capsules that the path crosses, nearest first. One of them takes the hit.
    void add_body(const HitTarget& body, std::span<const Crossing> capsules, std::size_t counted,
                  Reason defence, std::size_t& spare);
    /// A body with one crossing, or an obstacle that cannot be pierced.
    void add(const Hit& hit);

    [[nodiscard]] bool has_hit() const { return pierced_.bodies > 0; }
    [[nodiscard]] const Pierced& pierced() const { return pierced_; }
    /// Nothing while the path goes on. Then what blocked it, or `Reason::none` if it ended in a hit.
    [[nodiscard]] std::optional<Reason> ending() const { return ending_; }

private:
    void append(ContactKind kind, const HitTarget& target, const Crossing& crossing, double damage = 0);

    const HitRules& rules_;
    Contacts& out_;
    std::uint8_t pellet_;
    std::optional<Reason> ending_;
    Pierced pierced_;
};

}  // namespace hantei
