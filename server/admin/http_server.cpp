// libmicrohttpd parses requests, writes responses and runs the connections' threads. Connections are accepted
// here and handed to it, because at its own limit it would close the newcomer, which may be a probe.

#include "server/admin/http_server.hpp"

#include <fmt/core.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <thread>

#include "base/os/tcp_listener.hpp"
#include "server/admin/connection_table.hpp"

namespace hantei {
namespace {

constexpr std::size_t max_body_bytes = 16 << 10, max_path_bytes = 256;
constexpr std::size_t stack_bytes = 512 << 10;
constexpr int block_bytes = 64 << 10;
/// A client that takes nothing of its response for this long is closed.
constexpr unsigned stall_s = 30;

std::string header_of(MHD_Connection* connection, const char* name) {
    const char* value = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
    return value != nullptr ? value : "";
}

bool is_indirect(MHD_Connection* connection) {
    return std::ranges::any_of(
        std::array{"Origin", "Sec-Fetch-Site", "Forwarded", "Via", "X-Forwarded-For", "X-Real-IP"},
        [&](const char* name) { return !header_of(connection, name).empty(); });
}

Result<void, HttpResponse> check(MHD_Connection* connection, const HttpRequest& request) {
    if (request.path.size() > max_path_bytes) return http_error(414, "the path is too long");
    if (!header_of(connection, "Content-Encoding").empty())
        return http_error(415, "send the body uncompressed");
    if (request.body.size() > max_body_bytes)
        return http_error(413, fmt::format("a body has at most {} bytes", max_body_bytes));
    return {};
}

HttpResponse too_busy() {
    HttpResponse refusal = http_error(503, "too many requests of this route are in progress; try again");
    refusal.headers = {{"Retry-After", "1"}};
    return refusal;
}

ssize_t read_stream(void* state, std::uint64_t position, char* buffer, std::size_t room) {
    const HttpStream& stream = *static_cast<HttpStream*>(state);
    const auto wanted = static_cast<std::size_t>(std::min<std::uint64_t>(room, stream.size - position));
    const auto count = stream.read({reinterpret_cast<std::uint8_t*>(buffer), wanted});
    return count && *count > 0 ? static_cast<ssize_t>(*count) : MHD_CONTENT_READER_END_WITH_ERROR;
}

/// Null if memory has run out.
MHD_Response* body_of(HttpResponse& response) {
    if (!response.stream)
        return MHD_create_response_from_buffer(response.body.size(), response.body.data(),
                                               MHD_RESPMEM_MUST_COPY);
    auto* stream = new HttpStream(*std::move(response.stream));
    const auto release = [](void* state) { delete static_cast<HttpStream*>(state); };
    MHD_Response* body =
        MHD_create_response_from_callback(stream->size, block_bytes, read_stream, stream, release);
    if (body == nullptr) release(stream);
    return body;
}

MHD_Result send(MHD_Connection* connection, HttpResponse response) {
    response.headers.emplace_back("Connection", "close");
    if (!response.content_type.empty()) response.headers.emplace_back("Content-Type", response.content_type);
    const std::unique_ptr<MHD_Response, void (*)(MHD_Response*)> body(body_of(response),
                                                                      MHD_destroy_response);
    if (!body) return MHD_NO;
    for (const auto& [name, value] : response.headers) {
        MHD_add_response_header(body.get(), name.c_str(), value.c_str());
    }
    return MHD_queue_response(connection, static_cast<unsigned>(response.status), body.get());
}

}  // namespace

class HttpServer::Engine {
public:
    Engine(const TcpListener& listener, std::size_t max_connections, Handlers handlers)
        : listener_(listener), handlers_(std::move(handlers)), connections_(max_connections) {
        constexpr unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD |
                                   MHD_USE_NO_LISTEN_SOCKET | MHD_USE_ITC;
        // The library counts a connection for a moment after the table has let it go, so its limit is higher.
        daemon_ =
            MHD_start_daemon(flags, 0, nullptr, nullptr, on_request, this,                             //
                             MHD_OPTION_CONNECTION_LIMIT, static_cast<unsigned>(2 * max_connections),  //
                             MHD_OPTION_CONNECTION_TIMEOUT, stall_s,                                   //
                             MHD_OPTION_THREAD_STACK_SIZE, stack_bytes,                                //
                             MHD_OPTION_NOTIFY_CONNECTION, on_connection, this,                        //
                             MHD_OPTION_NOTIFY_COMPLETED, on_completed, nullptr,                       //
                             MHD_OPTION_END);
        if (daemon_ != nullptr) acceptor_ = std::thread([this] { accept_connections(); });
    }

    ~Engine() {
        is_stopping_ = true;
        ::shutdown(listener_.descriptor, SHUT_RDWR);
        if (is_running()) {
            acceptor_.join();
            connections_.await_responses();
            MHD_stop_daemon(daemon_);
        }
        ::close(listener_.descriptor);
    }

    [[nodiscard]] bool is_running() const { return daemon_ != nullptr; }
    [[nodiscard]] const Address& address() const { return listener_.address; }

private:
    void accept_connections() {
        constexpr int sweep_interval_ms = 100;
        while (!is_stopping_) {
            connections_.end_overdue();
            pollfd waiting{listener_.descriptor, POLLIN, 0};
            if (::poll(&waiting, 1, sweep_interval_ms) > 0 && !is_stopping_ && connections_.make_room())
                accept_one();
        }
    }

    void accept_one() {
        sockaddr_storage storage{};
        auto* peer = reinterpret_cast<sockaddr*>(&storage);
        socklen_t size = sizeof storage;
        const int socket = ::accept4(listener_.descriptor, peer, &size, SOCK_CLOEXEC);
        // Back off, since the system may have run out of file descriptors.
        if (socket < 0) return std::this_thread::sleep_for(Millis(10));
        // Otherwise the kernel takes megabytes at once, and a slow download then looks stalled.
        ::setsockopt(socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &block_bytes, sizeof block_bytes);
        // The library now owns the socket, even if it fails. It reports the connection on its own thread.
        connections_.reserve();
        MHD_add_connection(daemon_, socket, peer, size);
    }

    /// The library reports a connection as closed before it closes the socket.
    static void on_connection(void* engine, MHD_Connection* connection, void** entry,
                              MHD_ConnectionNotificationCode event) {
        ConnectionTable& table = static_cast<Engine*>(engine)->connections_;
        if (event == MHD_CONNECTION_NOTIFY_STARTED) {
            *entry =
                table.add(MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
        } else if (*entry != nullptr) {
            table.remove(*static_cast<ConnectionTable::Entry*>(*entry));
        }
    }

    /// Called once for the head, once for each piece of the body, and once more when that is complete.
    static MHD_Result on_request(void* engine, MHD_Connection* connection, const char* path,
                                 const char* method, const char* /*version*/, const char* piece,
                                 std::size_t* piece_size, void** state) {
        try {
            if (*state == nullptr) {
                *state = new HttpRequest{std::string_view(method) == "HEAD" ? "GET" : method,
                                         path,
                                         "",
                                         header_of(connection, "Authorization"),
                                         header_of(connection, "Host"),
                                         is_indirect(connection)};
                return MHD_YES;
            }
            HttpRequest& request = *static_cast<HttpRequest*>(*state);
            if (*piece_size == 0)
                return send(connection, static_cast<Engine*>(engine)->answer(connection, request));
            // A body that is too long is still read to its end: closing with unread input sends a TCP reset,
            // which can discard the response.
            if (request.body.size() <= max_body_bytes) request.body.append(piece, *piece_size);
            *piece_size = 0;
            return MHD_YES;
        } catch (const std::exception&) {
            // Memory or threads have run out. That must cost only this request.
            return MHD_NO;
        }
    }

    static void on_completed(void* /*unused*/, MHD_Connection* /*connection*/, void** state,
                             MHD_RequestTerminationCode /*why*/) {
        delete static_cast<HttpRequest*>(std::exchange(*state, nullptr));
    }

    HttpResponse answer(MHD_Connection* connection, const HttpRequest& request) {
        if (const auto valid = check(connection, request); !valid) return valid.error();
        auto* entry = static_cast<ConnectionTable::Entry*>(
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context);
        const bool is_admitted =
            entry != nullptr && connections_.begin_handling(*entry, handlers_.slow_route(request));
        HttpResponse response = is_admitted ? handlers_.answer(request) : too_busy();
        if (entry != nullptr) connections_.end_handling(*entry);
        return response;
    }

    TcpListener listener_;
    Handlers handlers_;
    ConnectionTable connections_;
    MHD_Daemon* daemon_ = nullptr;
    std::atomic<bool> is_stopping_ = false;
    std::thread acceptor_;
};

Result<std::unique_ptr<HttpServer>> HttpServer::open(const Address& address, std::size_t max_connections,
                                                     Handlers handlers) {
    const auto listener = listen_tcp(address);
    if (!listener) return listener.error();
    auto engine = std::make_unique<Engine>(*listener, max_connections, std::move(handlers));
    if (!engine->is_running()) return Error{"cannot start the HTTP server"};
    return std::unique_ptr<HttpServer>(new HttpServer(std::move(engine)));
}

HttpServer::HttpServer(std::unique_ptr<Engine> engine) : engine_(std::move(engine)) {}

HttpServer::~HttpServer() = default;

const Address& HttpServer::address() const {
    return engine_->address();
}

HttpResponse http_error(int status, const std::string& message) {
    const nlohmann::json body{{"error", message}};
    return {status, "application/json",
            body.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n'};
}

}  // namespace hantei
