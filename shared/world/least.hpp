#pragma once

#include <algorithm>
#include <cstddef>

#include "base/core/fixed_vector.hpp"

namespace hantei {

/// Adds a value to a sorted list. A full list drops its greatest, so what it ends up holding does not depend
/// on the order in which values arrive.
template <typename T, std::size_t Capacity>
void keep_least(FixedVector<T, Capacity>& sorted, const T& value) {
    if (sorted.full()) {
        if (!(value < sorted.back())) return;
        sorted.pop_back();
    }
    T* const place = std::upper_bound(sorted.begin(), sorted.end(), value);
    sorted.push_back(value);
    std::copy_backward(place, sorted.end() - 1, sorted.end());
    *place = value;
}

}  // namespace hantei
