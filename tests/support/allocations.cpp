#include "tests/support/allocations.hpp"

#include <cstdlib>
#include <new>

namespace {

thread_local std::size_t allocations = 0;
thread_local std::size_t failing_allocation = 0;

void* allocate(std::size_t size, std::size_t alignment) noexcept {
    if (++allocations == failing_allocation) return nullptr;
    return std::aligned_alloc(alignment, (size / alignment + 1) * alignment);
}

void* or_throw(void* memory) {
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}

constexpr std::size_t plain = alignof(std::max_align_t);

}  // namespace

std::size_t hantei::test::allocation_count() {
    return allocations;
}

void hantei::test::fail_allocation(std::size_t nth) {
    failing_allocation = nth == 0 ? 0 : allocations + nth;
}

// Every form is replaced, because a sanitizer supplies its own for any that is not.
// clang-format off
void* operator new(std::size_t size) { return or_throw(allocate(size, plain)); }
void* operator new[](std::size_t size) { return or_throw(allocate(size, plain)); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return allocate(size, plain); }
void* operator new[](std::size_t size, const std::nothrow_t&) noexcept { return allocate(size, plain); }
void* operator new(std::size_t size, std::align_val_t to) { return or_throw(allocate(size, std::size_t(to))); }
void* operator new[](std::size_t size, std::align_val_t to) { return or_throw(allocate(size, std::size_t(to))); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete[](void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
void operator delete[](void* memory, std::size_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete[](void* memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { std::free(memory); }
void operator delete[](void* memory, std::size_t, std::align_val_t) noexcept { std::free(memory); }
// clang-format on
