#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/core/result.hpp"

// The names that artists give to nodes, and the patterns that users choose them by.

namespace hantei {

/// With its ASCII letters in lower case.
[[nodiscard]] std::string lower_case(std::string_view name);

/// "mixamorig:LeftUpLeg" gives left, up and leg; "LThigh_01" gives l and thigh.
[[nodiscard]] std::vector<std::string> words_of(std::string_view name);

/// In `pattern`, * stands for any text. The case of ASCII letters does not count.
[[nodiscard]] bool name_matches(std::string_view name, std::string_view pattern);
[[nodiscard]] bool matches_any(std::string_view name, std::span<const std::string> patterns);

/// Fails for a pattern that matches none of `names`, since that is a misspelling or a changed model. `what`
/// says what they are the names of, such as "node".
[[nodiscard]] Result<void> check_patterns(std::span<const std::string> patterns,
                                          std::span<const std::string> names, std::string_view what);

/// "a, b, c" on one line. A long list ends in how many more there are.
[[nodiscard]] std::string short_list(std::span<const std::string> names);

}  // namespace hantei
