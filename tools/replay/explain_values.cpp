// What an attack filled in of its weapon's template.

#include <fmt/core.h>

#include "shared/game/filled_in.hpp"
#include "tools/replay/attack_phrases.hpp"

namespace hantei {
namespace {

using namespace words;

void explain_given(const AttackPhrases& of, Lines& lines) {
    const AttackValues& values = of.head.values;
    std::string line;
    for (const Varied value : all_varied) {
        const auto given = values.find(value);
        if (!given || value == Varied::added_speed_mps) continue;
        const auto own = own_value(of.weapon, value);
        if (own && static_cast<float>(*own) == static_cast<float>(*given)) continue;
        line += fmt::format("{}{} {} ({})", line.empty() ? "" : ", ", name(value), figure(*given),
                            own ? "the weapon's own is " + figure(*own) : "which this weapon does not have");
    }
    if (values.velocity() != Vec3(0))
        line += (line.empty() ? "" : ", ") + std::string("an added velocity of ") + place(values.velocity()) +
                " m/s";
    if (!line.empty()) lines.push_back("It gave these values: " + line + '.');
}

void explain_charge(const AttackPhrases& of, Lines& lines) {
    // A refused attack has only the charge that it claimed, and the rule says what is wrong with that.
    if (!of.weapon.charge || !of.record.view) return;
    const Charge& charge = *of.weapon.charge;
    const AttackValues& values = of.head.values;
    const double charge_s = charge_ms_of(of.weapon, values) / 1000;
    std::string line = "It was charged for " + span(charge_s) + " of the full " +
                       span(std::chrono::duration<double>(charge.full).count());
    std::string effects;
    for (const auto& [value, share] :
         {std::pair(Varied::speed_mps, charge.speed_share), std::pair(Varied::range_m, charge.range_share),
          std::pair(Varied::damage_scale, charge.damage_share)}) {
        if (share == 1 || !own_value(of.weapon, value)) continue;
        effects += fmt::format("{}{} {}", effects.empty() ? ", which gives " : ", ", name(value),
                               figure(judged_value(of.weapon, values, value)));
    }
    lines.push_back(line + effects + (charge.cooks ? ". That time is taken off its fuse." : "."));
}

}  // namespace

void explain_values(const AttackPhrases& of, Lines& lines) {
    explain_given(of, lines);
    explain_charge(of, lines);
    if (of.head.tag != 0) lines.push_back(fmt::format("The game tagged it {}.", of.head.tag));
}

}  // namespace hantei
