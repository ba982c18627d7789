#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/core/crypto.hpp"
#include "base/core/fixed_vector.hpp"
#include "base/core/result.hpp"

namespace hantei {

/// A 256-bit secret.
struct Key {
    std::array<std::uint8_t, 32> bytes{};

    friend bool operator==(const Key&, const Key&) = default;
};

/// The keys that a server accepts tokens under: one, or two during a rotation. Mint with the first.
using KeyRing = FixedVector<Key, 2>;

[[nodiscard]] Key random_key(Random& random);

/// Reads the text of a key file: one or two lines of 64 hex digits. A byte order mark, CRLF, blank lines and
/// # comments are skipped. An error gives the line's number, never its text; the caller adds the file's name.
[[nodiscard]] Result<KeyRing> parse_keys(std::string_view text);

/// One line of a key file, without its newline.
[[nodiscard]] std::string to_hex(const Key& key);

}  // namespace hantei
