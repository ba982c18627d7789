#include "server/agones/http_client.hpp"
#include <fmt/core.h>

#include <httplib.h>

namespace hantei {

Result<std::string> http_call(const Address& server, const HttpRequest& request) {
    constexpr std::chrono::seconds timeout{2};
    constexpr std::size_t longest_quote = 200;
    httplib::Client client("http://" + to_string(server));
    client.set_connection_timeout(timeout);
    client.set_read_timeout(timeout);
    client.set_write_timeout(timeout);

    httplib::Request sent;
    sent.method = request.method;
    sent.path = request.path;
    sent.body = request.body;
    if (!sent.body.empty()) sent.set_header("Content-Type", "application/json");
    const httplib::Result answer = client.send(sent);

    const std::string what = request.method + ' ' + request.path + " at " + to_string(server);
    if (!answer) return Error{what + " got no answer"};
    if (answer->status != 200)
        return Error{
            fmt::format("{} got {}: {}", what, answer->status, answer->body.substr(0, longest_quote))};
    return answer->body;
}

}  // namespace hantei
