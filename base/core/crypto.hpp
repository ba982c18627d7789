#pragma once

#include <array>
#include <cstdint>

#include "base/core/bytes.hpp"

namespace hantei {

/// Prepares libsodium. Safe to call any number of times, from any thread.
void ensure_crypto();

/// Fills `out` from the operating system's generator. Code without I/O is given a `Random` instead.
void system_random(MutableBytes out);

/// A cryptographic generator that a seed reproduces.
class Random {
public:
    using Seed = std::array<std::uint8_t, 32>;

    explicit Random(const Seed& seed);
    /// Seeds it for a test or a simulation. 64 bits are too few for a real key.
    explicit Random(std::uint64_t seed);
    [[nodiscard]] static Random from_system();

    void fill(MutableBytes out);
    [[nodiscard]] std::uint64_t next();
    /// Another generator, whose output says nothing of this one's.
    [[nodiscard]] Random split();

private:
    Seed seed_{};
    std::uint64_t draws_ = 0;
};

}  // namespace hantei
