#include "shared/judge/defenders.hpp"

namespace hantei {

std::optional<Tick> Defenders::last_tick(EntityId entity, Duration extra) const {
    const Duration lag = std::min(lag_of_(entity), cap_);
    if (lag <= Duration{}) return std::nullopt;
    // An input shows in the first tick after it has come.
    return (to_ + lag + extra - Duration{1}).tick() + 1;
}

bool Defenders::finds(EntityId entity, std::uint16_t life, Duration extra,
                      FunctionRef<bool(const PoseHead&)> test) const {
    const auto last = last_tick(entity, extra);
    for (Tick tick = from_.tick() + 1; last && tick <= std::min(*last, history_.newest_tick());
         tick = tick + 1) {
        const PoseHead* head = history_.is_closed(tick) ? history_.head(tick, entity) : nullptr;
        // A respawn's protection is no dodge.
        if (head != nullptr && head->life == life && test(*head)) return has_found_ = true;
    }
    return false;
}

bool Defenders::can_yet_defend(const Contacts& contacts, Duration extra) const {
    return std::ranges::any_of(contacts, [&](const Contact& contact) {
        const auto last =
            contact.damage > 0 || is_hit(contact.kind) ? last_tick(contact.entity, extra) : std::nullopt;
        return last && last > history_.newest_closed();
    });
}

}  // namespace hantei
