#pragma once

#include <cstddef>

namespace hantei::test {

/// How many times this thread has called operator new. Link hantei_test_allocations.
[[nodiscard]] std::size_t allocation_count();
/// This thread's `nth` allocation from now finds no memory. With 0, none fails.
void fail_allocation(std::size_t nth);

}  // namespace hantei::test
