#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstdint>

#include "base/core/bytes.hpp"

namespace hantei {

/// Opens a token and a request, and is authenticated with everything that is encrypted.
inline constexpr std::array<std::uint8_t, 13> netcode_version{"NETCODE 1.02"};

/// Writes the little-endian fields of a fixed layout. The caller's buffer holds the layout's longest form.
class FieldWriter {
public:
    explicit FieldWriter(MutableBytes out) : out_(out) {}

    template <std::unsigned_integral T>
    void put(T value) {
        store_little_endian(take(sizeof(T)).data(), value);
    }
    void put(Bytes bytes) { std::copy(bytes.begin(), bytes.end(), take(bytes.size()).begin()); }

private:
    MutableBytes take(std::size_t count) {
        const MutableBytes field = out_.first(count);
        out_ = out_.subspan(count);
        return field;
    }

    MutableBytes out_;
};

/// The reverse of `FieldWriter`. The caller has checked that the input holds the layout's longest form.
class FieldReader {
public:
    explicit FieldReader(Bytes in) : in_(in) {}

    template <std::unsigned_integral T>
    [[nodiscard]] T get() {
        return load_little_endian<T>(take(sizeof(T)).data());
    }
    void fill(MutableBytes out) { std::copy_n(take(out.size()).begin(), out.size(), out.begin()); }
    [[nodiscard]] bool matches(Bytes expected) {
        return std::equal(expected.begin(), expected.end(), take(expected.size()).begin());
    }

private:
    Bytes take(std::size_t count) {
        const Bytes field = in_.first(count);
        in_ = in_.subspan(count);
        return field;
    }

    Bytes in_;
};

}  // namespace hantei
