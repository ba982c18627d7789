#include "shared/capi/hooks.hpp"

#include <cinttypes>
#include <cstdio>

namespace hantei::capi {
namespace {

constexpr Hooks no_hooks;
thread_local const Hooks* innermost = &no_hooks;

}  // namespace

HookScope::HookScope(const Hooks& hooks) : hooks_(hooks), outer_(innermost) {
    innermost = &hooks_;
}

HookScope::~HookScope() {
    innermost = outer_;
}

const Hooks& current_hooks() {
    return *innermost;
}

void log_event(const hantei_event* event, const char* ending) {
    if (event == nullptr) return;
    const Hooks& hooks = current_hooks();
    if (hooks.log == nullptr) return;

    char line[128];
    const hantei_verdict* verdict = event->verdict;
    if (event->type == HANTEI_EVENT_CONNECTED) return hooks.log(hooks.user, HANTEI_LOG_INFO, "connected");
    if (event->type == HANTEI_EVENT_CLOCK_JUMPED)
        return hooks.log(
            hooks.user, HANTEI_LOG_WARNING,
            "now_ns jumped, and the clocks were set again; give a monotonic clock, not the time of day");
    if (event->type == HANTEI_EVENT_DISCONNECTED) {
        std::snprintf(line, sizeof(line), "disconnected: %s", ending);
    } else if (event->type == HANTEI_EVENT_VERDICTS_SKIPPED) {
        std::snprintf(line, sizeof(line), "%" PRIu64 " verdicts could not be delivered, and were skipped",
                      event->skipped);
    } else if (event->type == HANTEI_EVENT_POSE_REFUSED) {
        std::snprintf(line, sizeof(line), "a pose of entity %" PRIu32 " was refused: %s", verdict->attacker,
                      hantei_reason_name(verdict->reason));
    } else if (event->type == HANTEI_EVENT_VERDICT && verdict->outcome == HANTEI_REFUSED) {
        std::snprintf(line, sizeof(line), "attack %" PRIu64 " of player %" PRIu32 " was refused: %s",
                      verdict->number, verdict->player, hantei_reason_name(verdict->reason));
    } else {
        return;
    }
    hooks.log(hooks.user, HANTEI_LOG_WARNING, line);
}

}  // namespace hantei::capi
