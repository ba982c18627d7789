#pragma once

#include <cstddef>
#include <vector>

namespace hantei {

/// A bounded first-in, first-out queue. It reserves its memory when it is made, and starts over at the first
/// element whenever it is empty, so a queue that keeps emptying touches few pages.
template <typename T>
class LazyRing {
public:
    explicit LazyRing(std::size_t capacity) : capacity_(capacity) { items_.reserve(capacity); }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] std::size_t room() const { return capacity_ - size_; }
    /// Counted from the front.
    T& operator[](std::size_t index) { return items_[(front_ + index) % capacity_]; }
    const T& operator[](std::size_t index) const { return items_[(front_ + index) % capacity_]; }

    /// There must be room. The element may still hold an earlier one's values, so the caller sets them all.
    T& push_back() {
        if ((front_ + size_) % capacity_ == items_.size()) items_.emplace_back();
        return (*this)[size_++];
    }
    void pop_front() { front_ = --size_ == 0 ? 0 : (front_ + 1) % capacity_; }
    void clear() { front_ = size_ = 0; }

private:
    std::size_t capacity_;
    std::vector<T> items_;
    std::size_t front_ = 0, size_ = 0;
};

}  // namespace hantei
