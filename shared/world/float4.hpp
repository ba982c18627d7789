#pragma once

#include <array>

// Four floats at once, on the instructions that every x86-64 CPU has, and as plain loops elsewhere. Highway
// 1.0 has no SSE2 target, and at four lanes its run-time dispatch would have nothing wider to offer.
#if (defined(__SSE2__) || defined(_M_X64)) && !defined(HANTEI_PORTABLE_FLOAT4)
#define HANTEI_SSE2_FLOAT4
#include <emmintrin.h>
#endif

namespace hantei {

/// Four floats in memory.
struct alignas(16) Lanes : std::array<float, 4> {};

#ifdef HANTEI_SSE2_FLOAT4

class Float4 {
public:
    Float4() = default;
    explicit Float4(float all) : v_(_mm_set1_ps(all)) {}
    explicit Float4(const Lanes& lanes) : v_(_mm_load_ps(lanes.data())) {}
    void store(Lanes& lanes) const { _mm_store_ps(lanes.data(), v_); }

    friend Float4 operator+(Float4 a, Float4 b) { return Float4(_mm_add_ps(a.v_, b.v_)); }
    friend Float4 operator-(Float4 a, Float4 b) { return Float4(_mm_sub_ps(a.v_, b.v_)); }
    friend Float4 operator*(Float4 a, Float4 b) { return Float4(_mm_mul_ps(a.v_, b.v_)); }
    friend Float4 min(Float4 a, Float4 b) { return Float4(_mm_min_ps(a.v_, b.v_)); }
    friend Float4 max(Float4 a, Float4 b) { return Float4(_mm_max_ps(a.v_, b.v_)); }
    friend Float4 abs(Float4 a) { return Float4(_mm_andnot_ps(_mm_set1_ps(-0.0F), a.v_)); }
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
    explicit Float4(const Lanes& lanes) : v_(lanes) {}
    void store(Lanes& lanes) const { lanes = v_; }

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
