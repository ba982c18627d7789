#include "server/agones/agent.hpp"

#include <spdlog/spdlog.h>
#include <nlohmann/json.hpp>

#include "base/core/number_text.hpp"
#include "base/core/utf8.hpp"
#include "base/os/clocks.hpp"
#include "server/agones/http_client.hpp"

namespace hantei {
namespace {

using Json = nlohmann::json;
using State = AgonesPolicy::State;

constexpr Millis round_interval{500};
constexpr std::chrono::seconds warning_interval{10};
constexpr const char* rooms_path = "/v1beta1/counters/rooms";

/// The sidecar writes a 64-bit number as a string, and may leave out a zero.
std::int64_t number_at(const Json& object, const char* key) {
    const Json value = object.value(key, Json(0));
    return value.is_string()
               ? static_cast<std::int64_t>(parse_whole(value.get<std::string>()).value_or(0) & INT64_MAX)
               : value.get<std::int64_t>();
}

State state_of(const std::string& name) {
    if (name == "Ready") return State::ready;
    if (name == "Allocated") return State::allocated;
    if (name == "Shutdown") return State::shutting_down;
    for (const char* early : {"", "PortAllocation", "Creating", "Starting", "Scheduled"}) {
        if (name == early) return State::starting;
    }
    return State::other;
}

/// Shard n has the port named hantei-n. A lone shard also takes a lone port of any name.
Result<std::vector<Address>> public_addresses(const Json& status, std::size_t shards) {
    const std::string host = status.value("address", "");
    if (host.empty()) return Error{"the game server has no address yet"};
    const Json ports = status.value("ports", Json::array());
    std::vector<Address> addresses;
    for (std::size_t shard = 0; shard < shards; ++shard) {
        const std::string name = fmt::format("hantei-{}", shard);
        const auto port = std::find_if(ports.begin(), ports.end(), [&](const Json& each) {
            return each.value("name", "") == name || (shards == 1 && ports.size() == 1);
        });
        if (port == ports.end()) return Error{"the game server has no port named " + name};
        const bool is_v6 = host.find(':') != std::string::npos;
        const auto address =
            resolve(fmt::format("{}:{}", is_v6 ? '[' + host + ']' : host, number_at(*port, "port")));
        if (!address) return address.error();
        addresses.push_back(*address);
    }
    return addresses;
}

}  // namespace

AgonesAgent::AgonesAgent(Service& service, const Address& sidecar)
    : service_(service),
      sidecar_(sidecar),
      policy_(std::int64_t{service.settings().shard.max_matches} * service.settings().threads,
              2 * std::chrono::seconds(service.settings().shard.sessions.token_lifetime_s),
              service.settings().when_empty),
      knows_address_(!service.settings().advertised.empty()),
      thread_([this] { run(); }) {}

AgonesAgent::~AgonesAgent() {
    {
        const std::lock_guard lock(mutex_);
        is_stopping_ = true;
    }
    stop_requested_.notify_one();
    thread_.join();
    if (const auto done = call("POST", "/shutdown"); !done)
        spdlog::warn("Agones: {}", one_line(done.error().message));
}

void AgonesAgent::run() {
    Instant may_warn_at = steady_now();
    for (bool is_last = false; !is_last;) {
        Result<void> done;
        try {
            done = round();
        } catch (const Json::exception& mistake) {
            done = Error{std::string("the sidecar's answer makes no sense: ") + mistake.what()};
        }
        if (!done && steady_now() >= may_warn_at) {
            may_warn_at = steady_now() + warning_interval;
            spdlog::warn("Agones: {}; trying again", one_line(done.error().message));
        }
        std::unique_lock lock(mutex_);
        is_last = stop_requested_.wait_for(lock, round_interval, [this] { return is_stopping_; });
    }
}

Result<void> AgonesAgent::round() {
    if (!service_.is_live()) return Error{"a shard is stuck, so no health is reported"};
    if (auto done = call("POST", "/health"); !done) return done;
    const auto game_server = http_call(sidecar_, {"GET", "/gameserver"});
    if (!game_server) return game_server.error();
    const Json status = Json::parse(*game_server).at("status");
    if (!knows_address_) {
        const auto addresses = public_addresses(status, service_.workers().size());
        if (!addresses) return addresses.error();
        service_.advertise(*addresses);
        knows_address_ = true;
        spdlog::info("Agones: the public address is {}", to_string(addresses->front()));
    }

    AgonesPolicy::Reading reading{state_of(status.value("state", ""))};
    if (status.value("counters", Json::object()).contains("rooms")) {
        // Only this route includes the changes that the sidecar has yet to pass on.
        const auto text = http_call(sidecar_, {"GET", rooms_path});
        if (!text) return text.error();
        const Json rooms = Json::parse(*text);
        reading.rooms = {number_at(rooms, "count"), number_at(rooms, "capacity")};
    }
    if (reading.state == State::shutting_down) service_.drain(service_.settings().drain_deadline);
    const Worker::Status shards = service_.status();
    if (!shards.accepts_tokens) return {};
    reading.running = static_cast<std::int64_t>(shards.matches);
    reading.ended = shards.matches_ended;
    reading.is_draining = service_.is_draining();
    return carry_out(policy_.decide(reading, steady_now()));
}

Result<void> AgonesAgent::carry_out(const AgonesPolicy::Steps& steps) {
    const auto change = [&](const char* key, std::int64_t value) {
        return call("PATCH", rooms_path, Json{{key, std::to_string(value)}}.dump());
    };
    if (steps.capacity) {
        if (auto changed = change("capacity", *steps.capacity); !changed) return changed;
    }
    if (steps.count_diff != 0) {
        if (auto changed = change("countDiff", steps.count_diff); !changed) return changed;
    }
    policy_.counted();

    using Move = AgonesPolicy::Steps::Move;
    if (steps.move == Move::ready) return call("POST", "/ready");
    if (steps.move == Move::allocate) return call("POST", "/allocate");
    if (steps.move == Move::shut_down) service_.drain(service_.settings().drain_deadline);
    return {};
}

Result<void> AgonesAgent::call(const char* method, const char* path, const std::string& body) const {
    const auto answer = http_call(sidecar_, {method, path, body});
    if (!answer) return answer.error();
    return {};
}

}  // namespace hantei
