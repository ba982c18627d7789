#include "client-sim/match/wounds.hpp"

#include "client-sim/match/c_values.hpp"
#include "shared/rig/parts.hpp"

namespace hantei::sim {

bool Wounds::take(const hantei_attack_contact& contact, PartMask& parts_off) {
    if (are_fatal_ || contact.part == HANTEI_NO_INDEX) return false;
    are_fatal_ = is_kill(contact);
    const bool has_broken = game_->rules.damage.enabled ? contact.broke : add_damage(contact);
    if (!has_broken || parts_off[contact.part]) return false;
    parts_off.set(contact.part);
    return true;
}

bool Wounds::add_damage(const hantei_attack_contact& contact) {
    const Rig& rig = game_->rigs[contact.rig];
    body_damage_ += contact.damage * body_share_of(rig, contact.part);
    are_fatal_ = body_damage_ >= rig.health.value_or(game_->rules.damage.health);
    const std::optional<double>& health = part_of(rig, contact.part).rules.health;
    return health && (part_damage_[contact.part] += contact.damage) >= *health;
}

}  // namespace hantei::sim
