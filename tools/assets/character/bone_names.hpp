#pragma once

#include "tools/assets/character/character.hpp"
#include "tools/assets/name_patterns.hpp"

// What the names of bones and meshes say, as Mixamo, Unreal, Blender, Unity, 3ds Max and VRM spell them.

namespace hantei {

/// `other` is a hit group of the user's own.
enum class BodyRole : std::uint8_t { torso, head, arm, hand, leg, foot, tail, wing, other };
enum class BodySide : std::uint8_t { left, right };

/// How many hit groups a user may give bones to, besides those that are roles.
inline constexpr std::size_t max_own_groups = 12;

/// The role that is spelt exactly so, such as "tail".
[[nodiscard]] std::optional<BodyRole> role_named(std::string_view group);

/// The neck and the collarbones belong to the torso.
[[nodiscard]] std::optional<BodyRole> role_in_name(std::string_view name);
[[nodiscard]] std::optional<BodySide> side_in_name(std::string_view name);

// The same of a node, by its name in VRM's humanoid if it has one.
[[nodiscard]] std::optional<BodyRole> role_of_name(const SkeletonNode& node);
[[nodiscard]] std::optional<BodySide> side_of_name(const SkeletonNode& node);

/// An eye, an ear, a mouth or a horn.
[[nodiscard]] bool names_a_face(std::string_view name);

/// A weapon, a shield or a cape: something that a hit on does not hurt.
[[nodiscard]] bool names_an_attachment(std::string_view name);
/// The same, or a bone that is meant to carry one, such as "Prop1" or "item_socket".
[[nodiscard]] bool names_a_prop_bone(std::string_view name);

}  // namespace hantei
