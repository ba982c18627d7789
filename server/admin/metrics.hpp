#pragma once

#include "server/runtime/service.hpp"

namespace hantei {

/// Every metric, in Prometheus's text format, or nothing if a shard is stuck. The shards count in plain
/// integers, and pay for a scrape with one copy.
[[nodiscard]] std::optional<std::string> scrape(const Service& service);

}  // namespace hantei
