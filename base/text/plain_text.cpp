#include "base/text/plain_text.hpp"

namespace hantei {
namespace {

using namespace std::string_view_literals;

void append_utf8(std::string& text, char32_t code) {
    const int trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    constexpr char32_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    text += static_cast<char>(leads[trailing] | code >> (6 * trailing));
    for (int i = trailing - 1; i >= 0; --i) {
        text += static_cast<char>(0x80 | (code >> (6 * i) & 0x3F));
    }
}

Result<std::string> from_utf16(std::string_view file, bool big_endian) {
    const Error damaged{
        "is damaged or is not text: it begins as UTF-16 but does not go on so; save it as UTF-8"};
    if (file.size() % 2 != 0) return damaged;
    const auto unit = [&](std::size_t at) {
        const auto byte = [&](bool second) {
            return char32_t{static_cast<unsigned char>(file[at + second])};
        };
        return static_cast<char32_t>(byte(!big_endian) << 8 | byte(big_endian));
    };
    std::string text;
    for (std::size_t at = 0; at < file.size(); at += 2) {
        char32_t code = unit(at);
        if (code >= 0xD800 && code <= 0xDFFF) {
            at += 2;
            if (code > 0xDBFF || at == file.size() || (unit(at) & 0xFC00) != 0xDC00) return damaged;
            code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
        }
        append_utf8(text, code);
    }
    return text;
}

std::string tidy(std::string_view text) {
    constexpr std::string_view mark = "\xEF\xBB\xBF";
    while (text.starts_with(mark)) {
        text.remove_prefix(mark.size());
    }
    if (text.ends_with('\x1A')) text.remove_suffix(1);  // The end-of-file mark that DOS tools append.
    std::string plain;
    plain.reserve(text.size());
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text.substr(i, 2) != "\r\n") plain += text[i] == '\r' ? '\n' : text[i];
    }
    return plain;
}

}  // namespace

Result<std::string> plain_text(std::string_view file) {
    if (file.starts_with("\xFF\xFE\0\0"sv) || file.starts_with("\0\0\xFE\xFF"sv)) {
        return Error{"is UTF-32; save it as UTF-8"};
    }
    // Without a mark, the first character is ASCII, and so half of it is zero.
    const bool little = file.starts_with("\xFF\xFE") || (file.size() >= 2 && file[0] != 0 && file[1] == 0);
    const bool big = file.starts_with("\xFE\xFF") || (file.size() >= 2 && file[0] == 0 && file[1] != 0);
    if (!little && !big) return tidy(file);
    const auto text = from_utf16(file, big);
    if (!text) return text.error();
    return tidy(*text);
}

}  // namespace hantei
