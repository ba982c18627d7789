#include "client-sim/match/dodge_meter.hpp"

#include "client-sim/match/c_values.hpp"
#include "client-sim/oracle/interruption.hpp"

namespace hantei::sim {
namespace {

/// A roll that begins this long after the contact is late beyond doubt.
constexpr Millis clearly_late{50};
/// After a claw's end, every player has seen it and has rolled or not.
constexpr Millis wait_for_rolls{1000};
constexpr std::size_t rolls_remembered = 16;

}  // namespace

double DodgeMeter::ticks(Millis span) const {
    return static_cast<double>(span.count() * oracle_.game().rules.time.tick_rate.hz) / 1000;
}

void DodgeMeter::clawed(std::uint64_t number, const Act& act) {
    ++report_.dodging.claws;
    claws_.insert_or_assign(number, Claw{act});
}

void DodgeMeter::rolled(hantei_entity body, const Roll& roll) {
    std::deque<Roll>& rolls = rolls_[body];
    rolls.push_back(roll);
    if (rolls.size() > rolls_remembered) rolls.pop_front();
}

void DodgeMeter::heard(const hantei_verdict& verdict) {
    const auto found = claws_.find(verdict.number);
    if (found == claws_.end()) return;
    Claw& claw = found->second;
    for (const hantei_attack_contact& contact : contacts_of(verdict)) {
        if (contact.hit) claw.victims.insert(contact.entity);
    }
    if (verdict.outcome == HANTEI_PENDING) return;
    if (std::exchange(claw.has_ended, true)) ++report_.duplicated;
    if (verdict.outcome == HANTEI_REFUSED) ++report_.refused[hantei_reason_name(verdict.reason)];
    if (verdict.outcome == HANTEI_UNANSWERED) ++report_.lost;
}

void DodgeMeter::settle() {
    const auto newest = static_cast<double>(archive_.newest_tick());
    std::erase_if(claws_, [&](const auto& item) {
        const Claw& claw = item.second;
        if (!claw.has_ended || newest < end_of(claw.act, oracle_.game()) + ticks(wait_for_rolls))
            return false;
        score(claw);
        return true;
    });
}

void DodgeMeter::close() {
    for (const auto& [number, claw] : claws_) {
        if (!claw.has_ended) ++report_.lost;
    }
    claws_.clear();
}

void DodgeMeter::score(const Claw& claw) {
    Act act = claw.act;
    act.interruption = interruption_of(act, oracle_.game(), archive_, ledger_.death_of(act));
    if (!std::ranges::includes(oracle_.watch(act, archive_).possible, claw.victims)) ++report_.false_hits;
    act.ignores_dodges = true;
    const Seen seen = oracle_.watch(act, archive_);
    for (const hantei_entity victim : seen.sure) {
        score_victim(claw, victim, seen.cut_times.at(victim));
    }
}

void DodgeMeter::score_victim(const Claw& claw, hantei_entity victim, const Window& contact) {
    DodgeFigures& figures = report_.dodging;
    const bool was_hit = claw.victims.contains(victim);
    const std::deque<Roll>& rolls = rolls_[victim];
    const double length = ticks(roll_duration);
    // The first roll that had not yet ended, on the host, when the claw arrived.
    const auto roll = std::ranges::find_if(
        rolls, [&](const Roll& one) { return one.predicted + length + 2 > contact.early; });
    const double last_cut =
        claw.act.view + ticks(active_span(oracle_.game().weapons[claw.act.weapon]).second);
    const auto is_in_time = [&](const Roll& one) {
        return !one.is_cheaters && one.view <= contact.early && one.view + length >= last_cut;
    };
    if (const auto timely = std::ranges::find_if(rolls, is_in_time); timely != rolls.end()) {
        if (was_respawned(victim, contact.early, timely->predicted)) {
            ++figures.overtaken;
            return;
        }
        ++figures.in_time;
        if (was_hit) ++figures.lost;
        return;
    }
    if (roll == rolls.end() || roll->view <= contact.late || was_protected(victim, contact)) return;

    const double late_ms = (roll->view - contact.late) / ticks(Millis(1));
    double& forgiven_ms = roll->is_cheaters ? figures.cheater_forgiven_ms : figures.forgiven_ms;
    if (!was_hit) forgiven_ms = std::max(forgiven_ms, late_ms);
    // A roll that comes much later answers another claw, and would be too easy a test.
    if (roll->is_cheaters || late_ms < clearly_late.count() || late_ms > 3 * clearly_late.count()) return;
    ++figures.late;
    if (was_hit) ++figures.late_hit;
}

/// Whether the body is in another life at the later tick. A roll that arrives then does nothing for the
/// first.
bool DodgeMeter::was_respawned(hantei_entity body, double from, double to) const {
    const auto life_in = [&](const Snapshot* snapshot) {
        const Sample* sample = snapshot != nullptr ? snapshot->find(body) : nullptr;
        return sample != nullptr ? std::optional(sample->status.life) : std::nullopt;
    };
    return to > from && life_in(archive_.at_or_before(static_cast<std::int64_t>(from))) !=
                            life_in(archive_.after(static_cast<std::int64_t>(to) - 1));
}

/// Whether the host had it invulnerable as the claw arrived, as it has after a respawn.
bool DodgeMeter::was_protected(hantei_entity victim, const Window& contact) const {
    const Snapshot* snapshot = archive_.at_or_before(static_cast<std::int64_t>(contact.early));
    const Sample* body = snapshot != nullptr ? snapshot->find(victim) : nullptr;
    return body == nullptr || body->status.has(HANTEI_POSE_INVULNERABLE);
}

}  // namespace hantei::sim
