#pragma once

#include "base/core/address.hpp"
#include "server/admin/http_message.hpp"

namespace hantei {

/// Sends one HTTP request, with a JSON body or none, and returns the response body. It times out after two
/// seconds. Any status but 200 is an error.
[[nodiscard]] Result<std::string> http_call(const Address& server, const HttpRequest& request);

}  // namespace hantei
