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
    /// If it is not empty, this file is the body, as long as it is when the answer begins.
    std::string file;
    std::vector<std::pair<std::string, std::string>> headers;
};

}  // namespace hantei
