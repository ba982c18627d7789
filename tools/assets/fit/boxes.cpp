#include "tools/assets/fit/boxes.hpp"

#include <algorithm>
#include <set>

#include "base/text/suggest.hpp"
#include "tools/assets/character/bounds.hpp"
#include "tools/assets/character/import.hpp"
#include "tools/assets/fit/pose_split.hpp"
#include "tools/assets/name_patterns.hpp"

namespace hantei {
namespace {

bool is_named(const Model& model, const MeshInstance& instance, std::span<const std::string> patterns) {
    return matches_any(name_of(model, instance), patterns);
}

/// Drops the triangles that do not follow a bone that matches, or one below it.
void keep_under(const std::string& pattern, Character& character) {
    std::vector<bool> is_under(character.nodes.size());
    for (std::size_t i = 0; i < is_under.size(); ++i) {
        const SkeletonNode& node = character.nodes[i];
        is_under[i] = name_matches(node.name, pattern) || (node.parent != no_parent && is_under[node.parent]);
    }
    std::erase_if(character.triangles, [&](const auto& corners) {
        return !std::ranges::all_of(corners,
                                    [&](std::uint32_t at) { return is_under[main_node(character, at)]; });
    });
}

Result<Character> read_mesh(Model model, const CharacterOptions& options, const std::string& pattern) {
    const auto is_meant = [&](const MeshInstance& mesh) { return is_named(model, mesh, {&pattern, 1}); };
    const bool names_a_mesh = std::ranges::any_of(model.instances, is_meant);
    std::erase_if(model.instances, [&](const MeshInstance& mesh) {
        if (names_a_mesh) return !is_meant(mesh);
        return !model.nodes[mesh.node].is_visible || is_named(model, mesh, options.leave_out);
    });
    auto character =
        character_of(std::move(model), {.scale = options.scale, .up = options.up, .keep = {"*"}});
    if (!character || names_a_mesh) return character;
    keep_under(pattern, *character);
    if (character->triangles.empty()) return Error{"--box: no mesh follows " + in_quotes(pattern)};
    return character;
}

/// The vertices of its triangles.
std::set<std::uint32_t> corners_of(const Character& mesh) {
    std::set<std::uint32_t> corners;
    for (const auto& triangle : mesh.triangles) {
        corners.insert(triangle.begin(), triangle.end());
    }
    return corners;
}

std::vector<Vec3> points_of(const Character& mesh, const NodePose& pose) {
    const std::vector<Vec3> all = skin(mesh, pose);
    std::vector<Vec3> points;
    for (const std::uint32_t corner : corners_of(mesh)) {
        points.push_back(all[corner]);
    }
    return points;
}

std::uint32_t main_bone(const Character& mesh) {
    std::vector<std::size_t> carried(mesh.nodes.size());
    for (const std::uint32_t corner : corners_of(mesh)) {
        ++carried[main_node(mesh, corner)];
    }
    return static_cast<std::uint32_t>(std::ranges::max_element(carried) - carried.begin());
}

}  // namespace

Result<std::vector<BoxMesh>> read_box_meshes(const std::string& model, const CharacterOptions& options,
                                             const std::vector<BoxRule>& rules) {
    std::vector<BoxMesh> boxes;
    if (rules.empty()) return boxes;
    const auto loaded = load_model(model, ModelParts::all);
    if (!loaded) return loaded.error();
    for (const BoxRule& rule : rules) {
        auto mesh = read_mesh(*loaded, options, rule.mesh);
        if (!mesh) return Error{model + ": " + mesh.error().message};
        boxes.push_back({rule, *std::move(mesh)});
    }
    return boxes;
}

AlignedBox bounds_at_rest(const BoxMesh& box, const Character& body) {
    return box_around(points_of(box.mesh, pose_at(body, {})));
}

FittedBox fit_box(const BoxMesh& box, const Character& body) {
    const NodePose rest = pose_at(body, {});
    const std::uint32_t node = main_bone(box.mesh);
    const BoneTransform bone = bone_transform(rest[node], rest[node]);
    std::vector<Vec3> points = skin(box.mesh, rest);
    for (Vec3& point : points) {
        point = basis_of(bone.rotation).to_local(point - bone.position);
    }
    std::vector<TriangleCorners> triangles;
    triangles.reserve(box.mesh.triangles.size());
    for (const auto& [a, b, c] : box.mesh.triangles) {
        triangles.push_back({points[a], points[b], points[c]});
    }
    return {box.rule, body.nodes[node].name, fit_box_shape(triangles), bounds_at_rest(box, body)};
}

std::vector<OrientedBox> posed_boxes(const RiggedCharacter& rigged, const NodePose& pose) {
    const Rig& rig = rigged.rig();
    std::vector<OrientedBox> boxes;
    if (rig.boxes.empty()) return boxes;
    const NodePose rest = pose_at(rigged.character(), {});
    std::vector<BoneTransform> bones;
    for (const std::uint32_t node : rigged.nodes()) {
        bones.push_back(bone_transform(pose[node], rest[node]));
    }
    std::vector<CapsuleEnds> rows(posed_parts(rig));
    ends_from_bones(rig, bones, rows);
    std::size_t row = rig.capsules.size();
    for (const RigBox& box : rig.boxes) {
        auto& [centre, axes, half_size] = boxes.emplace_back(box.shape);
        if (!box.follows_bone()) continue;
        const auto& [moved, axis] = rows[row++];
        const Basis turn =
            basis_of({axis.x, axis.y, axis.z, std::sqrt(std::max(1 - length_squared(axis), 0.0))});
        centre = moved;
        axes = {turn.to_world(axes.x), turn.to_world(axes.y), turn.to_world(axes.z)};
    }
    return boxes;
}

}  // namespace hantei
