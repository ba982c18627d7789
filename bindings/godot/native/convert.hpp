// The C API's structs as Dictionaries, whose keys are the fields' names.
#pragma once

#include "bindings/godot/native/variant.hpp"

namespace hantei::godot {

Variant describe(const hantei_game* game);
Variant describe(const hantei_verdict& verdict);
Variant describe(const hantei_event& event);
Variant describe(const hantei_body& body);
Variant describe(const hantei_capsule& capsule);
Variant describe(const hantei_live_attack& attack);

hantei_attack read_attack(const Variant& fields);
/// The pose points into `bones`.
hantei_pose read_pose(const Variant& fields, std::vector<hantei_bone>& bones);

}  // namespace hantei::godot
