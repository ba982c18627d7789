#include "tools/cli/inputs.hpp"

#include <filesystem>

namespace hantei {

Result<void> check_not_input(const std::string& output, const std::string& input) {
    std::error_code missing;
    if (!std::filesystem::equivalent(output, input, missing)) return {};
    return Error{output + ": is also an input; give -o another name"};
}

}  // namespace hantei
