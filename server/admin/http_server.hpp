#pragma once

#include <memory>

#include "base/core/address.hpp"
#include "server/admin/http_message.hpp"

namespace hantei {

/// An HTTP server that answers one request per connection, each on a thread of its own, so that no request
/// waits for another. At its limit of connections it closes the longest idle to admit a new one.
class HttpServer {
public:
    /// Both are called on several threads at once, and see a HEAD request as GET.
    struct Handlers {
        std::function<HttpResponse(const HttpRequest&)> answer;
        /// Names the route of a request that may wait long for a disk or its client, and is empty for any
        /// other. Such a request is never closed for a newcomer. Instead each slow route is limited to an
        /// eighth of the connections, beyond which it gets 503. The name must outlive the server.
        std::function<std::string_view(const HttpRequest&)> slow_route;
    };

    [[nodiscard]] static Result<std::unique_ptr<HttpServer>> open(const Address& address,
                                                                  std::size_t max_connections,
                                                                  Handlers handlers);
    /// Gives the responses in progress half a second to finish, and waits for the handlers to return.
    ~HttpServer();

    [[nodiscard]] const Address& address() const;

private:
    class Engine;

    explicit HttpServer(std::unique_ptr<Engine> engine);

    std::unique_ptr<Engine> engine_;
};

/// A response with the JSON body {"error": message}.
[[nodiscard]] HttpResponse http_error(int status, const std::string& message);

}  // namespace hantei
