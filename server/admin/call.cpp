#include "server/admin/call.hpp"
#include <fmt/core.h>

#include "base/core/number_text.hpp"
#include "base/text/suggest.hpp"

namespace hantei::admin {
namespace {

/// Has the parser discard whatever is nested in a key's value. No route reads that, and the library copies
/// values by recursion, which deep nesting would turn into a stack overflow.
bool is_shallow(int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    return depth <= 1;
}

}  // namespace

HttpResponse json_response(const Json& body, int status) {
    return {status, "application/json", body.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'};
}

HttpResponse shard_is_stuck() {
    return http_error(503, "a shard did not answer in time");
}

Fields::Fields(const std::string& body)
    : object_(body.empty() ? Json::object() : Json::parse(body, is_shallow, false)) {
    if (object_.is_object()) return;
    object_ = Json::object();
    fail("the body must be one JSON object");
}

const Json* Fields::find(const std::string& key) {
    asked_.push_back(key);
    const auto found = object_.find(key);
    return found == object_.end() ? nullptr : &*found;
}

void Fields::fail(const std::string& message) {
    if (!mistake_) mistake_ = Error{message};
}

void Fields::read(const std::string& key, std::string& field) {
    const Json* value = find(key);
    if (value == nullptr) return;
    if (!value->is_string()) return fail(key + ": must be a string");
    field = value->get<std::string>();
}

void Fields::read(const std::string& key, bool& field) {
    const Json* value = find(key);
    if (value == nullptr) return;
    if (!value->is_boolean()) return fail(key + ": must be true or false");
    field = value->get<bool>();
}

void Fields::read(const std::string& key, std::uint64_t& field, std::uint64_t low, std::uint64_t high) {
    const Json* value = find(key);
    if (value == nullptr) return;
    std::optional<std::uint64_t> number;
    if (value->is_number_unsigned()) number = value->get<std::uint64_t>();
    if (value->is_string()) number = parse_whole(value->get<std::string>());
    if (!number || *number < low || *number > high)
        return fail(fmt::format("{}: must be a whole number from {} to {}", key, low, high));
    field = *number;
}

void Fields::need(const std::string& key) {
    if (!object_.contains(key)) fail(key + ": is missing");
}

Result<void> Fields::finish() const {
    // Unknown keys are reported first, since a misspelling also makes the right key look missing.
    for (const auto& item : object_.items()) {
        if (std::find(asked_.begin(), asked_.end(), item.key()) == asked_.end())
            return Error{"unknown key " + in_quotes(item.key()) + "; " + suggest(item.key(), asked_)};
    }
    if (mistake_) return *mistake_;
    return {};
}

}  // namespace hantei::admin
