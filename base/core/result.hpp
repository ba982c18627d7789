#pragma once

#include <optional>
#include <string>
#include <utility>
#include <variant>

namespace hantei {

/// A failure for a person to read: one line that names the file, key or value, and what would be right.
struct Error {
    std::string message;
};

/// How every expected failure is returned, after C++23's `std::expected`: a value, or the reason why there is
/// none. It is true on success. It equals a reason if it failed for that reason.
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
    bool operator==(const Reason& reason) const { return !*this && error() == reason; }

private:
    std::variant<T, Reason> state_;
};

/// The result of a call that has no value to give. `return {};` is success.
template <typename Reason>
class [[nodiscard]] Result<void, Reason> {
public:
    constexpr Result() = default;
    constexpr Result(Reason reason) : reason_(std::move(reason)) {}

    constexpr explicit operator bool() const { return !reason_; }
    [[nodiscard]] constexpr const Reason& error() const { return reason_.value(); }
    constexpr bool operator==(const Reason& reason) const { return reason_ == reason; }

private:
    std::optional<Reason> reason_;
};

}  // namespace hantei
