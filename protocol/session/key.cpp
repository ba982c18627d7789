#include "protocol/session/key.hpp"

#include <sodium.h>

#include <algorithm>
#include <optional>

namespace hantei {
namespace {

constexpr std::size_t key_digits = 2 * sizeof(Key::bytes);

std::string_view without_comment_and_blanks(std::string_view line) {
    constexpr std::string_view blanks = " \t\r";
    line = line.substr(0, line.find('#'));
    const std::size_t first = line.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return line.substr(first, line.find_last_not_of(blanks) - first + 1);
}

std::optional<Key> from_hex(std::string_view digits) {
    Key key;
    if (digits.size() != key_digits || sodium_hex2bin(key.bytes.data(), key.bytes.size(), digits.data(),
                                                      digits.size(), nullptr, nullptr, nullptr) != 0) {
        return std::nullopt;
    }
    return key;
}

Error at_line(std::size_t number, const char* problem) {
    return {"line " + std::to_string(number) + ": " + problem};
}

}  // namespace

Key random_key(Random& random) {
    Key key;
    random.fill(key.bytes);
    return key;
}

Result<KeyRing> parse_keys(std::string_view text) {
    // Callers of the C API pass a key file's UTF-8 as they read it.
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());

    KeyRing keys;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));

        const std::string_view digits = without_comment_and_blanks(line);
        if (digits.empty()) continue;
        const auto key = from_hex(digits);
        if (!key) return at_line(number, "a key is exactly 64 hex digits");
        if (!keys.push_back(*key)) return at_line(number, "a third key; give one, or two during a rotation");
    }
    if (keys.empty()) return Error{"no key; give one line of 64 hex digits"};
    return keys;
}

std::string to_hex(const Key& key) {
    std::array<char, key_digits + 1> digits{};
    return sodium_bin2hex(digits.data(), digits.size(), key.bytes.data(), key.bytes.size());
}

}  // namespace hantei
