#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace hantei {

/// The known name that `given` is most likely a misspelling of, if any is near enough.
[[nodiscard]] std::optional<std::string> nearest_name(std::string_view given,
                                                      std::span<const std::string> known);

/// The end of a message about an unknown name: `did you mean "x"?`, or else a list of the known ones.
[[nodiscard]] std::string suggest(std::string_view given, std::span<const std::string> known);

/// In quotes, on one line, and cut short if it is long.
[[nodiscard]] std::string in_quotes(std::string_view text);

}  // namespace hantei
