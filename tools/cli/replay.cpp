#include "tools/replay/replay.hpp"
#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "base/core/utf8.hpp"
#include "base/os/files.hpp"
#include "games/baked_game.hpp"
#include "protocol/recording/stream.hpp"
#include "tools/cli/filter_flags.hpp"
#include "tools/cli/inputs.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/replay/excerpt.hpp"
#include "tools/replay/explain.hpp"
#include "tools/replay/export.hpp"
#include "tools/replay/words.hpp"

namespace hantei {
namespace {

struct ReplayOptions {
    std::string recording, game, report, jsonl, csv, cut, output, copy;
    FilterFlags filter;
    bool force = false;
};

/// A file that is written line by line, or with "-" standard output. With no path it takes nothing.
class LineFile {
public:
    explicit LineFile(const std::string& path) : path_(path) {
        if (path.empty()) return;
        file_ = path == "-" ? stdout : std::fopen(path.c_str(), "wb");
        if (file_ == nullptr) fail();
    }
    ~LineFile() { (void)close(); }
    LineFile(const LineFile&) = delete;
    LineFile& operator=(const LineFile&) = delete;

    explicit operator bool() const { return file_ != nullptr; }
    void write(const std::string& text) {
        if (file_ != nullptr && std::fwrite(text.data(), 1, text.size(), file_) != text.size()) fail();
    }
    [[nodiscard]] const Result<void>& status() const { return status_; }
    [[nodiscard]] const Result<void>& close() {
        std::FILE* file = std::exchange(file_, nullptr);
        if (file != nullptr && (file == stdout ? std::fflush(file) : std::fclose(file)) != 0) fail();
        return status_;
    }

private:
    void fail() {
        if (status_) status_ = Error{path_ + ": " + std::generic_category().message(errno)};
    }

    std::string path_;
    std::FILE* file_ = nullptr;
    Result<void> status_;
};

/// Exports the attacks that pass the filter, and lists those that differ.
struct Lister final : ReplayListener {
    Lister(const ReplayOptions& options, const ReplayGames& both, const AttackQuery& wanted)
        : games(both),
          filter(wanted),
          jsonl(options.jsonl),
          csv(options.csv),
          console(options.jsonl == "-" || options.csv == "-" || options.report == "-" ? stderr : stdout) {
        csv.write(csv_header());
    }

    bool wants_analysis(const AttackRecord& record) override {
        const bool is_needed = jsonl || csv || filter.needs_analysis();
        return is_needed && filter.may_match(record, games.replayed);
    }
    void on_closed(const AttackRecord& record) override {
        if (!filter.matches(record, games.replayed)) return;
        if (jsonl) jsonl.write(json_line(record, games));
        if (csv) csv.write(csv_row(record, games));
        if (agreement(record) != Agreement::changed) return;
        const std::string before = summarise(record.recorded, games.recorded),
                          after = summarise(record.replayed, games.replayed);
        print(to_string(record.id) + ' ' +
              words::weapon_name(games.recorded, record.arrival.submit.attack().weapon) + "  " + before +
              (after == before ? "  (the same, but for points, times, flags or health)" : "  ->  " + after));
    }
    void print(const std::string& line) const { std::fprintf(console, "%s\n", one_line(line).c_str()); }

    ReplayGames games;
    const AttackQuery& filter;
    LineFile jsonl, csv;
    /// Where lines for a person go.
    std::FILE* console;
};

Result<void> cut(const ReplayOptions& options) {
    if (options.cut.empty() || options.output.empty())
        return Error{"--cut and -o go together: --cut ID -o FILE"};
    if (!(options.game + options.report + options.jsonl + options.csv + options.copy).empty() ||
        options.filter.is_given())
        return Error{"--cut takes no option but -o; replay the file that it writes"};
    const auto selector = parse_selector(options.cut);
    if (!selector) return Error{"--cut: " + selector.error().message};
    const auto excerpt = cut_excerpt(options.recording, *selector, options.output);
    if (!excerpt) return excerpt.error();
    std::printf("%s: attack %s%s\n", options.output.c_str(), to_string(excerpt->id).c_str(),
                excerpt->is_from_start
                    ? ", with all that came before it, since other attacks bear on its verdict"
                    : "");
    return {};
}

Result<void> compare(const ReplayOptions& options, Recording& recording, const Game* other) {
    const auto filter = options.filter.filter_for(recording);
    if (!filter) return filter.error();
    Lister lister(options, {other != nullptr ? *other : recording.game(), recording.game()}, *filter);
    if (!lister.jsonl.status()) return lister.jsonl.status();
    if (!lister.csv.status()) return lister.csv.status();
    const auto summary = recording.replay(lister, other);
    if (!summary) return summary.error();
    LineFile report(options.report);
    report.write(json_report(recording.opening(), *summary));
    for (LineFile* file : {&lister.jsonl, &lister.csv, &report}) {
        if (const auto& closed = file->close(); !closed) return closed;
    }

    std::string line =
        fmt::format("{}: {} in {:.1f} s of play, {} changed", options.recording,
                    words::count(summary->verdicts, "verdict"), summary->seconds, summary->changed);
    if (summary->gaps > 0) line += fmt::format(", {} unverified", summary->unverified);
    if (summary->unfinished > 0)
        line += "; " + words::count(summary->unfinished, "attack") + " still under way";
    lister.print(line);
    std::fflush(lister.console);
    for (const std::string& caveat : caveats(recording.opening(), *summary)) {
        std::fprintf(stderr, "%s\n", caveat.c_str());
    }
    if (summary->is_identical()) return {};
    return Error{options.recording + (summary->changed > 0
                                          ? ": the replay differs from the recording"
                                          : ": a recording with gaps cannot be shown to be identical")};
}

Result<void> replay(const ReplayOptions& options) {
    for (const std::string& output :
         {options.report, options.jsonl, options.csv, options.output, options.copy}) {
        for (const std::string& input : {options.recording, options.game}) {
            if (auto valid = check_not_input(output, input); !valid) return valid;
        }
        if (options.force || (output == "-" && output != options.output && output != options.copy)) continue;
        if (auto valid = check_not_recording(output); !valid) return valid;
    }
    if (!options.cut.empty() || !options.output.empty()) return cut(options);
    auto recording = Recording::open(options.recording);
    if (!recording) return recording.error();
    if (!options.copy.empty()) {
        if (!(options.game + options.report + options.jsonl + options.csv).empty() ||
            options.filter.is_given())
            return Error{"--copy takes no other option; replay the file that it writes"};
        return copy_recording(options.recording, options.copy);
    }
    if (options.game.empty()) return compare(options, *recording, nullptr);
    const auto other = load_game(options.game);
    if (!other) return other.error();
    return compare(options, *recording, &*other);
}

}  // namespace

void add_replay(Command& program) {
    const auto options = std::make_shared<ReplayOptions>();
    Command command = program.subcommand(
        "replay", "Judge a recording again; exit with 0 only if every verdict is identical");
    command.text("recording", "FILE", options->recording, "A recording", Need::required);
    command.text("--game", "FILE", options->game,
                 "Another baked game: list the verdicts that it would change");
    command.text("--report", "FILE", options->report, "Write the counts as JSON; - is standard output");
    command.text("--jsonl", "FILE", options->jsonl, "Write every verdict as JSON Lines");
    command.text("--csv", "FILE", options->csv, "Write every verdict as CSV");
    options->filter.add_to(command);
    command.text("--cut", "ID", options->cut, "Cut out one attack: PLAYER:NUMBER, or N for the Nth");
    command.text("-o,--output", "FILE", options->output, "Where --cut writes its small recording");
    command.text("--copy", "FILE", options->copy, "Copy it, with its game if a server stored that apart");
    command.flag("--force", options->force, "Let an output replace a recording");
    command.action([options] { return replay(*options); });
}

}  // namespace hantei
