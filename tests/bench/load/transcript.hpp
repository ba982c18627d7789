#pragma once

#include <vector>

#include "base/core/instant.hpp"

namespace hantei::bench {

/// Who sent how much when, between a load and its server. It holds no bytes.
struct Transcript {
    /// One datagram from the server.
    struct Answer {
        std::uint32_t peer;
        std::uint16_t size;
    };
    /// One datagram to the server, and what left it before the next came.
    struct Exchange {
        Nanos at;
        std::uint32_t peer;
        std::uint16_t size;
        /// Both are set in the last datagram of a frame only.
        bool ends_frame = false, has_attack = false;
        /// Of `answers`.
        std::uint32_t first_answer = 0, end_answer = 0;
    };

    std::size_t peers = 0;
    std::vector<Exchange> exchanges;
    std::vector<Answer> answers;
};

}  // namespace hantei::bench
