#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

namespace hantei {

/// A set of a history's bodies, one bit for each ring. It does not own its words.
class RingSet {
public:
    [[nodiscard]] static std::size_t words_for(std::size_t rings) { return (rings + 63) / 64; }

    explicit RingSet(std::span<std::uint64_t> words) : words_(words) {}

    [[nodiscard]] bool has(std::size_t ring) const { return (words_[ring / 64] >> ring % 64 & 1) != 0; }
    void add(std::size_t ring) { words_[ring / 64] |= std::uint64_t{1} << ring % 64; }
    void remove(std::size_t ring) { words_[ring / 64] &= ~(std::uint64_t{1} << ring % 64); }
    void fill(bool has_all) { std::ranges::fill(words_, has_all ? ~std::uint64_t{0} : 0); }
    void assign(const RingSet& other) { std::copy(other.words_.begin(), other.words_.end(), words_.begin()); }

private:
    std::span<std::uint64_t> words_;
};

}  // namespace hantei
