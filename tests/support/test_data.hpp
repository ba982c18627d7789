#pragma once

#include <optional>
#include <string>

namespace hantei::test {

/// The path of a file in the folder that HANTEI_TEST_DATA names. Without one it says so, and the caller, a
/// case tagged [data], returns.
[[nodiscard]] std::optional<std::string> data_file(const std::string& name);

}  // namespace hantei::test
