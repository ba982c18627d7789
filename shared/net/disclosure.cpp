#include "shared/net/disclosure.hpp"

namespace hantei {

static_assert(max_contacts_per_verdict <= 16);

void disclose(Verdict& verdict, const Disclosure& disclosure) {
    VerdictHead& head = verdict.head;
    if (disclosure.detail == VerdictDetail::part) head.continued = false;
    if (disclosure.detail == VerdictDetail::outcome) {
        head.inexact.set(Inexact::contacts_withheld);
        verdict.contacts.clear();
    }
    if (disclosure.is_inexact) head.inexact.set(Inexact::withheld_body);
    head.is_summary = disclosure.is_summary;
    if (disclosure.hides_launch) verdict.launch.reset();
    if (head.is_summary && !verdict.launch) head.values = {};

    std::size_t kept = 0;
    for (std::size_t i = 0; i < verdict.contacts.size(); ++i) {
        RuledContact ruled = verdict.contacts[i];
        Contact& contact = ruled.contact;
        const bool is_hidden = (disclosure.hidden >> i & 1) != 0;
        // Without its `left`, a game would never put out a fire.
        if (head.is_summary && !is_in_summary(ruled, is_hidden) && contact.kind != ContactKind::left)
            continue;
        if (head.is_summary || is_hidden) {
            contact.distance_m = 0;
            contact.facing = Contact{}.facing;
        }
        if (is_hidden) {
            contact.point = {};
            contact.normal = {};
            // With the weapon's speed, the time of flight is a distance.
            contact.delay = 0;
            contact.flags = pose_flags::hidden;
            // With the weapon's falloff, so is the damage. What a kill took was only the health that was
            // left.
            const bool has_killed = ruled.dealt > 0 && ruled.health == 0;
            contact.damage = 0;
            ruled.dealt = has_killed ? ruled.dealt : 0;
            ruled.health = 0;
            ruled.part = {};
        }
        verdict.contacts[kept++] = ruled;
    }
    verdict.contacts.truncate(kept);
}

}  // namespace hantei
