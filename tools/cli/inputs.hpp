#pragma once

#include <string>

#include "base/core/result.hpp"

namespace hantei {

/// Refuses an output that would replace one of the command's own inputs.
Result<void> check_not_input(const std::string& output, const std::string& input);

}  // namespace hantei
