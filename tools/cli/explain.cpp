#include "tools/replay/explain.hpp"

#include <cstdio>
#include <memory>

#include "base/core/utf8.hpp"
#include "games/baked_game.hpp"
#include "tools/cli/inputs.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/replay/replay.hpp"
#include "tools/replay/selector.hpp"

namespace hantei {
namespace {

struct ExplainOptions {
    std::string recording, attack, game;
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

Result<void> explain_attack(const ExplainOptions& options) {
    const auto selector = parse_selector(options.attack);
    if (!selector) return Error{"--attack: " + selector.error().message};
    auto recording = Recording::open(options.recording);
    if (!recording) return recording.error();
    std::optional<Game> other;
    if (!options.game.empty()) {
        auto game = load_game(options.game);
        if (!game) return game.error();
        other = *std::move(game);
    }

    AttackLookup lookup(*selector);
    const auto summary = recording->replay(lookup, other ? &*other : nullptr);
    // Damage further on in the file takes nothing from an attack that has been read whole.
    if (!summary && !lookup.found) return summary.error();
    if (summary) {
        for (const std::string& caveat : caveats(recording->opening(), *summary)) {
            std::fprintf(stderr, "%s\n", caveat.c_str());
        }
    }
    if (!lookup.found) return selector->not_found(options.recording);

    const Explanation explanation = explain(*lookup.found, other ? *other : recording->game());
    std::printf("%s\n", one_line(explanation.headline).c_str());
    for (const std::string& line : explanation.lines) {
        std::printf("  %s\n", one_line(line).c_str());
    }
    return {};
}

}  // namespace

void add_explain(Command& program) {
    const auto options = std::make_shared<ExplainOptions>();
    Command command = program.subcommand("explain", "Say in plain words what happened to one attack");
    command.text("recording", "FILE", options->recording, "A recording", Need::required);
    command.text("--attack", "ID", options->attack, "PLAYER:NUMBER, or N for the recording's Nth attack",
                 Need::required);
    command.text("--game", "FILE", options->game,
                 "A baked game to judge it by, in place of the recorded one");
    command.action([options] { return explain_attack(*options); });
}

}  // namespace hantei
