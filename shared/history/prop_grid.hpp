#pragma once

#include <array>
#include <vector>

#include "base/core/function_ref.hpp"
#include "shared/history/cull.hpp"

namespace hantei {

/// The broad phase for props: a hierarchical loose grid on the ground plane. Each prop is in the one cell
/// that holds the centre of its bounding box, on the finest level whose cells are at least as wide as that
/// box.
class PropGrid {
public:
    /// `capacity` is at most 65,535 slots.
    explicit PropGrid(std::size_t capacity);

    /// Adds the slot, or moves it.
    void place(std::uint16_t slot, const AlignedBox& bounds);
    void remove(std::uint16_t slot);
    void clear();

    /// Visits, once each and mostly nearest first, the slots whose bounds the beam touches within
    /// `horizon_m`, and perhaps others. `visit` may lower `horizon_m`.
    void for_each_along(const Beam& beam, const double& horizon_m,
                        FunctionRef<void(std::uint16_t)> visit) const;

private:
    static constexpr std::uint16_t no_slot = UINT16_MAX;
    static constexpr std::uint8_t no_level = UINT8_MAX;

    struct Entry {
        /// In metres, rounded outward.
        Triple min{}, max{};
        std::array<std::int16_t, 2> cell{};
        /// The next slot in the same bucket.
        std::uint16_t next = no_slot;
        std::uint8_t level = no_level;
    };

    /// Its bounds and `half_width_m` cover every entry that it has had since it was last empty.
    struct Level {
        std::size_t entries = 0;
        Triple min{}, max{};
        double half_width_m = 0;
    };

    class Probe;

    [[nodiscard]] std::size_t bucket_of(std::int32_t x, std::int32_t z) const {
        return static_cast<std::size_t>((z & mask_) << shift_ | (x & mask_));
    }
    void walk(const Probe& probe, std::uint8_t level, const double& horizon_m,
              FunctionRef<void(std::uint16_t)> visit) const;

    /// The buckets are a square of side 2^`shift_`, which wraps, and which all levels share.
    int shift_;
    std::int32_t mask_;
    std::vector<std::uint16_t> buckets_;
    std::vector<Entry> entries_;
    std::array<Level, 9> levels_{};
    /// One bit for each level that has entries.
    unsigned used_levels_ = 0;
};

}  // namespace hantei
