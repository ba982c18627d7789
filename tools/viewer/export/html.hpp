#pragma once

#include <string>

#include "base/core/bytes.hpp"
#include "base/core/result.hpp"

namespace hantei::viewer {

/// Says what is missing if this build cannot write pages.
Result<void> check_template();

/// The whole page. The data goes in as base64, so nothing in it can be taken for markup.
[[nodiscard]] Result<std::string> to_html(Bytes data);

/// A page is passed around, so it names files without their folders.
[[nodiscard]] inline std::string file_name(const std::string& path) {
    return path.substr(path.find_last_of('/') + 1);
}

}  // namespace hantei::viewer
