#pragma once

#include <optional>

#include "base/core/instant.hpp"
#include "base/text/toml_value.hpp"

namespace hantei {

/// A table that remembers which keys it was asked for, so that `finish` can refuse the rest.
class TomlTable {
public:
    explicit TomlTable(const TomlValue& value) : value_(value), entries_(value.entries()) {}

    [[nodiscard]] const TomlValue& value() const { return value_; }
    [[nodiscard]] std::optional<TomlValue> find(std::string_view key);
    [[nodiscard]] TomlValue need(std::string_view key);
    /// Empty if the key is absent.
    [[nodiscard]] std::vector<TomlValue> list(std::string_view key, std::size_t limit);

    // Each leaves the field as it is when the key is absent.
    void read(std::string_view key, double& field);
    void read(std::string_view key, Millis& field);
    void read(std::string_view key, bool& field);
    void read(std::string_view key, std::string& field);
    template <typename Integer>
    void read(std::string_view key, Integer& field, std::int64_t low, std::int64_t high) {
        if (const auto found = find(key)) field = static_cast<Integer>(found->whole(low, high));
    }
    /// `names` are in the enum's order.
    template <typename Enum>
    void read(std::string_view key, Enum& field, const std::vector<std::string>& names) {
        if (const auto found = find(key)) field = static_cast<Enum>(found->choice(names, "value"));
    }

    void finish() const;

private:
    [[nodiscard]] bool was_asked(std::string_view key) const;

    TomlValue value_;
    std::vector<std::pair<std::string, TomlValue>> entries_;
    std::vector<std::string> asked_;
};

}  // namespace hantei
