#include "tools/replay/player_summary.hpp"
#include <fmt/core.h>

#include "tools/replay/words.hpp"

namespace hantei {
namespace {

/// Whether the view holds a sample or skips a snapshot, as that of a client with every snapshot never does.
bool shows_loss(const View& view, const TimeRules& rules) {
    const auto is_stretched = [&](const Placement& placement) {
        if (placement.absent) return false;
        if (placement.ahead == 0) return MatchTime::at(placement.from(view.time)) != view.time;
        return placement.back + placement.ahead > rules.tick_rate.hz / rules.snapshot_hz;
    };
    return is_stretched(view.placement) || std::ranges::any_of(view.overrides, [&](const Override& body) {
               return is_stretched(body.placement);
           });
}

/// Whether lag, loss or a stall gives an honest player this refusal.
bool comes_of_lag(Reason reason) {
    return reason == Reason::view_too_old || reason == Reason::bad_view || reason == Reason::no_pose ||
           reason == Reason::dead || reason == Reason::old_epoch || reason == Reason::no_attacker;
}

template <typename Key, typename Test>
std::string listed(const std::map<Key, std::uint64_t>& counts, Test is_wanted) {
    std::string text;
    for (const auto& [key, count] : counts) {
        if (is_wanted(key)) text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count, name(key));
    }
    return text;
}

}  // namespace

void PlayerSummary::Counts::add(const Counts& other) {
    for (const auto count : {&Counts::attacks, &Counts::hits, &Counts::lossy, &Counts::clamped,
                             &Counts::refused, &Counts::disputed, &Counts::inexact}) {
        this->*count += other.*count;
    }
    least_rtt_ms = std::min(least_rtt_ms, other.least_rtt_ms);
    most_rtt_ms = std::max(most_rtt_ms, other.most_rtt_ms);
    summed_rtt_ms += other.summed_rtt_ms;
}

std::vector<std::string> PlayerSummary::columns() {
    return {"",          "attacks", "hits",    "ping ms",  "least",  "most",
            "with loss", "clamped", "refused", "disputed", "inexact"};
}

std::vector<std::string> PlayerSummary::Counts::row(std::string name) const {
    const auto whole = [](double ms) { return fmt::format("{:.0f}", ms); };
    using std::to_string;
    return {std::move(name),     to_string(attacks),
            to_string(hits),     whole(summed_rtt_ms / static_cast<double>(attacks)),
            whole(least_rtt_ms), whole(most_rtt_ms),
            to_string(lossy),    to_string(clamped),
            to_string(refused),  to_string(disputed),
            to_string(inexact)};
}

void PlayerSummary::add(const AttackRecord& record) {
    const Submit& submit = record.arrival.submit;
    if (!std::holds_alternative<FromPlayer>(submit.sender)) return;
    const VerdictHead head = last_head(record, record.shown());
    const double rtt_ms = std::chrono::duration<double, std::milli>(submit.rtt()).count();
    const auto one_if = [](bool holds) { return holds ? std::uint64_t{1} : 0; };
    const Inexact inexact = inexact_cause(record);
    Player& player = players_[record.id.player];
    if (!record.player_name.empty()) player.name = record.player_name;
    if (inexact != Inexact::exact) ++player.inexact[inexact];
    player.seconds[record.arrival.time.tick().number / game_.rules.time.tick_rate.hz].add(
        {1, one_if(head.outcome == Outcome::hit), one_if(shows_loss(submit.attack().view, game_.rules.time)),
         one_if(head.clamped), one_if(head.outcome == Outcome::refused), one_if(head.disputed),
         one_if(inexact != Inexact::exact), rtt_ms, rtt_ms, rtt_ms});
    if (head.outcome == Outcome::refused) ++player.refusals[head.reason];
    if (head.clamped && !record.clamps.empty()) ++player.clamps[record.clamps.front().cause];
}

std::vector<std::string> PlayerSummary::notes_on(const Player& player) {
    std::vector<std::string> notes;
    const auto note = [&](const char* lead, const std::string& list) {
        if (!list.empty()) notes.push_back(lead + list + '.');
    };
    note("Clamped: ", listed(player.clamps, [](ClampCause) { return true; }));
    note("Refused, as a slow or lossy link can cause: ", listed(player.refusals, comes_of_lag));
    note("Refused, which points to a fault in the game or to a cheat more than to the link: ",
         listed(player.refusals, [](Reason reason) { return !comes_of_lag(reason); }));
    note("Not predicted exactly: ", listed(player.inexact, [](Inexact) { return true; }));
    return notes;
}

std::vector<PlayerReport> PlayerSummary::reports(std::size_t max_periods) const {
    std::int64_t first = INT64_MAX, last = INT64_MIN;
    for (const auto& [id, player] : players_) {
        first = std::min(first, player.seconds.begin()->first);
        last = std::max(last, player.seconds.rbegin()->first);
    }
    std::int64_t period_s = 5;
    while (!players_.empty() &&
           last / period_s - first / period_s >= static_cast<std::int64_t>(max_periods)) {
        period_s *= period_s == 10 ? 3 : 2;
    }
    std::vector<PlayerReport> reports;
    for (const auto& [id, player] : players_) {
        Counts total;
        std::map<std::int64_t, Counts> periods;
        for (const auto& [second, counts] : player.seconds) {
            total.add(counts);
            periods[second / period_s * period_s].add(counts);
        }
        PlayerReport& report = reports.emplace_back(
            PlayerReport{id, total.row(words::title(player.name, words::player(id))), {}, notes_on(player)});
        for (const auto& [start_s, counts] : periods) {
            report.periods.push_back(counts.row(fmt::format("{} to {} s", start_s, start_s + period_s)));
        }
    }
    return reports;
}

}  // namespace hantei
