#pragma once

#include <algorithm>

#include "base/core/fixed_vector.hpp"

namespace hantei::live {

/// Inserts after its equals, into a list that is in rising order of `key`. A full list loses its last, so it
/// ends up with the least values, in whatever order they came.
template <typename T, std::size_t Capacity, typename Key>
void insert_ordered(FixedVector<T, Capacity>& list, const T& value, const Key& key) {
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

}  // namespace hantei::live
