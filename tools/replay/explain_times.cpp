#include <fmt/core.h>

#include "tools/replay/attack_phrases.hpp"
#include "tools/replay/explain.hpp"

namespace hantei {
namespace {

using namespace words;

std::string arrival_line(const AttackPhrases& of) {
    const AttackRecord& record = of.record;
    const std::string line = "It reached the server at " + of.at(record.arrival.time) +
                             (record.unix_s ? " (" + date(*record.unix_s) + ')' : "");
    if (!record.arrival.earliest) return line + '.';
    return line + ", with an RTT of " +
           span(std::chrono::duration<double>(record.arrival.submit.rtt()).count()) +
           ". The attacker's own clock, which need not agree with the server's, dated it " +
           of.at(of.attack.fire) + '.';
}

std::string view_line(const AttackPhrases& of) {
    const VerdictHead& head = of.head;
    const Duration rewind = of.record.arrival.time - head.asked;
    const std::string line =
        "It asked for the world at " + of.at(head.asked) +
        (rewind >= Duration{} ? ", a rewind of " + of.length_of(rewind) : ", which was still to come");
    if (!of.record.view) return line + ". No time was used, since it was never judged.";
    const MatchTime used = of.record.view->time;
    const std::string start =
        of.is_instant() ? "" : " The attack starts then, and the times below count from there.";
    if (used == head.asked) return line + ", and that time was used." + start;
    return line + ". The time used is " + of.at(used) + ", which is " +
           (used > head.asked ? of.length_of(used - head.asked) + " later"
                              : of.length_of(head.asked - used) + " earlier") +
           " than what the attacker saw." + start;
}

std::string clamp_cause(const AttackPhrases& of, const Clamp& clamp) {
    const std::string found = of.length_of(clamp.found), limit = of.length_of(clamp.limit);
    switch (clamp.cause) {
        case ClampCause::rewind_cap:
            return "it needed a rewind of " + found + ", and nobody is allowed more than " + limit +
                   " (max_rewind_ms).";
        case ClampCause::rewind_limit:
            return "it needed a rewind of " + found + ", but this player is allowed " + limit +
                   ": its RTT, the interpolation delay and rewind_margin_ms. A lag spike or a lost packet "
                   "does that.";
        case ClampCause::rewind_off: return "the host has turned lag compensation off for this player.";
        case ClampCause::old_sample:
            return "its view drew " + (clamp.entity == EntityId::none ? "the world" : body(clamp.entity)) +
                   " from a sample that was " + found + " old, and this player is allowed " + limit +
                   ". Every body was placed by the server's own samples instead.";
        case ClampCause::late_update:
            return "an update to it needed a rewind of " + found + ", but this player is allowed " + limit +
                   ", so it took effect late.";
        case ClampCause::refused_update:
            return "an update to it broke a rule, and did not take effect as its player meant.";
        case ClampCause::silent_attacker: break;
    }
    return "it waited for word from its player until it was " + found + " behind the match. The limit is " +
           limit + " (max_rewind_ms), so it went on without.";
}

void explain_view(const AttackPhrases& of, Lines& lines) {
    if (!of.record.view) return;
    const auto& overrides = of.record.view->overrides;
    const auto absent = static_cast<std::size_t>(
        std::ranges::count_if(overrides, [](const Override& body) { return body.placement.absent; }));
    if (const std::size_t lost = overrides.size() - absent; lost > 0) {
        lines.push_back(fmt::format("The attacker lacked some samples of {} {} placed as it drew them.", lost,
                                    lost == 1 ? "body, which was" : "bodies, which were"));
    }
    if (absent > 0) {
        lines.push_back(
            fmt::format("{} {} not on the attacker's screen, whether withheld from it or lost on the way.",
                        absent, absent == 1 ? "body was" : "bodies were"));
    }
}

void explain_updates(const AttackPhrases& of, Lines& lines) {
    std::size_t steers = 0, refused = 0;
    const Arrival* first = nullptr;
    for (const Arrival& update : of.record.updates) {
        const bool is_steer = std::holds_alternative<Steer>(update.submit.action);
        if (!is_steer && update.rejection && of.record.view) {
            lines.push_back(
                "Its player's order to end it broke a rule, so it took effect as soon as it could. " +
                explain(*update.rejection, update.submit.attack(), of.game));
        }
        steers += is_steer ? 1 : 0;
        if (is_steer && update.rejection && refused++ == 0) first = &update;
    }
    if (steers == 0 || !of.record.view) return;
    const std::string line = "It was steered by " + count(steers, "update");
    if (first == nullptr) return lines.push_back(line + '.');
    lines.push_back(fmt::format("{}, {} of them refused. The first: {}", line, refused,
                                explain(*first->rejection, first->submit.attack(), of.game)));
}

void explain_screen(const AttackPhrases& of, Lines& lines) {
    const auto& screen = of.record.on_screen;
    if (!screen) {
        if (of.head.clamped || of.head.outcome == Outcome::refused)
            lines.emplace_back(
                "Its result on the attacker's screen is not known: the server did not have the world that it "
                "asked for.");
        return;
    }
    std::string line = "On the attacker's screen, as its game reported that, it ";
    const auto& hit = screen->hit;
    line += !hit ? screen_phrase(of)
                 : "reached " + of.part(*hit) +
                       (of.is_instant() ? "" : " after " + of.length_of(Duration{hit->delay}));
    lines.push_back(line +
                    (screen->is_rough
                         ? ". That is an estimate, since the client could not know all that the server did."
                         : "."));
}

}  // namespace

void explain_times(const AttackPhrases& of, Lines& lines) {
    lines.push_back(arrival_line(of));
    lines.push_back(view_line(of));
    for (const Clamp& clamp : of.record.clamps) {
        lines.push_back("It was clamped: " + clamp_cause(of, clamp));
    }
    explain_view(of, lines);
    explain_updates(of, lines);
    explain_screen(of, lines);
}

}  // namespace hantei
