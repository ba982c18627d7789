#include "shared/match/annotations.hpp"

#include "base/core/utf8.hpp"

namespace hantei {
namespace {

/// Whether a terminal or a page would act on this character: the C0 and C1 controls, the line and paragraph
/// separators (U+2028, U+2029), and the overrides of text direction (U+202A to U+202E, U+2066 to U+2069).
bool is_control_character(std::string_view character) {
    const auto is_in = [&](std::string_view lead, unsigned first, unsigned last) {
        const unsigned tail = static_cast<unsigned char>(character.back());
        return character.starts_with(lead) && tail >= first && tail <= last;
    };
    return is_control(character[0]) || is_in("\xC2", 0x80, 0x9F) || is_in("\xE2\x80", 0xA8, 0xAE) ||
           is_in("\xE2\x81", 0xA6, 0xA9);
}

}  // namespace

Result<SetName, const char*> SetName::of(std::variant<PlayerId, EntityId> subject, std::string_view text) {
    if (subject == decltype(subject){PlayerId::host}) return "players are numbered from 1";
    if (subject == decltype(subject){EntityId::none}) return "entities are numbered from 1";
    if (text.size() > max_display_name_bytes) return "a name can have at most 64 bytes of UTF-8; shorten it";
    for (std::string_view rest = text; !rest.empty();) {
        const std::size_t size = utf8_character_bytes(rest);
        if (size == 0) return "a name must be UTF-8; if it was shortened, cut it between characters";
        if (is_control_character(rest.substr(0, size)))
            return "a name cannot have control characters, line breaks or overrides of text direction";
        rest.remove_prefix(size);
    }
    SetName name{subject, {}};
    name.text.assign(text.data(), text.size());
    return name;
}

}  // namespace hantei
