#include "tools/cli/command.hpp"
#include <fmt/core.h>

#include "base/core/number_text.hpp"
#include "base/text/command_line.hpp"

namespace hantei {

int Command::main(int argc, const char* const* argv, void (*define)(Command& program)) {
    CLI::App app("The tools of Hantei, the hit-validation server.", "hantei");
    app.set_version_flag("--version", "hantei " HANTEI_VERSION);
    Action chosen;
    Command program(app, chosen);
    define(program);
    if (const auto status = parse_command_line(app, argc, argv)) return *status;
    try {
        if (const auto done = chosen(); !done) return report_error(app.get_name(), done.error());
    } catch (const std::bad_alloc&) {
        return report_error(app.get_name(), {"out of memory"});
    }
    if (std::fflush(stdout) != 0) return report_error(app.get_name(), {"cannot write to standard output"});
    return 0;
}

Command Command::subcommand(const std::string& name, const std::string& help) {
    app_->require_subcommand(1);
    return {*app_->add_subcommand(name, help), *chosen_};
}

void Command::text(const std::string& name, const std::string& kind, std::string& value,
                   const std::string& help, Need need) {
    // An unset shell variable must not pass for the default.
    const auto not_empty = [](const std::string& text) { return text.empty() ? "must not be empty" : ""; };
    app_->add_option(name, value, help)->type_name(kind)->check(not_empty)->required(need == Need::required);
}

void Command::texts(const std::string& name, const std::string& kind, std::vector<std::string>& values,
                    const std::string& help, Need need) {
    app_->add_option(name, values, help)
        ->type_name(kind)
        ->allow_extra_args(false)
        ->required(need == Need::required);
}

void Command::choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
                     const std::string& help) {
    app_->add_option(name, value, help)
        ->type_name("NAME")
        ->check(CLI::IsMember(choices))
        ->capture_default_str();
}

void Command::number(const std::string& name, std::uint64_t& value, std::uint64_t low, std::uint64_t high,
                     const std::string& help) {
    // CLI11 would read 010 as octal, and wrap -1 around.
    const auto read = [name, &value, low, high](const std::string& text) {
        const auto parsed = parse_whole(text);
        if (!parsed || *parsed < low || *parsed > high) {
            throw CLI::ValidationError(
                name, fmt::format("must be a whole number from {} to {}, not \"{}\"", low, high, text));
        }
        value = *parsed;
    };
    CLI::Option* option = app_->add_option_function<std::string>(name, read, help)->type_name("N");
    if (value >= low && value <= high) option->default_str(std::to_string(value));
}

void Command::flag(const std::string& name, bool& value, const std::string& help) {
    app_->add_flag(name, value, help);
}

void Command::action(Action run) {
    app_->callback([chosen = chosen_, run = std::move(run)] { *chosen = run; });
}

}  // namespace hantei
