#pragma once

#include "protocol/session/key.hpp"

namespace hantei {

/// An error begins with the path, and never holds any of the file's text.
[[nodiscard]] Result<KeyRing> load_keys(const std::string& path);

}  // namespace hantei
