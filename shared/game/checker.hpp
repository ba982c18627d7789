#pragma once

#include <string_view>

#include "shared/game/fields.hpp"

// The implementation of `check`.

namespace hantei {

/// Tests the values under one key path. All checkers of a game keep the first problem in one place.
class Checker {
public:
    explicit Checker(Result<void, GameProblem>& first) : first_(&first) {}

    [[nodiscard]] Checker at(std::string_view key) const;
    [[nodiscard]] Checker at(std::string_view key, std::size_t index) const;
    [[nodiscard]] bool failed() const { return !*first_; }

    /// Records a problem unless `holds`. An empty key blames the path itself.
    void require(bool holds, std::string_view key, std::string_view message) const;
    /// The bounds are included, and NaN lies outside any.
    void range(std::string_view key, double value, double low, double high) const;
    void range(std::string_view key, const Vec3& value, double low, double high) const;
    void at_most(std::string_view key, std::size_t count, std::size_t limit, std::string_view what) const;
    /// `value` must index a list of `size`.
    void index(std::string_view key, std::size_t value, std::size_t size) const;
    void layers(LayerMask mask, const Game& game) const;
    void name(std::string_view key, std::string_view text) const;
    /// Checks a name, and that it is not among `earlier`, to which it is then added.
    void new_name(std::string_view key, std::string_view text, std::vector<std::string_view>& earlier) const;

    /// Checks every key that `for_each_field` lists for the record.
    template <typename Record>
    void fields(const Record& record) const {
        for_each_field(record, [this](const Field& field, const auto& value) { this->value(field, value); });
    }

private:
    template <typename Member>
    void value(const Field& field, const Member& member) const {
        if constexpr (requires { member.has_value(); }) {
            if (member) value(field, *member);
        } else if constexpr (std::is_same_v<Member, Millis> || std::is_same_v<Member, Nanos>) {
            range(field.key, std::chrono::duration<double, std::milli>(member).count(), field.low,
                  field.high);
        } else if constexpr (std::is_same_v<Member, Vec3>) {
            range(field.key, member, field.low, field.high);
        } else if constexpr (std::is_enum_v<Member>) {
            choice(field, static_cast<std::size_t>(member));
        } else if constexpr (std::is_class_v<Member>) {
            at(field.key).fields(member);
        } else if constexpr (!std::is_same_v<Member, bool>) {
            range(field.key, static_cast<double>(member), field.low, field.high);
        }
    }
    void choice(const Field& field, std::size_t value) const;

    Result<void, GameProblem>* first_;
    std::string path_;
};

void check_rules(const Checker& checker, const Rules& rules);
void check_weapon(const Checker& checker, const Weapon& weapon, const Game& game);
void check_rig(const Checker& checker, const Rig& rig, const Game& game);

}  // namespace hantei
