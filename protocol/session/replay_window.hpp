#pragma once

#include <bitset>
#include <cstdint>

#include "base/core/result.hpp"
#include "protocol/session/drop.hpp"

namespace hantei {

/// Remembers which of the latest sequence numbers have arrived. It only ever subtracts the smaller number
/// from the larger, so it is right up to 2^64 - 1.
class ReplayWindow {
public:
    static constexpr std::size_t size = 256;

    /// Why this sequence cannot be accepted, if it cannot.
    Result<void, Drop> check(std::uint64_t sequence) const {
        if (sequence > newest_) return {};
        const std::uint64_t age = newest_ - sequence;
        if (age >= size) return Drop::too_old;
        if (seen_by_age_[static_cast<std::size_t>(age)]) return Drop::replayed;
        return {};
    }

    /// Only for a packet that has authenticated: a forged sequence would shut out every honest one.
    void accept(std::uint64_t sequence) {
        if (sequence > newest_) {
            const std::uint64_t step = sequence - newest_;
            seen_by_age_ <<= step < size ? static_cast<std::size_t>(step) : size;
            newest_ = sequence;
        }
        const std::uint64_t age = newest_ - sequence;
        if (age < size) seen_by_age_[static_cast<std::size_t>(age)] = true;
    }

private:
    std::uint64_t newest_ = 0;
    std::bitset<size> seen_by_age_;
};

}  // namespace hantei
