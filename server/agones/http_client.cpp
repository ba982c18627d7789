#include "server/agones/http_client.hpp"

#include <curl/curl.h>
#include <fmt/core.h>

#include <memory>

namespace hantei {
namespace {

/// Returning less than was given fails the transfer.
std::size_t append_to(char* piece, std::size_t /*one*/, std::size_t size, void* state) {
    // The largest object that Kubernetes stores is 1.5 MiB.
    constexpr std::size_t max_body_bytes = 4 << 20;
    std::string& body = *static_cast<std::string*>(state);
    if (body.size() + size > max_body_bytes) return 0;
    body.append(piece, size);
    return size;
}

}  // namespace

Result<std::string> http_call(const Address& server, const HttpRequest& request) {
    constexpr long timeout_s = 2;
    constexpr std::size_t longest_quote = 200;
    const std::string what = request.method + ' ' + request.path + " at " + to_string(server);
    // Since libcurl 7.84 this also initialises the library in a thread-safe way.
    const std::unique_ptr<CURL, void (*)(CURL*)> owner(curl_easy_init(), curl_easy_cleanup);
    const std::unique_ptr<curl_slist, void (*)(curl_slist*)> headers(
        curl_slist_append(nullptr, "Content-Type: application/json"), curl_slist_free_all);
    CURL* call = owner.get();
    if (call == nullptr) return Error{what + " could not be made"};

    std::string body;
    curl_easy_setopt(call, CURLOPT_URL, ("http://" + to_string(server) + request.path).c_str());
    curl_easy_setopt(call, CURLOPT_CUSTOMREQUEST, request.method.c_str());
    if (request.method != "GET") {
        curl_easy_setopt(call, CURLOPT_POSTFIELDS, request.body.c_str());
        curl_easy_setopt(call, CURLOPT_HTTPHEADER, headers.get());
    }
    // Every call is to this machine, so http_proxy in the environment must not apply.
    curl_easy_setopt(call, CURLOPT_PROXY, "");
    curl_easy_setopt(call, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(call, CURLOPT_TIMEOUT, timeout_s);
    curl_easy_setopt(call, CURLOPT_WRITEFUNCTION, append_to);
    curl_easy_setopt(call, CURLOPT_WRITEDATA, &body);
    if (const CURLcode failure = curl_easy_perform(call); failure != CURLE_OK)
        return Error{fmt::format("{} got no answer: {}", what, curl_easy_strerror(failure))};

    long status = 0;
    curl_easy_getinfo(call, CURLINFO_RESPONSE_CODE, &status);
    if (status != 200)
        return Error{fmt::format("{} got {}: {}", what, status, body.substr(0, longest_quote))};
    return body;
}

}  // namespace hantei
