#include <cstdio>

#include "shared/capi/boundary.hpp"

namespace hantei::capi {
namespace {

thread_local char last_error[512];
thread_local char pending_message[448];

static_assert(HANTEI_INVALID_ARGUMENT == static_cast<int>(Failure::Code::invalid_argument) &&
              HANTEI_SYSTEM_ERROR == static_cast<int>(Failure::Code::system_error));
static_assert(HANTEI_TICK == fractions_per_tick);

}  // namespace

hantei_status report(const char* function, Failure::Code code, const char* message) {
    std::snprintf(last_error, sizeof(last_error), "%s: %s", function, message);
    using Code = Failure::Code;
    const bool is_everyday = code == Code::not_found || code == Code::not_ready || code == Code::cooling_down;
    const Hooks& hooks = current_hooks();
    if (hooks.log != nullptr && !is_everyday) hooks.log(hooks.user, HANTEI_LOG_ERROR, last_error);
    return static_cast<hantei_status>(code);
}

Failure failure_of(Failure::Code code, const char* message) {
    std::snprintf(pending_message, sizeof(pending_message), "%s", message);
    return {code, pending_message};
}

}  // namespace hantei::capi

const char* hantei_last_error() {
    return hantei::capi::last_error;
}

const char* hantei_version() {
    return HANTEI_VERSION;
}
