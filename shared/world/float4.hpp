#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

// Four floats at once, on the instructions that every x86-64 CPU has, and as plain loops elsewhere. Highway
// 1.0 has no SSE2 target, and at four lanes its run-time dispatch would have nothing wider to offer.
#if (defined(__SSE2__) || defined(_M_X64)) && !defined(HANTEI_PORTABLE_FLOAT4)
#define HANTEI_SSE2_FLOAT4
#include <emmintrin.h>
#endif

namespace hantei {

/// Rows of four floats in memory. A row is found by the index of its first float, which a CPU can scale as it
/// loads; a row number would cost a shift each time.
template <std::size_t Count>
struct alignas(16) Rows : std::array<float, 4 * Count> {};

using Lanes = Rows<1>;

[[nodiscard]] constexpr std::size_t row_start(std::size_t number) {
    return 4 * number;
}

#ifdef HANTEI_SSE2_FLOAT4

class Float4 {
public:
    Float4() = default;
    explicit Float4(float all) : v_(_mm_set1_ps(all)) {}
    Float4(float a, float b, float c, float d) : v_(_mm_setr_ps(a, b, c, d)) {}
    template <std::size_t Count>
    explicit Float4(const Rows<Count>& rows, std::size_t first = 0) : v_(_mm_load_ps(&rows[first])) {}
    template <std::size_t Count>
    void store(Rows<Count>& rows, std::size_t first = 0) const {
        _mm_store_ps(&rows[first], v_);
    }

    friend Float4 operator+(Float4 a, Float4 b) { return Float4(_mm_add_ps(a.v_, b.v_)); }
    friend Float4 operator-(Float4 a, Float4 b) { return Float4(_mm_sub_ps(a.v_, b.v_)); }
    friend Float4 operator*(Float4 a, Float4 b) { return Float4(_mm_mul_ps(a.v_, b.v_)); }
    friend Float4 operator/(Float4 a, Float4 b) { return Float4(_mm_div_ps(a.v_, b.v_)); }
    friend Float4 min(Float4 a, Float4 b) { return Float4(_mm_min_ps(a.v_, b.v_)); }
    friend Float4 max(Float4 a, Float4 b) { return Float4(_mm_max_ps(a.v_, b.v_)); }
    friend Float4 abs(Float4 a) { return Float4(_mm_andnot_ps(_mm_set1_ps(-0.0F), a.v_)); }
    friend Float4 with_sign_of(Float4 size, Float4 sign) {
        return Float4(_mm_or_ps(abs(size).v_, _mm_and_ps(_mm_set1_ps(-0.0F), sign.v_)));
    }
    /// One bit for each lane in which a <= b.
    friend unsigned at_most(Float4 a, Float4 b) {
        return static_cast<unsigned>(_mm_movemask_ps(_mm_cmple_ps(a.v_, b.v_)));
    }

private:
    explicit Float4(__m128 v) : v_(v) {}

    __m128 v_;
};

#else

class Float4 {
public:
    Float4() = default;
    explicit Float4(float all) : v_{{all, all, all, all}} {}
    Float4(float a, float b, float c, float d) : v_{{a, b, c, d}} {}
    template <std::size_t Count>
    explicit Float4(const Rows<Count>& rows, std::size_t first = 0) {
        std::copy_n(&rows[first], 4, v_.begin());
    }
    template <std::size_t Count>
    void store(Rows<Count>& rows, std::size_t first = 0) const {
        std::copy_n(v_.begin(), 4, &rows[first]);
    }

    friend Float4 operator+(Float4 a, Float4 b) {
        return each(a, b, [](float x, float y) { return x + y; });
    }
    friend Float4 operator-(Float4 a, Float4 b) {
        return each(a, b, [](float x, float y) { return x - y; });
    }
    friend Float4 operator*(Float4 a, Float4 b) {
        return each(a, b, [](float x, float y) { return x * y; });
    }
    friend Float4 min(Float4 a, Float4 b) {
        return each(a, b, [](float x, float y) { return x < y ? x : y; });
    }
    friend Float4 max(Float4 a, Float4 b) {
        return each(a, b, [](float x, float y) { return x > y ? x : y; });
    }
    friend Float4 operator/(Float4 a, Float4 b) {
        return each(a, b, [](float x, float y) { return x / y; });
    }
    friend Float4 with_sign_of(Float4 size, Float4 sign) {
        return each(size, sign, [](float x, float y) { return std::copysign(x, y); });
    }
    friend Float4 abs(Float4 a) { return max(a, Float4(0.0F) - a); }
    friend unsigned at_most(Float4 a, Float4 b) {
        unsigned mask = 0;
        for (unsigned lane = 0; lane < 4; ++lane) {
            mask |= static_cast<unsigned>(a.v_[lane] <= b.v_[lane]) << lane;
        }
        return mask;
    }

private:
    template <typename Operation>
    static Float4 each(Float4 a, Float4 b, Operation operation) {
        for (unsigned lane = 0; lane < 4; ++lane) {
            a.v_[lane] = operation(a.v_[lane], b.v_[lane]);
        }
        return a;
    }

    Lanes v_;
};

#endif

}  // namespace hantei
