#pragma once

#include "server/admin/http_server.hpp"
#include "server/runtime/service.hpp"

namespace hantei {

/// Serves the routes of openapi.yaml. The service must outlive the HTTP server.
[[nodiscard]] Result<std::unique_ptr<HttpServer>> open_admin(Service& service, const Address& address,
                                                             std::size_t max_connections);

/// Runs --health: succeeds if the server at this admin address answers /livez.
Result<void> probe_health(const Address& admin);

}  // namespace hantei
