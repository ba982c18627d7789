#pragma once

#include "shared/game/fields.hpp"
#include "tools/assets/sections.hpp"

namespace hantei {

/// Reads the keys that `for_each_field` lists for the record. An absent key leaves its member as it is.
/// Ranges are left to `check`, except those of integers, which might not fit their members.
template <typename Record>
void read_fields(TomlTable& table, Record& record) {
    for_each_field(record, [&]<typename Member>(const Field& field, Member& member) {
        const auto value = field.presence == Field::required ? table.need(field.key) : table.find(field.key);
        if (!value) return;
        if (field.needs != nullptr) value->fail(std::string("has no effect unless ") + field.needs);
        if constexpr (requires { table.read(field.key, member); }) {
            table.read(field.key, member);
        } else if constexpr (std::is_same_v<Member, std::optional<double>>) {
            table.read(field.key, member.emplace());
        } else if constexpr (std::is_integral_v<Member>) {
            table.read(field.key, member, std::llround(field.low), std::llround(field.high));
        } else if constexpr (std::is_enum_v<Member>) {
            table.read(field.key, member, {field.names.begin(), field.names.end()});
        } else if constexpr (std::is_same_v<Member, Vec3>) {
            member = read_point(*value);
        } else {
            TomlTable inner(*value);
            read_inner_table(inner, member, record);
            inner.finish();
        }
    });
}

}  // namespace hantei
