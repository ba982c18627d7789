#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "base/core/bytes.hpp"
#include "base/core/result.hpp"

namespace hantei {

struct HttpRequest {
    std::string method, path;
    std::string body;
    std::string authorization, host;
    /// True if a header shows that a web page or a proxy sent it.
    bool is_indirect = false;
};

/// A body that is read piece by piece, as the client takes it.
struct HttpStream {
    std::uint64_t size = 0;
    /// Fills the buffer with the next bytes, and says how many. It is never asked for more than `size` in
    /// all.
    std::function<Result<std::size_t>(MutableBytes)> read;
};

struct HttpResponse {
    int status = 200;
    std::string content_type;
    std::string body;
    /// In place of `body`.
    std::optional<HttpStream> stream;
    std::vector<std::pair<std::string, std::string>> headers;
};

}  // namespace hantei
