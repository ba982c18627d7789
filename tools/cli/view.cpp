#include <charconv>
#include <cstdio>
#include <memory>

#include "base/core/utf8.hpp"
#include "base/os/files.hpp"
#include "tools/assets/character/import.hpp"
#include "tools/assets/rig_file.hpp"
#include "tools/cli/inputs.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/replay/selector.hpp"
#include "tools/replay/words.hpp"
#include "tools/viewer/export/html.hpp"
#include "tools/viewer/export/match_page.hpp"
#include "tools/viewer/export/rig_page.hpp"

namespace hantei {
namespace {

constexpr std::size_t bytes_per_mb = 1'000'000;
/// How much `--attack` shows on either side of the attack's arrival.
constexpr double around_attack_s = 2;
constexpr int max_fittings = 4;

struct ViewOptions {
    std::string input, output;
    std::string from, to, attack;
    std::string model;
    std::uint64_t max_mb = 20;
};

struct Page {
    std::string html;
    /// For the person who ran the command.
    std::string contents;
    std::vector<std::string> notes;
};

/// How well data compresses is known only afterwards, so a page that turns out too large is made again from
/// less. `make` takes a budget for the data, in bytes.
template <typename Make>
Result<Page> fit_page(const ViewOptions& options, const Make& make) {
    const auto limit = static_cast<double>(options.max_mb * bytes_per_mb);
    double budget = limit * 3 / 4;
    for (int fitting = 1;; ++fitting) {
        Result<Page> page = make(static_cast<std::size_t>(budget));
        if (!page || static_cast<double>(page->html.size()) <= limit) return page;
        const double excess = static_cast<double>(page->html.size()) / limit;
        if (fitting == max_fittings) {
            return Error{options.input + ": even a little of it makes too large a page; give --max-mb " +
                         fixed(std::ceil(excess * limit / bytes_per_mb), 0) + " or more"};
        }
        budget /= 2 * excess;
    }
}

Result<std::optional<double>> parse_seconds(const char* flag, const std::string& text) {
    if (text.empty()) return std::optional<double>();
    double seconds = 0;
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), seconds);
    if (problem == std::errc() && end == text.data() + text.size() && std::isfinite(seconds) &&
        seconds >= 0) {
        return std::optional(seconds);
    }
    return Error{std::string(flag) + ": \"" + text + "\" must be seconds of match time, such as 90 or 12.5"};
}

Result<std::optional<viewer::Located>> find_attack(const ViewOptions& options) {
    if (options.attack.empty()) return std::optional<viewer::Located>();
    const auto selector = parse_selector(options.attack);
    if (!selector) return selector.error();
    auto recording = Recording::open(options.input);
    if (!recording) return recording.error();
    auto found =
        viewer::locate(std::move(*recording), [&](const AttackRecord& of) { return selector->matches(of); });
    if (found && !*found) return selector->not_found(options.input);
    return found;
}

Result<viewer::Window> choose_window(const ViewOptions& options) {
    const auto from = parse_seconds("--from", options.from), to = parse_seconds("--to", options.to);
    if (!from) return from.error();
    if (!to) return to.error();
    if (*to && **to <= from->value_or(0)) return Error{"--to must be later than --from"};
    const auto attack = find_attack(options);
    if (!attack) return attack.error();
    if (!*attack) return viewer::Window{from->value_or(0), *to};

    const double arrival_s = (*attack)->arrival_s;
    const viewer::Window window{from->value_or(arrival_s - around_attack_s),
                                to->value_or(arrival_s + around_attack_s), *attack};
    if (window.from_s <= arrival_s && arrival_s <= *window.to_s) return window;
    return Error{"attack " + options.attack + " arrived at " + words::moment(arrival_s) +
                 ", which --from and --to leave out"};
}

Result<Page> match_page(const ViewOptions& options) {
    if (!options.model.empty()) return Error{"--model goes with a rig's .toml file, not with a recording"};
    const auto window = choose_window(options);
    if (!window) return window.error();
    return fit_page(options, [&](std::size_t budget_bytes) -> Result<Page> {
        auto recording = Recording::open(options.input);
        if (!recording) return recording.error();
        const auto match = viewer::collect(*recording, *window, budget_bytes);
        if (!match) return match.error();
        auto html = viewer::to_html(viewer::encode(*match, recording->game()));
        if (!html) return html.error();
        return Page{std::move(*html),
                    words::count(match->attacks.size(), "attack") + ", " + fixed(match->from_s, 1) + " to " +
                        fixed(match->to_s, 1) + " s",
                    match->notes};
    });
}

Result<Page> rig_page(const ViewOptions& options) {
    if (!options.from.empty() || !options.to.empty() || !options.attack.empty()) {
        return Error{"--from, --to and --attack go with a recording, not with a rig"};
    }
    const auto file = read_rig_file(options.input);
    if (!file) return file.error();
    const std::string model = options.model.empty() ? file->model : options.model;
    if (model.empty()) return Error{options.input + ": it has no [model] table, so give --model"};
    if (const auto valid = check_not_input(options.output, model); !valid) return valid.error();
    auto character = import_character(model, file->options);
    if (!character) return character.error();
    const auto rigged = RiggedCharacter::from(std::move(*character), file->rig);
    if (!rigged) return Error{model + ": " + rigged.error().message};

    return fit_page(options, [&](std::size_t budget_bytes) -> Result<Page> {
        viewer::RigPage rig = viewer::collect(*rigged, budget_bytes);
        rig.file = viewer::file_name(options.input);
        rig.model = viewer::file_name(model);
        rig.groups = file->groups;
        auto html = viewer::to_html(viewer::encode(rig));
        if (!html) return html.error();
        return Page{std::move(*html), words::count(rig.rig.capsules.size(), "capsule") + ", " +
                                          words::count(rigged->character().clips.size(), "clip")};
    });
}

std::string default_output(const std::string& input) {
    const std::size_t dot = input.find_last_of("./");
    return (dot != std::string::npos && input[dot] == '.' ? input.substr(0, dot) : input) + ".html";
}

Result<void> view(ViewOptions options) {
    if (auto valid = viewer::check_template(); !valid) return valid;
    if (options.output.empty()) options.output = default_output(options.input);
    if (auto valid = check_not_input(options.output, options.input); !valid) return valid;
    const auto page = options.input.ends_with(".toml") ? rig_page(options) : match_page(options);
    if (!page) return page.error();
    if (auto written = write_file(options.output, as_bytes(page->html)); !written) return written;
    std::printf("%s: %s, %.1f MB\n", one_line(options.output).c_str(), page->contents.c_str(),
                static_cast<double>(page->html.size()) / bytes_per_mb);
    for (const std::string& note : page->notes) {
        std::printf("%s\n", one_line(note).c_str());
    }
    return {};
}

}  // namespace

void add_view(Command& program) {
    const auto options = std::make_shared<ViewOptions>();
    Command command = program.subcommand("view", "Write a web page that shows a recording, or a rig, in 3D");
    command.text("file", "FILE", options->input, "A recording, or a rig's .toml file", Need::required);
    command.text("-o,--output", "FILE", options->output, "By default beside the input, as .html");
    command.text("--from", "SECONDS", options->from, "Only attacks that arrived from this match time on");
    command.text("--to", "SECONDS", options->to, "Only attacks that arrived up to this match time");
    command.text("--attack", "ID", options->attack, "Open on this attack, with 2 s on either side");
    command.text("--model", "FILE", options->model,
                 "For a rig: its model, in place of the one that it names");
    command.number("--max-mb", options->max_mb, 1, 200, "The largest page to write");
    command.action([options] { return view(*options); });
}

}  // namespace hantei
