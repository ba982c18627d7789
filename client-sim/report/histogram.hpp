#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>

namespace hantei::sim {

/// Quantiles of positive values, to 1 %, in memory that does not grow with their number.
class Histogram {
public:
    void add(double value) {
        ++buckets_[static_cast<int>(std::lround(std::log(std::max(value, least)) / bucket_width))];
        ++count_;
    }

    void add(const Histogram& other) {
        for (const auto& [bucket, count] : other.buckets_) {
            buckets_[bucket] += count;
        }
        count_ += other.count_;
    }

    /// Zero while it is empty.
    [[nodiscard]] double quantile(double share) const {
        double below = 0;
        for (const auto& [bucket, count] : buckets_) {
            below += static_cast<double>(count);
            if (below >= share * static_cast<double>(count_)) return std::exp(bucket * bucket_width);
        }
        return 0;
    }

private:
    static constexpr double least = 1e-6, bucket_width = 0.01;

    std::map<int, std::uint64_t> buckets_;
    std::uint64_t count_ = 0;
};

}  // namespace hantei::sim
