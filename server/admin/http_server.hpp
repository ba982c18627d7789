#pragma once

#include <functional>
#include <memory>
#include <thread>

#include "base/core/address.hpp"
#include "server/admin/http_message.hpp"

namespace hantei {

/// Answers one request on each connection, on a few threads of its own. Whatever a client does, it holds a
/// thread and memory only within the limits in server.cpp.
class HttpServer {
public:
    /// It is called on several threads at once. HEAD comes as GET.
    using Handler = std::function<HttpResponse(const HttpRequest&)>;

    [[nodiscard]] static Result<std::unique_ptr<HttpServer>> open(const Address& address, Handler handler);
    /// Finishes the answers that are being written, unless they are waiting for their readers.
    ~HttpServer();

    [[nodiscard]] const Address& address() const { return address_; }

private:
    class Engine;

    HttpServer(std::unique_ptr<Engine> engine, const Address& address);

    std::unique_ptr<Engine> engine_;
    Address address_;
    std::vector<std::thread> threads_;
};

/// {"error": message}.
[[nodiscard]] HttpResponse http_error(int status, const std::string& message);

}  // namespace hantei
