#pragma once

#include <string_view>

namespace hantei::viewer {

/// The page with its script and styles, and a marker in place of its data. Empty in a build without Node.
[[nodiscard]] std::string_view page_template();

}  // namespace hantei::viewer
