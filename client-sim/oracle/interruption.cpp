#include "client-sim/oracle/interruption.hpp"

#include <utility>

namespace hantei::sim {
namespace {

/// The first snapshot that shows the attacker gone on from what its player knew, or `never`. A player
/// predicts its own blinks, so the snapshots can also be behind it.
double first_break(const Act& act, const Game& game, const Archive& archive) {
    const Weapon& weapon = game.weapons[act.weapon];
    bool has_begun = false, has_held = false;
    for (const Snapshot* snapshot = archive.after(static_cast<std::int64_t>(act.view) - 1);
         snapshot != nullptr; snapshot = archive.after(snapshot->tick)) {
        const Sample* body = snapshot->find(act.attacker);
        if (body == nullptr && !has_begun) continue;
        if (body == nullptr) return static_cast<double>(snapshot->tick);
        const Status& status = body->status;
        const auto lives_on = static_cast<std::int16_t>(status.life - act.life);
        if (lives_on < 0) continue;
        has_begun = true;
        if (lives_on > 0 || status.has(HANTEI_POSE_DEAD) ||
            static_cast<std::int8_t>(status.discontinuity - act.discontinuity) > 0)
            return static_cast<double>(snapshot->tick);
        // A beam ends when it is put away. Until the attack was made, the body may hold anything.
        if (!is_held(weapon) ||
            static_cast<double>(snapshot->tick + game.rules.time.snapshot_interval()) < act.fire)
            continue;
        const bool holds = (body->weapons >> slot_of(act.weapon, game) & 1) != 0;
        if (std::exchange(has_held, holds) && !holds) return static_cast<double>(snapshot->tick);
    }
    return never;
}

}  // namespace

Window interruption_of(const Act& act, const Game& game, const Archive& archive, double death) {
    const double shown = first_break(act, game, archive);
    // It happened after the snapshot before the one that shows it.
    const double earliest = std::min(death, shown - static_cast<double>(game.rules.time.snapshot_interval()));
    if (earliest == never) return {};
    const DamageRules& rules = game.rules.damage;
    const double grace =
        rules.trades == Trades::grace
            ? static_cast<double>(rules.trade_grace.count() * game.rules.time.tick_rate.hz) / 1000
            : 0;
    const double late = act.view + std::max(shown + grace - act.earliest_stamp, 0.0);
    // Without trades it ends wherever the match has got to with it.
    if (rules.trades == Trades::off) return {act.view, late, std::max(late, shown)};
    return {act.view + std::max(earliest + grace - act.latest_stamp, 0.0), late, late};
}

}  // namespace hantei::sim
