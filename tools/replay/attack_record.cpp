#include "tools/replay/attack_record.hpp"

namespace hantei {

std::string to_string(const AttackId& id) {
    return std::to_string(static_cast<std::uint32_t>(id.player)) + ':' + std::to_string(id.number);
}

Agreement agreement(const AttackRecord& dossier) {
    const std::vector<Verdict>&recorded = dossier.recorded, &replayed = dossier.replayed;
    const auto [rest, extra] =
        std::mismatch(recorded.begin(), recorded.end(), replayed.begin(), replayed.end());
    if (rest == recorded.end() && (extra == replayed.end() || dossier.cut_off)) {
        return has_final(recorded) ? Agreement::identical : Agreement::unfinished;
    }
    return dossier.after_gap ? Agreement::unverified : Agreement::changed;
}

const char* name(Agreement agreement) {
    constexpr const char* names[] = {"identical", "changed", "unverified", "unfinished"};
    return names[static_cast<std::size_t>(agreement)];
}

std::vector<RuledContact> contacts_of(const std::vector<Verdict>& verdicts) {
    std::vector<RuledContact> contacts;
    for (const Verdict& verdict : verdicts) {
        contacts.insert(contacts.end(), verdict.contacts.begin(), verdict.contacts.end());
    }
    return contacts;
}

VerdictHead last_head(const AttackRecord& dossier, const std::vector<Verdict>& verdicts) {
    if (!verdicts.empty()) return verdicts.back().head;
    VerdictHead head = head_of(dossier.id.player, dossier.arrival.submit.attack);
    if (dossier.view) head.used = dossier.view->time;
    return head;
}

}  // namespace hantei
