#include "tools/replay/attack_record.hpp"
#include <fmt/core.h>

namespace hantei {

std::string to_string(const AttackId& id) {
    return fmt::format("{}:{}", static_cast<std::uint32_t>(id.player), id.number);
}

BodyLabel AttackRecord::label_of(EntityId entity) const {
    const auto found = std::ranges::find(bodies, entity, &BodyLabel::entity);
    return found != bodies.end() ? *found : BodyLabel{entity};
}

const VictimState* AttackRecord::state_of(EntityId victim) const {
    const auto found =
        std::ranges::find(victims, victim, [](const VictimState& state) { return state.hit.entity; });
    return found != victims.end() ? &*found : nullptr;
}

bool AttackRecord::was_withheld(EntityId entity) const {
    return entity != EntityId::none && (std::ranges::count(arrival.submit.withheld, entity) > 0 ||
                                        (report && report->withheld == entity));
}

Inexact inexact_cause(const AttackRecord& record) {
    const Inexact ruled = last_head(record, record.shown()).inexact.cause();
    // A recorded verdict has only the flag, so its client may know more.
    const bool is_known = ruled != Inexact::exact && ruled != Inexact::remote;
    return is_known || !record.report ? ruled : record.report->cause;
}

const char* name(Inexact cause) {
    constexpr const char* names[] = {"exact",
                                     "catch_up",
                                     "parry_hold",
                                     "missing_snapshot",
                                     "withheld_body",
                                     "secret_spread",
                                     "uncertain_view",
                                     "other_judge",
                                     "late_steer",
                                     "lost_steer",
                                     "silent_attacker",
                                     "new_epoch",
                                     "cut_short",
                                     "contacts_withheld",
                                     "unfinished_prediction",
                                     "attacker_changed",
                                     "unverified_origin",
                                     "max_stacks",
                                     "late_defence",
                                     "live_pose",
                                     "remote"};
    static_assert(std::size(names) == static_cast<std::size_t>(Inexact::remote) + 1);
    return cause <= Inexact::remote ? names[static_cast<std::size_t>(cause)] : "unknown";
}

Agreement agreement(const AttackRecord& record) {
    const std::vector<Verdict>&recorded = record.recorded, &replayed = record.replayed;
    const auto [rest, extra] =
        std::mismatch(recorded.begin(), recorded.end(), replayed.begin(), replayed.end());
    if (rest == recorded.end() && (extra == replayed.end() || record.cut_off)) {
        return has_final(recorded) ? Agreement::identical : Agreement::unfinished;
    }
    return record.after_gap ? Agreement::unverified : Agreement::changed;
}

const char* name(Agreement agreement) {
    constexpr const char* names[] = {"identical", "changed", "unverified", "unfinished"};
    return names[static_cast<std::size_t>(agreement)];
}

std::vector<TimedContact> contacts_of(const std::vector<Verdict>& verdicts) {
    std::vector<TimedContact> contacts;
    for (const Verdict& verdict : verdicts) {
        for (const RuledContact& ruled : verdict.contacts) {
            contacts.push_back({ruled, verdict.head.used + Duration{ruled.contact.delay}});
        }
    }
    return contacts;
}

MatchTime start_of(const AttackRecord& record) {
    if (record.view && !record.shows_recorded()) return record.view->time;
    return record.shown().empty() ? record.arrival.submit.attack().view.time
                                  : record.shown().front().head.used;
}

VerdictHead last_head(const AttackRecord& record, const std::vector<Verdict>& verdicts) {
    if (!verdicts.empty()) return verdicts.back().head;
    VerdictHead head = head_of(record.id.player, record.arrival.submit.attack());
    if (record.view) head.used = record.view->time;
    return head;
}

}  // namespace hantei
