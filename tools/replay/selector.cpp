#include "tools/replay/selector.hpp"

#include <charconv>

namespace hantei {
namespace {

template <typename Number>
bool parse(std::string_view text, Number& number) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && end == text.data() + text.size();
}

}  // namespace

Error Selector::not_found(const std::string& file) const {
    const std::string id = player ? to_string(AttackId{*player, number}) : std::to_string(number);
    return {file + ": there is no attack " + id + "; `hantei explain " + file + "` lists them"};
}

Result<Selector> parse_selector(std::string_view text) {
    Selector selector;
    const std::size_t colon = text.find(':');
    const bool is_bare = colon == std::string_view::npos;
    std::uint32_t player = 0;
    if (!parse(is_bare ? text : text.substr(colon + 1), selector.number) || selector.number == 0 ||
        (!is_bare && !parse(text.substr(0, colon), player))) {
        return Error{'"' + std::string(text) +
                     "\" names no attack; give PLAYER:NUMBER, as in 3:17, or N for the "
                     "recording's Nth attack, from 1"};
    }
    if (!is_bare) selector.player = PlayerId{player};
    return selector;
}

}  // namespace hantei
