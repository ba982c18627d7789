#include "shared/match/announcer.hpp"

namespace hantei {
namespace {

void note_hit(Case& the_case, const Contact& contact) {
    the_case.hit_anyone = true;
    const auto& claim = the_case.claim;
    if (claim && claim->victim == contact.entity &&
        (claim->group == no_index || claim->group == contact.group)) {
        the_case.hit_claimed = true;
    }
}

bool is_disputed(const Case& the_case) {
    if (!the_case.claim) return false;
    return the_case.claim->victim == EntityId::none ? the_case.hit_anyone : !the_case.hit_claimed;
}

}  // namespace

Case Case::of(PlayerId player, const Attack& attack) {
    return {head_of(player, attack), attack.claim};
}

void Announcer::announce(Case& the_case, const Ruling& ruling, MatchTime now) {
    if (ruling.outcome == Outcome::pending && ruling.contacts.empty()) return;
    Verdict verdict{the_case.head, {}};
    for (const Contact& contact : ruling.contacts) {
        if (verdict.contacts.full()) {
            verdict.head.continued = true;
            sink_(verdict);
            verdict.contacts.clear();
        }
        if (is_hit(contact.kind)) note_hit(the_case, contact);
        verdict.contacts.push_back(damage_layer_.wound(contact, now));
    }
    verdict.head.continued = false;
    verdict.head.outcome = ruling.outcome;
    verdict.head.reason = ruling.reason;
    verdict.head.disputed = ruling.outcome != Outcome::pending && is_disputed(the_case);
    sink_(verdict);
}

void Announcer::refuse(Case the_case, Reason reason) {
    announce(the_case, {Outcome::refused, reason, {}}, {});
}

}  // namespace hantei
