#pragma once

#include <hantei/hantei.h>

namespace hantei::capi {

/// What a game's definition gave. Every function may be null.
struct Hooks {
    hantei_allocate_fn allocate = nullptr;
    hantei_release_fn release = nullptr;
    hantei_log_fn log = nullptr;
    void* user = nullptr;
};

/// Makes these the hooks of this thread for the length of one call, so that the core needs no allocator
/// passed to it. Scopes nest, since a callback may call another client or host.
class HookScope {
public:
    explicit HookScope(const Hooks& hooks);
    HookScope(const HookScope&) = delete;
    HookScope& operator=(const HookScope&) = delete;
    ~HookScope();

private:
    /// A copy, since the call may destroy the game.
    Hooks hooks_;
    const Hooks* outer_;
};

/// Those of the innermost scope, or else none.
[[nodiscard]] const Hooks& current_hooks();

/// Whether this library has an operator new of its own, which the allocator hook needs.
[[nodiscard]] bool has_own_heap();

/// Says in the log what happened, if it is news: a connection made or ended, or a refusal.
void log_event(const hantei_event* event, const char* ending);

}  // namespace hantei::capi
