#include "client-sim/oracle/stacks.hpp"

namespace hantei::sim {
namespace {

/// By this long after its end, a hazard has had its verdict and been added.
constexpr Millis longest_wait{2000};

}  // namespace

bool Stacks::is_limited(const Act& act) const {
    const auto* hazard = std::get_if<HazardWeapon>(&game_.weapons[act.weapon].kind);
    return hazard != nullptr && hazard->max_stacks > 0;
}

void Stacks::add(const Act& act, Seen seen, Victims ruled) {
    burns_.push_back({act.weapon, act.view, end_of(act, game_), std::move(seen), std::move(ruled)});
}

void Stacks::drain(double tick, FunctionRef<void(const Burn&)> visit) {
    // A rival can begin as the burn ends, and lasts as long.
    const auto wait = [&](const Burn& burn) { return burn.to - burn.from + ticks(longest_wait); };
    for (; drained_ < burns_.size() && burns_[drained_].to + wait(burns_[drained_]) <= tick; ++drained_) {
        Burn burn = burns_[drained_];
        const auto is_full = [&](hantei_entity victim) { return may_be_full(burns_[drained_], victim); };
        // A body that is kept out passes the hazard on to nobody.
        const bool may_not_spread = std::get<HazardWeapon>(game_.weapons[burn.weapon].kind).spreads &&
                                    std::ranges::any_of(burn.seen.possible, is_full);
        const auto erased = std::erase_if(
            burn.seen.sure, [&](hantei_entity victim) { return may_not_spread || is_full(victim); });
        if (erased > 0 && burn.seen.sure.empty()) burn.seen.unchecked = "max_stacks";
        visit(burn);
    }
    for (; drained_ > 0 && burns_.front().to + 3 * wait(burns_.front()) <= tick; --drained_) {
        burns_.pop_front();
    }
}

double Stacks::ticks(Millis span) const {
    return static_cast<double>(span.count() * game_.rules.time.tick_rate.hz) / 1000;
}

bool Stacks::may_be_full(const Burn& burn, hantei_entity victim) const {
    const auto& hazard = std::get<HazardWeapon>(game_.weapons[burn.weapon].kind);
    // A body that was full stays closed for a pulse.
    const auto is_rival = [&](const Burn& other) {
        return &other != &burn && other.weapon == burn.weapon && other.from <= burn.to &&
               other.to + ticks(hazard.pulse) >= burn.from && other.seen.possible.contains(victim);
    };
    return std::ranges::count_if(burns_, is_rival) >= hazard.max_stacks;
}

}  // namespace hantei::sim
