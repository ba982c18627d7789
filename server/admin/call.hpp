#pragma once

#include <nlohmann/json.hpp>

#include "server/admin/http_server.hpp"
#include "server/runtime/service.hpp"

// What the routes under /v1 share.

namespace hantei::admin {

using Json = nlohmann::ordered_json;

struct Call {
    Service& service;
    /// The path parameter, such as {match}. Empty in a route without one.
    std::string id;
    std::string body;
};

[[nodiscard]] HttpResponse json_response(const Json& body, int status = 200);
/// The 503 response for a worker that did not answer in time.
[[nodiscard]] HttpResponse shard_is_stuck();

/// Reads the JSON object of a request body strictly. Each `read` leaves its field as it is if the key is
/// absent.
class Fields {
public:
    /// An empty body is an empty object.
    explicit Fields(const std::string& body);

    void read(const std::string& key, std::string& field);
    void read(const std::string& key, bool& field);
    /// Accepts a number or a string of digits, since many JSON writers keep only 53 bits of a number.
    void read(const std::string& key, std::uint64_t& field, std::uint64_t low, std::uint64_t high);
    void need(const std::string& key);

    /// Fails for a key that no `read` asked for, or else for the first mistake.
    Result<void> finish() const;

private:
    [[nodiscard]] const Json* find(const std::string& key);
    void fail(const std::string& message);

    Json object_;
    std::vector<std::string> asked_;
    std::optional<Error> mistake_;
};

// In tokens.cpp.
[[nodiscard]] HttpResponse mint(const Call& call);
/// A token for match 1, as base64 text. The path parameter is "host" or a player's number.
[[nodiscard]] HttpResponse mint_for_dev(const Call& call);

// In matches.cpp.
[[nodiscard]] HttpResponse list_matches(const Call& call);
[[nodiscard]] HttpResponse show_match(const Call& call);
[[nodiscard]] HttpResponse end_match(const Call& call);

// In downloads.cpp.
[[nodiscard]] HttpResponse list_games(const Call& call);
[[nodiscard]] HttpResponse download_game(const Call& call);
[[nodiscard]] HttpResponse list_recordings(const Call& call);
[[nodiscard]] HttpResponse download_recording(const Call& call);

}  // namespace hantei::admin
