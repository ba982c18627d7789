#pragma once

#include <string>
#include <string_view>

#include "base/core/result.hpp"

namespace hantei {

/// A text file as editors save it, with no byte order mark and with LF line endings. UTF-16 of either order,
/// marked or not, becomes UTF-8; other bytes pass unchecked. The caller adds the file's name to an error.
[[nodiscard]] Result<std::string> plain_text(std::string_view file);

}  // namespace hantei
