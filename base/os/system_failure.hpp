#pragma once

#include <cerrno>
#include <string>
#include <system_error>

#include "base/core/result.hpp"

namespace hantei {

/// "<what>: <the message of errno>", for the system call that has just failed.
[[nodiscard]] inline Error system_failure(const std::string& what) {
    return {what + ": " + std::generic_category().message(errno)};
}

}  // namespace hantei
