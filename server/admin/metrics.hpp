#pragma once

#include "server/runtime/service.hpp"

namespace hantei {

/// Every metric in Prometheus's text format, or nothing if a shard is stuck. Shards count in plain integers,
/// and a scrape costs each shard one copy of them.
[[nodiscard]] std::optional<std::string> scrape(const Service& service);

}  // namespace hantei
