#include "tools/assets/fit/mismatch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "base/text/suggest.hpp"
#include "tools/assets/character/bounds.hpp"
#include "tools/assets/fit/anatomy.hpp"

namespace hantei {
namespace {

using Findings = std::vector<std::string>;

/// Of lengths, as a share of the body's size. Compression and a new export stay well within these.
constexpr double length_tolerance = 0.02;
constexpr double area_tolerance = 0.1;
constexpr double turn_tolerance_degrees = 5;
/// No character grows so much. The fit had a --scale, which a file without a record does not state.
constexpr double least_change_of_unit = 3;

double longest(const Vec3& sides) {
    return std::max({sides.x, sides.y, sides.z});
}

std::string percent_more(double now, double before) {
    return fmt::format("{:.0f} % {}", std::abs(now / before - 1) * 100, now > before ? "larger" : "smaller");
}

void compare_skin(const ModelFigures& now, const ModelFigures& before, Findings& found) {
    const Vec3 &size = now.size_m, &old_size = before.size_m;
    if (longest(glm::abs(size - old_size)) > length_tolerance * longest(old_size)) {
        found.push_back(fmt::format(
            "the model measures {:.2f} x {:.2f} x {:.2f} m, and measured {:.2f} x {:.2f} x {:.2f}", size.x,
            size.y, size.z, old_size.x, old_size.y, old_size.z));
        return;
    }
    for (const auto& [group, area] : before.skin_m2) {
        const double new_area = now.skin_m2.contains(group) ? now.skin_m2.at(group) : 0;
        // Areas are stored to a square millimetre.
        if (std::abs(new_area - area) > area_tolerance * area + 1e-6)
            found.push_back(fmt::format("the skin of the group {} is {}", in_quotes(group),
                                        percent_more(new_area, area)));
    }
}

void compare_box_meshes(std::span<const BoxMesh> boxes, const Character& body, const ModelFigures& before,
                        Findings& found) {
    for (const BoxMesh& box : boxes) {
        const AlignedBox now = bounds_at_rest(box, body), &then = before.box_meshes.at(box.rule.name);
        const double moved_m = longest(glm::max(glm::abs(now.min - then.min), glm::abs(now.max - then.max)));
        if (moved_m > length_tolerance * longest(before.size_m))
            found.push_back(fmt::format("the mesh of the box {} has moved or changed its size, by {:.3f} m",
                                        in_quotes(box.rule.name), moved_m));
    }
}

/// The root's speed is the game's to choose, so it is not compared.
void compare_limits(const ClipExtremes& most, const Rig& rig, Findings& found) {
    const auto compare = [&](const char* key, const ClipExtreme& needed, double limit, double sign) {
        if (sign * needed.value <= sign * limit || needed.clip.empty()) return;
        found.push_back(fmt::format("the clip {} needs {} = {:.2f}, and the rig has {}",
                                    in_quotes(needed.clip), key, needed.value, limit));
    };
    compare("reach_m", most.reach_m, rig.reach_m, 1);
    compare("joint_speed_mps", most.joint_speed_mps, rig.limits.joint_speed_mps, 1);
    compare("min_bone_share", most.min_bone_share, rig.limits.min_bone_share, -1);
    compare("max_bone_share", most.max_bone_share, rig.limits.max_bone_share, 1);
}

}  // namespace

ModelFigures figures_of(const Character& character) {
    const AlignedBox box = box_around(skin(character, place_nodes(character, rest_pose(character))));
    ModelFigures figures{box.max - box.min};
    const Anatomy anatomy = guess_anatomy(character);
    for (std::size_t i = 0; i < anatomy.parts.size(); ++i) {
        if (anatomy.skin_m2[i] > 0) figures.skin_m2[anatomy.parts[i].group] += anatomy.skin_m2[i];
    }
    return figures;
}

std::optional<std::string> misplaced_bone(const RiggedCharacter& rigged) {
    const NodePose rest = place_nodes(rigged.character(), rest_pose(rigged.character()));
    const AlignedBox box = box_around(skin(rigged.character(), rest));
    std::pair<double, std::string> moved_m, turned_degrees;
    for (std::size_t i = 0; i < rigged.nodes().size(); ++i) {
        const RigBone& bone = rigged.rig().bones[i];
        const LocalTransform now = decompose(rest[rigged.nodes()[i]]);
        const Quat a = unit_quaternion(bone.rotation), b = now.rotation;
        const double cosine = std::min(std::abs(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w), 1.0);
        moved_m = std::max(moved_m, {length(now.position - bone.position), bone.name});
        turned_degrees = std::max(turned_degrees, {std::acos(cosine) * 360 / std::numbers::pi, bone.name});
    }
    if (moved_m.first > length_tolerance * longest(box.max - box.min)) {
        return fmt::format("the bone {} is {:.3f} m from where the rig has it", in_quotes(moved_m.second),
                           moved_m.first);
    }
    if (turned_degrees.first > turn_tolerance_degrees) {
        return fmt::format("the bone {} is turned {:.0f} degrees from how the rig has it",
                           in_quotes(turned_degrees.second), turned_degrees.first);
    }
    return std::nullopt;
}

Result<RigMatch> match_rig(const Character& character, const RigFile& file, std::span<const BoxMesh> boxes) {
    auto scaled = RiggedCharacter::from(character, file.rig);
    if (!scaled) return scaled.error();
    RigMatch match{*std::move(scaled)};
    match.extremes = clip_extremes(match.rigged);
    const double growth = match.rigged.growth();
    if (!file.fit && std::max(growth, 1 / growth) > least_change_of_unit) {
        match.doubts.push_back(fmt::format(
            "the model was scaled by {:.4g} to match the rig; give the --scale of the fit", 1 / growth));
    } else if (std::abs(growth - 1) > length_tolerance) {
        match.mismatches.push_back(fmt::format("the skeleton is {} than the rig's", percent_more(growth, 1)));
        match.rigged = *RiggedCharacter::from(character, file.rig, RiggedCharacter::Size::of_model);
        return match;
    }
    if (const auto bone = misplaced_bone(match.rigged)) match.mismatches.push_back(*bone);
    if (file.fit) {
        compare_skin(figures_of(character), file.fit->model, match.mismatches);
        compare_box_meshes(boxes, character, file.fit->model, match.mismatches);
    }
    compare_limits(match.extremes, file.rig, file.fit ? match.mismatches : match.doubts);
    return match;
}

}  // namespace hantei
