// Why the attacker's client could not predict an attack, and which bodies it had not been sent.

#include "tools/replay/attack_phrases.hpp"

namespace hantei {
namespace {

const char* cause_phrase(Inexact cause, bool is_from_client) {
    switch (cause) {
        case Inexact::catch_up:
            return "the projectile catches up with the server's present, which no client knows";
        case Inexact::parry_hold:
            return "the swing waits for a parry, in ticks that the client did not have yet";
        case Inexact::missing_snapshot:
            return is_from_client
                       ? "a snapshot of a body near the attack's path was lost or late on the way to it"
                       : "a tick that it needed was missing, so bodies were placed by the ticks around it";
        case Inexact::withheld_body: return "the attack touched a body that it had not been sent";
        case Inexact::secret_spread: return "the weapon's spread is kept secret from clients";
        case Inexact::uncertain_view:
            return "it had lost so much that it could not tell the server exactly what was on its screen";
        case Inexact::other_judge: return "it has another version of the judge than the server had";
        case Inexact::late_steer:
            return is_from_client ? "the player turned while the prediction was still waiting for a snapshot"
                                  : "an update to it came after the step that it was meant for";
        case Inexact::lost_steer: return "an update to it was refused";
        case Inexact::silent_attacker: return "its player fell silent, and it went on without";
        case Inexact::new_epoch:
            return "the map changed, or the match's time jumped, while the attack was under way";
        case Inexact::cut_short: return "it was ended early, and not by its player";
        case Inexact::contacts_withheld: return "this game tells players no contacts (audience = \"host\")";
        case Inexact::unfinished_prediction:
            return "the verdict came before the snapshots that it needed to finish its prediction";
        case Inexact::attacker_changed:
            return is_from_client
                       ? "it could not be sure of its own body's life, team, vehicle or charge"
                       : "the attacker's life, team or vehicle changed around the time of the attack";
        case Inexact::unverified_origin:
            return "the poses that it had did not show its own body where the attack started";
        case Inexact::max_stacks:
            return "a body was already in as many of these hazards as it can be (max_stacks)";
        case Inexact::late_defence:
            return "a victim's dodge or block counted that reached the server only after the contact "
                   "(defence_ms)";
        case Inexact::live_pose:
            return "its hitboxes follow the attacker's pose, which its client did not have yet";
        case Inexact::remote:
            return is_from_client
                       ? "the server had withheld something that the attack touched, at about that time"
                       : "the recording does not say why";
        case Inexact::exact: break;
    }
    return "it gave a cause that this release does not know";
}

void explain_withheld(const AttackPhrases& of, Lines& lines) {
    const WithheldBodies& near_aim = of.record.arrival.submit.withheld;
    std::string list;
    for (const EntityId& entity : near_aim) {
        list += (list.empty() ? "" : &entity == &near_aim.back() ? " and " : ", ") + of.who(entity);
    }
    if (!list.empty()) {
        lines.push_back("The server had withheld " + list + " from the attacker's game. " +
                        (near_aim.size() == 1 ? "That body was" : "Those bodies were") +
                        " in the direction of its aim, but not on its screen. A withheld body is one that "
                        "the game's rules hide from the player or that its bandwidth has no room for, and it "
                        "can still be hit.");
    }
    const auto& report = of.record.report;
    if (report && report->withheld != EntityId::none && std::ranges::count(near_aim, report->withheld) == 0)
        lines.push_back("The attacker's game reported that it had not been sent " + of.who(report->withheld) +
                        " when the attack met that body.");
}

}  // namespace

void explain_inexact(const AttackPhrases& of, Lines& lines) {
    explain_withheld(of, lines);
    const Inexact ruled = of.head.inexact.cause();
    if (ruled != Inexact::exact)
        lines.push_back(std::string("No client could be sure to predict this verdict: ") +
                        cause_phrase(ruled, false) + '.');
    const auto& report = of.record.report;
    const bool repeats_verdict =
        report && ruled != Inexact::exact && (report->cause == ruled || report->cause == Inexact::remote);
    if (!report || repeats_verdict) return;
    lines.push_back(std::string("The attacker's game reported that it could not predict this verdict: ") +
                    cause_phrase(report->cause, true) + '.');
}

}  // namespace hantei
