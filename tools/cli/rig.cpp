#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <filesystem>
#include <memory>

#include "base/core/utf8.hpp"
#include "base/os/files.hpp"
#include "base/text/suggest.hpp"
#include "shared/game/check.hpp"
#include "tools/assets/character/import.hpp"
#include "tools/assets/fit/rig_text.hpp"
#include "tools/assets/rig_file.hpp"
#include "tools/cli/inputs.hpp"
#include "tools/cli/rig_report.hpp"
#include "tools/cli/subcommands.hpp"

namespace hantei {
namespace {

struct RigOptions {
    std::string model, rig, report, name, scale, up = "file";
    std::uint64_t capsules = FitOptions{}.capsules;
    std::vector<std::string> inflate, leave_out, keep;
};

/// One line on standard error, if that is a terminal, which is wiped when the step ends.
class Progress {
public:
    explicit Progress(const char* step) : step_(step) { (*this)(0); }
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() {
        if (is_shown_) std::fputs("\r\x1b[K", stderr);
    }

    void operator()(double done) const {
        if (is_shown_) std::fprintf(stderr, "\r%s %3.0f %%", step_, 100 * done);
    }

private:
    const char* step_;
    bool is_shown_ = isatty(STDERR_FILENO) != 0;
};

std::optional<double> parse_between(std::string_view text, double low, double high) {
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !(value >= low && value <= high))
        return std::nullopt;
    return value;
}

Result<FitOptions> fit_options(const RigOptions& options) {
    FitOptions fit{.capsules = options.capsules};
    const std::vector<std::string> groups(default_groups.begin(), default_groups.end());
    for (const std::string& text : options.inflate) {
        const std::string name = text.substr(0, text.find('='));
        const auto factor = parse_between(text.substr(std::min(name.size() + 1, text.size())), 0.1, 4);
        if (!factor)
            return Error{"--inflate: must be a group and a factor from 0.1 to 4, as in head=1.2, not " +
                         in_quotes(text)};
        const auto group = std::find(groups.begin(), groups.end(), name);
        if (group == groups.end())
            return Error{"--inflate: unknown group " + in_quotes(name) + "; " + suggest(name, groups)};
        fit.inflate[group - groups.begin()] = *factor;
    }
    return fit;
}

Result<Character> load_character(const RigOptions& options) {
    CharacterOptions import{.leave_out = options.leave_out, .keep = options.keep};
    if (options.up != "file") import.up = options.up == "z" ? UpAxis::z : UpAxis::y;
    if (!options.scale.empty()) {
        import.scale = parse_between(options.scale, 1e-6, 1e6);
        if (!import.scale)
            return Error{"--scale: must be metres per unit, such as 0.01, not " + in_quotes(options.scale)};
    }
    return import_character(options.model, import);
}

/// The model's path from the rig's folder, so that the two can move together.
std::string model_from_rig(const RigOptions& options) {
    namespace fs = std::filesystem;
    std::error_code failed;
    const fs::path model = fs::absolute(options.model, failed),
                   folder = fs::absolute(options.rig, failed).parent_path();
    const fs::path relative = fs::relative(model.parent_path(), folder, failed) / model.filename();
    return (failed || fs::path(options.model).is_absolute() ? model : relative)
        .lexically_normal()
        .generic_string();
}

std::string default_name(const std::string& model) {
    std::string name = one_line(std::filesystem::path(model).stem().string()).substr(0, max_name_bytes);
    name.resize(valid_utf8_bytes(name));
    return name;
}

Result<FitReport> measure(const Character& character, const RigFile& file, const std::string& model) {
    const auto rigged = RiggedCharacter::from(character, file.rig);
    if (!rigged) return Error{model + ": " + rigged.error().message};
    const Progress progress("Measuring");
    auto report = measure_fit(*rigged, file.groups, std::ref(progress));
    if (!report) return Error{model + ": " + report.error().message};
    return report;
}

Result<void> check_report_path(const RigOptions& options) {
    if (options.report.empty()) return {};
    if (options.report == options.rig) return Error{"--report: must not be the rig's own file"};
    if (auto valid = check_not_input(options.report, options.model); !valid) return valid;
    return check_not_input(options.report, options.rig);
}

Result<void> write_report(const RigOptions& options, const FitReport& report) {
    if (options.report.empty()) return {};
    return write_file(options.report, as_bytes(report_json(report)));
}

Result<std::string> fitted_text(const RigOptions& options, FitOptions settings, const Character& character) {
    const Progress progress("Fitting");
    settings.progress = std::ref(progress);
    auto fitted = fit_rig(character, settings);
    if (!fitted) return Error{options.model + ": " + fitted.error().message};
    fitted->rig.name = options.name.empty() ? default_name(options.model) : options.name;
    return rig_text(*fitted, {model_from_rig(options), options.leave_out, options.keep});
}

Result<void> fit(const RigOptions& options) {
    if (auto valid = check_not_input(options.rig, options.model); !valid) return valid;
    if (auto valid = check_report_path(options); !valid) return valid;
    if (options.name.size() > max_name_bytes)
        return Error{"--name: the limit is " + std::to_string(max_name_bytes) + " bytes"};
    const auto settings = fit_options(options);
    if (!settings) return settings.error();
    const auto character = load_character(options);
    if (!character) return character.error();
    const auto text = fitted_text(options, *settings, *character);
    if (!text) return text.error();
    // Reading the text back proves it, and the figures are those of what is written.
    const auto file = parse_rig_file(*text, options.rig);
    if (!file) return Error{options.model + ": gives no usable rig: " + file.error().message};
    const auto report = measure(*character, *file, options.model);
    if (!report) return report.error();
    if (auto written = write_file(options.rig, as_bytes(*text)); !written) return written;
    if (auto written = write_report(options, *report); !written) return written;
    print_report(options.rig, file->rig, *character, *report);
    return {};
}

Result<void> check_rig_file(RigOptions options) {
    const auto file = read_rig_file(options.rig);
    if (!file) return file.error();
    if (options.model.empty()) options.model = file->model;
    if (options.model.empty())
        return Error{options.rig + ": has no model.file; name the model after the rig"};
    if (auto valid = check_report_path(options); !valid) return valid;
    if (options.leave_out.empty()) options.leave_out = file->options.leave_out;
    if (options.keep.empty()) options.keep = file->options.keep;
    const auto character = load_character(options);
    if (!character) return character.error();
    const auto report = measure(*character, *file, options.model);
    if (!report) return report.error();
    if (auto written = write_report(options, *report); !written) return written;
    print_report(options.rig, file->rig, *character, *report);
    return {};
}

void add_shared_options(Command& command, RigOptions& options) {
    command.text("--report", "FILE", options.report, "Also write the figures as JSON");
    command.texts("--leave-out", "MESH", options.leave_out,
                  "Besides weapons, capes and what hands hold; * is any text");
    command.texts("--keep", "MESH", options.keep, "A mesh that would be left out");
    command.text("--scale", "NUMBER", options.scale,
                 "Metres per unit, if the file has it wrong: 0.01 for centimetres");
    command.choice("--up", options.up, {"file", "y", "z"}, "The model's up axis");
}

}  // namespace

void add_rig(Command& program) {
    const auto options = std::make_shared<RigOptions>();
    options->rig = "rig.toml";
    Command rig = program.subcommand("rig", "Fit capsules to a character, or measure how well they fit");

    Command fitting = rig.subcommand("fit", "Write a rig.toml for a character");
    fitting.text("model", "MODEL", options->model, "A .gltf, .glb or .fbx file", Need::required);
    fitting.text("-o,--output", "FILE", options->rig, "By default rig.toml");
    fitting.number("--capsules", options->capsules, 1, max_capsules_per_set, "In the damage set");
    fitting.texts("--inflate", "GROUP=FACTOR", options->inflate, "Multiply a group's radii, as in head=1.2");
    fitting.text("--name", "NAME", options->name, "The rig's name; by default the model's");
    add_shared_options(fitting, *options);
    fitting.action([options] { return fit(*options); });

    Command checking = rig.subcommand("check", "Measure a rig.toml against its character");
    checking.text("rig", "FILE", options->rig, "The rig.toml", Need::required);
    checking.text("model", "MODEL", options->model, "By default the one that the rig names");
    add_shared_options(checking, *options);
    checking.action([options] { return check_rig_file(*options); });
}

}  // namespace hantei
