#pragma once

#include <CLI/CLI.hpp>

#include <cstdio>
#include <optional>

#include "base/core/result.hpp"
#include "base/core/utf8.hpp"

// How every program reports a bad flag or file. CLI11 is slow to compile: include this in one file of each.

namespace hantei {

inline constexpr int exit_failure = 1;
inline constexpr int exit_bad_usage = 2;

/// Prints "program: message" as one line on standard error, and returns `status` for `main` to return.
inline int report_error(const std::string& program, const Error& error, int status = exit_failure) {
    std::fprintf(stderr, "%s: %s\n", program.c_str(), one_line(error.message).c_str());
    return status;
}

/// Returns the exit status if the program is to stop: after --help, --version or a mistake. `app` must have
/// been given the program's name.
[[nodiscard]] inline std::optional<int> parse_command_line(CLI::App& app, int argc, const char* const* argv) {
    try {
        app.parse(argc, argv);
        return std::nullopt;
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        std::string command = app.get_name();
        for (const CLI::App* at = &app; !at->get_subcommands().empty();) {
            at = at->get_subcommands().front();
            command += ' ' + at->get_name();
        }
        // A misspelt flag is the likelier cause of whatever CLI11 then finds missing.
        const std::vector<std::string> extra = app.remaining(true);
        const std::string what = extra.empty() ? error.what() : "unknown argument \"" + extra.front() + '"';
        return report_error(app.get_name(), {what + "; see " + command + " --help"}, exit_bad_usage);
    }
}

}  // namespace hantei
