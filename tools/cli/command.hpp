#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/core/result.hpp"

namespace CLI {
class App;
}

namespace hantei {

enum class Need : std::uint8_t { optional, required };

/// The part of CLI11 that subcommands use, so that only one file compiles it.
///
/// An option is named as "-o,--output", or without dashes if it is positional. `value` holds its default, and
/// must live as long as the action does.
class Command {
public:
    /// Does the work, once the whole command line is read. Returns nothing on success.
    using Action = std::function<Result<void>()>;

    /// Lets `define` add the subcommands, runs the one that is asked for, and returns the exit status.
    [[nodiscard]] static int main(int argc, const char* const* argv, void (*define)(Command& program));

    [[nodiscard]] Command subcommand(const std::string& name, const std::string& help);
    /// `kind` stands for the value in the help, as FILE does.
    void text(const std::string& name, const std::string& kind, std::string& value, const std::string& help,
              Need need = Need::optional);
    /// An option that can be given many times.
    void texts(const std::string& name, const std::string& kind, std::vector<std::string>& values,
               const std::string& help, Need need = Need::optional);
    void choice(const std::string& name, std::string& value, const std::vector<std::string>& choices,
                const std::string& help);
    /// In decimal, from `low` to `high`. The help shows the default if it lies between them.
    void number(const std::string& name, std::uint64_t& value, std::uint64_t low, std::uint64_t high,
                const std::string& help);
    void flag(const std::string& name, bool& value, const std::string& help);
    void action(Action run);

private:
    Command(CLI::App& app, Action& chosen) : app_(&app), chosen_(&chosen) {}

    CLI::App* app_;
    Action* chosen_;
};

}  // namespace hantei
