#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace hantei {

/// The length of the well-formed character at the start of `text`, or zero. Overlong forms, surrogates and
/// values beyond U+10FFFF are not well formed.
[[nodiscard]] constexpr std::size_t utf8_character_bytes(std::string_view text) {
    if (text.empty()) return 0;
    const unsigned lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80) return 1;
    const std::size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    if (lead < 0xC2 || lead > 0xF4 || text.size() < size) return 0;
    unsigned value = lead & (0x7FU >> size);
    for (std::size_t i = 1; i < size; ++i) {
        const unsigned next = static_cast<unsigned char>(text[i]);
        if ((next & 0xC0) != 0x80) return 0;
        value = value << 6 | (next & 0x3F);
    }
    const unsigned least = size == 4 ? 0x10000 : size == 3 ? 0x800 : 0x80;
    return value >= least && value <= 0x10FFFF && (value < 0xD800 || value > 0xDFFF) ? size : 0;
}

/// How much of the start of `text` is well formed.
[[nodiscard]] constexpr std::size_t valid_utf8_bytes(std::string_view text) {
    std::size_t valid = 0;
    while (const std::size_t size = utf8_character_bytes(text.substr(valid))) {
        valid += size;
    }
    return valid;
}

[[nodiscard]] constexpr bool is_control(char c) {
    return static_cast<unsigned char>(c) < 0x20 || c == 0x7F;
}

/// Text from outside, made safe for a one-line message: a control character becomes a space, and a malformed
/// byte a question mark.
[[nodiscard]] inline std::string one_line(std::string_view text) {
    std::string line;
    while (!text.empty()) {
        const std::size_t size = utf8_character_bytes(text);
        line += size == 0 ? "?" : is_control(text[0]) ? " " : text.substr(0, size);
        text.remove_prefix(size == 0 ? 1 : size);
    }
    return line;
}

}  // namespace hantei
