#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// Strict reading of TOML. Every function here throws `TomlMistake` for a value that is not what it asks for.

namespace hantei {

/// One line: "file:line: key: what would be right".
struct TomlMistake : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A value that knows its file, line and key. It keeps its document alive.
class TomlValue {
public:
    /// The top table of a document, from its bytes as they were saved.
    [[nodiscard]] static TomlValue parse(std::string_view file, const std::string& path);

    /// Finite, written with a point or without. Minus zero reads as zero.
    [[nodiscard]] double number() const;
    [[nodiscard]] double number(double low, double high) const;
    /// Written with a point or without.
    [[nodiscard]] std::int64_t whole() const;
    [[nodiscard]] std::int64_t whole(std::int64_t low, std::int64_t high) const;
    [[nodiscard]] bool boolean() const;
    [[nodiscard]] std::string text() const;
    /// The index of this text among `names`, which are each a `what`.
    [[nodiscard]] std::size_t choice(const std::vector<std::string>& names, std::string_view what) const;
    /// A path relative to this value's file, written with either kind of slash.
    [[nodiscard]] std::string path() const;
    /// [x, y, z], each within the bounds.
    [[nodiscard]] std::array<double, 3> triple(double low, double high) const;
    /// The items of an array. Any other value is a list of one.
    [[nodiscard]] std::vector<TomlValue> list() const;
    /// The keys of a table and their values, in the file's order.
    [[nodiscard]] std::vector<std::pair<std::string, TomlValue>> entries() const;

    [[noreturn]] void fail(const std::string& message) const;
    /// Blames a key below this one, such as "sets[0].name", on the nearest line that the file has for it.
    [[noreturn]] void fail(std::string_view key, const std::string& message) const;

private:
    struct Node;
    explicit TomlValue(Node node);

    std::shared_ptr<const Node> node_;
};

}  // namespace hantei
