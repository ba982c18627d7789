#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>
#include <memory>

#include "base/core/utf8.hpp"
#include "base/os/files.hpp"
#include "shared/game/check.hpp"
#include "tools/assets/character/import.hpp"
#include "tools/assets/fit/rig_text.hpp"
#include "tools/assets/name_patterns.hpp"
#include "tools/cli/inputs.hpp"
#include "tools/cli/rig_flags.hpp"
#include "tools/cli/rig_report.hpp"
#include "tools/cli/subcommands.hpp"

namespace hantei {
namespace {

namespace fs = std::filesystem;

struct RigOptions {
    std::string model, rig = "rig.toml", report;
    ModelFlags model_flags;
    FitFlags fit_flags;
    bool force = false;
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
        if (is_shown_) fmt::print(stderr, "\r{} {:3.0f} %", step_, 100 * done);
    }

private:
    const char* step_;
    bool is_shown_ = isatty(STDERR_FILENO) != 0;
};

/// A file's path from the rig's folder, so that the two can move together. An absolute path that leads
/// elsewhere stays so.
std::string path_from_rig(const std::string& file, const std::string& rig) {
    const std::string rig_folder = rig.substr(0, rig.rfind('/') + 1);
    if (!rig_folder.empty() && file.starts_with(rig_folder) && file.size() > rig_folder.size())
        return file.substr(file.find_first_not_of('/', rig_folder.size()));
    std::error_code failed;
    const fs::path whole = fs::absolute(file, failed), folder = fs::absolute(rig, failed).parent_path();
    const fs::path relative = fs::relative(whole.parent_path(), folder, failed) / whole.filename();
    return (failed || fs::path(file).is_absolute() ? whole : relative).lexically_normal().generic_string();
}

std::string default_name(const std::string& model) {
    std::string name = one_line(fs::path(model).stem().string()).substr(0, max_name_bytes);
    name.resize(valid_utf8_bytes(name));
    return name;
}

/// Refuses an output that would replace the model or a clip, or a report that would replace the rig.
Result<void> check_outputs(const RigOptions& options, const std::string& model,
                           const CharacterOptions& import) {
    if (options.report == options.rig) return Error{"--report: must not be the rig's own file"};
    std::vector<std::string> inputs = import.clips;
    inputs.push_back(model);
    for (const std::string& input : inputs) {
        for (const std::string* output : {&options.rig, &options.report}) {
            if (auto checked = check_not_input(*output, input); !checked) return checked;
        }
    }
    return check_not_input(options.report, options.rig);
}

struct Measured {
    RigMatch match;
    FitReport report;
};

Result<Measured> measure(const Character& character, const RigFile& file, std::span<const BoxMesh> boxes,
                         const std::string& model) {
    auto match = match_rig(character, file, boxes);
    if (!match) return Error{model + ": " + match.error().message};
    const Progress progress("Measuring");
    auto report = measure_fit(match->rigged, file.groups, std::ref(progress));
    if (!report) return Error{model + ": " + report.error().message};
    auto box_scores = measure_boxes(match->rigged, boxes);
    if (!box_scores) return Error{model + ": " + box_scores.error().message};
    report->boxes = *std::move(box_scores);
    return Measured{*std::move(match), *std::move(report)};
}

Result<void> write_report(const RigOptions& options, const Measured& measured) {
    if (options.report.empty()) return {};
    return write_file(options.report, as_bytes(report_json(measured.match, measured.report)));
}

/// What a fit is to do, from the flags and from the rig file that it replaces.
struct FitJob {
    RigSource source;
    /// The contents of that file, if there is one whose edits are to be kept.
    std::optional<std::string> earlier;
    /// For the user: what became of the flags that it records.
    std::string note;
};

Result<FitJob> plan_fit(const RigOptions& options) {
    FitJob job{{options.model}};
    std::error_code missing;
    if (!options.force && fs::is_regular_file(options.rig, missing) &&
        fs::file_size(options.rig, missing) > 0) {
        const auto bytes = read_file(options.rig);
        if (!bytes) return bytes.error();
        job.earlier = as_text(*bytes);
        // A file that is no rig is refused later, so that a fault in the model is reported first.
        const auto file = parse_rig_file(*job.earlier, options.rig);
        if (!file && options.model.empty()) return file.error();
        if (file && file->fit) {
            const std::string flags = flags_text(file->options, file->fit->settings);
            const bool is_same_model = options.model.empty() || !fs::exists(file->model, missing) ||
                                       fs::equivalent(options.model, file->model, missing);
            if (is_same_model)
                job.source = {options.model.empty() ? file->model : options.model, file->options,
                              file->fit->settings};
            if (!flags.empty())
                job.note = (is_same_model ? "Repeated from the last fit: "
                                          : "Not repeated, since the last fit was of another model: ") +
                           flags;
        }
    }
    if (job.source.model.empty())
        return Error{
            fmt::format("name the model, or with -o a rig file that records one; {} does not", options.rig)};
    auto import = options.model_flags.over(job.source.options);
    if (!import) return import.error();
    auto settings = options.fit_flags.over(job.source.settings);
    if (!settings) return settings.error();
    // What becomes a box is no part of the body, so no capsule may cover it.
    for (const BoxRule& rule : settings->boxes) {
        std::erase(import->keep, rule.mesh);
        if (std::ranges::count(import->leave_out, rule.mesh) == 0) import->leave_out.push_back(rule.mesh);
    }
    job.source = {job.source.model, *std::move(import), *std::move(settings)};
    return job;
}

Result<Refit> fitted_text(const FitJob& job, const Character& character, std::span<const BoxMesh> boxes,
                          const std::string& path) {
    const Progress progress("Fitting");
    RigSource source = job.source;
    auto fitted = fit_rig(character, source.settings, std::ref(progress));
    if (!fitted) return Error{source.model + ": " + fitted.error().message};
    if (const auto added = add_boxes(boxes, character, *fitted); !added)
        return Error{source.model + ": " + added.error().message};
    fitted->rig.name = source.settings.name.empty() ? default_name(source.model) : source.settings.name;
    source.model = path_from_rig(source.model, path);
    for (std::string& clip : source.options.clips) {
        clip = path_from_rig(clip, path);
    }
    if (job.earlier) return refitted_text(*std::move(fitted), character, source, *job.earlier, path);
    return Refit{rig_text(*fitted, character, source)};
}

Result<void> fit(const RigOptions& options) {
    const auto job = plan_fit(options);
    if (!job) return job.error();
    const std::string& model = job->source.model;
    if (auto checked = check_outputs(options, model, job->source.options); !checked) return checked;
    const auto character = import_character(model, job->source.options);
    if (!character) return character.error();
    const auto boxes = read_box_meshes(model, job->source.options, job->source.settings.boxes);
    if (!boxes) return boxes.error();
    const auto refit = fitted_text(*job, *character, *boxes, options.rig);
    if (!refit) return refit.error();
    // Reading the text back proves it, and the figures are those of what is written.
    const auto file = parse_rig_file(refit->text, options.rig);
    if (!file) return Error{model + ": gives no usable rig: " + file.error().message};
    const auto measured = measure(*character, *file, *boxes, model);
    if (!measured) return measured.error();
    if (auto written = write_file(options.rig, as_bytes(refit->text)); !written) return written;
    if (auto written = write_report(options, *measured); !written) return written;
    print_report(options.rig, measured->match, measured->report);
    if (!job->note.empty()) fmt::print("{}\n", job->note);
    if (!refit->edits.empty()) fmt::print("Kept your edits (see --force): {}\n", short_list(refit->edits));
    if (refit->has_renumbered_bones)
        fmt::print("The order of the bones has changed. A game that finds them by name need not change.\n");
    for (const std::string& mismatch : measured->match.mismatches) {
        fmt::print("Note: {}\n", mismatch);
    }
    return {};
}

Result<void> check_rig_file(const RigOptions& options) {
    const auto file = read_rig_file(options.rig);
    if (!file) return file.error();
    const std::string& model = options.model.empty() ? file->model : options.model;
    if (model.empty()) return Error{options.rig + ": has no model.file; name the model after the rig"};
    const auto import = options.model_flags.over(file->options);
    if (!import) return import.error();
    if (auto checked = check_outputs(options, model, *import); !checked) return checked;
    const auto character = import_character(model, *import);
    if (!character) return character.error();
    const auto boxes = read_box_meshes(model, *import, file->fit.value_or(FitRecord{}).settings.boxes);
    if (!boxes) return boxes.error();
    const auto measured = measure(*character, *file, *boxes, model);
    if (!measured) return measured.error();
    if (auto written = write_report(options, *measured); !written) return written;
    print_report(options.rig, measured->match, measured->report);
    if (measured->match.mismatches.empty()) return {};
    std::string all;
    for (const std::string& mismatch : measured->match.mismatches) {
        all += mismatch + "; ";
    }
    return Error{fmt::format("{} no longer matches {}: {}{}run `hantei rig fit` again", options.rig, model,
                             all, file->fit ? "" : "give the --scale of the fit if it had one, or ")};
}

void add_shared_options(Command& command, RigOptions& options) {
    options.model_flags.add_to(command);
    command.text("--report", "FILE", options.report, "Also write the figures as JSON");
}

}  // namespace

void add_rig(Command& program) {
    const auto options = std::make_shared<RigOptions>();
    Command rig = program.subcommand("rig", "Fit capsules to a character, or check that they still fit");

    Command fitting =
        rig.subcommand("fit", "Write a rig.toml for a character, or fit one again and keep its edits");
    fitting.text("model", "MODEL", options->model,
                 "A .gltf, .glb, .vrm or .fbx file; by default the one that the rig names");
    fitting.text("-o,--output", "FILE", options->rig, "By default rig.toml");
    fitting.flag("--force", options->force,
                 "Replace the rig file, with its edits and the flags that it records");
    options->fit_flags.add_to(fitting);
    add_shared_options(fitting, *options);
    fitting.action([options] { return fit(*options); });

    Command checking =
        rig.subcommand("check", "Measure a rig.toml, and fail if its character no longer matches");
    checking.text("rig", "FILE", options->rig, "The rig.toml", Need::required);
    checking.text("model", "MODEL", options->model, "By default the one that the rig names");
    add_shared_options(checking, *options);
    checking.action([options] { return check_rig_file(*options); });
}

}  // namespace hantei
