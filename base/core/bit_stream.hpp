#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "base/core/bytes.hpp"

// Bits are packed from the lowest of each byte up, and a number's lowest bit comes first.

namespace hantei {

static_assert(std::endian::native == std::endian::little);

/// Maps 0, -1, 1, -2 ... to 0, 1, 2, 3 ...
[[nodiscard]] constexpr std::uint64_t zigzag(std::int64_t value) {
    return static_cast<std::uint64_t>(value) << 1 ^ static_cast<std::uint64_t>(value >> 63);
}

[[nodiscard]] constexpr std::int64_t unzigzag(std::uint64_t value) {
    return static_cast<std::int64_t>(value >> 1) ^ -static_cast<std::int64_t>(value & 1);
}

/// The most bits that one call writes or reads as a plain number.
inline constexpr int max_bits_at_once = 56;

/// Appends bits to memory that it does not own. The caller sees to it that 8 bytes always stay spare.
class BitWriter {
public:
    explicit BitWriter(std::uint8_t* memory) : memory_(memory) {}

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t size_bytes() const { return (size_ + 7) / 8; }
    /// The last byte is filled with zeros.
    [[nodiscard]] Bytes bytes() const { return {memory_, size_bytes()}; }

    /// `value` must fit `count` bits.
    void write(std::uint64_t value, int count) {
        const auto used = static_cast<int>(size_ % 8);
        const std::uint64_t word = open_byte_ | value << used;
        std::memcpy(memory_ + size_ / 8, &word, sizeof(word));
        open_byte_ = word >> ((used + count) & ~7);
        size_ += static_cast<std::size_t>(count);
    }
    /// Returns the flag.
    bool flag(bool is_set) {
        write(is_set ? 1 : 0, 1);
        return is_set;
    }
    /// An Exp-Golomb code, for a value below 2^63. If `value` + 2^`order` has n bits below its highest, that
    /// is n - `order` zeros, a one, and those n bits.
    void code(std::uint64_t value, int order) {
        const std::uint64_t biased = value + (std::uint64_t{1} << order);
        const int width = 63 - std::countl_zero(biased), zeros = width - order;
        const std::uint64_t low = biased ^ std::uint64_t{1} << width;
        if (zeros + width < max_bits_at_once) return write((low << 1 | 1) << zeros, zeros + width + 1);
        write_long(std::uint64_t{1} << zeros, zeros + 1);
        write_long(low, width);
    }
    void signed_code(std::int64_t value, int order) { code(zigzag(value), order); }
    /// The same bits as three calls of `code`, with orders up to 16. Each write waits for the one before, so
    /// they go as one if they fit.
    void three_codes(const std::array<std::uint16_t, 3>& values, const std::array<int, 3>& orders) {
        const auto code_of = [&](std::size_t i) {
            const std::uint64_t biased = values[i] + (std::uint64_t{1} << orders[i]);
            const int width = 63 - std::countl_zero(biased), zeros = width - orders[i];
            return std::pair(((biased ^ std::uint64_t{1} << width) << 1 | 1) << zeros, zeros + width + 1);
        };
        const auto [x, x_size] = code_of(0);
        const auto [y, y_size] = code_of(1);
        const auto [z, z_size] = code_of(2);
        if (x_size + y_size + z_size <= max_bits_at_once) [[likely]]
            return write(x | (y | z << y_size) << x_size, x_size + y_size + z_size);
        write(x, x_size);
        write(y, y_size);
        write(z, z_size);
    }
    /// Takes `count` bits from `from`, which must have 8 bytes to spare after them.
    void append(const std::uint8_t* from, std::size_t count) {
        for (; count > 0; from += max_bits_at_once / 8) {
            const std::size_t taken = std::min<std::size_t>(count, max_bits_at_once);
            std::uint64_t word = 0;
            std::memcpy(&word, from, sizeof(word));
            write(word & ((std::uint64_t{1} << taken) - 1), static_cast<int>(taken));
            count -= taken;
        }
    }
    /// Goes back to an earlier size.
    void truncate(std::size_t size) {
        size_ = size;
        open_byte_ = size % 8 == 0 ? 0 : memory_[size / 8] & ((1U << size % 8) - 1);
        write(0, 0);
    }

private:
    void write_long(std::uint64_t value, int count) {
        write(value & UINT32_MAX, std::min(count, 32));
        write(value >> 32, std::max(count - 32, 0));
    }

    std::uint8_t* memory_;
    std::size_t size_ = 0;
    /// The bits so far of the byte that is not full.
    std::uint64_t open_byte_ = 0;
};

/// Reads what a `BitWriter` wrote, from bytes that may be anything. After a fault it gives zeros.
class BitReader {
public:
    explicit BitReader(Bytes bytes) : bytes_(bytes) {}

    /// False once a read has passed the end, or a value has been out of range.
    [[nodiscard]] bool is_sound() const { return next_ <= 8 * bytes_.size(); }
    /// Returns whether all is still sound.
    bool require(bool holds) {
        if (!holds) next_ = 8 * bytes_.size() + 1;
        return is_sound();
    }

    std::uint64_t read(int count) {
        const std::uint64_t value = peek() & ((std::uint64_t{1} << count) - 1);
        next_ += static_cast<std::size_t>(count);
        return value;
    }
    bool flag() { return read(1) != 0; }
    std::uint64_t code(int order) {
        const std::uint64_t word = peek();
        int zeros = std::countr_zero(word);
        if (const int width = zeros + order; zeros + width < max_bits_at_once) {
            next_ += static_cast<std::size_t>(zeros + width + 1);
            const std::uint64_t top = std::uint64_t{1} << width;
            return (word >> (zeros + 1) & (top - 1)) + top - (std::uint64_t{1} << order);
        }
        for (zeros = 0; !flag(); ++zeros) {
            if (!require(zeros + order < 63)) return 0;
        }
        const int width = zeros + order;
        const std::uint64_t low = read(std::min(width, 32));
        return (low | read(std::max(width - 32, 0)) << 32) + (std::uint64_t{1} << width) -
               (std::uint64_t{1} << order);
    }
    /// The same as three calls of `code`, with orders up to 16, but mostly from one load.
    std::array<std::uint64_t, 3> three_codes(const std::array<int, 3>& orders) {
        // A code with this many zeros is too long for the three to fit, and no shift below overflows.
        constexpr int most_zeros = 28;
        std::uint64_t word = peek();
        int size = 0;
        const auto take = [&](int order) {
            const int zeros = std::countr_zero(word | std::uint64_t{1} << most_zeros), width = zeros + order;
            const std::uint64_t top = std::uint64_t{1} << width, rest = word >> (zeros + 1);
            word = rest >> width;
            size += zeros + width + 1;
            return (rest & (top - 1)) + top - (std::uint64_t{1} << order);
        };
        const std::array values{take(orders[0]), take(orders[1]), take(orders[2])};
        if (size > max_bits_at_once) [[unlikely]]
            return {code(orders[0]), code(orders[1]), code(orders[2])};
        next_ += static_cast<std::size_t>(size);
        return values;
    }
    /// A code that must not be above `most`.
    template <typename Integer>
    Integer code_up_to(Integer most, int order) {
        const std::uint64_t value = code(order);
        return require(value <= static_cast<std::uint64_t>(most)) ? static_cast<Integer>(value) : Integer{};
    }
    /// A signed code whose magnitude must not be above `most`.
    std::int64_t signed_code(std::int64_t most, int order) {
        return unzigzag(code_up_to(zigzag(most), order));
    }

private:
    /// At least the next `max_bits_at_once` bits.
    [[nodiscard]] std::uint64_t peek() const {
        const std::size_t at = next_ / 8;
        std::uint64_t word = 0;
        if (at + sizeof(word) <= bytes_.size()) {
            std::memcpy(&word, &bytes_[at], sizeof(word));
        } else if (at < bytes_.size()) {
            std::memcpy(&word, &bytes_[at], bytes_.size() - at);
        }
        return word >> next_ % 8;
    }

    Bytes bytes_;
    std::size_t next_ = 0;
};

}  // namespace hantei
