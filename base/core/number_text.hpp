#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace hantei {

/// A number as a message shows it.
[[nodiscard]] inline std::string number_text(double value) {
    std::array<char, 32> text{};
    char* const first = text.data();
    return {first, std::to_chars(first, first + text.size(), value, std::chars_format::general, 10).ptr};
}

[[nodiscard]] inline std::string out_of_range(double value, double low, double high) {
    return "must be from " + number_text(low) + " to " + number_text(high) + ", not " + number_text(value);
}

/// Parses an unsigned integer. Any character but a digit makes it fail.
[[nodiscard]] inline std::optional<std::uint64_t> parse_whole(std::string_view text, int base = 10) {
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
    return value;
}

}  // namespace hantei
