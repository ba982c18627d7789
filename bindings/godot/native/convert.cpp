#include "bindings/godot/native/convert.hpp"

#include <stdexcept>

namespace hantei::godot {
namespace {

constexpr uint32_t part_limit = HANTEI_FIRST_BOX + HANTEI_MAX_BOXES;

Variant names(const hantei_game* game, hantei_list list) {
    Variant result = Variant::array();
    const char* name = nullptr;
    for (uint32_t i = 0; hantei_game_name(game, list, i, &name) == HANTEI_OK; ++i)
        result.append(name);
    return result;
}

Variant describe_capsule(const hantei_capsule_info& info) {
    const auto bone = [](uint32_t index) { return index == HANTEI_NO_INDEX ? -1 : int64_t{index}; };
    return Variant::dictionary({{"name", info.name},
                                {"a", info.rest.a},
                                {"b", info.rest.b},
                                {"radius", info.rest.radius},
                                {"bone_a", bone(info.bone_a)},
                                {"bone_b", bone(info.bone_b)},
                                {"group", info.group},
                                {"layers", info.layers}});
}

Variant describe_rig(const hantei_game* game, uint32_t rig, const hantei_rig_info& info) {
    Variant bones = Variant::array();
    const hantei_bone_info* bone = nullptr;
    for (uint32_t i = 0; hantei_game_bone(game, rig, i, &bone) == HANTEI_OK; ++i) {
        const hantei_bone rest{bone->position, bone->rotation, {1, 1, 1}};
        bones.append(Variant::dictionary({{"name", bone->name}, {"rest", rest}}));
    }
    Variant parts = Variant::array();
    for (uint32_t i = 0; i < part_limit; ++i) {
        const hantei_part_info* part = nullptr;
        parts.append(hantei_game_part(game, rig, i, &part) == HANTEI_OK ? part->name : "");
    }
    Variant capsules = Variant::array();
    const hantei_capsule_info* capsule = nullptr;
    for (uint32_t i = 0; hantei_game_capsule(game, rig, i, &capsule) == HANTEI_OK; ++i)
        capsules.append(describe_capsule(*capsule));
    const hantei_bone model{info.model_position, info.model_rotation, {1, 1, 1}};
    return Variant::dictionary({{"name", info.name},
                                {"capsules", capsules},
                                {"prop", info.prop},
                                {"model", model},
                                {"bones", bones},
                                {"parts", parts}});
}

Variant describe_contact(const hantei_attack_contact& contact) {
    return Variant::dictionary({{"point", contact.point},
                                {"normal", contact.normal},
                                {"damage", contact.damage},
                                {"dealt", contact.dealt},
                                {"health", contact.health},
                                {"entity", contact.entity},
                                {"life", contact.life},
                                {"kind", contact.kind},
                                {"hit", contact.hit},
                                {"group", contact.group},
                                {"part", contact.part},
                                {"broke", contact.broke},
                                {"time", contact.time}});
}

Variant describe_launch(const hantei_launch& launch) {
    return Variant::dictionary({{"number", launch.number},
                                {"player", launch.player},
                                {"attacker", launch.attacker},
                                {"weapon", launch.weapon},
                                {"origin", launch.origin},
                                {"direction", launch.direction},
                                {"tag", launch.tag}});
}

}  // namespace

Variant describe(const hantei_game* game) {
    const hantei_game_info* info = nullptr;
    if (hantei_game_describe(game, &info) != HANTEI_OK) return {};
    Variant rigs = Variant::array();
    const hantei_rig_info* rig = nullptr;
    for (uint32_t i = 0; hantei_game_rig(game, i, &rig) == HANTEI_OK; ++i)
        rigs.append(describe_rig(game, i, *rig));
    return Variant::dictionary({{"hash", info->hash},
                                {"tick_hz", info->tick_hz},
                                {"rigs", rigs},
                                {"weapons", names(game, HANTEI_WEAPONS)},
                                {"groups", names(game, HANTEI_GROUPS)}});
}

Variant describe(const hantei_verdict& verdict) {
    return Variant::dictionary(
        {{"number", verdict.number},
         {"player", verdict.player},
         {"attacker", verdict.attacker},
         {"weapon", verdict.weapon},
         {"outcome", hantei_outcome_name(verdict.outcome)},
         {"reason", hantei_reason_name(verdict.reason)},
         {"asked", verdict.asked},
         {"used", verdict.used},
         {"clamped", verdict.clamped},
         {"inexact", verdict.inexact},
         {"differs", verdict.differs},
         {"tag", verdict.tag},
         {"contacts", Variant::array(verdict.contacts, verdict.contact_count, describe_contact)}});
}

Variant describe(const hantei_event& event) {
    return Variant::dictionary({{"type", event.type},
                                {"verdict", event.verdict ? describe(*event.verdict) : Variant()},
                                {"launch", event.launch ? describe_launch(*event.launch) : Variant()}});
}

Variant describe(const hantei_body& body) {
    Variant parts_off = Variant::array();
    for (uint32_t part = 0; part < part_limit; ++part) {
        if ((body.parts_off[part / 64] >> (part % 64) & 1) != 0) parts_off.append(part);
    }
    const hantei_bone root{body.position, body.rotation, {body.scale, body.scale, body.scale}};
    return Variant::dictionary({{"root", root},
                                {"eye", body.eye},
                                {"rig", body.rig},
                                {"life", body.life},
                                {"flags", body.flags},
                                {"team", body.team},
                                {"parts_off", parts_off}});
}

Variant describe(const hantei_capsule& capsule) {
    return Variant::dictionary({{"a", capsule.a}, {"b", capsule.b}, {"radius", capsule.radius}});
}

Variant describe(const hantei_live_attack& attack) {
    return Variant::dictionary({{"number", attack.number},
                                {"player", attack.player},
                                {"weapon", attack.weapon},
                                {"position", attack.position},
                                {"velocity", attack.velocity}});
}

hantei_attack read_attack(const Variant& fields) {
    hantei_attack attack;
    hantei_attack_init(&attack, sizeof attack);
    attack.attacker = fields.at("attacker").as<hantei_entity>();
    attack.weapon = fields.at("weapon").as<uint32_t>();
    attack.origin = fields.at("origin").vector();
    attack.direction = fields.at("direction").vector();

    const Variant values = fields.at("values");
    size_t known = 0;
    const auto with = [&](const char* key, const auto& use) {
        const Variant value = values.at(key);
        if (value.is_null()) return;
        use(value);
        ++known;
    };
    hantei_values& own = attack.values;
    for (const auto& entry : {std::pair{"spread_degrees", &own.spread_degrees},
                              {"speed_mps", &own.speed_mps},
                              {"range_m", &own.range_m},
                              {"damage_scale", &own.damage_scale},
                              {"play_rate", &own.play_rate},
                              {"cooldown_ms", &own.cooldown_ms},
                              {"charge_ms", &own.charge_ms}}) {
        with(entry.first, [&](const Variant& value) { *entry.second = value.real(); });
    }
    with("added_velocity", [&](const Variant& value) { own.added_velocity = value.vector(); });
    with("tag", [&](const Variant& value) { attack.tag = value.as<uint64_t>(); });
    if (known != values.size()) throw std::invalid_argument("an attack's values have an unknown key");
    return attack;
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
