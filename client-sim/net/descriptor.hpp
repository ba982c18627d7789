#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

#include "protocol/base/result.hpp"

namespace hantei::sim {

/// Owns a file descriptor. A negative one is none.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor() {
        if (number_ >= 0) ::close(number_);
    }

    [[nodiscard]] int get() const { return number_; }

private:
    int number_;
};

/// For the system call that has just failed.
[[nodiscard]] inline Error system_failure(const std::string& what) {
    return {what + ": " + std::generic_category().message(errno)};
}

}  // namespace hantei::sim
