#include "shared/judge/resolver.hpp"

namespace hantei {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The factor on damage at this distance.
double falloff_at(const Falloff& falloff, double distance_m) {
    if (distance_m <= falloff.start_m) return 1;
    if (distance_m >= falloff.end_m) return falloff.end_share;
    return 1 + (falloff.end_share - 1) * (distance_m - falloff.start_m) / (falloff.end_m - falloff.start_m);
}

/// The hit group's factor on damage. It is 1 for a group that the game does not name.
double multiplier_of(const Game& game, const Crossing& crossing) {
    return crossing.group < game.groups.size() ? game.groups[crossing.group].multiplier : 1;
}

inline double damage_of(const HitRules& rules, const Crossing& crossing) {
    const double multiplier = rules.hit_groups ? multiplier_of(rules.game, crossing) : 1;
    return rules.damage * multiplier * falloff_at(rules.falloff, crossing.distance_m);
}

/// Fills a contact in place: copying one that was just put together stalls store forwarding.
inline void fill(Contact& contact, ContactKind kind, const HitTarget& target, const Crossing& crossing,
                 double damage) {
    contact.entity = target.entity;
    contact.point = crossing.point;
    contact.distance_m = static_cast<float>(crossing.distance_m);
    contact.damage = static_cast<float>(damage);
    contact.delay = crossing.delay;
    contact.facing = target.facing;
    contact.normal = crossing.normal;
    contact.life = target.life;
    contact.flags = target.flags;
    contact.kind = kind;
    contact.rig = target.rig;
    contact.part = crossing.part;
    contact.group = crossing.group;
    contact.material = crossing.material;
}

}  // namespace

double HitRules::pierce_cost_m(std::uint8_t material, double thickness_m) const {
    if (!(pierce_walls_m > 0 && thickness_m < infinity) || material >= game.materials.size()) return infinity;
    const auto& resistance = game.materials[material].resistance;
    return resistance ? thickness_m * *resistance : infinity;
}

Contact make_contact(const HitRules& rules, ContactKind kind, const Hit& hit) {
    Contact contact;
    const double damage = is_hit(kind) ? damage_of(rules, hit.crossing) * hit.share : 0;
    fill(contact, is_hit(kind) && hit.crossing.is_obstacle() ? ContactKind::absorbed : kind, hit.target,
         hit.crossing, damage);
    return contact;
}

void share_damage(const HitRules& rules, std::span<Hit> hits) {
    double sum = 0;
    for (const Hit& hit : hits) {
        sum += falloff_at(rules.falloff, hit.crossing.distance_m);
    }
    for (Hit& hit : hits) {
        if (sum > 0) hit.share = falloff_at(rules.falloff, hits.front().crossing.distance_m) / sum;
    }
}

std::size_t counted_capsule(const HitRules& rules, std::span<const Crossing> capsules,
                            std::span<const Obstacle> ahead) {
    std::size_t counted = 0;
    double kept = 1, best = multiplier_of(rules.game, capsules.front());
    for (std::size_t i = 1; rules.counts == CapsuleRule::best && i < capsules.size(); ++i) {
        for (; !ahead.empty() && ahead.front().crossing.distance_m < capsules[i].distance_m;
             ahead = ahead.subspan(1)) {
            if (ahead.front().role == Obstacle::Role::front) kept *= rules.pierce_share;
        }
        if (const double worth = multiplier_of(rules.game, capsules[i]) * kept; worth > best) {
            counted = i;
            best = worth;
        }
    }
    return counted;
}

inline void HitResolver::append(ContactKind kind, const HitTarget& target, const Crossing& crossing,
                                double damage) {
    static constexpr Contact blank;
    if (!out_.push_back(blank)) return;
    fill(out_.back(), kind, target, crossing, damage);
    out_.back().pellet = pellet_;
}

void HitResolver::add_obstacle(const Obstacle& obstacle, std::size_t& spare) {
    if (ending_) return;
    const auto& [target, crossing, cost_m, role] = obstacle;
    const bool is_level = target.entity == EntityId::none;
    const Reason immunity = rules_.blocked_by(target);
    const bool is_spared = rules_.ignored != nullptr && rules_.ignored->spares(target.team);
    const double damage =
        is_level || is_spared || immunity != Reason::none ? 0 : damage_of(rules_, crossing) * pierced_.kept;
    if (role == Obstacle::Role::joined) {
        if (spare == 0) return;
        --spare;
        return append(ContactKind::pierced, target, crossing, damage);
    }
    pierced_.cost_m += cost_m;
    if (rules_.pierces_obstacle(pierced_.obstacles, pierced_.cost_m)) {
        append(ContactKind::pierced, target, crossing, damage);
        ++pierced_.obstacles;
        pierced_.kept *= rules_.pierce_share;
        return;
    }
    if (role == Obstacle::Role::front) append(ContactKind::stopped, target, crossing, damage);
    ending_ = is_level                   ? Reason::wall
              : is_box(crossing.part)    ? Reason::blocker
              : immunity != Reason::none ? immunity
                                         : Reason::armour;
}

[[gnu::flatten]] void HitResolver::add_body(const HitTarget& body, std::span<const Crossing> capsules,
                                            std::size_t counted, Reason defence, std::size_t& spare) {
    if (ending_) return;
    if (const Reason reason = rules_.blocked_by(body, defence); reason != Reason::none) {
        append(ContactKind::stopped, body, capsules.front());
        ending_ = reason;
        return;
    }
    for (const Crossing& crossing : capsules) {
        if (&crossing == &capsules[counted]) {
            append(ContactKind::hit, body, crossing, damage_of(rules_, crossing) * pierced_.kept);
        } else if (spare > 0) {
            --spare;
            append(ContactKind::crossed, body, crossing);
        }
    }
    if (!rules_.pierces_body(body, pierced_.bodies)) ending_ = Reason::none;
    ++pierced_.bodies;
    pierced_.kept *= rules_.pierce_share;
}

void HitResolver::add(const Hit& hit) {
    std::size_t spare = 0;
    if (hit.crossing.is_obstacle() && hit.defence == Reason::none)
        return add_obstacle({hit.target, hit.crossing, infinity}, spare);
    add_body(hit.target, {&hit.crossing, 1}, 0, hit.defence, spare);
}

}  // namespace hantei
