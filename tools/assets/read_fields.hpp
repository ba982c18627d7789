#pragma once

#include "shared/game/fields.hpp"
#include "tools/assets/sections.hpp"

namespace hantei {

/// Reads one key that is present.
template <typename Member, typename Record>
void read_field(TomlTable& table, const Field& field, const TomlValue& value, Member& member,
                const Record& record) {
    if constexpr (requires { member.has_value(); }) {
        read_field(table, field, value, member.emplace(), record);
    } else if constexpr (requires { table.read(field.key, member); }) {
        table.read(field.key, member);
    } else if constexpr (std::is_same_v<Member, Nanos>) {
        member = Nanos(std::llround(value.number(field.low, field.high) * 1e6));
    } else if constexpr (std::is_integral_v<Member>) {
        table.read(field.key, member, std::llround(field.low), std::llround(field.high));
    } else if constexpr (std::is_enum_v<Member>) {
        table.read(field.key, member, {field.names.begin(), field.names.end()});
    } else if constexpr (std::is_same_v<Member, Vec3>) {
        member = read_point(value);
    } else if constexpr (std::is_same_v<Member, Interval>) {
        const std::vector<TomlValue> ends = value.list();
        if (ends.size() != 2 || ends[0].number() > ends[1].number())
            value.fail("must be [least, most], such as [0.5, 2]");
        member = {ends[0].number(field.low, field.high), ends[1].number(field.low, field.high)};
    } else {
        TomlTable inner(value);
        read_inner_table(inner, member, record);
        inner.finish();
    }
}

/// Reads the keys that `for_each_field` lists for the record. An absent key leaves its member as it is.
/// Ranges are left to `check`, except those of integers, which might not fit their members.
template <typename Record>
void read_fields(TomlTable& table, Record& record) {
    for_each_field(record, [&](const Field& field, auto& member) {
        const auto value = field.presence == Field::required ? table.need(field.key) : table.find(field.key);
        if (!value) return;
        if (field.needs != nullptr) value->fail(std::string("has no effect unless ") + field.needs);
        read_field(table, field, *value, member, record);
    });
}

}  // namespace hantei
