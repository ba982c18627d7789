#include "shared/match/hazard_stacks.hpp"

namespace hantei {

HazardStacks::HazardStacks(const Game& game) : game_(game) {
    const auto is_hazard = [](const Weapon& weapon) {
        return std::holds_alternative<HazardWeapon>(weapon.kind);
    };
    // Twice the bodies, since a hazard learns only in its next step that one has left the match.
    const auto hazards = static_cast<std::size_t>(std::ranges::count_if(game.weapons, is_hazard));
    stacks_.reserve(2 * std::size_t{game.rules.max_bodies} * std::min(hazards, weapon_slots));
}

std::uint32_t HazardStacks::limit_of(WeaponIndex weapon) const {
    const auto* hazard = std::get_if<HazardWeapon>(&game_.weapons[weapon].kind);
    return hazard != nullptr ? hazard->max_stacks : 0;
}

bool HazardStacks::is_saturated(WeaponIndex weapon, EntityId entity, MatchTime now) const {
    const Key key{weapon, entity};
    const auto stack = std::ranges::lower_bound(stacks_, key, {}, &Stack::key);
    return stack != stacks_.end() && stack->key == key &&
           (stack->hazards >= limit_of(weapon) || now < stack->closed_until);
}

void HazardStacks::count(WeaponIndex weapon, const Contacts& contacts, MatchTime now) {
    if (limit_of(weapon) == 0 || contacts.empty()) return;
    std::erase_if(stacks_,
                  [&](const Stack& stack) { return stack.hazards == 0 && stack.closed_until <= now; });
    const Millis pulse = std::get<HazardWeapon>(game_.weapons[weapon].kind).pulse;
    for (const Contact& contact : contacts) {
        const Key key{weapon, contact.entity};
        auto stack = std::ranges::lower_bound(stacks_, key, {}, &Stack::key);
        const bool is_known = stack != stacks_.end() && stack->key == key;
        // A weapon that reports parts has a contact for each as a body enters.
        const Contact* last = &contact == contacts.begin() ? nullptr : &contact - 1;
        const bool repeats = last != nullptr && last->kind == contact.kind && last->entity == contact.entity;
        if (contact.kind == ContactKind::entered && !repeats) {
            if (!is_known) stack = stacks_.insert(stack, {key, 0, now});
            ++stack->hazards;
        } else if (contact.kind == ContactKind::left && is_known) {
            if (stack->hazards == limit_of(weapon))
                stack->closed_until = now + game_.rules.time.tick_rate.duration(pulse);
            --stack->hazards;
        }
    }
}

}  // namespace hantei
