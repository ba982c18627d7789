#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What the names of bones and meshes say, as Mixamo, Unreal, Blender, Unity and 3ds Max spell them.

namespace hantei {

enum class BodyRole : std::uint8_t { torso, head, arm, hand, leg, foot };
enum class BodySide : std::uint8_t { left, right };

/// "mixamorig:LeftUpLeg" gives left, up and leg; "LThigh_01" gives l and thigh.
[[nodiscard]] std::vector<std::string> words_of(std::string_view name);

/// The neck and the collarbones belong to the torso.
[[nodiscard]] std::optional<BodyRole> role_in_name(std::string_view name);
[[nodiscard]] std::optional<BodySide> side_in_name(std::string_view name);

/// A weapon, a shield or a cape: something that a hit on does not hurt.
[[nodiscard]] bool names_an_attachment(std::string_view name);

/// In `pattern`, * stands for any text. The case of ASCII letters does not count.
[[nodiscard]] bool name_matches(std::string_view name, std::string_view pattern);

}  // namespace hantei
