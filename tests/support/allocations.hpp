#pragma once

#include <cstddef>

namespace hantei::test {

/// How many times this thread has called operator new. Link hantei_test_allocations.
[[nodiscard]] std::size_t allocation_count();

}  // namespace hantei::test
