#pragma once

#include <nlohmann/json_fwd.hpp>

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace hantei::gltf {

/// What is wrong with a glTF file, in one line. Everything in this folder throws it, and `read_gltf` turns it
/// into a result.
struct Refusal : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// A value of a glTF file's JSON that knows its path, such as "accessors[2].count". It may be absent.
class JsonValue {
public:
    /// The value that is returned keeps the document alive, and must outlive those that are taken from it.
    [[nodiscard]] static JsonValue parse(std::string_view text);

    [[nodiscard]] bool exists() const { return json_ != nullptr; }
    /// Absent if this is absent or lacks the key.
    [[nodiscard]] JsonValue operator[](std::string_view key) const;
    [[nodiscard]] JsonValue extension(std::string_view name) const { return (*this)["extensions"][name]; }
    /// The item of this array that `index` refers to.
    [[nodiscard]] JsonValue at(const JsonValue& index) const { return item(index.index(size())); }
    [[nodiscard]] JsonValue item(std::size_t index) const;
    /// Of an array. An absent one is empty.
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] std::vector<JsonValue> items() const;
    /// Of an object. An absent one has none.
    [[nodiscard]] std::vector<std::string> keys() const;

    /// From 0 to 2^32 - 1, however it is spelt.
    [[nodiscard]] std::size_t whole() const;
    [[nodiscard]] std::size_t whole_or(std::size_t otherwise) const { return exists() ? whole() : otherwise; }
    /// A whole number below `count`.
    [[nodiscard]] std::size_t index(std::size_t count) const;
    [[nodiscard]] double number() const;
    /// An array of as many numbers as `otherwise` has.
    [[nodiscard]] std::vector<double> numbers_or(std::vector<double> otherwise) const;
    [[nodiscard]] bool boolean_or(bool otherwise) const;
    [[nodiscard]] std::string text_or(std::string_view otherwise = "") const;

    /// Refuses the file as damaged at this value.
    [[noreturn]] void fail(std::string_view why) const;

private:
    JsonValue(const nlohmann::json* json, std::string path) : json_(json), path_(std::move(path)) {}

    std::shared_ptr<const nlohmann::json> document_;
    const nlohmann::json* json_;
    std::string path_;
};

}  // namespace hantei::gltf
