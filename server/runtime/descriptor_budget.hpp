#pragma once

#include <cstdint>

#include "base/core/result.hpp"

namespace hantei {

/// The shares of the process's file descriptors. Each user keeps within its own, so that neither recordings
/// nor the admin port's clients can take those that a probe or a reload needs.
struct DescriptorBudget {
    std::size_t admin_connections = 0;
    std::size_t recordings = 0;

    /// Raises the soft limit of open files to the hard one, and divides that. It fails if there are too few.
    [[nodiscard]] static Result<DescriptorBudget> claim(std::uint32_t shards);
};

}  // namespace hantei
