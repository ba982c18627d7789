#include "shared/geometry/trig.hpp"
#include "tools/assets/sections.hpp"

namespace hantei {
namespace {

SinCos read_angle(TomlTable& table, std::string_view key) {
    const auto degrees = table.find(key);
    return sin_cos_degrees(degrees ? degrees->number(-360, 360) : 0);
}

}  // namespace

Vec3 read_vector(const TomlValue& value, double low, double high) {
    const auto [x, y, z] = value.triple(low, high);
    return {x, y, z};
}

Vec3 read_point(const TomlValue& value) {
    return read_vector(value, -max_level_coordinate_m, max_level_coordinate_m);
}

Basis read_rotation(TomlTable& table) {
    const SinCos yaw = read_angle(table, "yaw_degrees");
    const SinCos pitch = read_angle(table, "pitch_degrees");
    const SinCos roll = read_angle(table, "roll_degrees");
    const Basis about_y{{yaw.cos, 0, -yaw.sin}, {0, 1, 0}, {yaw.sin, 0, yaw.cos}};
    const Basis about_x{{1, 0, 0}, {0, pitch.cos, pitch.sin}, {0, -pitch.sin, pitch.cos}};
    const Basis about_z{{roll.cos, roll.sin, 0}, {-roll.sin, roll.cos, 0}, {0, 0, 1}};
    // Adding zero turns minus zero into zero, so that equal rotations bake to equal bytes.
    const auto turned = [&](const Vec3& axis) { return about_y.to_world(about_x.to_world(axis)) + 0.0; };
    return {turned(about_z.x), turned(about_z.y), turned(about_z.z)};
}

OrientedBox read_box(TomlTable& table, double longest_side_m) {
    return {read_point(table.need("centre_m")), read_rotation(table),
            read_vector(table.need("size_m"), 0.001, longest_side_m) * 0.5};
}

}  // namespace hantei
