#include "server/admin/admin.hpp"

#include <sodium.h>
#include <strings.h>

#include "server/admin/call.hpp"
#include "server/admin/metrics.hpp"
#include "server/agones/http_client.hpp"

namespace hantei {
namespace admin {
namespace {

HttpResponse probe_response(bool is_good, const char* otherwise) {
    return {is_good ? 200 : 503, "text/plain", std::string(is_good ? "ok" : otherwise) + '\n'};
}

HttpResponse livez(const Call& call) {
    return probe_response(call.service.is_live(), "stuck");
}

HttpResponse readyz(const Call& call) {
    const Service& service = call.service;
    const char* why_not = service.has_started() ? "refusing tokens" : "starting";
    if (!service.is_live()) why_not = "stuck";
    if (service.is_draining()) why_not = "draining";
    return probe_response(service.is_ready(), why_not);
}

HttpResponse metrics(const Call& call) {
    const auto text = scrape(call.service);
    return text ? HttpResponse{200, "text/plain; version=0.0.4", *text} : shard_is_stuck();
}

HttpResponse reload(const Call& call) {
    // Loading a game may need more stack than a connection's thread has.
    const auto done = std::async(std::launch::async, [&] { return call.service.reload(); }).get();
    if (!done) return http_error(409, done.error().message);
    return list_games(call);
}

HttpResponse drain(const Call& call) {
    constexpr std::uint64_t unset = UINT64_MAX, week_s = 604'800;
    std::uint64_t deadline_s = unset;
    Fields fields(call.body);
    fields.read("deadline_s", deadline_s, 0, week_s);
    if (const auto done = fields.finish(); !done) return http_error(400, done.error().message);
    call.service.drain(deadline_s == unset ? call.service.settings().drain_deadline
                                           : std::chrono::seconds(deadline_s));
    return json_response({{"matches", call.service.status().matches}}, 202);
}

struct Route {
    std::string_view method, path;
    HttpResponse (*answer)(const Call&);
    /// It may wait long for a disk or its client.
    bool is_slow = false;

    /// If `given` matches this route, returns its path parameter, which is empty in a route without one.
    [[nodiscard]] std::optional<std::string> fit(std::string_view given) const {
        const std::size_t brace = path.find('{');
        if (brace == std::string_view::npos)
            return given == path ? std::optional<std::string>("") : std::nullopt;
        if (given.size() <= brace || !given.starts_with(path.substr(0, brace))) return std::nullopt;
        return std::string(given.substr(brace));
    }
};

constexpr Route routes[] = {
    {"GET", "/livez", livez},
    {"GET", "/readyz", readyz},
    {"GET", "/metrics", metrics},
    {"POST", "/v1/tokens", mint},
    {"GET", "/v1/matches", list_matches},
    {"GET", "/v1/matches/{match}", show_match},
    {"DELETE", "/v1/matches/{match}", end_match},
    {"GET", "/v1/games", list_games},
    {"GET", "/v1/games/{hash}", download_game, true},
    {"GET", "/v1/recordings", list_recordings, true},
    {"GET", "/v1/recordings/{name}", download_recording, true},
    {"POST", "/v1/reload", reload, true},
    {"POST", "/v1/drain", drain},
};

/// Only with --dev.
constexpr Route dev_token_route{"GET", "/dev/token/{holder}", mint_for_dev};

/// With --dev, in place of the admin token. A web page or a proxy on this machine can reach loopback too. The
/// check of the Host header stops a page whose own name resolves there (DNS rebinding).
Result<void, HttpResponse> require_local(const HttpRequest& request) {
    const auto address = parse_address(request.host);
    const bool names_loopback = address ? address->is_loopback() : request.host.starts_with("localhost:");
    if (names_loopback && !request.is_indirect) return {};
    return http_error(403, "--dev answers no web page or proxy; ask for 127.0.0.1:PORT from this machine");
}

Result<void, HttpResponse> authorize(const Service& service, const HttpRequest& request) {
    if (service.settings().is_dev) return require_local(request);
    const std::string& authorization = request.authorization;
    const std::string token = service.credentials().admin_token;
    if (token.empty()) return http_error(403, "/v1 is closed; start the server with --admin-token-file");
    constexpr std::string_view scheme = "Bearer ";
    if (authorization.size() == scheme.size() + token.size() &&
        strncasecmp(authorization.c_str(), scheme.data(), scheme.size()) == 0 &&
        sodium_memcmp(authorization.data() + scheme.size(), token.data(), token.size()) == 0)
        return {};
    HttpResponse refusal = http_error(401, "give the admin token, as Authorization: Bearer TOKEN");
    refusal.headers = {{"WWW-Authenticate", "Bearer"}};
    return refusal;
}

HttpResponse no_such_route() {
    Json body{{"error", "there is no such route"}};
    for (const Route& route : routes) {
        body["routes"].push_back(std::string(route.method) + ' ' + std::string(route.path));
    }
    return json_response(body, 404);
}

HttpResponse answer(Service& service, const HttpRequest& request) {
    const auto holder = dev_token_route.fit(request.path);
    if (holder && !service.settings().is_dev)
        return http_error(404, "/dev is closed; start the server with --dev");
    if (holder || request.path.starts_with("/v1/")) {
        if (const auto authorized = authorize(service, request); !authorized) return authorized.error();
    }
    if (holder && request.method == dev_token_route.method)
        return dev_token_route.answer({service, *holder, ""});
    std::string allowed;
    for (const Route& route : routes) {
        const auto id = route.fit(request.path);
        if (!id) continue;
        if (route.method == request.method) return route.answer({service, *id, request.body});
        allowed.append(allowed.empty() ? "" : ", ").append(route.method);
    }
    if (allowed.empty()) return no_such_route();
    HttpResponse refusal = http_error(405, "this route takes " + allowed);
    refusal.headers = {{"Allow", allowed}};
    return refusal;
}

/// A request that is not authorised is answered at once, so it must not count against a slow route's limit.
std::string_view slow_route(const Service& service, const HttpRequest& request) {
    for (const Route& route : routes) {
        if (route.is_slow && route.method == request.method && route.fit(request.path) &&
            authorize(service, request))
            return route.path;
    }
    return {};
}

}  // namespace
}  // namespace admin

Result<std::unique_ptr<HttpServer>> open_admin(Service& service, const Address& address,
                                               std::size_t max_connections) {
    return HttpServer::open(
        address, max_connections,
        {.answer = [&service](const HttpRequest& request) { return admin::answer(service, request); },
         .slow_route =
             [&service](const HttpRequest& request) { return admin::slow_route(service, request); }});
}

Result<void> probe_health(const Address& admin) {
    const auto answer = http_call(admin.is_any() ? Address::loopback(admin.family(), admin.port()) : admin,
                                  {"GET", "/livez"});
    if (!answer) return answer.error();
    return {};
}

}  // namespace hantei
