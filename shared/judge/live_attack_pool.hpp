#pragma once

#include <vector>

#include "shared/judge/live_attack.hpp"

namespace hantei {

/// Holds live attacks, which are large, so that a list of them can be searched and changed without moving
/// any.
class LiveAttackPool {
public:
    enum class Slot : std::uint32_t {};

    /// Up to this many are then added without allocation.
    void reserve(std::size_t count) {
        attacks_.reserve(count);
        free_.reserve(count);
    }
    /// Takes the arguments of a `LiveAttack`.
    template <typename... Arguments>
    [[nodiscard]] Slot add(const Arguments&... arguments) {
        if (free_.empty()) {
            attacks_.emplace_back(arguments...);
            return Slot{static_cast<std::uint32_t>(attacks_.size() - 1)};
        }
        const Slot slot = free_.back();
        free_.pop_back();
        std::construct_at(&(*this)[slot], arguments...);
        return slot;
    }
    void remove(Slot slot) { free_.push_back(slot); }
    void clear() {
        attacks_.clear();
        free_.clear();
    }

    [[nodiscard]] LiveAttack& operator[](Slot slot) { return attacks_[static_cast<std::size_t>(slot)]; }
    [[nodiscard]] const LiveAttack& operator[](Slot slot) const {
        return attacks_[static_cast<std::size_t>(slot)];
    }

private:
    std::vector<LiveAttack> attacks_;
    std::vector<Slot> free_;
};

}  // namespace hantei
