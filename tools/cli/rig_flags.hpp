#pragma once

#include "tools/assets/rig_file.hpp"
#include "tools/cli/command.hpp"

namespace hantei {

/// The flags that say how a model is read, as they were typed.
struct ModelFlags {
    std::string scale, up = "file";
    std::vector<std::string> leave_out, keep, clips, groups;

    void add_to(Command& command);
    /// The options that a rig file records, with these flags on top. Lists grow, and the rest is replaced.
    [[nodiscard]] Result<CharacterOptions> over(CharacterOptions recorded) const;
};

/// The flags that only a fit takes, as they were typed.
struct FitFlags {
    std::string name;
    /// Zero if it was not given.
    std::uint64_t capsules = 0;
    std::vector<std::string> inflate, boxes;

    void add_to(Command& command);
    [[nodiscard]] Result<FitSettings> over(FitSettings recorded) const;
};

/// The flags that would give these, for a person to read. Empty if all are the defaults.
[[nodiscard]] std::string flags_text(const CharacterOptions& options, const FitSettings& settings);

}  // namespace hantei
