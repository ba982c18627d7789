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
