#pragma once

#include <string>
#include <string_view>

#include "base/core/result.hpp"

namespace hantei {

/// A text file's bytes as UTF-8 with LF line endings. ICU decodes a file that has a byte order mark; without
/// one the bytes pass unchecked. The caller adds the file's name to an error.
[[nodiscard]] Result<std::string> plain_text(std::string_view file);

}  // namespace hantei
