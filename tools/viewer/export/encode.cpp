#include <glm/common.hpp>
#include <nlohmann/json.hpp>

#include "shared/rig/parts.hpp"
#include "tools/viewer/export/page_data.hpp"
#include "tools/viewer/export/wording.hpp"

namespace hantei::viewer {
namespace {

using Json = nlohmann::json;

/// Fewer digits make a smaller page.
double rounded(double value, double per_unit) {
    return std::round(value * per_unit) / per_unit;
}

Json seconds(double time_s) {
    return rounded(time_s, 1e6);
}

Json point(const Vec3& at, double per_unit = 1e4) {
    return {rounded(at.x, per_unit), rounded(at.y, per_unit), rounded(at.z, per_unit)};
}

template <typename Items, typename Convert>
Json array_of(const Items& items, const Convert& convert) {
    Json array = Json::array();
    for (const auto& item : items) {
        array.push_back(convert(item));
    }
    return array;
}

template <typename Named>
Json names_of(const std::vector<Named>& items) {
    return array_of(items, [](const Named& item) { return item.name; });
}

Json box_json(const RigBox& box) {
    const auto& [centre, axes, half] = box.shape;
    return {{"centre", point(centre)},
            {"halves", {point(axes.x * half.x), point(axes.y * half.y), point(axes.z * half.z)}}};
}

Json parts_json(const PartBits& parts) {
    return array_of(parts, [](std::uint8_t part) { return part; });
}

/// What capsules and boxes share.
Json part_json(const Part& part, const Json& materials) {
    return {{"name", part.name},
            {"group", part.group == no_index ? Json() : Json(part.group)},
            {"material", part.is_solid() ? materials.at(part.material) : Json()}};
}

/// `materials` are the names that its parts index.
Json rig_json(const Rig& rig, const Json& materials) {
    Json capsules = Json::array(), boxes = Json::array();
    for (const std::uint8_t index : all_parts(rig)) {
        Json part = part_json(part_of(rig, index), materials);
        if (is_box(index)) {
            const RigBox& box = rig.boxes[index - first_box_part];
            part.update(box_json(box));
            part["followsBone"] = box.follows_bone();
        } else {
            part["radius"] = rig.capsules[index].radius_m;
        }
        (is_box(index) ? boxes : capsules).push_back(std::move(part));
    }
    for (const CapsuleSet& set : rig.sets) {
        for (std::size_t i = 0; i < set.count; ++i) {
            capsules[set.first + i]["set"] = set.name;
        }
    }
    return {{"name", rig.name}, {"capsules", capsules}, {"boxes", boxes}};
}

/// Its first set of capsules, and its boxes.
Json resting_rig_json(const Rig& rig) {
    const auto capsule = [](const RigCapsule& of) {
        return Json{{"a", point(of.a)},
                    {"b", point(of.b)},
                    {"radius", of.radius_m},
                    {"group", of.group},
                    {"armour", of.material != no_index}};
    };
    double height_m = top_of(rig);
    for (const RigBox& box : rig.boxes) {
        const auto& [centre, axes, half] = box.shape;
        height_m = std::max(height_m, centre.y + dot(glm::abs(axes.to_local({0, 1, 0})), half));
    }
    return {{"name", rig.name},
            {"height", height_m},
            {"capsules",
             array_of(std::span(rig.capsules).first(rig.sets.empty() ? 0 : rig.sets[0].count), capsule)},
            {"boxes", array_of(rig.boxes, box_json)}};
}

Json contact_json(const PageContact& timed, const PageAttack& attack, const Game& game) {
    const Contact& contact = timed.contact;
    return {{"kind", name(contact.kind)},
            {"counts", is_hit(contact.kind)},
            {"entity", contact.entity},
            {"part", contact.part == no_index ? Json() : Json(contact.part)},
            {"effect", effect_of(timed, game)},
            {"what", what_was_touched(contact, attack, game)},
            {"point", point(decode(contact.point))},
            {"time", seconds(timed.time_s)},
            {"distance", rounded(contact.distance_m, 1e4)},
            {"damage", rounded(contact.damage, 100)}};
}

Json approach_json(const Approach& miss) {
    return {{"entity", miss.entity},
            {"part", miss.capsule},
            {"from", point(miss.on_attack)},
            {"to", point(miss.on_capsule)},
            {"gap", rounded(miss.gap_m, 1e6)}};
}

/// A move's origin is its attacker's root, so its eye lies above that.
Vec3 eye_of(const PageAttack& attack, const Game& game) {
    const Vec3 origin = decode(attack.aim.origin);
    if (!is_move(game.weapons[attack.head.weapon]) || !attack.shooter) return origin;
    const Rig& rig = game.rigs[attack.shooter->rig];
    if (rig.eye >= rig.capsules.size()) return origin;
    const RigCapsule& eye = rig.capsules[rig.eye];
    return origin + Vec3(0, (eye.a.y + eye.b.y) / 2 * attack.shooter->scale, 0);
}

/// Gathers the tables while the JSON that refers to them is built.
class Encoder {
public:
    Json table(const Table& values) {
        Json ref{{"offset", tables_.size()}, {"rows", values.rows()}, {"columns", values.columns()}};
        values.pack(tables_);
        return ref;
    }

    Json track(const BodyTrack& of) {
        const auto mask = [](const MaskChange& change) {
            return Json{{"time", seconds(change.time_s)}, {"off", parts_json(change.off)}};
        };
        return {{"entity", of.entity},      {"rig", of.rig},
                {"scale", of.scale},        {"endUnit", of.end_unit_m},
                {"to", seconds(of.to_s)},   {"from", seconds(of.from_s)},
                {"poses", table(of.poses)}, {"masks", array_of(of.masks, mask)}};
    }

    Json level(const LevelShapes& shapes);
    Json move(const PageMove& of);
    Json attack(const PageAttack& of, const Game& game);

    [[nodiscard]] std::vector<std::uint8_t> finish(const Json& page) const {
        // A file's or a clip's name need not be UTF-8.
        const std::string text = page.dump(-1, ' ', false, Json::error_handler_t::replace);
        std::vector<std::uint8_t> bytes(text.begin(), text.end());
        bytes.push_back(0);
        bytes.insert(bytes.end(), tables_.begin(), tables_.end());
        return bytes;
    }

private:
    Json subject(const Subject& of);
    Json on_screen(const ScreenSubject& of);
    Json sweep(const PageAttack& of, const Weapon& weapon);

    std::vector<std::uint8_t> tables_;
};

Json Encoder::level(const LevelShapes& shapes) {
    Table boxes(12), vertices(3), triangles(3);
    for (const LevelBox& box : shapes.boxes) {
        boxes.put(box.box);
    }
    for (const auto& vertex : shapes.vertices) {
        vertices.put(Vec3(vertex[0], vertex[1], vertex[2]));
    }
    for (const LevelTriangle& triangle : shapes.triangles) {
        for (const std::uint32_t corner : triangle.vertices) {
            triangles.put(corner);
        }
    }
    const auto plane = [](const LevelPlane& of) {
        return Json{{"point", point(of.plane.point)}, {"normal", point(of.plane.normal, 1e8)}};
    };
    return {{"planes", array_of(shapes.planes, plane)},
            {"boxes", table(boxes)},
            {"vertices", table(vertices)},
            {"triangles", table(triangles)}};
}

Json Encoder::move(const PageMove& of) {
    const auto hitbox = [&](const PageHitbox& one) {
        return Json{{"name", one.name},         {"radius", one.radius_m},
                    {"from", one.from_s},       {"to", one.to_s},
                    {"facts", one.facts},       {"capsule", one.capsule ? Json(*one.capsule) : Json()},
                    {"track", table(one.track)}};
    };
    return {{"name", of.name},
            {"tick", of.tick_s},
            {"facts", of.facts},
            {"hitboxes", array_of(of.hitboxes, hitbox)},
            {"rootMotion", table(of.root_motion)},
            {"clipTravels", of.clip_travels}};
}

Json Encoder::subject(const Subject& of) {
    Json ghost;
    if (of.ghost) ghost = {{"track", track(of.ghost->track)}, {"moved", rounded(of.ghost->moved_m, 1e4)}};
    return {{"time", seconds(of.seen.from_s)},
            {"seen", track(of.seen)},
            {"ghost", ghost},
            {"withheld", of.is_withheld}};
}

Json Encoder::sweep(const PageAttack& of, const Weapon& weapon) {
    if (of.sweep.paths.empty()) return {};
    Json json{{"paths", array_of(of.sweep.paths, [&](const Table& path) { return table(path); })},
              {"beam", of.sweep.beam.rows() > 0 ? table(of.sweep.beam) : Json()},
              {"radii", of.sweep.radii_m},
              {"trigger", Json()}};
    if (const auto* melee = std::get_if<MeleeWeapon>(&weapon.kind)) {
        json.update({{"kind", "blade"}, {"radius", melee->radius_m}});
    } else if (const auto* hazard = std::get_if<HazardWeapon>(&weapon.kind)) {
        json.update({{"kind", hazard->held ? "held" : "hazard"},
                     {"radius", hazard->shape == HazardShape::box ? Json() : Json(hazard->radius_m)}});
    } else {
        const auto& projectile = std::get<ProjectileWeapon>(weapon.kind);
        json.update({{"kind", "projectile"}, {"radius", projectile.radius_m}});
        if (const auto& trigger = projectile.trigger) {
            json["trigger"] = {
                {"radius", trigger->radius_m},
                {"armed", seconds(of.used_s + std::chrono::duration<double>(trigger->arm).count())}};
        }
    }
    return json;
}

Json Encoder::on_screen(const ScreenSubject& of) {
    Json hit;
    if (of.hit) hit = {{"part", of.hit->part}, {"point", point(decode(of.hit->point))}};
    return {{"track", track(of.track)}, {"hit", hit}};
}

Json Encoder::attack(const PageAttack& of, const Game& game) {
    Json names = Json::object();
    for (const BodyLabel& label : of.bodies) {
        names[std::to_string(static_cast<std::uint32_t>(label.entity))] = caption_of(label, game);
    }
    return {
        {"id", to_string({of.head.player, of.head.number})},
        {"player", of.head.player},
        {"attacker", of.head.attacker},
        {"weapon", of.head.weapon},
        {"index", of.index},
        {"outcome", name(of.finding == Finding::near_miss ? Finding::miss : of.finding)},
        {"answer", of.words.answer},
        {"forVictim", of.words.for_victim},
        {"victims", of.words.victims},
        {"who", of.words.who},
        {"names", names},
        {"ghostCaption", of.words.ghost},
        {"unseen", of.unseen},
        {"unix", of.unix_s ? Json(std::floor(*of.unix_s)) : Json()},
        {"onScreen", of.on_screen ? on_screen(*of.on_screen) : Json()},
        {"summary", of.words.summary},
        {"marks", of.words.marks},
        {"explanation", of.words.explanation},
        {"facts", of.words.facts},
        {"asked", seconds(of.asked_s)},
        {"used", seconds(of.used_s)},
        {"arrival", seconds(of.arrival_s)},
        {"decided", seconds(of.decided_s)},
        {"end", seconds(of.end_s)},
        {"origin", point(decode(of.aim.origin))},
        {"eye", point(eye_of(of, game))},
        {"direction", point(decode(of.aim.direction), 1e7)},
        {"rays", array_of(of.rays, [](const Vec3& end) { return point(end); })},
        {"sweep", sweep(of, game.weapons[of.head.weapon])},
        {"blastRadius", explosion_of(game.weapons[of.head.weapon]).value_or(Explosion{}).radius_m},
        {"heals", game.weapons[of.head.weapon].damage < 0},
        {"contacts", array_of(of.contacts, [&](const PageContact& c) { return contact_json(c, of, game); })},
        {"nearMiss", of.near_miss ? approach_json(*of.near_miss) : Json()},
        {"throughOff", of.through_off ? approach_json(*of.through_off) : Json()},
        {"shooter", of.shooter ? track(*of.shooter) : Json()},
        {"subjects", array_of(of.subjects, [&](const Subject& one) { return subject(one); })}};
}

}  // namespace

std::vector<std::uint8_t> encode(const MatchPage& page, const Game& game) {
    Encoder encoder;
    const auto track = [&](const BodyTrack& of) { return encoder.track(of); };
    const auto attack = [&](const PageAttack& of) { return encoder.attack(of, game); };
    const auto rig = [&](const Rig& of) { return rig_json(of, names_of(game.materials)); };
    const auto player = [](const PlayerReport& of) {
        return Json{{"total", of.total}, {"periods", of.periods}, {"notes", of.notes}};
    };
    return encoder.finish({{"kind", "match"},
                           {"game", game.name},
                           {"file", page.file},
                           {"notes", page.notes},
                           {"from", seconds(page.from_s)},
                           {"to", seconds(page.to_s)},
                           {"tick", game.rules.time.tick_rate.seconds(Duration::ticks(1))},
                           {"opening", page.opening ? Json(*page.opening) : Json()},
                           {"playerColumns", PlayerSummary::columns()},
                           {"players", array_of(page.players, player)},
                           {"groups", names_of(game.groups)},
                           {"weapons", names_of(game.weapons)},
                           {"rigs", array_of(game.rigs, rig)},
                           {"level", encoder.level(game.level.shapes())},
                           {"tracks", array_of(page.tracks, track)},
                           {"attacks", array_of(page.attacks, attack)}});
}

std::vector<std::uint8_t> encode(const LevelPage& page, const Game& game) {
    Encoder encoder;
    const LevelShapes& shapes = game.level.shapes();
    Table materials(1);
    for (PrimitiveId id = 0; id < shapes.primitive_count(); ++id) {
        materials.put(shapes.material(id));
    }
    const auto material = [](const Material& of) {
        return Json{{"name", of.name}, {"resistance", of.resistance ? Json(*of.resistance) : Json()}};
    };
    return encoder.finish({{"kind", "level"},
                           {"game", game.name},
                           {"file", page.file},
                           {"notes", page.notes},
                           {"bounds", {point(page.bounds.min), point(page.bounds.max)}},
                           {"materials", array_of(game.materials, material)},
                           {"level", encoder.level(shapes)},
                           {"shapeMaterials", encoder.table(materials)},
                           {"rigs", array_of(game.rigs, resting_rig_json)},
                           {"openingRig", page.opening_rig},
                           {"place", point(page.place)}});
}

std::vector<std::uint8_t> encode(const RigPage& page) {
    Encoder encoder;
    const auto clip = [&](const PageClip& of) {
        return Json{{"name", of.name},
                    {"duration", of.duration_s},
                    {"ends", encoder.table(of.ends)},
                    {"boxes", encoder.table(of.boxes)},
                    {"bones", encoder.table(of.bones)}};
    };
    return encoder.finish({{"kind", "rig"},
                           {"file", page.file},
                           {"model", page.model},
                           {"groups", page.groups},
                           {"rig", rig_json(page.rig, page.materials)},
                           {"vertexCount", page.vertex_count},
                           {"triangles", encoder.table(page.triangles)},
                           {"weights", encoder.table(page.weights)},
                           {"move", page.move ? encoder.move(*page.move) : Json()},
                           {"clips", array_of(page.clips, clip)}});
}

}  // namespace hantei::viewer
