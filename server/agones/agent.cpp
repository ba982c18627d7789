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

/// The node's addresses of one type, such as ExternalIP.
std::vector<std::string> node_addresses(const Json& status, const char* type) {
    std::vector<std::string> found;
    for (const Json& each : status.value("addresses", Json::array())) {
        if (each.value("type", "") == type) found.push_back(each.value("address", ""));
    }
    return found;
}

/// Adds port 0, for the functions that read an address.
std::string with_port(const std::string& host) {
    return host.find(':') == std::string::npos ? host + ":0" : '[' + host + "]:0";
}

/// Those of the node's IP addresses of one type that a socket of this family serves, IPv4 first.
ServerList node_ips(const Json& status, const char* type, Family socket) {
    // A node can have dozens, and a shard accepts 32 addresses in all.
    constexpr std::size_t most = 15;
    ServerList ips;
    for (const Family family : {Family::v4, Family::v6}) {
        for (const std::string& text : node_addresses(status, type)) {
            const auto ip = parse_address(with_port(text));
            if (ip && ip->family() == family && ips.size() < most) ips.push_back(*ip);
        }
        if (socket == Family::v4) break;
    }
    return ips;
}

/// The IP addresses for tokens to name. `status.address` is the last resort, since Agones puts the node's DNS
/// name there if it has one, and inside a cloud's network that name resolves to a private address.
Result<ServerList> public_ips(const Json& status, Family socket) {
    if (ServerList external = node_ips(status, "ExternalIP", socket); !external.empty()) return external;
    ServerList internal = node_ips(status, "InternalIP", socket);
    if (!internal.empty() && node_addresses(status, "ExternalDNS").empty()) {
        spdlog::warn(
            "Agones: the node has no ExternalIP that --listen serves, so tokens name its InternalIP");
        return internal;
    }
    const std::string host = status.value("address", "");
    if (host.empty()) return Error{"the game server has no address yet"};
    const auto resolved = resolve(with_port(host));
    if (!resolved) return resolved.error();
    if (resolved->family() == Family::v6 && socket == Family::v4)
        return Error{"the node's address, " + host + ", is IPv6, so --listen must be [::]:PORT"};
    return ServerList{*resolved};
}

/// Shard n has the port named hantei-n. A lone shard also takes a lone port of any name.
Result<std::vector<std::uint16_t>> shard_ports(const Json& status, std::size_t shards) {
    const Json ports = status.value("ports", Json::array());
    std::vector<std::uint16_t> numbers;
    for (std::size_t shard = 0; shard < shards; ++shard) {
        const std::string name = fmt::format("hantei-{}", shard);
        const auto port = std::find_if(ports.begin(), ports.end(), [&](const Json& each) {
            return each.value("name", "") == name || (shards == 1 && ports.size() == 1);
        });
        if (port == ports.end()) return Error{"the game server has no port named " + name};
        const std::int64_t number = number_at(*port, "port");
        if (number < 1 || number > UINT16_MAX)
            return Error{fmt::format("the port {} is {}, and must be from 1 to 65535", name, number)};
        numbers.push_back(static_cast<std::uint16_t>(number));
    }
    return numbers;
}

std::vector<ServerList> at_each_port(const ServerList& ips, const std::vector<std::uint16_t>& ports) {
    std::vector<ServerList> shards;
    for (const std::uint16_t port : ports) {
        ServerList& addresses = shards.emplace_back();
        for (const Address& ip : ips) {
            addresses.push_back(ip.with_port(port));
        }
    }
    return shards;
}

Result<void> advertise(Service& service, const Json& status) {
    const Family socket = service.settings().listen.family();
    const auto ports = shard_ports(status, service.workers().size());
    if (!ports) return ports.error();
    const auto ips = public_ips(status, socket);
    if (!ips) return ips.error();
    // A host in the same network may be given a token for the node's private address.
    service.advertise(at_each_port(*ips, *ports),
                      at_each_port(node_ips(status, "InternalIP", socket), *ports));
    spdlog::info("Agones: the public address is {}", to_string((*ips)[0].with_port(ports->front())));
    return {};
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
    const Json described = Json::parse(*game_server);
    const Json& status = described.at("status");
    if (!knows_address_) {
        if (auto advertised = advertise(service_, status); !advertised) return advertised;
        knows_address_ = true;
    }

    AgonesPolicy::Reading reading{state_of(status.value("state", ""))};
    reading.is_retiring = described.contains(Json::json_pointer("/object_meta/labels/hantei-retiring"));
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
