#pragma once

#include <string_view>

#include "shared/game/check.hpp"

// The inside of `check`.

namespace hantei {

/// Tests the values under one key path. All checkers of a game keep the first problem in one place.
class Checker {
public:
    explicit Checker(Result<void, GameProblem>& first) : first_(&first) {}

    [[nodiscard]] Checker at(std::string_view key) const;
    [[nodiscard]] Checker at(std::string_view key, std::size_t index) const;
    [[nodiscard]] bool failed() const { return !*first_; }

    /// An empty key blames the path itself.
    void require(bool holds, std::string_view key, std::string_view message) const;
    /// The bounds are included, and NaN lies outside any.
    void range(std::string_view key, double value, double low, double high) const;
    void range(std::string_view key, Millis value, Millis low, Millis high) const;
    void range(std::string_view key, const Vec3& value, double low, double high) const;
    void at_most(std::string_view key, std::size_t count, std::size_t limit, std::string_view what) const;
    /// `value` must index a list of `size`.
    void index(std::string_view key, std::size_t value, std::size_t size) const;
    void layers(LayerMask mask, const Game& game) const;
    void name(std::string_view key, std::string_view text) const;
    /// A name that none of `earlier` has.
    void new_name(std::string_view key, std::string_view text, std::vector<std::string_view>& earlier) const;

private:
    Result<void, GameProblem>* first_;
    std::string path_;
};

void check_rules(const Checker& checker, const Rules& rules);
void check_rig(const Checker& checker, const Rig& rig, const Game& game);
void check_weapon(const Checker& checker, const Weapon& weapon, const Game& game);

}  // namespace hantei
