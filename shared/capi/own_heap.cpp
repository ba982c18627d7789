// The shared library's operator new, which takes memory from the current call's allocator hook.
//
// This is sound because the library holds a private copy of the C++ runtime and exports neither: no block is
// made on one side of its boundary and deleted on the other.

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <new>

#include "shared/capi/hooks.hpp"

namespace hantei::capi {
namespace {

/// Lies just before each object, so that deleting it needs no scope.
struct Receipt {
    void* block;
    std::size_t size;
    hantei_release_fn release;
    void* user;
};

constexpr std::size_t plain = __STDCPP_DEFAULT_NEW_ALIGNMENT__;

void* allocate(std::size_t size, std::size_t alignment) noexcept {
    // Aligning here spares the hook from promising any alignment.
    alignment = std::max(alignment, plain);
    std::size_t room = size + alignment - 1;
    const std::size_t total = room + sizeof(Receipt);
    if (total < size) return nullptr;

    const Hooks& hooks = current_hooks();
    void* block = hooks.allocate != nullptr ? hooks.allocate(hooks.user, total) : std::malloc(total);
    if (block == nullptr) return nullptr;
    void* object = static_cast<std::byte*>(block) + sizeof(Receipt);
    std::align(alignment, size, object, room);
    new (static_cast<Receipt*>(object) - 1) Receipt{block, total, hooks.release, hooks.user};
    return object;
}

void release(void* object) noexcept {
    if (object == nullptr) return;
    const Receipt receipt = static_cast<const Receipt*>(object)[-1];
    if (receipt.release == nullptr) return std::free(receipt.block);
    receipt.release(receipt.user, receipt.block, receipt.size);
}

void* or_throw(void* object) {
    if (object == nullptr) throw std::bad_alloc();
    return object;
}

}  // namespace

bool has_own_heap() {
    return true;
}

}  // namespace hantei::capi

using hantei::capi::allocate, hantei::capi::or_throw, hantei::capi::plain, hantei::capi::release;
using std::align_val_t, std::nothrow_t, std::size_t;

// Every form is defined, because a sanitizer supplies its own for any that is not.
// clang-format off
void* operator new(size_t size) { return or_throw(allocate(size, plain)); }
void* operator new[](size_t size) { return or_throw(allocate(size, plain)); }
void* operator new(size_t size, align_val_t to) { return or_throw(allocate(size, size_t(to))); }
void* operator new[](size_t size, align_val_t to) { return or_throw(allocate(size, size_t(to))); }
void* operator new(size_t size, const nothrow_t&) noexcept { return allocate(size, plain); }
void* operator new[](size_t size, const nothrow_t&) noexcept { return allocate(size, plain); }
void* operator new(size_t size, align_val_t to, const nothrow_t&) noexcept { return allocate(size, size_t(to)); }
void* operator new[](size_t size, align_val_t to, const nothrow_t&) noexcept { return allocate(size, size_t(to)); }
void operator delete(void* object) noexcept { release(object); }
void operator delete[](void* object) noexcept { release(object); }
void operator delete(void* object, size_t) noexcept { release(object); }
void operator delete[](void* object, size_t) noexcept { release(object); }
void operator delete(void* object, align_val_t) noexcept { release(object); }
void operator delete[](void* object, align_val_t) noexcept { release(object); }
void operator delete(void* object, size_t, align_val_t) noexcept { release(object); }
void operator delete[](void* object, size_t, align_val_t) noexcept { release(object); }
void operator delete(void* object, const nothrow_t&) noexcept { release(object); }
void operator delete[](void* object, const nothrow_t&) noexcept { release(object); }
void operator delete(void* object, align_val_t, const nothrow_t&) noexcept { release(object); }
void operator delete[](void* object, align_val_t, const nothrow_t&) noexcept { release(object); }
// clang-format on
