#pragma once

#include <fstream>
#include <sstream>
#include <string>

namespace hantei::test {

/// The built-in game's source, from which tests make variants. It names no other file.
[[nodiscard]] inline std::string arena_toml() {
    std::ostringstream text;
    text << std::ifstream(HANTEI_ARENA_TOML).rdbuf();
    return text.str();
}

}  // namespace hantei::test
