#include "shared/game/checker.hpp"

#include <algorithm>
#include <array>

#include "base/core/number_text.hpp"
#include "base/core/utf8.hpp"

namespace hantei {

Checker Checker::at(std::string_view key) const {
    Checker inner = *this;
    if (!path_.empty() && !key.empty()) inner.path_ += '.';
    inner.path_ += key;
    return inner;
}

Checker Checker::at(std::string_view key, std::size_t index) const {
    Checker inner = at(key);
    inner.path_ += '[' + std::to_string(index) + ']';
    return inner;
}

void Checker::require(bool holds, std::string_view key, std::string_view message) const {
    if (!holds && !failed()) *first_ = GameProblem{at(key).path_, std::string(message)};
}

void Checker::range(std::string_view key, double value, double low, double high) const {
    if (value >= low && value <= high) return;
    require(false, key, out_of_range(value, low, high));
}

void Checker::range(std::string_view key, const Vec3& value, double low, double high) const {
    for (const double component : {value.x, value.y, value.z}) {
        range(key, component, low, high);
    }
}

void Checker::choice(const Field& field, std::size_t value) const {
    if (value < field.names.size()) return;
    std::string names;
    for (const char* const& option : field.names) {
        names.append(names.empty() ? "" : &option + 1 == field.names.end() ? " or " : ", ").append(option);
    }
    require(false, field.key, "must be " + names);
}

void Checker::at_most(std::string_view key, std::size_t count, std::size_t limit,
                      std::string_view what) const {
    if (count <= limit) return;
    require(false, key,
            "the limit is " + std::to_string(limit) + ' ' + std::string(what) + ", and there are " +
                std::to_string(count));
}

void Checker::index(std::string_view key, std::size_t value, std::size_t size) const {
    if (value < size) return;
    require(false, key, "must be an index below " + std::to_string(size) + ", not " + std::to_string(value));
}

void Checker::layers(LayerMask mask, const Game& game) const {
    require(mask != 0, "layers", "must name at least one layer");
    require(game.layers.size() >= max_layers || (mask >> game.layers.size()) == 0, "layers",
            "must name only the game's layers");
}

void Checker::name(std::string_view key, std::string_view text) const {
    require(!text.empty() && text.size() <= max_name_bytes, key,
            "must be from 1 to " + std::to_string(max_name_bytes) + " bytes long");
    require(valid_utf8_bytes(text) == text.size(), key, "must be valid UTF-8");
    require(std::none_of(text.begin(), text.end(), is_control), key, "must hold no control character");
}

void Checker::new_name(std::string_view key, std::string_view text,
                       std::vector<std::string_view>& earlier) const {
    name(key, text);
    if (failed()) return;
    require(std::find(earlier.begin(), earlier.end(), text) == earlier.end(), key,
            '"' + std::string(text) + "\" is used twice; give each a name of its own");
    earlier.push_back(text);
}

}  // namespace hantei
