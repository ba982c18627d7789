#include "shared/match/loadouts.hpp"

#include "shared/game/filled_in.hpp"

namespace hantei {
namespace {

/// For each of the game's `max_bodies`. At this many, those that are idle or whose bodies have left are
/// forgotten.
constexpr std::size_t loadouts_per_body = 2 * weapon_slots;
/// A host that changes bounds more often than this within the history loses the oldest early.
constexpr std::size_t max_former = 1 << 16;

}  // namespace

std::size_t Loadouts::place_of(EntityId entity, WeaponIndex weapon) const {
    const auto key_of = [](const Loadout& loadout) { return std::pair(loadout.entity, loadout.weapon); };
    return static_cast<std::size_t>(
        std::ranges::lower_bound(loadouts_, std::pair(entity, weapon), {}, key_of) - loadouts_.begin());
}

bool Loadouts::is_at(std::size_t place, EntityId entity, WeaponIndex weapon) const {
    return place < loadouts_.size() && loadouts_[place].entity == entity && loadouts_[place].weapon == weapon;
}

Loadouts::Loadout& Loadouts::find_or_add(EntityId entity, WeaponIndex weapon) {
    if (const std::size_t place = place_of(entity, weapon); is_at(place, entity, weapon))
        return loadouts_[place];
    if (loadouts_.size() >= loadouts_per_body * game_.rules.max_bodies) {
        std::erase_if(loadouts_, [&](const Loadout& loadout) {
            const bool is_idle = loadout.rounds == unlimited_ammo && loadout.bounds == ValueBounds{};
            return is_idle || (loadout.entity != entity && !history_.contains(loadout.entity));
        });
    }
    const auto place = static_cast<std::ptrdiff_t>(place_of(entity, weapon));
    return *loadouts_.insert(loadouts_.begin() + place, {entity, weapon});
}

void Loadouts::set(const SetWeapon& command, MatchTime now) {
    if (const auto* bounds = std::get_if<ValueBounds>(&command.change))
        set(command.entity, command.weapon, *bounds, now);
    if (const auto* ammo = std::get_if<SetAmmo>(&command.change)) set(command.entity, command.weapon, *ammo);
}

void Loadouts::set(EntityId entity, WeaponIndex weapon, const ValueBounds& bounds, MatchTime now) {
    Loadout& loadout = find_or_add(entity, weapon);
    if (loadout.bounds == bounds) return;
    // Half of the list goes at a time, so that each change costs the same on average.
    const auto middle = former_.begin() + static_cast<std::ptrdiff_t>(former_.size() / 2);
    if (former_.size() == max_former ||
        (middle != former_.end() && middle->until < MatchTime::at(history_.oldest_tick())))
        former_.erase(former_.begin(), middle);
    former_.push_back({entity, weapon, now, std::exchange(loadout.bounds, bounds)});
}

void Loadouts::set(EntityId entity, WeaponIndex weapon, const SetAmmo& ammo) {
    std::uint32_t& rounds = find_or_add(entity, weapon).rounds;
    if (!ammo.adds) {
        rounds = ammo.rounds;
    } else if (rounds != unlimited_ammo) {
        rounds += std::min(ammo.rounds, unlimited_ammo - 1 - rounds);
    }
}

RuleCheck Loadouts::check(const Attack& attack, MatchTime since) const {
    const std::size_t place = place_of(attack.attacker, attack.weapon);
    if (!is_at(place, attack.attacker, attack.weapon)) return {};
    if (loadouts_[place].rounds == 0) return Rejection{Rule::no_ammo};
    const Weapon& weapon = game_.weapons[attack.weapon];
    const auto fault = first_out_of_bounds(weapon, attack.values, loadouts_[place].bounds);
    if (!fault) return {};
    for (auto former = former_.rbegin(); former != former_.rend() && former->until >= since; ++former) {
        if (former->entity == attack.attacker && former->weapon == attack.weapon &&
            !first_out_of_bounds(weapon, attack.values, former->bounds))
            return {};
    }
    return Rejection{Rule::outside_body_bounds, fault->found, fault->limit, fault->value};
}

void Loadouts::spend_round(EntityId entity, WeaponIndex weapon) {
    const std::size_t place = place_of(entity, weapon);
    if (!is_at(place, entity, weapon)) return;
    if (std::uint32_t& rounds = loadouts_[place].rounds; rounds != unlimited_ammo && rounds > 0) --rounds;
}

}  // namespace hantei
