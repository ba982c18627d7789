#pragma once

// clang-format off
#include "shared/history/highway_options.hpp"
#include <hwy/targets.h>
// clang-format on

namespace hantei::test {

/// Makes Highway choose one instruction set for as long as it lives.
struct OnlyTarget {
    explicit OnlyTarget(std::int64_t target) { hwy::SetSupportedTargetsForTest(target); }
    OnlyTarget(const OnlyTarget&) = delete;
    ~OnlyTarget() { hwy::SetSupportedTargetsForTest(0); }
};

}  // namespace hantei::test
