#pragma once

#include <string>
#include <utility>
#include <vector>

namespace hantei {

struct HttpRequest {
    std::string method, path;
    std::string body;
    std::string authorization;
};

struct HttpResponse {
    int status = 200;
    std::string content_type;
    std::string body;
    /// If not empty, the path of a file to stream as the body, up to its size when the response begins.
    std::string file;
    std::vector<std::pair<std::string, std::string>> headers;
};

}  // namespace hantei
