#pragma once

#include <hantei_schema/message_generated.h>

#include <bit>
#include <cstddef>

#include "shared/wire/messages.hpp"

// The types that lie on the wire as they do in memory, so that poses are read in place. For the codec alone.

namespace hantei {

static_assert(std::endian::native == std::endian::little);

/// A `RuledContact` with its health rounded, and with `no_index` for a box.
struct WireContact {
    Contact contact;
    float dealt, health;
};

// The index of a weapon or of a cooldown group lies in two fields.
[[nodiscard]] inline std::uint8_t low_byte(WeaponIndex index) {
    return static_cast<std::uint8_t>(index);
}
[[nodiscard]] inline std::uint8_t high_byte(WeaponIndex index) {
    return static_cast<std::uint8_t>(index >> 8);
}
[[nodiscard]] inline WeaponIndex from_bytes(std::uint8_t low, std::uint8_t high) {
    return static_cast<WeaponIndex>(high << 8 | low);
}

/// The values of `schema::SetWeapon::change`.
enum class WeaponChange : std::uint8_t { bounds, set_ammo, add_ammo, reset_cooldown, reset_cooldowns };

template <typename Plain>
struct OnWire;
// clang-format off
template <> struct OnWire<FixedPoint> { using Type = schema::Point; };
template <> struct OnWire<FixedDirection> { using Type = schema::Direction; };
template <> struct OnWire<Aim> { using Type = schema::Launch; };
template <> struct OnWire<AttackValues> { using Type = schema::Values; };
template <> struct OnWire<Ping> { using Type = schema::Ping; };
template <> struct OnWire<PoseHead> { using Type = schema::PoseHead; };
template <> struct OnWire<PropStamp> { using Type = schema::PropStamp; };
template <> struct OnWire<WireContact> { using Type = schema::Contact; };
template <> struct OnWire<EntityRange> { using Type = schema::EntityRange; };
// clang-format on

template <typename Plain>
[[nodiscard]] const typename OnWire<Plain>::Type* to_wire(const Plain* values) {
    using Wire = typename OnWire<Plain>::Type;
    static_assert(sizeof(Wire) == sizeof(Plain));
    static_assert(alignof(Wire) == alignof(Plain));
    return reinterpret_cast<const Wire*>(values);
}

template <typename Plain>
[[nodiscard]] Plain from_wire(const typename OnWire<Plain>::Type& value) {
    return std::bit_cast<Plain>(value);
}

/// Empty for a vector that is absent.
template <typename Plain>
[[nodiscard]] std::span<const Plain> span_of(
    const flatbuffers::Vector<const typename OnWire<Plain>::Type*>* vector) {
    if (vector == nullptr) return {};
    return {reinterpret_cast<const Plain*>(vector->Data()), vector->size()};
}

}  // namespace hantei
