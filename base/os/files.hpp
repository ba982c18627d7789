#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/core/bytes.hpp"
#include "base/core/result.hpp"

// Whole files, for the programs. Every error begins with the path.

namespace hantei {

inline constexpr std::size_t max_file_bytes = std::size_t{1} << 30;

/// Also reads a pipe or a device, and gives up beyond `max_bytes`.
[[nodiscard]] Result<std::vector<std::uint8_t>> read_file(const std::string& path,
                                                          std::size_t max_bytes = max_file_bytes);

struct WriteOptions {
    /// The file's permissions, before the umask.
    unsigned mode = 0666;
    /// If false, a file that exists is an error.
    bool overwrite = true;
    /// If false, a file that is a recording is an error.
    bool overwrite_recording = false;
};

/// Fails if the path names a recording, or a file that cannot be read to tell. A recording is evidence, so
/// nothing replaces one unasked. `remedy` ends the message.
Result<void> check_not_recording(const std::string& path,
                                 std::string_view remedy = "give --force to replace it");

/// The file appears whole or not at all, and a failure leaves an earlier one as it was. A pipe or a device is
/// written in place.
Result<void> write_file(const std::string& path, Bytes contents, const WriteOptions& options = {});

/// The path's extension in lower case, with its dot, or empty if it has none.
[[nodiscard]] std::string extension_of(const std::string& path);

[[nodiscard]] inline std::string_view as_text(Bytes bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

[[nodiscard]] inline Bytes as_bytes(std::string_view text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

}  // namespace hantei
