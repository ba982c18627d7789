// From Dictionaries to the C API's structs.
#include <stdexcept>

#include "bindings/godot/native/convert.hpp"

namespace hantei::godot {
namespace {

/// Reads a Dictionary in which every key is optional.
class OptionalFields {
public:
    explicit OptionalFields(Variant fields) : fields_(std::move(fields)) {}

    /// Leaves `field` as it is if the key is absent.
    template <class Field>
    void read(const char* key, Field& field) {
        keys_ += (keys_.empty() ? "" : ", ") + std::string(key);
        const Variant value = fields_.at(key);
        if (value.is_null()) return;
        ++found_;
        if constexpr (std::is_same_v<Field, double>) {
            field = value.real();
        } else if constexpr (std::is_same_v<Field, hantei_vec3>) {
            field = value.vector();
        } else if constexpr (std::is_same_v<Field, hantei_interval>) {
            if (value.size() != 2) throw std::invalid_argument(std::string(key) + " must be [low, high]");
            field = {value.at(0).real(), value.at(1).real()};
        } else {
            field = value.as<Field>();
        }
    }

    /// Throws if the Dictionary has a key that was not read.
    void finish(const std::string& what) const {
        if (found_ != fields_.size())
            throw std::invalid_argument("unknown key in " + what + "; the keys are: " + keys_);
    }

private:
    Variant fields_;
    std::string keys_;
    size_t found_ = 0;
};

}  // namespace

hantei_attack read_attack(const Variant& fields) {
    hantei_attack attack;
    hantei_attack_init(&attack, sizeof attack);
    attack.attacker = fields.at("attacker").as<hantei_entity>();
    attack.weapon = fields.at("weapon").as<uint32_t>();
    attack.origin = fields.at("origin").vector();
    attack.direction = fields.at("direction").vector();

    OptionalFields values(fields.at("values"));
    values.read("spread_degrees", attack.values.spread_degrees);
    values.read("speed_mps", attack.values.speed_mps);
    values.read("range_m", attack.values.range_m);
    values.read("damage_scale", attack.values.damage_scale);
    values.read("play_rate", attack.values.play_rate);
    values.read("cooldown_ms", attack.values.cooldown_ms);
    values.read("charge_ms", attack.values.charge_ms);
    values.read("added_velocity", attack.values.added_velocity);
    values.read("tag", attack.tag);
    values.finish("an attack's values");
    return attack;
}

hantei_bounds read_bounds(const Variant& fields) {
    hantei_bounds bounds;
    hantei_bounds_init(&bounds, sizeof bounds);
    OptionalFields given(fields);
    for (const auto& [key, member] : bound_fields)
        given.read(key, bounds.*member);
    given.finish("the bounds");
    return bounds;
}

hantei_capsule read_capsule(const Variant& fields) {
    return {fields.at("a").vector(), fields.at("b").vector(), fields.at("radius").real()};
}

hantei_end_def read_end(hantei_end_kind how, const Variant& fields) {
    hantei_end_def def;
    hantei_end_def_init(&def, sizeof def);
    def.how = how;
    OptionalFields which(fields);
    which.read("number", def.number);
    which.read("player", def.player);
    which.read("attacker", def.attacker);
    which.read("weapon", def.weapon);
    which.finish("the attacks to end");
    return def;
}

hantei_filter read_filter(const Variant& fields) {
    hantei_filter filter;
    hantei_filter_init(&filter, sizeof filter);
    OptionalFields given(fields);
    given.read("layers", filter.layers);
    given.read("ignore", filter.ignore);
    given.read("walls", filter.walls);
    given.finish("the filter");
    return filter;
}

hantei_pose read_pose(const Variant& fields, std::vector<hantei_bone>& bones) {
    hantei_pose pose;
    hantei_pose_init(&pose, sizeof pose);
    pose.entity = fields.at("entity").as<hantei_entity>();
    pose.parent = fields.at("parent").as<hantei_entity>();
    pose.rig = fields.at("rig").as<uint32_t>();
    pose.weapons = fields.at("weapons").as<uint32_t>();
    pose.life = fields.at("life").as<uint16_t>();
    pose.flags = fields.at("flags").as<uint16_t>();
    pose.discontinuity = fields.at("discontinuity").as<uint8_t>();
    pose.team = fields.at("team").as<uint8_t>();
    const hantei_bone root = fields.at("root").bone();
    pose.position = root.position;
    pose.rotation = root.rotation;
    pose.scale = root.stretch.y;

    const Variant parts_off = fields.at("parts_off");
    for (size_t i = 0, count = parts_off.size(); i < count; ++i) {
        if (hantei_pose_switch_part(&pose, parts_off.at(i).as<uint32_t>(), false) != HANTEI_OK) {
            throw std::invalid_argument(hantei_last_error());
        }
    }
    const Variant transforms = fields.at("bones");
    for (size_t i = 0, count = transforms.size(); i < count; ++i)
        bones.push_back(transforms.at(i).bone());
    pose.bones = bones.empty() ? nullptr : bones.data();
    pose.bone_count = static_cast<uint32_t>(bones.size());
    pose.bone_space = HANTEI_ROOT_SPACE;
    return pose;
}

}  // namespace hantei::godot
