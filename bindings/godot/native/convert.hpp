// The C API's structs as Dictionaries, whose keys are the fields' names.
#pragma once

#include "bindings/godot/native/variant.hpp"

namespace hantei::godot {

inline constexpr std::pair<const char*, hantei_interval hantei_bounds::*> bound_fields[] = {
    {"spread_degrees", &hantei_bounds::spread_degrees},
    {"speed_mps", &hantei_bounds::speed_mps},
    {"range_m", &hantei_bounds::range_m},
    {"damage_scale", &hantei_bounds::damage_scale},
    {"play_rate", &hantei_bounds::play_rate},
    {"cooldown_ms", &hantei_bounds::cooldown_ms},
    {"added_speed_mps", &hantei_bounds::added_speed_mps}};

Variant describe(const hantei_game* game);
Variant describe(const hantei_verdict& verdict);
Variant describe(const hantei_event& event);
Variant describe(const hantei_body& body);
Variant describe(const hantei_capsule& capsule);
Variant describe(const hantei_live_attack& attack);
Variant describe(const hantei_box& box);
Variant describe(const hantei_scene_hit& hit);
Variant describe(const hantei_path_point& point);
Variant describe(const hantei_tally& tally);

template <class Item>
Variant describe_each(const Item* items, size_t count) {
    return Variant::array(items, count, [](const Item& item) { return describe(item); });
}

// These throw std::invalid_argument for an unknown key, or a value of the wrong type.

hantei_attack read_attack(const Variant& fields);
/// Each value is [low, high].
hantei_bounds read_bounds(const Variant& fields);
hantei_capsule read_capsule(const Variant& fields);
hantei_end_def read_end(hantei_end_kind how, const Variant& fields);
hantei_filter read_filter(const Variant& fields);
/// The pose points into `bones`.
hantei_pose read_pose(const Variant& fields, std::vector<hantei_bone>& bones);

}  // namespace hantei::godot
