// From the C API's structs to Dictionaries.
#include "bindings/godot/native/convert.hpp"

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

Variant describe_values(const hantei_values& values) {
    return Variant::dictionary({{"spread_degrees", values.spread_degrees},
                                {"speed_mps", values.speed_mps},
                                {"range_m", values.range_m},
                                {"damage_scale", values.damage_scale},
                                {"play_rate", values.play_rate},
                                {"cooldown_ms", values.cooldown_ms},
                                {"charge_ms", values.charge_ms},
                                {"added_velocity", values.added_velocity}});
}

Variant describe_bounds(const hantei_bounds& bounds) {
    Variant result = Variant::dictionary({});
    for (const auto& [key, member] : bound_fields) {
        const std::array ends{(bounds.*member).low, (bounds.*member).high};
        result.set(key, Variant::array(ends.data(), ends.size(), [](double end) { return end; }));
    }
    return result;
}

Variant describe_weapon(const hantei_weapon_info& info) {
    return Variant::dictionary({{"name", info.name},
                                {"kind", info.kind},
                                {"slot", info.slot},
                                {"targets", info.targets},
                                {"pellets", info.pellets},
                                {"damage", info.damage},
                                {"values", describe_values(info.values)},
                                {"bounds", describe_bounds(*info.bounds)},
                                {"radius_m", info.radius_m},
                                {"gravity_mps2", info.gravity_mps2},
                                {"drag_per_m", info.drag_per_m},
                                {"lifetime_ms", info.lifetime_ms},
                                {"duration_ms", info.duration_ms},
                                {"hit_stop_ms", info.hit_stop_ms},
                                {"defence_ms", info.defence_ms},
                                {"explosion_radius_m", info.explosion_radius_m},
                                {"explosion_damage", info.explosion_damage},
                                {"can_steer", info.can_steer},
                                {"can_end", info.can_end},
                                {"is_move", info.is_move}});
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
                                {"part_health", contact.part_health},
                                {"broke", contact.broke},
                                {"flags", contact.flags},
                                {"distance", contact.distance},
                                {"pellet", contact.pellet},
                                {"material", contact.material},
                                {"time", contact.time}});
}

Variant describe_launch(const hantei_launch& launch) {
    return Variant::dictionary({{"number", launch.number},
                                {"player", launch.player},
                                {"attacker", launch.attacker},
                                {"weapon", launch.weapon},
                                {"origin", launch.origin},
                                {"direction", launch.direction},
                                {"time", launch.time},
                                {"tag", launch.tag},
                                {"values", describe_values(launch.values)}});
}

}  // namespace

Variant describe(const hantei_game* game) {
    const hantei_game_info* info = nullptr;
    if (hantei_game_describe(game, &info) != HANTEI_OK) return {};
    Variant rigs = Variant::array();
    const hantei_rig_info* rig = nullptr;
    for (uint32_t i = 0; hantei_game_rig(game, i, &rig) == HANTEI_OK; ++i)
        rigs.append(describe_rig(game, i, *rig));
    Variant weapons = Variant::array();
    const hantei_weapon_info* weapon = nullptr;
    for (uint32_t i = 0; hantei_game_weapon(game, i, &weapon) == HANTEI_OK; ++i)
        weapons.append(describe_weapon(*weapon));
    return Variant::dictionary({{"hash", info->hash},
                                {"tick_hz", info->tick_hz},
                                {"rigs", rigs},
                                {"weapons", weapons},
                                {"layers", names(game, HANTEI_LAYERS)},
                                {"materials", names(game, HANTEI_MATERIALS)},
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
         {"disputed", verdict.disputed},
         {"summary", verdict.summary},
         {"tag", verdict.tag},
         {"values", describe_values(verdict.values)},
         {"pellets",
          Variant::array(verdict.pellets, verdict.pellet_count, [](const hantei_vec3& aim) { return aim; })},
         {"contacts", Variant::array(verdict.contacts, verdict.contact_count, describe_contact)}});
}

Variant describe(const hantei_event& event) {
    return Variant::dictionary({{"type", event.type},
                                {"entity", event.entity},
                                {"skipped", event.skipped},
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
                                {"parent", body.parent},
                                {"weapons", body.weapons},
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
                                {"attacker", attack.attacker},
                                {"weapon", attack.weapon},
                                {"tag", attack.tag},
                                {"pellet", attack.pellet},
                                {"carrier", attack.carrier},
                                {"time", attack.time},
                                {"position", attack.position},
                                {"velocity", attack.velocity}});
}

Variant describe(const hantei_box& box) {
    return Variant::dictionary({{"centre", box.centre}, {"rotation", box.rotation}, {"size", box.size}});
}

Variant describe(const hantei_scene_hit& hit) {
    return Variant::dictionary({{"point", hit.point},
                                {"normal", hit.normal},
                                {"distance", hit.distance},
                                {"entity", hit.entity},
                                {"part", hit.part}});
}

Variant describe(const hantei_path_point& point) {
    return Variant::dictionary({{"position", point.position}, {"time_ms", point.time_ms}});
}

Variant describe(const hantei_tally& tally) {
    Variant reasons = Variant::dictionary({});
    for (hantei_reason reason = 0; reason < HANTEI_REASON_LIMIT; ++reason) {
        if (tally.reasons[reason] != 0) reasons.set(hantei_reason_name(reason), tally.reasons[reason]);
    }
    return Variant::dictionary({{"attacks", tally.attacks},
                                {"hits", tally.hits},
                                {"clamped", tally.clamped},
                                {"disputed", tally.disputed},
                                {"reasons", reasons}});
}

}  // namespace hantei::godot
