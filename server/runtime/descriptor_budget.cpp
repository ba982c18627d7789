#include "server/runtime/descriptor_budget.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>

#include "base/os/system_failure.hpp"

namespace hantei {

Result<DescriptorBudget> DescriptorBudget::claim(std::uint32_t shards) {
    // The process needs some for its standard streams, the admin socket, reloads, pruning and Agones. A shard
    // has a socket and three for its event loop, and may begin one recording beyond the limit.
    constexpr rlim_t for_process = 32, per_shard = 5;
    // Connections take up to half as many again, for the files that slow routes read.
    constexpr rlim_t least_connections = 16, most_connections = 512, most_recordings = 1 << 17;

    rlimit limit{};
    if (::getrlimit(RLIMIT_NOFILE, &limit) != 0) return system_failure("cannot read ulimit -n");
    if (const rlimit raised{limit.rlim_max, limit.rlim_max}; ::setrlimit(RLIMIT_NOFILE, &raised) == 0)
        limit = raised;

    const rlim_t fixed = for_process + per_shard * shards, least = fixed + 2 * least_connections;
    if (limit.rlim_cur < least)
        return Error{fmt::format("ulimit -n is {}, and --threads {} needs at least {}", limit.rlim_cur,
                                 shards, least)};
    const rlim_t spare = limit.rlim_cur - fixed;
    const rlim_t connections = std::clamp(spare / 4, least_connections, most_connections);
    return DescriptorBudget{connections, std::min(spare - connections * 3 / 2, most_recordings)};
}

}  // namespace hantei
