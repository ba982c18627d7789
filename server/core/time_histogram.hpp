#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/core/instant.hpp"

namespace hantei {

/// Counts spans of time in fixed buckets. It is a plain value: one thread adds to it, and others get copies.
struct TimeHistogram {
    static constexpr std::array<std::int64_t, 18> bounds_us{
        50,     100,    250,     500,     1'000,   2'500,   5'000,   10'000,  25'000,
        50'000, 75'000, 100'000, 150'000, 200'000, 250'000, 350'000, 500'000, 1'000'000};

    /// Of spans up to each bound and over the one before. The last has no bound.
    std::array<std::uint64_t, bounds_us.size() + 1> counts{};
    double sum_s = 0;

    void add(Nanos span) {
        const std::int64_t us = std::chrono::ceil<std::chrono::microseconds>(span).count();
        ++counts[std::lower_bound(bounds_us.begin(), bounds_us.end(), us) - bounds_us.begin()];
        sum_s += std::chrono::duration<double>(span).count();
    }

    TimeHistogram& operator+=(const TimeHistogram& other) {
        for (std::size_t i = 0; i < counts.size(); ++i) {
            counts[i] += other.counts[i];
        }
        sum_s += other.sum_s;
        return *this;
    }
};

}  // namespace hantei
