#include "tools/viewer/export/move_page.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text/suggest.hpp"
#include "tools/assets/character/import.hpp"
#include "tools/assets/sections.hpp"
#include "tools/viewer/export/html.hpp"
#include "tools/viewer/export/rig_page.hpp"

namespace hantei::viewer {
namespace {

/// The page blends matrices, which would shorten a fast blade between fewer frames.
constexpr double frames_per_second = 240;

double seconds(Millis time) {
    return std::chrono::duration<double>(time).count();
}

Result<const Weapon*> find_move(const Game& game, const std::string& name) {
    std::vector<std::string> moves;
    for (const Weapon& weapon : game.weapons) {
        if (!is_move(weapon)) continue;
        if (weapon.name == name) return &weapon;
        moves.push_back(weapon.name);
    }
    return Error{"--move: no weapon with hitboxes is named " + in_quotes(name) + "; " +
                 (moves.empty() ? "the game has none" : suggest(name, moves))};
}

std::optional<std::size_t> capsule_of(const Hitbox& hitbox, const Rig& rig) {
    const auto found = std::ranges::find(rig.capsules, hitbox.capsule, &RigCapsule::name);
    if (found == rig.capsules.end()) return std::nullopt;
    return static_cast<std::size_t>(found - rig.capsules.begin());
}

/// The first that has the capsules which the move follows, and by preference one that is a character.
const Rig& likely_rig(const Game& game, const MeleeWeapon& melee) {
    const auto fitness = [&](const Rig& rig) {
        const auto is_on_rig = [&](const Hitbox& hitbox) { return capsule_of(hitbox, rig).has_value(); };
        return std::pair(std::ranges::count_if(melee.hitboxes, is_on_rig),
                         !rig.capsules.empty() && !rig.is_prop);
    };
    return *std::ranges::max_element(game.rigs, {}, fitness);
}

RigPage resting_page(const Rig& rig, double duration_s) {
    PageClip clip{"rest pose", duration_s, Table(values_per_capsule * rig.capsules.size()),
                  Table(12 * rig.boxes.size()), Table(0)};
    for (const RigCapsule& capsule : rig.capsules) {
        clip.ends.put(capsule.a);
        clip.ends.put(capsule.b);
    }
    for (const RigBox& box : rig.boxes) {
        clip.boxes.put(box.shape);
    }
    return {.rig = rig, .clips = {clip}};
}

/// The nodes that the hitboxes name, and all below them.
std::vector<std::string> wielded_nodes(const Character& character, const BakedMove& move) {
    std::vector<bool> is_wielded;
    std::vector<std::string> names;
    for (const SkeletonNode& node : character.nodes) {
        const auto names_it = [&](const BakedHitbox& hitbox) {
            return std::ranges::count(hitbox.nodes, node.name) > 0;
        };
        is_wielded.push_back(std::ranges::any_of(move.hitboxes, names_it) ||
                             (node.parent != no_parent && is_wielded[node.parent]));
        if (is_wielded.back()) names.push_back(node.name);
    }
    return names;
}

Result<RigPage> animated_page(const RigFile& file, const BakedMove& move, double duration_s,
                              std::size_t budget_bytes) {
    auto character = import_character(file.model, file.options);
    if (!character) return character.error();
    // A weapon is no part of the body, so it takes a second import. The first still places the character, as
    // it did for the bake.
    CharacterOptions armed = file.options;
    armed.clips.clear();
    for (const std::string& name : wielded_nodes(*character, move)) {
        armed.keep.push_back(name);
    }
    auto meshes = import_character(file.model, armed);
    if (!meshes) return meshes.error();
    character->joints = std::move(meshes->joints);
    character->vertices = std::move(meshes->vertices);
    character->triangles = std::move(meshes->triangles);
    std::erase_if(character->clips, [&](const AnimationClip& clip) { return clip.name != move.clip; });
    for (AnimationClip& clip : character->clips) {
        clip.length_s = duration_s;
    }
    const auto rigged = RiggedCharacter::from(*std::move(character), file.rig);
    if (!rigged) return Error{file.model + ": " + rigged.error().message};
    RigPage page = collect(*rigged, budget_bytes, frames_per_second);
    page.model = file_name(file.model);
    return page;
}

PageHitbox page_hitbox(const Hitbox& hitbox, const Weapon& weapon, const Rig& rig) {
    const auto capsule = capsule_of(hitbox, rig);
    const double own_radius_m =
        capsule ? rig.capsules[*capsule].radius_m : std::get<MeleeWeapon>(weapon.kind).radius_m;
    PageHitbox page{hitbox.name, hitbox.radius_m.value_or(own_radius_m), seconds(hitbox.from),
                    seconds(hitbox.to)};
    page.capsule = capsule;
    for (const Hitbox::Key& key : hitbox.track) {
        page.track.put(key.a);
        page.track.put(key.b);
    }
    page.facts = {{"damage", fmt::format("{:g}", hitbox.damage.value_or(weapon.damage))},
                  {"hit", std::to_string(hitbox.hit)},
                  {"radius", fmt::format("{:g} mm", page.radius_m * 1000)}};
    if (hitbox.track.empty()) {
        page.facts.emplace_back("live pose", hitbox.capsule + (capsule ? "" : ", which this rig lacks"));
    } else {
        page.facts.emplace_back("keys", std::to_string(hitbox.track.size()));
    }
    return page;
}

PageMove page_move(const Weapon& weapon, const Rig& rig, const Game& game) {
    const auto& melee = std::get<MeleeWeapon>(weapon.kind);
    PageMove move{weapon.name, game.rules.time.tick_rate.seconds(Duration::ticks(1))};
    for (const Hitbox& hitbox : melee.hitboxes) {
        move.hitboxes.push_back(page_hitbox(hitbox, weapon, rig));
    }
    for (const Vec3& key : melee.root_motion) {
        move.root_motion.put(key - melee.root_motion.front());
    }
    const auto add_time = [&](const char* name, std::chrono::duration<double, std::milli> time) {
        if (time.count() > 0) move.facts.emplace_back(name, fmt::format("{:g} ms", time.count()));
    };
    move.facts.emplace_back("rig", rig.name);
    add_time("duration", melee.duration);
    add_time("wind-up", std::ranges::min(melee.hitboxes, {}, &Hitbox::from).from);
    add_time("recovery", melee.duration - std::ranges::max(melee.hitboxes, {}, &Hitbox::to).to);
    add_time("cooldown", weapon.cooldown);
    add_time("hit-stop", melee.hit_stop);
    add_time("hits again after", melee.rehit);
    if (!melee.root_motion.empty()) {
        move.facts.emplace_back(
            "travel", fmt::format("{:.2f} m", length(melee.root_motion.back() - melee.root_motion.front())));
    }
    return move;
}

}  // namespace

Result<RigPage> collect_move(const GameSource& source, const std::string& weapon, std::size_t budget_bytes) {
    const Game& game = source.game;
    const auto found = find_move(game, weapon);
    if (!found) return found.error();
    const auto& melee = std::get<MeleeWeapon>((*found)->kind);
    const auto baked = std::ranges::find(source.moves, weapon, &BakedMove::weapon);
    const bool has_clip = baked != source.moves.end();
    Result<RigPage> page =
        has_clip ? animated_page(source.rigs[baked->rig], *baked, seconds(melee.duration), budget_bytes)
                 : resting_page(likely_rig(game, melee), seconds(melee.duration));
    if (!page) return page;
    page->groups = names_of(game.groups);
    page->materials = names_of(game.materials);
    PageMove& move = page->move.emplace(page_move(**found, page->rig, game));
    if (has_clip) {
        move.facts.emplace_back("clip", baked->clip);
        move.clip_travels = baked->has_root_bone;
    }
    return page;
}

}  // namespace hantei::viewer
