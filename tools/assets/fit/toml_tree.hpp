#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace hantei {

/// A TOML document with its order and its comments, which can be changed and written again.
struct TomlTree {
    enum class Kind : std::uint8_t { value, table, list };

    /// For an item of a list, its `name`, or else its index.
    std::string key;
    /// A list is an array of tables. Any other array is a value.
    Kind kind = Kind::table;
    /// A value as TOML, in one spelling for each value.
    std::string text;
    std::vector<TomlTree> children;
    /// Each with its #: the lines above it, the comment at the end of its line, and the lines after its last
    /// child.
    std::vector<std::string> above, beside, below;

    [[nodiscard]] const TomlTree* find(std::string_view name) const;
    [[nodiscard]] TomlTree* find(std::string_view name);
};

/// `text` must be valid TOML with LF line endings.
[[nodiscard]] TomlTree parse_toml_tree(std::string_view text);

/// Tables and lists at the top become sections. A list within one gets a line for each item.
[[nodiscard]] std::string toml_text(const TomlTree& top);

/// `text` in quotes, as TOML writes it.
[[nodiscard]] std::string toml_string(std::string_view text);

}  // namespace hantei
