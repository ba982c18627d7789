#include "base/text/toml_table.hpp"
#include <fmt/core.h>

#include <algorithm>

#include "base/text/suggest.hpp"

namespace hantei {

bool TomlTable::was_asked(std::string_view key) const {
    return std::find(asked_.begin(), asked_.end(), key) != asked_.end();
}

std::optional<TomlValue> TomlTable::find(std::string_view key) {
    if (!was_asked(key)) asked_.emplace_back(key);
    for (const auto& [name, value] : entries_) {
        if (name == key) return value;
    }
    return std::nullopt;
}

TomlValue TomlTable::need(std::string_view key) {
    if (const auto found = find(key)) return *found;
    const std::vector<std::string> wanted{std::string(key)};
    for (const auto& [name, value] : entries_) {
        if (!was_asked(name) && nearest_name(name, wanted))
            value.fail("unknown key; " + suggest(name, wanted));
    }
    value_.fail(key, "is missing, and has no default");
}

std::vector<TomlValue> TomlTable::list(std::string_view key, std::size_t limit) {
    const auto found = find(key);
    if (!found) return {};
    std::vector<TomlValue> items = found->list();
    if (items.size() > limit) {
        items[limit].fail(fmt::format("the limit is {} {} here, and there are {}", limit, key, items.size()));
    }
    return items;
}

void TomlTable::read(std::string_view key, double& field) {
    if (const auto found = find(key)) field = found->number();
}

void TomlTable::read(std::string_view key, Millis& field) {
    if (const auto found = find(key)) field = Millis(found->whole());
}

void TomlTable::read(std::string_view key, bool& field) {
    if (const auto found = find(key)) field = found->boolean();
}

void TomlTable::read(std::string_view key, std::string& field) {
    if (const auto found = find(key)) field = found->text();
}

void TomlTable::finish() const {
    for (const auto& [name, value] : entries_) {
        if (!was_asked(name)) value.fail("unknown key; " + suggest(name, asked_));
    }
}

}  // namespace hantei
