#include <fmt/core.h>

#include <charconv>
#include <memory>

#include "base/core/utf8.hpp"
#include "base/os/files.hpp"
#include "base/text/toml_table.hpp"
#include "shared/formats/game_file/game_file.hpp"
#include "tools/assets/character/import.hpp"
#include "tools/assets/fit/import_clips.hpp"
#include "tools/assets/game_toml.hpp"
#include "tools/assets/import_mesh.hpp"
#include "tools/assets/level_bounds.hpp"
#include "tools/assets/rig_file.hpp"
#include "tools/cli/inputs.hpp"
#include "tools/cli/rig_flags.hpp"
#include "tools/cli/subcommands.hpp"
#include "tools/replay/selector.hpp"
#include "tools/replay/words.hpp"
#include "tools/viewer/export/html.hpp"
#include "tools/viewer/export/level_page.hpp"
#include "tools/viewer/export/match_page.hpp"
#include "tools/viewer/export/move_page.hpp"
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
    std::string model, move;
    std::vector<std::string> clips;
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
            return Error{
                fmt::format("{}: even a little of it makes too large a page; give --max-mb {:.0f} or more",
                            options.input, std::ceil(excess * limit / bytes_per_mb))};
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
    return Error{fmt::format("{}: \"{}\" must be seconds of match time, such as 90 or 12.5", flag, text)};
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
                    fmt::format("{}, {:.1f} to {:.1f} s", words::count(match->attacks.size(), "attack"),
                                match->from_s, match->to_s),
                    match->notes};
    });
}

Result<Page> rig_page(const ViewOptions& options) {
    const auto file = read_rig_file(options.input);
    if (!file) return file.error();
    const std::string model = options.model.empty() ? file->model : options.model;
    if (model.empty()) return Error{options.input + ": it has no [model] table, so give --model"};
    if (const auto valid = check_not_input(options.output, model); !valid) return valid.error();
    ModelFlags flags{.clips = options.clips};
    // The mesh of a box is no part of the body, but it shows how the box fits.
    const FitRecord fit = file->fit.value_or(FitRecord{});
    for (const BoxRule& rule : fit.settings.boxes) {
        flags.keep.push_back(rule.mesh);
    }
    const auto import = flags.over(file->options);
    if (!import) return import.error();
    for (const std::string& clip : import->clips) {
        if (const auto valid = check_not_input(options.output, clip); !valid) return valid.error();
    }
    auto character = import_character(model, *import);
    if (!character) return character.error();
    const auto rigged = RiggedCharacter::from(std::move(*character), file->rig);
    if (!rigged) return Error{model + ": " + rigged.error().message};

    std::vector<std::string> notes;
    if (std::abs(rigged->growth() - 1) > 0.02)
        notes.push_back(fmt::format("The model is scaled by {:.4g} to match the rig; see `hantei rig check`.",
                                    1 / rigged->growth()));

    return fit_page(options, [&](std::size_t budget_bytes) -> Result<Page> {
        viewer::RigPage rig = viewer::collect(*rigged, budget_bytes);
        rig.file = viewer::file_name(options.input);
        rig.model = viewer::file_name(model);
        rig.groups = file->groups;
        rig.materials = file->materials;
        auto html = viewer::to_html(viewer::encode(rig));
        if (!html) return html.error();
        return Page{std::move(*html),
                    words::count(rig.rig.capsules.size(), "capsule") + ", " +
                        (rig.rig.boxes.empty() ? "" : words::count(rig.rig.boxes.size(), "box") + ", ") +
                        words::count(rigged->character().clips.size(), "clip"),
                    notes};
    });
}

Result<GameSource> read_game(const std::string& path, std::vector<std::string>& notes) {
    if (extension_of(path) == ".toml") return read_game_source(path, noting_importer(notes), import_clips);
    const auto bytes = read_file(path);
    if (!bytes) return bytes.error();
    Result<Game> game = decode_game(*bytes);
    if (!game) return Error{path + ": " + game.error().message};
    return GameSource{std::move(*game)};
}

Result<Page> move_page(const ViewOptions& options) {
    std::vector<std::string> level_notes;
    const auto source = read_game(options.input, level_notes);
    if (!source) return source.error();
    for (const RigFile& rig : source->rigs) {
        if (const auto valid = check_not_input(options.output, rig.model); !valid) return valid.error();
    }
    return fit_page(options, [&](std::size_t budget_bytes) -> Result<Page> {
        auto page = viewer::collect_move(*source, options.move, budget_bytes);
        if (!page) return Error{options.input + ": " + page.error().message};
        page->file = viewer::file_name(options.input);
        auto html = viewer::to_html(viewer::encode(*page));
        if (!html) return html.error();
        return Page{std::move(*html), options.move + " on " + page->rig.name, {}};
    });
}

Result<Page> level_page(const ViewOptions& options) {
    viewer::LevelPage level{viewer::file_name(options.input)};
    const auto source = read_game(options.input, level.notes);
    if (!source) return source.error();
    const Game* game = &source->game;
    const LevelShapes& shapes = game->level.shapes();
    if (shapes.primitive_count() == 0) return Error{options.input + ": has no [level] to show"};
    if (const auto bounds = level_bounds(shapes)) {
        level.bounds = *bounds;
        level.notes.insert(level.notes.begin(), "Level: " + bounds_text(*bounds));
    }
    const auto body = std::find_if(game->rigs.begin(), game->rigs.end(),
                                   [](const Rig& rig) { return !rig.capsules.empty(); });
    level.opening_rig = body == game->rigs.end() ? 0 : static_cast<std::size_t>(body - game->rigs.begin());
    level.place = viewer::standing_place(game->level, std::max(top_of(game->rigs[level.opening_rig]), 0.5));
    auto html = viewer::to_html(viewer::encode(level, *game));
    if (!html) return html.error();
    if (html->size() > options.max_mb * bytes_per_mb) {
        return Error{fmt::format("{}: its level makes too large a page; give --max-mb {} or more",
                                 options.input, html->size() / bytes_per_mb + 1)};
    }
    return Page{std::move(*html), words::count(shapes.primitive_count(), "shape"), level.notes};
}

enum class Subject : std::uint8_t { recording, rig, game };

/// A .toml file is a game if it has one of the keys that only a game has.
Subject subject_of(const std::string& path) {
    if (extension_of(path) != ".toml")
        return extension_of(path) == ".hgame" ? Subject::game : Subject::recording;
    const auto bytes = read_file(path);
    try {
        TomlTable top(TomlValue::parse(bytes ? as_text(*bytes) : "", path));
        return top.find("rigs") || top.find("weapons") || top.find("level") ? Subject::game : Subject::rig;
    } catch (const TomlMistake&) {
        // Either reader reports a file that is not TOML in the same words.
        return Subject::rig;
    }
}

std::string default_output(const std::string& input) {
    const std::size_t dot = input.find_last_of("./");
    return (dot != std::string::npos && input[dot] == '.' ? input.substr(0, dot) : input) + ".html";
}

Result<void> view(ViewOptions options) {
    if (auto valid = viewer::check_template(); !valid) return valid;
    if (options.output.empty()) options.output = default_output(options.input);
    if (auto valid = check_not_input(options.output, options.input); !valid) return valid;
    const Subject subject = subject_of(options.input);
    if (subject != Subject::rig && !(options.model.empty() && options.clips.empty()))
        return Error{
            fmt::format("{} goes with a rig's .toml file", options.model.empty() ? "--clip" : "--model")};
    if (subject != Subject::recording &&
        !(options.from.empty() && options.to.empty() && options.attack.empty()))
        return Error{"--from, --to and --attack go with a recording, not with a rig or a game"};
    if (subject != Subject::game && !options.move.empty()) return Error{"--move goes with a game"};
    const auto page = subject == Subject::rig    ? rig_page(options)
                      : !options.move.empty()    ? move_page(options)
                      : subject == Subject::game ? level_page(options)
                                                 : match_page(options);
    if (!page) return page.error();
    if (auto written = write_file(options.output, as_bytes(page->html)); !written) return written;
    fmt::print("{}: {}, {:.1f} MB\n", one_line(options.output), page->contents,
               static_cast<double>(page->html.size()) / bytes_per_mb);
    for (const std::string& note : page->notes) {
        fmt::print("{}\n", one_line(note));
    }
    return {};
}

}  // namespace

void add_view(Command& program) {
    const auto options = std::make_shared<ViewOptions>();
    Command command =
        program.subcommand("view", "Write a web page that shows a recording, a rig, a level or a move in 3D");
    command.text("file", "FILE", options->input, "A recording, a rig's .toml file, or a game",
                 Need::required);
    command.text("-o,--output", "FILE", options->output, "By default beside the input, as .html");
    command.text("--from", "SECONDS", options->from, "Only attacks that arrived from this match time on");
    command.text("--to", "SECONDS", options->to, "Only attacks that arrived up to this match time");
    command.text("--attack", "ID", options->attack, "Open on this attack, with 2 s on either side");
    command.text("--model", "FILE", options->model,
                 "For a rig: its model, in place of the one that it names");
    command.texts("--clip", "FILE", options->clips,
                  "For a rig: more clips, from a glTF, FBX or BVH file or a folder");
    command.text("--move", "WEAPON", options->move, "For a game: play this move, with its hitboxes");
    command.number("--max-mb", options->max_mb, 1, 200, "The largest page to write");
    command.action([options] { return view(*options); });
}

}  // namespace hantei
