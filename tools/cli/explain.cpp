#include "tools/replay/explain.hpp"
#include <fmt/core.h>

#include <cstdio>
#include <memory>
#include <set>

#include "base/core/utf8.hpp"
#include "games/baked_game.hpp"
#include "tools/cli/filter_flags.hpp"
#include "tools/cli/inputs.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/replay/player_summary.hpp"
#include "tools/replay/replay.hpp"
#include "tools/replay/selector.hpp"
#include "tools/replay/words.hpp"

namespace hantei {
namespace {

constexpr std::size_t max_listed_names = 100;

struct ExplainOptions {
    std::string recording, attack, game;
    FilterFlags filter;
    bool players = false;
};

/// Analyses the first attack that matches.
class AttackLookup final : public ReplayListener {
public:
    explicit AttackLookup(const Selector& selector) : selector_(selector) {}

    bool wants_analysis(const AttackRecord& record) override {
        if (index_ == 0 && selector_.matches(record)) index_ = record.index;
        return record.index == index_;
    }
    void on_closed(const AttackRecord& record) override {
        if (record.index == index_) found = record;
    }
    [[nodiscard]] bool is_done() const override { return found.has_value(); }

    std::optional<AttackRecord> found;

private:
    Selector selector_;
    std::uint64_t index_ = 0;
};

void print(const std::string& line, const char* indent = "") {
    std::printf("%s%s\n", indent, one_line(line).c_str());
}

void print_caveats(const Recording& recording, const ReplaySummary& summary) {
    std::fflush(stdout);
    for (const std::string& caveat : caveats(recording.opening(), summary)) {
        std::fprintf(stderr, "%s\n", caveat.c_str());
    }
}

Result<void> explain_attack(const Selector& selector, Recording& recording, const Game* other) {
    AttackLookup lookup(selector);
    const auto summary = recording.replay(lookup, other);
    // Damage further on in the file takes nothing from an attack that has been read whole.
    if (!summary && !lookup.found) return summary.error();
    if (summary) print_caveats(recording, *summary);
    if (!lookup.found) return selector.not_found(recording.name());

    const Explanation explanation = explain(*lookup.found, other != nullptr ? *other : recording.game());
    print(explanation.answer);
    print(explanation.headline, "\n");
    for (const std::string& line : explanation.lines) {
        print(line, "  ");
    }
    if (!explanation.victims.empty()) print("For the victim:", "\n");
    for (const std::string& line : explanation.victims) {
        print(line, "  ");
    }
    return {};
}

/// Counts the attacks that pass a filter, and can print the answer for each.
struct AttackSearch final : ReplayListener {
    AttackSearch(const AttackQuery& wanted, const Game& judge, bool prints)
        : filter(wanted), game(judge), is_listing(prints), players(judge) {}

    bool wants_analysis(const AttackRecord& record) override {
        const bool is_needed = is_listing || filter.needs_analysis();
        return is_needed && filter.may_match(record, game);
    }
    void before_input(const Entry& entry, const Match& /*match*/) override {
        const auto* name = std::get_if<SetName>(std::get_if<MatchCommand>(&entry.body));
        if (name != nullptr && !name->text.empty() && names.size() < max_listed_names)
            names.emplace(name->text.begin(), name->text.end());
    }
    void on_closed(const AttackRecord& record) override {
        ++attacks;
        if (!filter.matches(record, game)) return;
        ++matches;
        if (!is_listing) return players.add(record);
        print(fmt::format("{:<8} {:>10}  {}{}", to_string(record.id),
                          words::moment(game.rules.time.tick_rate.seconds(record.arrival.time - MatchTime{})),
                          record.unix_s ? words::date(*record.unix_s) + "  " : "",
                          explain(record, game).answer));
    }

    const AttackQuery& filter;
    const Game& game;
    bool is_listing;
    PlayerSummary players;
    std::uint64_t attacks = 0, matches = 0;
    /// The first display names in the recording, for someone who has misspelt one.
    std::set<std::string> names;
};

void print_row(const std::vector<std::string>& cells, const char* indent = "") {
    std::string line = fmt::format("{:<28}", indent + cells.front());
    for (const std::string& cell : std::span(cells).subspan(1)) {
        line += fmt::format("{:>10}", cell);
    }
    print(line);
}

void print_players(const std::vector<PlayerReport>& reports) {
    print_row(PlayerSummary::columns());
    for (const PlayerReport& report : reports) {
        print_row(report.total);
        for (const auto& period : report.periods) {
            print_row(period, "  ");
        }
        for (const std::string& note : report.notes) {
            print(note, "  ");
        }
    }
}

Result<void> search(const ExplainOptions& options, Recording& recording, const Game* other) {
    const auto filter = options.filter.filter_for(recording);
    if (!filter) return filter.error();
    AttackSearch found(*filter, other != nullptr ? *other : recording.game(), !options.players);
    const auto summary = recording.replay(found, other);
    if (!summary) return summary.error();
    if (options.players) print_players(found.players.reports());
    print(fmt::format("{} of {}. --attack ID explains one in full.", found.matches,
                      words::count(found.attacks, "attack")));
    const auto is_name = [](const std::string& who) { return !who.empty() && !parse_whole(who); };
    if (found.matches == 0 && (is_name(filter->player) || is_name(filter->victim))) {
        print(found.names.empty() ? "The host gave no display names in this recording, so give numbers."
                                  : "Names in this recording:");
        for (const std::string& name : found.names) {
            print(name, "  ");
        }
    }
    print_caveats(recording, *summary);
    return {};
}

Result<void> run(const ExplainOptions& options) {
    std::optional<Selector> selector;
    if (!options.attack.empty()) {
        if (options.players || options.filter.is_given())
            return Error{"--attack names one attack, so it takes no filter and no --players"};
        const auto parsed = parse_selector(options.attack);
        if (!parsed) return Error{"--attack: " + parsed.error().message};
        selector = *parsed;
    }
    auto recording = Recording::open(options.recording);
    if (!recording) return recording.error();
    std::optional<Game> other;
    if (!options.game.empty()) {
        auto game = load_game(options.game);
        if (!game) return game.error();
        other = *std::move(game);
    }
    const Game* judge = other ? &*other : nullptr;
    return selector ? explain_attack(*selector, *recording, judge) : search(options, *recording, judge);
}

}  // namespace

void add_explain(Command& program) {
    const auto options = std::make_shared<ExplainOptions>();
    Command command =
        program.subcommand("explain", "Find attacks, and say in plain words what happened to them");
    command.text("recording", "FILE", options->recording, "A recording", Need::required);
    command.text("--attack", "ID", options->attack,
                 "Explain one in full: PLAYER:NUMBER, or N for the recording's Nth attack");
    options->filter.add_to(command);
    command.flag("--players", options->players,
                 "Count each player's ping, loss, clamps and refusals over time");
    command.text("--game", "FILE", options->game,
                 "A baked game to judge it by, in place of the recorded one");
    command.action([options] { return run(*options); });
}

}  // namespace hantei
