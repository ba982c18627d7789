// cpp-httplib parses requests and writes responses. Its own accept loop has no deadline for a whole request
// and an unbounded queue, so connections are accepted here and wrapped in a stream with time and size limits.

#include "server/admin/http_server.hpp"
#include <fmt/core.h>

#include <httplib.h>
#include <poll.h>
#include <nlohmann/json.hpp>

#include <fstream>

#include "base/core/number_text.hpp"
#include "base/os/clocks.hpp"

namespace hantei {
namespace {

constexpr int thread_count = 8, backlog = 128;
constexpr std::size_t max_body_bytes = 16 << 10, max_request_bytes = 32 << 10, max_path_bytes = 256;
constexpr Nanos request_time = std::chrono::seconds(3);
/// The time limits for a whole response, and for one write to a client that is not reading.
constexpr Nanos response_time = std::chrono::minutes(10), stall_time = std::chrono::seconds(5);

class Connection final : public httplib::Stream {
public:
    Connection(int socket, const std::atomic<bool>& is_stopping)
        : socket_(socket), is_stopping_(is_stopping) {}
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    /// Lingering close: closing with unread input sends a TCP reset, which can discard the response.
    ~Connection() override {
        ::shutdown(socket_, SHUT_WR);
        const Instant until = steady_now() + Millis(200);
        while (await(POLLIN, until) && ::recv(socket_, held_.data(), held_.size(), MSG_DONTWAIT) > 0) {
        }
        ::close(socket_);
    }

    [[nodiscard]] bool is_readable() const override {
        return !unread_.empty() || await(POLLIN, began_ + request_time);
    }
    [[nodiscard]] bool is_writable() const override {
        return await(POLLOUT, std::min(began_ + response_time, steady_now() + stall_time));
    }

    ssize_t read(char* into, std::size_t size) override {
        if (unread_.empty()) {
            if (received_ >= max_request_bytes || !is_readable()) return -1;
            const ssize_t count = ::recv(socket_, held_.data(), held_.size(), MSG_DONTWAIT);
            if (count <= 0) return count;
            unread_ = {held_.data(), static_cast<std::size_t>(count)};
            received_ += unread_.size();
        }
        const std::size_t count = unread_.copy(into, size);
        unread_.remove_prefix(count);
        return static_cast<ssize_t>(count);
    }

    ssize_t write(const char* from, std::size_t size) override {
        return is_writable() ? ::send(socket_, from, size, MSG_DONTWAIT | MSG_NOSIGNAL) : -1;
    }

    // No handler asks who is calling.
    void get_remote_ip_and_port(std::string&, int&) const override {}
    void get_local_ip_and_port(std::string&, int&) const override {}
    [[nodiscard]] socket_t socket() const override { return socket_; }

private:
    [[nodiscard]] bool await(short event, Instant until) const {
        constexpr int slice_ms = 50;
        pollfd wanted{socket_, event, 0};
        while (steady_now() < until) {
            if (::poll(&wanted, 1, slice_ms) > 0) return true;
            if (is_stopping_) break;
        }
        return false;
    }

    int socket_;
    const std::atomic<bool>& is_stopping_;
    Instant began_ = steady_now();
    std::array<char, 4096> held_{};
    std::string_view unread_;
    std::size_t received_ = 0;
};

/// Turns off range requests, compression and form parsing, and makes a missing Content-Length mean no body.
void simplify(httplib::Request& request) {
    request.ranges.clear();
    request.headers.erase("Accept-Encoding");
    request.headers.erase("Content-Type");
    if (!request.has_header("Content-Length")) request.set_header("Content-Length", "0");
}

Result<void, HttpResponse> check_head(const httplib::Request& request) {
    if (request.path.size() > max_path_bytes) return http_error(414, "the path is too long");
    if (request.has_header("Content-Encoding")) return http_error(415, "send the body uncompressed");
    const auto length = parse_whole(request.get_header_value("Content-Length"));
    if (!length || request.has_header("Transfer-Encoding")) return http_error(411, "give a Content-Length");
    if (*length > max_body_bytes)
        return http_error(413, fmt::format("a body has at most {} bytes", max_body_bytes));
    return {};
}

void stream_file(const std::shared_ptr<std::ifstream>& file, const std::string& type, httplib::Response& to) {
    const auto size = static_cast<std::size_t>(file->tellg());
    if (size == 0) return to.set_content("", type);
    file->seekg(0);
    to.set_content_provider(size, type, [file](std::size_t, std::size_t left, httplib::DataSink& sink) {
        std::array<char, 64 << 10> piece;
        const std::size_t count = std::min(left, piece.size());
        return file->read(piece.data(), static_cast<std::streamsize>(count)) &&
               sink.write(piece.data(), count);
    });
}

void fill(const HttpResponse& response, httplib::Response& to) {
    if (response.file.empty()) {
        if (!response.content_type.empty()) to.set_content(response.body, response.content_type);
    } else {
        const auto file = std::make_shared<std::ifstream>(response.file, std::ios::binary | std::ios::ate);
        if (!*file) return fill(http_error(404, "the file has gone"), to);
        stream_file(file, response.content_type, to);
    }
    to.status = response.status;
    for (const auto& [name, value] : response.headers) {
        to.set_header(name, value);
    }
}

}  // namespace

class HttpServer::Engine final : public httplib::Server {
public:
    explicit Engine(HttpServer::Handler handler) {
        // The library's default would let a second server share the port.
        set_socket_options([](socket_t socket) {
            const int on = 1;
            setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
        });
        set_tcp_nodelay(true);
        set_pre_routing_handler([](const httplib::Request& request, httplib::Response& response) {
            const auto valid = check_head(request);
            if (!valid) fill(valid.error(), response);
            return valid ? HandlerResponse::Unhandled : HandlerResponse::Handled;
        });
        const auto answer = [handler = std::move(handler)](const httplib::Request& request,
                                                           httplib::Response& response) {
            const std::string method = request.method == "HEAD" ? "GET" : request.method;
            fill(handler({method, request.path, request.body, request.get_header_value("Authorization")}),
                 response);
        };
        Get(".*", answer)
            .Post(".*", answer)
            .Put(".*", answer)
            .Patch(".*", answer)
            .Delete(".*", answer)
            .Options(".*", answer);
    }
    ~Engine() override { ::close(svr_sock_); }

    [[nodiscard]] Result<Address> bind(const Address& address) {
        const std::string host = split_host_and_port(to_string(address))->host;
        int port = address.port();
        if (port == 0) {
            port = bind_to_any_port(host);
        } else if (!bind_to_port(host, port)) {
            port = -1;
        }
        if (port < 0 || ::listen(svr_sock_, backlog) != 0)
            return Error{"cannot bind " + to_string(address) + ": " + std::generic_category().message(errno)};
        return address.with_port(static_cast<std::uint16_t>(port));
    }

    void serve() {
        while (!is_stopping_) {
            const int socket = ::accept(svr_sock_, nullptr, nullptr);
            if (socket < 0) {
                // Back off, since the process may have run out of file descriptors.
                std::this_thread::sleep_for(Millis(10));
                continue;
            }
            Connection connection(socket, is_stopping_);
            bool is_closed = false;
            process_request(connection, true, is_closed, simplify);
        }
    }

    void stop_serving() {
        is_stopping_ = true;
        ::shutdown(svr_sock_, SHUT_RDWR);
    }

private:
    std::atomic<bool> is_stopping_ = false;
};

Result<std::unique_ptr<HttpServer>> HttpServer::open(const Address& address, Handler handler) {
    auto engine = std::make_unique<Engine>(std::move(handler));
    const auto bound = engine->bind(address);
    if (!bound) return bound.error();
    return std::unique_ptr<HttpServer>(new HttpServer(std::move(engine), *bound));
}

HttpServer::HttpServer(std::unique_ptr<Engine> engine, const Address& address)
    : engine_(std::move(engine)), address_(address), threads_(thread_count) {
    for (std::thread& thread : threads_) {
        thread = std::thread([this] { engine_->serve(); });
    }
}

HttpServer::~HttpServer() {
    engine_->stop_serving();
    for (std::thread& thread : threads_) {
        thread.join();
    }
}

HttpResponse http_error(int status, const std::string& message) {
    const nlohmann::json body{{"error", message}};
    return {status, "application/json",
            body.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n'};
}

}  // namespace hantei
