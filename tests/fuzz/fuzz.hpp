#pragma once

#include <vector>

#include "base/core/bytes.hpp"
#include "base/core/function_ref.hpp"
#include "base/core/instant.hpp"

namespace hantei::fuzz {

using Input = std::vector<std::uint8_t>;

// Each target defines these two.
void run(Bytes input);
/// Made by the real encoders, so that they stay valid as the formats change.
[[nodiscard]] std::vector<Input> seeds();

/// Aborts with the invariant's words unless it holds.
void expect(bool holds, const char* invariant);

/// One event of a conversation, of which an input is a list.
struct Step {
    /// Each target gives it a meaning of its own.
    std::uint8_t what = 0;
    std::uint8_t wait_ms = 0;
    Bytes bytes;
};

void append(Input& input, const Step& step);
/// Any bytes are a list of steps. Each step's bytes are a block of their own, so that ASan guards its ends.
void for_each_step(Bytes input, FunctionRef<void(const Step&)> visit);

}  // namespace hantei::fuzz
