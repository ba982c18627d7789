#pragma once

#include <functional>
#include <memory>
#include <thread>

#include "base/core/address.hpp"
#include "server/admin/http_message.hpp"

namespace hantei {

/// An HTTP server that answers one request per connection, on a fixed pool of threads. The time and memory
/// that a client can take are bounded by the limits in http_server.cpp.
class HttpServer {
public:
    /// The handler is called on several threads at once. It sees a HEAD request as GET.
    using Handler = std::function<HttpResponse(const HttpRequest&)>;

    [[nodiscard]] static Result<std::unique_ptr<HttpServer>> open(const Address& address, Handler handler);
    /// Finishes the responses in progress, except those blocked on a slow client.
    ~HttpServer();

    [[nodiscard]] const Address& address() const { return address_; }

private:
    class Engine;

    HttpServer(std::unique_ptr<Engine> engine, const Address& address);

    std::unique_ptr<Engine> engine_;
    Address address_;
    std::vector<std::thread> threads_;
};

/// A response with the JSON body {"error": message}.
[[nodiscard]] HttpResponse http_error(int status, const std::string& message);

}  // namespace hantei
