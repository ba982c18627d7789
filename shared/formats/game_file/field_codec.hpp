#pragma once

#include <flatbuffers/minireflect.h>
#include <hantei_schema/game_generated.h>

#include <functional>
#include <map>
#include <stdexcept>

#include "shared/game/fields.hpp"

// Writes and reads the FlatBuffers table of any record that has a `for_each_field`. A key is matched with the
// field of the same name in game.fbs, through flatc's mini-reflection. A missing field reads as
// `Field::absent`.

namespace hantei {

/// The type that game.fbs stores a scalar member as.
template <typename Member>
using StoredAs = std::conditional_t<std::is_same_v<Member, Millis>, std::int64_t,
                                    std::conditional_t<sizeof(Member) == 1, std::uint8_t, Member>>;

/// The vtable offset of a field. It throws unless game.fbs has the field, with this size: so a table and a
/// schema that disagree stop the build, which bakes a game, and nothing is read that was not verified.
inline flatbuffers::voffset_t field_offset(const flatbuffers::TypeTable& type, std::string_view key,
                                           std::size_t size) {
    for (std::size_t id = 0; id < type.num_elems; ++id) {
        if (type.names[id] != key) continue;
        const flatbuffers::TypeCode code = type.type_codes[id];
        const auto* inner = code.sequence_ref < 0 ? nullptr : type.type_refs[code.sequence_ref]();
        const auto element = static_cast<flatbuffers::ElementaryType>(code.base_type);
        const std::size_t stored =
            code.is_repeating != 0 ? sizeof(flatbuffers::uoffset_t) : flatbuffers::InlineSize(element, inner);
        if (stored == size) return flatbuffers::FieldIndexToOffset(static_cast<flatbuffers::voffset_t>(id));
    }
    throw std::logic_error("game.fbs lacks the field " + std::string(key) + ", or gives it another type");
}

/// The type of a field that is a table itself.
inline const flatbuffers::TypeTable* inner_type(const flatbuffers::TypeTable& type, std::string_view key) {
    const auto offset = field_offset(type, key, sizeof(flatbuffers::uoffset_t));
    const int id = (offset - flatbuffers::FieldIndexToOffset(0)) / static_cast<int>(sizeof(offset));
    return type.type_refs[type.type_codes[id].sequence_ref]();
}

/// A duration that may have a fraction of a millisecond is stored as whole ones, and this field of
/// nanoseconds.
inline std::string remainder_key(std::string_view key) {
    std::string name(max_name_bytes, ' ');
    return name.assign(key).append("_remainder");
}

/// Collects a table's fields, and writes them in the order of flatc's `Create` functions: by falling size,
/// then by falling id, with a struct sized as an offset. A game's hash depends on that order.
class FieldEncoder {
public:
    template <typename Record>
    FieldEncoder(flatbuffers::FlatBufferBuilder& out, const flatbuffers::TypeTable* type,
                 const Record& record)
        : out_(out), type_(*type) {
        for_each_field(record, [this]<typename Member>(const Field& field, const Member& member) {
            if constexpr (std::is_same_v<Member, Millis>) {
                this->add(field.key, member.count(), field.absent);
            } else if constexpr (std::is_same_v<Member, Nanos>) {
                this->add(field.key, std::chrono::floor<Millis>(member).count());
                this->add(remainder_key(field.key), static_cast<std::uint32_t>((member % Millis(1)).count()));
            } else if constexpr (std::is_scalar_v<Member>) {
                this->add(field.key, member, field.absent);
            } else {
                this->add(field.key, member);
            }
        });
    }

    template <typename Scalar>
    void add(std::string_view key, Scalar value, double absent = 0) {
        using Stored = StoredAs<Scalar>;
        const auto at = field_offset(type_, key, sizeof(Stored));
        writers_[{sizeof(Stored), at}] = [=, this] {
            out_.AddElement(at, static_cast<Stored>(value), static_cast<Stored>(absent));
        };
    }
    template <typename Table>
    void add(std::string_view key, flatbuffers::Offset<Table> value) {
        const auto at = field_offset(type_, key, offset_size);
        writers_[{offset_size, at}] = [=, this] { out_.AddOffset(at, value); };
    }
    template <typename Value>
    void add(std::string_view key, const std::optional<Value>& value) {
        if (!value) return;
        if constexpr (std::is_scalar_v<Value>) {
            const auto stored = static_cast<StoredAs<Value>>(*value);
            const auto at = field_offset(type_, key, sizeof(stored));
            writers_[{sizeof(stored), at}] = [this, at, stored] { out_.AddElement(at, stored); };
        } else {
            add(key, FieldEncoder(out_, inner_type(type_, key), *value).finish());
        }
    }
    void add(std::string_view key, const Vec3& v) { add_struct(key, baked::Vector(v.x, v.y, v.z)); }
    void add(std::string_view key, const Falloff& f) {
        add_struct(key, baked::Falloff(f.start_m, f.end_m, f.end_share));
    }

    template <typename Table = void>
    [[nodiscard]] flatbuffers::Offset<Table> finish() {
        const auto start = out_.StartTable();
        for (const auto& [order, write] : writers_) {
            write();
        }
        return out_.EndTable(start);
    }

private:
    static constexpr std::size_t offset_size = sizeof(flatbuffers::uoffset_t);

    template <typename Struct>
    void add_struct(std::string_view key, const Struct& value) {
        const auto at = field_offset(type_, key, sizeof(Struct));
        writers_[{offset_size, at}] = [=, this] { out_.AddStruct(at, &value); };
    }

    flatbuffers::FlatBufferBuilder& out_;
    const flatbuffers::TypeTable& type_;
    std::map<std::pair<std::size_t, flatbuffers::voffset_t>, std::function<void()>, std::greater<>> writers_;
};

/// Reads a verified table. A struct field must be `required` in game.fbs.
template <typename Record>
[[nodiscard]] Record decode_table(const flatbuffers::Table& table, const flatbuffers::TypeTable& type) {
    Record record;
    for_each_field(record, [&]<typename Member>(const Field& field, Member& member) {
        const auto at = [&](std::size_t size) { return field_offset(type, field.key, size); };
        if constexpr (std::is_same_v<Member, Vec3>) {
            const auto* v = table.GetStruct<const baked::Vector*>(at(sizeof(baked::Vector)));
            member = {v->x(), v->y(), v->z()};
        } else if constexpr (std::is_same_v<Member, Falloff>) {
            const auto* f = table.GetStruct<const baked::Falloff*>(at(sizeof(baked::Falloff)));
            member = {f->start_m(), f->end_m(), f->end_share()};
        } else if constexpr (std::is_same_v<Member, Nanos>) {
            // Clamped, so that the conversion cannot overflow. `check` refuses it either way.
            const auto whole =
                std::clamp<std::int64_t>(table.GetField<std::int64_t>(at(8), 0), -1, INT32_MAX);
            member = Millis(whole) +
                     Nanos(table.GetField<std::uint32_t>(field_offset(type, remainder_key(field.key), 4), 0));
        } else if constexpr (requires { member.has_value(); }) {
            using Value = typename Member::value_type;
            if constexpr (std::is_scalar_v<Value>) {
                using Stored = StoredAs<Value>;
                if (table.CheckField(at(sizeof(Stored))))
                    member = static_cast<Value>(table.GetField<Stored>(at(sizeof(Stored)), 0));
            } else if (const auto* inner =
                           table.GetPointer<const flatbuffers::Table*>(at(sizeof(flatbuffers::uoffset_t)))) {
                member = decode_table<Value>(*inner, *inner_type(type, field.key));
            }
        } else {
            using Stored = StoredAs<Member>;
            member =
                static_cast<Member>(table.GetField(at(sizeof(Stored)), static_cast<Stored>(field.absent)));
        }
    });
    return record;
}

template <typename Record, typename Table>
[[nodiscard]] Record decode_fields(const Table& stored) {
    return decode_table<Record>(reinterpret_cast<const flatbuffers::Table&>(stored),
                                *Table::MiniReflectTypeTable());
}

/// The same for a table that older games lack. It then reads as one without fields.
template <typename Record, typename Table>
[[nodiscard]] Record decode_fields(const Table* stored) {
    if (stored != nullptr) return decode_fields<Record>(*stored);
    flatbuffers::FlatBufferBuilder empty;
    empty.Finish(flatbuffers::Offset<Table>(empty.EndTable(empty.StartTable())));
    return decode_fields<Record>(*flatbuffers::GetRoot<Table>(empty.GetBufferPointer()));
}

}  // namespace hantei
