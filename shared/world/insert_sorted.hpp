#pragma once

#include <functional>

#include "base/core/fixed_vector.hpp"

namespace hantei {

/// Insertion sort: adds a value, after its equals, to a list in rising order of `key`. A full list drops its
/// greatest, so it ends up with the least values whatever the order in which they came.
template <typename T, std::size_t Capacity, typename Key = std::identity>
void insert_sorted(FixedVector<T, Capacity>& list, const T& value, const Key& key = {}) {
    if (list.full()) {
        if (!(key(value) < key(list.back()))) return;
        list.pop_back();
    }
    list.push_back(value);
    T* place = &list.back();
    for (; place != list.begin() && key(value) < key(*(place - 1)); --place) {
        *place = *(place - 1);
    }
    *place = value;
}

}  // namespace hantei
