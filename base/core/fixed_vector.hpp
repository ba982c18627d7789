#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <new>
#include <type_traits>

namespace hantei {

/// A vector that holds its elements inline and never allocates. Making or copying one costs only the
/// elements in use, whatever the capacity.
template <typename T, std::size_t Capacity>
class FixedVector {
    static_assert(std::is_trivially_destructible_v<T>);

public:
    using value_type = T;

    FixedVector() {}  // Not defaulted: value-initialisation would zero the whole storage.
    FixedVector(std::initializer_list<T> values) {
        for (const T& value : values) {
            push_back(value);
        }
    }
    FixedVector(const FixedVector& other) { *this = other; }
    FixedVector& operator=(const FixedVector& other) {
        if (this == &other) return *this;
        size_ = other.size_;
        std::uninitialized_copy_n(other.data(), std::min(size_, Capacity), data());
        return *this;
    }

    /// Returns false, and changes nothing, when full.
    bool push_back(const T& value) {
        if (full()) return false;
        new (storage_ + size_++ * sizeof(T)) T(value);
        return true;
    }
    /// `append` and `assign` take as many of the values as fit.
    void append(const T* values, std::size_t count) {
        count = std::min(count, Capacity - size_);
        std::uninitialized_copy_n(values, count, end());
        size_ += count;
    }
    void assign(const T* values, std::size_t count) {
        clear();
        append(values, count);
    }
    void pop_back() { --size_; }
    void erase(const T* position) {
        T* at = begin() + (position - begin());
        std::copy(at + 1, end(), at);
        --size_;
    }
    /// Keeps at most the first `count` elements.
    void truncate(std::size_t count) { size_ = std::min(size_, count); }
    void clear() { size_ = 0; }

    [[nodiscard]] static constexpr std::size_t capacity() { return Capacity; }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] bool full() const { return size_ == Capacity; }

    T* data() { return reinterpret_cast<T*>(storage_); }
    const T* data() const { return reinterpret_cast<const T*>(storage_); }
    T* begin() { return data(); }
    const T* begin() const { return data(); }
    T* end() { return data() + size_; }
    const T* end() const { return data() + size_; }
    T& operator[](std::size_t index) { return data()[index]; }
    const T& operator[](std::size_t index) const { return data()[index]; }
    T& front() { return data()[0]; }
    const T& front() const { return data()[0]; }
    T& back() { return data()[size_ - 1]; }
    const T& back() const { return data()[size_ - 1]; }

    friend bool operator==(const FixedVector& a, const FixedVector& b) {
        return std::equal(a.begin(), a.end(), b.begin(), b.end());
    }

private:
    std::size_t size_ = 0;
    alignas(T) std::byte storage_[Capacity * sizeof(T)];
};

}  // namespace hantei
