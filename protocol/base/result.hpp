#pragma once

#include <string>
#include <utility>
#include <variant>

namespace hantei {

/// A failure for a person to read: one line that names the file, key or value, and what would be right.
struct Error {
    std::string message;
};

/// A value, or the reason why there is none.
template <typename T, typename Reason = Error>
class [[nodiscard]] Result {
public:
    Result(T value) : state_(std::in_place_index<0>, std::move(value)) {}
    Result(Reason reason) : state_(std::in_place_index<1>, std::move(reason)) {}

    explicit operator bool() const { return state_.index() == 0; }
    T& operator*() & { return std::get<0>(state_); }
    const T& operator*() const& { return std::get<0>(state_); }
    T&& operator*() && { return std::get<0>(std::move(state_)); }
    T* operator->() { return &**this; }
    const T* operator->() const { return &**this; }
    [[nodiscard]] const Reason& error() const { return std::get<1>(state_); }

private:
    std::variant<T, Reason> state_;
};

}  // namespace hantei
