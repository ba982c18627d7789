#pragma once

#include "server/admin/http_server.hpp"
#include "server/runtime/service.hpp"

namespace hantei {

/// Serves the routes of openapi.json. The service must outlive it.
[[nodiscard]] Result<std::unique_ptr<HttpServer>> open_admin(Service& service, const Address& address);

/// Asks a server on this machine whether it is live.
Result<void> probe_health(const Address& admin);

}  // namespace hantei
