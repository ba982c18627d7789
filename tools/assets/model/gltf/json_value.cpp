#include "tools/assets/model/gltf/json_value.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace hantei::gltf {

JsonValue JsonValue::parse(std::string_view text) {
    auto document = std::make_shared<const nlohmann::json>(nlohmann::json::parse(text, nullptr, false));
    if (!document->is_object())
        throw Refusal("is cut short or not a model: it is neither GLB nor whole JSON");
    JsonValue top(document.get(), "");
    top.document_ = std::move(document);
    return top;
}

JsonValue JsonValue::operator[](std::string_view key) const {
    JsonValue member(nullptr, fmt::format("{}{}{}", path_, path_.empty() ? "" : ".", key));
    if (!exists()) return member;
    if (!json_->is_object()) fail("must be an object");
    const auto found = json_->find(std::string(key));
    if (found != json_->end() && !found->is_null()) member.json_ = &*found;
    return member;
}

JsonValue JsonValue::item(std::size_t index) const {
    if (index >= size()) fail(fmt::format("has no item {}", index));
    return {&(*json_)[index], fmt::format("{}[{}]", path_, index)};
}

std::size_t JsonValue::size() const {
    if (exists() && !json_->is_array()) fail("must be an array");
    return exists() ? json_->size() : 0;
}

std::vector<JsonValue> JsonValue::items() const {
    std::vector<JsonValue> all;
    all.reserve(size());
    for (std::size_t i = 0; i < size(); ++i) {
        all.push_back(item(i));
    }
    return all;
}

std::vector<std::string> JsonValue::keys() const {
    std::vector<std::string> all;
    if (!exists()) return all;
    if (!json_->is_object()) fail("must be an object");
    for (auto member = json_->begin(); member != json_->end(); ++member) {
        all.push_back(member.key());
    }
    return all;
}

std::size_t JsonValue::whole() const {
    const double value = number();
    if (value < 0 || value > UINT32_MAX || value != std::floor(value))
        fail(fmt::format("must be a whole number from 0 to {}, not {}", UINT32_MAX, value));
    return static_cast<std::size_t>(value);
}

std::size_t JsonValue::index(std::size_t count) const {
    const std::size_t value = whole();
    if (value >= count) fail(fmt::format("refers to item {} of a list of {}", value, count));
    return value;
}

double JsonValue::number() const {
    if (!exists()) fail("is missing");
    // glTF's numbers are single precision, so this bound also keeps products of a few of them finite.
    if (!json_->is_number() || std::abs(json_->get<double>()) > 1e39) fail("must be a number");
    return json_->get<double>();
}

std::vector<double> JsonValue::numbers_or(std::vector<double> otherwise) const {
    if (!exists()) return otherwise;
    if (size() != otherwise.size()) fail(fmt::format("must be {} numbers", otherwise.size()));
    for (std::size_t i = 0; i < otherwise.size(); ++i) {
        otherwise[i] = item(i).number();
    }
    return otherwise;
}

bool JsonValue::boolean_or(bool otherwise) const {
    if (exists() && !json_->is_boolean()) fail("must be true or false");
    return exists() ? json_->get<bool>() : otherwise;
}

std::string JsonValue::text_or(std::string_view otherwise) const {
    if (exists() && !json_->is_string()) fail("must be text");
    return exists() ? json_->get<std::string>() : std::string(otherwise);
}

void JsonValue::fail(std::string_view why) const {
    throw Refusal(fmt::format("is damaged: {} {}", path_, why));
}

}  // namespace hantei::gltf
