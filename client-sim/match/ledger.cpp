#include "client-sim/match/ledger.hpp"

#include <bit>

#include "client-sim/match/c_values.hpp"
#include "client-sim/oracle/interruption.hpp"
#include "client-sim/units.hpp"

namespace hantei::sim {
namespace {

/// More than a body can live through while one of its attacks awaits a verdict.
constexpr int lives_remembered = 64;

/// Not `dealt` and `health`, which only the match knows.
void append_bits(const hantei_attack_contact& contact, std::vector<std::uint64_t>& bits) {
    for (const double value : {contact.point.x, contact.point.y, contact.point.z, contact.normal.x,
                               contact.normal.y, contact.normal.z, contact.facing.x, contact.facing.y,
                               contact.facing.z, contact.facing.w, contact.distance, contact.damage}) {
        bits.push_back(std::bit_cast<std::uint64_t>(value));
    }
    bits.insert(bits.end(),
                {static_cast<std::uint64_t>(contact.time), contact.entity, contact.life, contact.flags,
                 contact.kind, contact.pellet, contact.rig, contact.part, contact.group, contact.material});
}

bool includes(const Victims& all, const Victims& some) {
    return std::includes(all.begin(), all.end(), some.begin(), some.end());
}

/// Whether a direct hit is on a capsule that can count and does its damage, or an explosion is where it can
/// be.
bool fits(const hantei_attack_contact& strike, const Seen& seen, const Game& game) {
    // The wire carries an attack's values as floats.
    constexpr double rounding = 1e-4;
    if (strike.kind == HANTEI_CONTACT_EXPLODED)
        return !seen.blast || glm::distance(from_c(strike.point), seen.blast->centre) <= seen.blast->radius;
    const auto found = seen.wounds.find(strike.entity);
    if (found == seen.wounds.end()) return true;
    const Wound& wound = found->second;
    const double multiplier = game.groups[game.rigs[strike.rig].capsules[strike.part].group].multiplier;
    const double slack = rounding * std::abs(strike.damage);
    return wound.capsules[strike.part] && strike.damage >= wound.least_damage * multiplier - slack &&
           strike.damage <= wound.most_damage * multiplier + slack;
}

bool is_launch_of(const hantei_launch& launch, const Act& act, const Weapon& weapon) {
    // A spread turns a lone pellet off the aim.
    const bool is_spread = pellet_rules(weapon).value_or(PelletRules{}).spread_degrees > 0;
    return launch.attacker == act.attacker && launch.weapon == act.weapon &&
           glm::distance(from_c(launch.origin), act.aim.origin) <= clear_m &&
           (is_spread || glm::distance(from_c(launch.direction), act.aim.direction) <= clear_m) &&
           glm::distance(from_c(launch.values.added_velocity), act.values.added_velocity_mps) <= clear_m &&
           std::abs(launch.values.speed_mps - act.values.speed_mps.value_or(launch.values.speed_mps)) <=
               clear_m;
}

/// The same attack, on a screen from which no body is withheld.
Act with_undrawn_bodies(Act act, const Archive& archive) {
    const auto tick = static_cast<std::int64_t>(act.view);
    const Snapshot *from = archive.at_or_before(tick), *to = archive.after(tick);
    if (from == nullptr || to == nullptr) return act;
    const double fraction =
        (act.view - static_cast<double>(from->tick)) / static_cast<double>(to->tick - from->tick);
    // Up to the first snapshot that withholds a body, a screen holds it at its last sample.
    std::erase_if(act.drawn, [&](const Drawn& body) {
        return body.from_tick == from->tick && body.to_tick == from->tick;
    });
    for (const Sample& body : from->bodies) {
        if (std::ranges::find(act.drawn, body.entity, &Drawn::entity) == act.drawn.end())
            act.drawn.push_back({body.entity, from->tick, to->tick, fraction});
    }
    return act;
}

}  // namespace

void Ledger::Account::add(const hantei_verdict& part) {
    ++parts;
    if (part.outcome != HANTEI_PENDING) ++endings;
    if (endings > 1) return;
    if (part.outcome != HANTEI_PENDING) ending = part;
    clamped = clamped || part.clamped;
    inexact = inexact || part.inexact;
    for (const hantei_attack_contact& contact : contacts_of(part)) {
        append_bits(contact, bits);
        if (contact.hit) victims.insert(contact.entity);
        const bool is_strike = contact.kind == HANTEI_CONTACT_HIT || contact.kind == HANTEI_CONTACT_EXPLODED;
        if (is_strike && is_placed(contact)) strikes.push_back(contact);
        bounces += contact.kind == HANTEI_CONTACT_BOUNCED ? 1 : 0;
        rests += contact.kind == HANTEI_CONTACT_RESTED ? 1 : 0;
        piercings += contact.kind == HANTEI_CONTACT_PIERCED ? 1 : 0;
        if (contact.entity != 0 && contact.part != HANTEI_NO_INDEX && is_placed(contact))
            touches.push_back({{contact.entity, contact.part}, to_ticks(contact.time)});
    }
}

void Ledger::made(hantei_player player, std::uint64_t number, Act act, const hantei_verdict* prediction,
                  Instant when) {
    ++report_.attacks;
    const Id id{player, number};
    // A player that rejoins after the server has forgotten it numbers its attacks from 1 again.
    if (const auto old = entries_.extract(id)) score(id, old.mapped());
    cancel_swings_before(player, act);
    Entry& entry = entries_[id];
    entry.horizon = oracle_.horizon(act);
    entry.act = std::move(act);
    entry.made = when;
    entry.server = server_;
    ++report_.servers[server_].attacks;
    if (prediction != nullptr) entry.prediction.emplace(Account{}).add(*prediction);
}

/// A body's next swing or held hazard ends its earlier ones of the same cooldown group, at the time that it
/// draws.
void Ledger::cancel_swings_before(hantei_player player, const Act& next) {
    const std::vector<Weapon>& weapons = oracle_.game().weapons;
    const auto is_swing = [&](const Act& act) { return is_steered(weapons[act.weapon]); };
    if (!is_swing(next)) return;
    for (auto item = entries_.lower_bound({player, 0}); item != entries_.end() && item->first.first == player;
         ++item) {
        Act& act = item->second.act;
        if (is_swing(act) && act.attacker == next.attacker &&
            weapons[act.weapon].cooldown_group == weapons[next.weapon].cooldown_group)
            act.interruption = earlier(act.interruption, {next.view, next.view, next.view});
    }
}

void Ledger::made_and_lost(std::size_t count) {
    report_.attacks += count;
    report_.lost += count;
    report_.servers[server_].attacks += count;
    report_.servers[server_].lost += count;
}

void Ledger::steered(hantei_player player, std::uint64_t number, const Steer& steer) {
    const auto entry = entries_.find({player, number});
    if (entry == entries_.end() || !entry->second.kind) ++report_.steers;
    if (entry == entries_.end()) return;
    entry->second.act.steers.push_back(steer);
    entry->second.horizon = oracle_.horizon(entry->second.act);
}

void Ledger::predicted(hantei_player player, const hantei_verdict& step) {
    const auto entry = entries_.find({player, step.number});
    if (entry != entries_.end() && entry->second.prediction) entry->second.prediction->add(step);
}

void Ledger::attacker_heard(const hantei_verdict& verdict, Instant now) {
    heard(&Entry::at_attacker, true, verdict, now);
}

void Ledger::host_heard(const hantei_verdict& verdict, Instant now) {
    heard(&Entry::at_host, !listeners_.attacker, verdict, now);
}

void Ledger::heard(Account Entry::*account, bool times_it, const hantei_verdict& verdict, Instant now) {
    if (is_closed_) return;
    const Id id{verdict.player, verdict.number};
    const auto found = entries_.find(id);
    if (found == entries_.end()) {
        if (verdict.outcome != HANTEI_PENDING && !abandoned_.contains(id)) ++report_.duplicated;
        return;
    }
    Entry& entry = found->second;
    const bool was_answered = (entry.*account).is_answered();
    (entry.*account).add(verdict);
    if (verdict.outcome != HANTEI_UNANSWERED && verdict.tag != entry.act.tag)
        (entry.*account).has_wrong_tag = true;
    if (times_it && !was_answered && (entry.*account).is_answered())
        report_.latency_ms.add(to_ms(now - entry.made));
}

void Ledger::heard(Account Entry::*account, const hantei_launch& launch) {
    if (is_closed_) return;
    const Id id{launch.player, launch.number};
    const auto found = entries_.find(id);
    if (found == entries_.end()) {
        if (!abandoned_.contains(id)) ++report_.launches_wrong;
        return;
    }
    const Act& act = found->second.act;
    Account& listener = found->second.*account;
    ++listener.launches;
    if (listener.parts > 0 || !is_launch_of(launch, act, oracle_.game().weapons[act.weapon]))
        listener.has_wrong_launch = true;
    if (launch.tag != act.tag) listener.has_wrong_tag = true;
}

void Ledger::cheated(hantei_player player, std::uint64_t number, Act honest, CheatKind kind) {
    Entry& entry = entries_[{player, number}];
    entry.horizon = oracle_.horizon(honest);
    entry.act = std::move(honest);
    entry.kind = kind;
}

void Ledger::cheater_heard(hantei_player player, std::uint64_t number, hantei_outcome outcome,
                           hantei_reason reason, const Victims& victims) {
    const auto entry = entries_.find({player, number});
    if (entry == entries_.end()) return;
    hantei_verdict part{};
    part.outcome = outcome;
    part.reason = reason;
    entry->second.at_attacker.add(part);
    entry->second.at_attacker.victims.insert(victims.begin(), victims.end());
}

void Ledger::lives_ended(const hantei_verdict& verdict) {
    for (const hantei_attack_contact& contact : contacts_of(verdict)) {
        if (is_kill(contact) && is_placed(contact))
            life_ended(contact.entity, contact.life, to_ticks(contact.time));
    }
}

void Ledger::life_ended(hantei_entity entity, std::uint16_t life, double tick) {
    double& death = deaths_.try_emplace({entity, life}, tick).first->second;
    death = std::min(death, tick);
    deaths_.erase({entity, static_cast<std::uint16_t>(life - lives_remembered)});
}

double Ledger::death_of(const Act& act) const {
    const auto death = deaths_.find({act.attacker, act.life});
    return death != deaths_.end() ? death->second : never;
}

void Ledger::abandon(hantei_player player) {
    std::erase_if(entries_, [&](const auto& item) {
        if (item.first.first != player || item.second.at_attacker.is_answered()) return false;
        ++report_.abandoned;
        abandoned_.insert(item.first);
        return true;
    });
}

const Ledger::Account& Ledger::ruling_of(const Entry& entry) const {
    return listeners_.attacker && !listeners_.only_host_hears_all ? entry.at_attacker : entry.at_host;
}

bool Ledger::is_over(const Entry& entry) const {
    const bool is_heard = (!listeners_.attacker || entry.at_attacker.is_answered()) &&
                          (!listeners_.host || entry.at_host.is_answered());
    const bool is_given_up = entry.at_attacker.ending.outcome == HANTEI_UNANSWERED;
    return (is_heard || is_given_up) && entry.horizon <= archive_.newest_tick();
}

void Ledger::settle() {
    std::erase_if(entries_, [&](const auto& item) {
        if (!is_over(item.second)) return false;
        score(item.first, item.second);
        return true;
    });
    score_hazards(static_cast<double>(archive_.newest_tick()));
}

void Ledger::close() {
    for (const auto& [id, entry] : entries_) {
        score(id, entry);
    }
    entries_.clear();
    score_hazards(never);
    is_closed_ = true;
}

std::optional<std::int64_t> Ledger::oldest_tick() const {
    std::optional<std::int64_t> oldest;
    for (const auto& [id, entry] : entries_) {
        const auto tick = static_cast<std::int64_t>(entry.act.view);
        oldest = std::min(oldest.value_or(tick), tick);
    }
    return oldest;
}

void Ledger::score(const Id& id, const Entry& entry) {
    if (entry.kind) return score_cheat(entry, *entry.kind);
    const Account& ruling = ruling_of(entry);
    const bool is_lost = (listeners_.attacker && !entry.at_attacker.is_answered()) ||
                         (listeners_.host && !entry.at_host.is_answered());
    if (is_lost) ++report_.lost;
    if (is_lost) ++report_.servers[entry.server].lost;
    if (entry.at_attacker.endings > 1 || entry.at_host.endings > 1) ++report_.duplicated;
    score_echoes(entry);
    const bool is_rightly_dead = ruling.ending.outcome == HANTEI_REFUSED &&
                                 ruling.ending.reason == HANTEI_REASON_DEAD &&
                                 death_of(entry.act) <= entry.act.fire;
    if (is_rightly_dead) {
        ++report_.fired_dead;
        return;
    }
    score_sight(entry, ruling);
    if (!ruling.is_answered()) return;

    const hantei_verdict& verdict = ruling.ending;
    if (ruling.clamped) ++report_.clamped;
    if (verdict.reason == HANTEI_REASON_INTERRUPTED) ++report_.interrupted;
    report_.bounces += ruling.bounces;
    report_.rests += ruling.rests;
    report_.piercings += ruling.piercings;
    if (verdict.outcome == HANTEI_REFUSED) ++report_.refused[hantei_reason_name(verdict.reason)];
    score_prediction(entry, ruling);

    std::uint64_t hash = match_index_;
    const auto mix = [&](std::uint64_t word) { hash = scramble(hash + word + 1); };
    for (const std::uint64_t word : std::initializer_list<std::uint64_t>{
             id.first, id.second, verdict.attacker, verdict.weapon, verdict.outcome, verdict.reason,
             static_cast<std::uint64_t>(verdict.asked), static_cast<std::uint64_t>(verdict.used)}) {
        mix(word);
    }
    std::for_each(ruling.bits.begin(), ruling.bits.end(), mix);
    // A sum, so that the order in which verdicts arrive plays no part.
    report_.verdict_hash += hash;
}

void Ledger::score_cheat(const Entry& entry, CheatKind kind) {
    const Account& ruling = ruling_of(entry);
    const hantei_outcome outcome = ruling.ending.outcome;
    if (kind == CheatKind::lawful || (kind == CheatKind::extra && !is_cheater_cooling_)) {
        is_cheater_cooling_ = outcome != HANTEI_REFUSED;
        return;
    }
    ++report_.cheat_attacks;
    if (outcome == HANTEI_REFUSED || outcome == HANTEI_BLOCKED)
        ++report_.cheat_refused[hantei_reason_name(ruling.ending.reason)];
    if (ruling.victims.empty()) return;
    const Seen seen = kind == CheatKind::altered ? oracle_.watch(entry.act, archive_) : Seen{};
    if (seen.unchecked != nullptr) {
        ++report_.unchecked[seen.unchecked];
    } else if (!includes(seen.possible, ruling.victims)) {
        ++report_.cheat_hits;
    }
}

void Ledger::score_echoes(const Entry& entry) {
    const auto lacks_its_launch = [](const Account& listener) {
        const std::uint32_t owed = listener.ending.outcome == HANTEI_REFUSED ? 0 : 1;
        return listener.has_wrong_launch || (listener.is_answered() && listener.launches != owed);
    };
    report_.launches += ruling_of(entry).launches;
    if (lacks_its_launch(entry.at_attacker) || lacks_its_launch(entry.at_host)) ++report_.launches_wrong;
    if (entry.at_attacker.has_wrong_tag || entry.at_host.has_wrong_tag) ++report_.tags_wrong;
}

void Ledger::score_sight(const Entry& entry, const Account& ruling) {
    Act act = entry.act;
    if (is_steered(oracle_.game().weapons[act.weapon]))
        act.interruption =
            earlier(act.interruption, interruption_of(act, oracle_.game(), archive_, death_of(act)));
    const Seen seen = oracle_.watch(act, archive_);
    const Victims ruled = ruling.ending.outcome == HANTEI_HIT ? ruling.victims : Victims{};
    if (stacks_.is_limited(entry.act)) {
        stacks_.add(entry.act, seen, ruled);
    } else {
        score_seen(seen, ruled);
    }
    if (seen.unchecked != nullptr) return;
    score_solids(seen, ruling);
    // A withheld body can be hit all the same, if the verdict says that it is inexact.
    const auto could_hit_withheld = [&] {
        return (ruling.inexact || entry.at_attacker.inexact) &&
               includes(oracle_.watch(with_undrawn_bodies(act, archive_), archive_).possible, ruling.victims);
    };
    const auto is_seen = [&](const hantei_attack_contact& strike) {
        return fits(strike, seen, oracle_.game());
    };
    const bool is_true = std::ranges::all_of(ruling.strikes, is_seen) &&
                         (includes(seen.possible, ruling.victims) || could_hit_withheld()) &&
                         oracle_.shows(entry.act, archive_, ruling.touches);
    if (!ruling.clamped && !is_true) ++report_.false_hits;
    if (fair_archive_ != nullptr && !includes(seen.possible, oracle_.watch(act, *fair_archive_).sure))
        ++report_.cheat_hits;
}

void Ledger::score_solids(const Seen& seen, const Account& ruling) {
    if (seen.solids.empty()) return;
    ++report_.solid_hits;
    const auto is_reported = [&](const BodyPart& solid) {
        return std::ranges::find(ruling.touches, solid, &Touch::part) != ruling.touches.end();
    };
    if (std::ranges::all_of(seen.solids, is_reported)) ++report_.solid_hits_confirmed;
}

void Ledger::score_seen(const Seen& seen, const Victims& ruled) {
    if (seen.unchecked != nullptr) {
        ++report_.unchecked[seen.unchecked];
    } else if (!seen.sure.empty()) {
        ++report_.seen_hits;
        if (includes(ruled, seen.sure)) ++report_.seen_hits_confirmed;
    } else if (!seen.possible.empty()) {
        ++report_.grazes;
    }
}

void Ledger::score_hazards(double tick) {
    stacks_.drain(tick, [this](const Stacks::Burn& burn) { score_seen(burn.seen, burn.ruled); });
}

void Ledger::score_prediction(const Entry& entry, const Account& ruling) {
    const bool is_inexact =
        ruling.inexact || entry.at_attacker.inexact || (entry.prediction && entry.prediction->inexact);
    if (is_inexact) ++report_.inexact;
    if ((is_inexact || ruling.clamped) && is_steered(oracle_.game().weapons[entry.act.weapon]) &&
        interruption_of(entry.act, oracle_.game(), archive_, death_of(entry.act)).early == never)
        ++report_.undisturbed_inexact;
    if (!entry.prediction || is_inexact || ruling.clamped || ruling.ending.outcome == HANTEI_REFUSED) return;

    const Account& prediction = *entry.prediction;
    const bool differs = prediction.bits != ruling.bits ||
                         prediction.ending.outcome != ruling.ending.outcome ||
                         prediction.ending.reason != ruling.ending.reason;
    if (differs) ++report_.mispredicted;
    if (!listeners_.only_host_hears_all && differs != ruling.ending.differs) ++report_.differs_wrong;
}

}  // namespace hantei::sim
