#include "tools/assets/fit/fit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <set>

#include "base/text/suggest.hpp"
#include "shared/rig/parts.hpp"
#include "tools/assets/character/bounds.hpp"
#include "tools/assets/fit/layout.hpp"
#include "tools/assets/fit/piece.hpp"
#include "tools/assets/fit/refine.hpp"

namespace hantei {
namespace {

constexpr std::size_t hazard_capsules = 4;
/// By default the damage set has this many more than `full_budget`, and no fewer than a person has.
constexpr std::size_t spare_capsules = 4, least_default_capsules = 19;
/// The refinement shrinks a capsule that has nothing left to cover. Below this share of its first radius, it
/// goes.
constexpr double least_radius_share = 0.3;
/// Beyond these, the file's unit is more likely wrong than the character so small or so large.
constexpr double min_size_m = 0.1, max_size_m = 30;
constexpr double min_radius_m = 0.001;

Result<void> check_size(const Character& character) {
    const std::vector<Vec3> points = skin(character, place_nodes(character, rest_pose(character)));
    const auto has_area = [&](const auto& t) {
        return length_squared(cross(points[t[1]] - points[t[0]], points[t[2]] - points[t[0]])) > 0;
    };
    if (std::none_of(character.triangles.begin(), character.triangles.end(), has_area)) {
        return Error{"no triangle has an area; check the export"};
    }
    const AlignedBox box = box_around(points);
    const Vec3 sides = box.max - box.min;
    const double size_m = std::max({sides.x, sides.y, sides.z});
    if (size_m >= min_size_m && size_m <= max_size_m) return {};
    return Error{
        fmt::format("the character measures {:.3g} m, outside {} to {} m; give --scale in metres per unit, "
                    "such as 0.01 for centimetres",
                    size_m, min_size_m, max_size_m)};
}

Result<void> check_inflate(const FitSettings& settings, const std::vector<std::string>& groups) {
    for (const auto& [group, factor] : settings.inflate) {
        if (std::find(groups.begin(), groups.end(), group) == groups.end())
            return Error{
                fmt::format("--inflate: unknown group {}; {}", in_quotes(group), suggest(group, groups))};
    }
    return {};
}

/// Removes the capsules that the refinement has shrunk to slivers. The last one of a region gets its first
/// shape back.
void drop_slivers(const std::vector<DraftCapsule>& first, std::vector<DraftCapsule>& refined) {
    for (std::size_t i = first.size(); i-- > 0;) {
        if (refined[i].radius_m >= least_radius_share * first[i].radius_m) continue;
        const auto is_mate = [&](const DraftCapsule& other) { return other.parts == first[i].parts; };
        if (std::count_if(refined.begin(), refined.end(), is_mate) > 1) {
            refined.erase(refined.begin() + static_cast<std::ptrdiff_t>(i));
        } else {
            refined[i] = first[i];
        }
    }
}

/// What a region is called: the torso if it has that, or else its part nearest the torso.
std::size_t main_part(PartSet parts) {
    return (parts & set_of(Anatomy::torso)) != 0 ? Anatomy::torso
                                                 : static_cast<std::size_t>(std::countr_zero(parts));
}

std::string capsule_name(const BodyPart& part, std::size_t index, std::size_t count) {
    std::string name = part.name;
    if (count == 1 || (part.role == BodyRole::head && index == 0)) return name;
    if (count == 2 && name.ends_with("_arm"))
        return name.replace(name.size() - 3, 3, index == 0 ? "upper_arm" : "forearm");
    if (count == 2 && name.ends_with("_leg"))
        return name.replace(name.size() - 3, 3, index == 0 ? "thigh" : "shin");
    return fmt::format("{}_{}", name, index + 1);
}

class RigBuilder {
public:
    RigBuilder(const Character& character, const Study& study)
        : character_(character), study_(study), groups_(study.anatomy.groups()) {}

    void add_set(const std::string& name, std::vector<DraftCapsule> drafts, const std::string& prefix) {
        std::stable_sort(drafts.begin(), drafts.end(), [&](const DraftCapsule& a, const DraftCapsule& b) {
            return order_of(a) < order_of(b);
        });
        const LayerMask layer = LayerMask{1} << rig_.sets.size();
        rig_.sets.push_back({name, static_cast<std::uint8_t>(rig_.capsules.size()),
                             static_cast<std::uint8_t>(drafts.size())});
        for (auto draft = drafts.begin(); draft != drafts.end(); ++draft) {
            const auto is_mate = [&](const DraftCapsule& other) { return other.parts == draft->parts; };
            RigCapsule capsule = capsule_of(*draft);
            capsule.name =
                prefix + capsule_name(part_of(*draft), std::count_if(drafts.begin(), draft, is_mate),
                                      std::count_if(drafts.begin(), drafts.end(), is_mate));
            capsule.layers = layer;
            rig_.capsules.push_back(capsule);
        }
    }

    /// The head comes first, or else the torso, so the eye is capsule 0.
    FittedRig finish() && {
        FittedRig fitted{std::move(rig_), std::move(groups_)};
        for (const std::uint32_t node : std::set(study_.node_of_spot.begin(), study_.node_of_spot.end())) {
            if (std::find(nodes_.begin(), nodes_.end(), node) == nodes_.end())
                fitted.spare_bones.push_back(bone_of(node));
        }
        return fitted;
    }

private:
    [[nodiscard]] const BodyPart& part_of(const DraftCapsule& draft) const {
        return study_.anatomy.parts[main_part(draft.parts)];
    }

    /// By part. Within the head the widest is first. Arms and wings run outward, a tail backward, and the
    /// rest from the top down.
    [[nodiscard]] std::pair<std::size_t, double> order_of(const DraftCapsule& draft) const {
        const std::size_t part = main_part(draft.parts);
        const std::string& group = part_of(draft).group;
        const Vec3 middle = (study_.poses[0].end(draft, 0) + study_.poses[0].end(draft, 1)) / 2.0;
        if (part == Anatomy::head) return {part, -draft.radius_m};
        if (group == "tail") return {part, -middle.z};
        return {part, (group == "arm" || group == "wing" ? std::abs(middle.x) : 0) - middle.y};
    }

    [[nodiscard]] RigBone bone_of(std::uint32_t node) const {
        const Affine& frame = study_.poses[0].frames[node];
        return {character_.nodes[node].name, frame.origin, bone_transform(frame, frame).rotation};
    }

    Anchor anchor_at(const Vec3& end, std::uint32_t node) {
        const auto index =
            static_cast<std::size_t>(std::find(nodes_.begin(), nodes_.end(), node) - nodes_.begin());
        if (index == nodes_.size()) {
            nodes_.push_back(node);
            rig_.bones.push_back(bone_of(node));
        }
        return {static_cast<std::uint8_t>(index), study_.poses[0].offset_of(end, node)};
    }

    RigCapsule capsule_of(const DraftCapsule& draft) {
        const Vec3 a = study_.poses[0].end(draft, 0), b = study_.poses[0].end(draft, 1);
        // Limits on length are shares of the length at rest, so they could not hold a near sphere on two
        // bones.
        const bool is_stubby = length(b - a) < 0.02 * study_.size_m;
        return {.radius_m = draft.radius_m,
                .group = static_cast<std::uint8_t>(
                    std::find(groups_.begin(), groups_.end(), part_of(draft).group) - groups_.begin()),
                .a = a,
                .b = b,
                .anchor_a = anchor_at(a, draft.nodes[0]),
                .anchor_b = anchor_at(b, draft.nodes[is_stubby ? 0 : 1])};
    }

    const Character& character_;
    const Study& study_;
    std::vector<std::string> groups_;
    Rig rig_;
    /// Of the rig's bones.
    std::vector<std::uint32_t> nodes_;
};

Result<void> take_limits(const Character& character, FittedRig& fitted) {
    const auto rigged = RiggedCharacter::from(character, fitted.rig);
    if (!rigged) return rigged.error();
    fitted.extremes = clip_extremes(*rigged);
    set_limits(fitted.rig, fitted.extremes);
    return {};
}

}  // namespace

Result<FittedRig> fit_rig(const Character& character, const FitSettings& settings,
                          const std::function<void(double)>& progress) {
    if (const auto valid = check_size(character); !valid) return valid.error();
    const Study poses = study(character);
    if (const auto valid = check_inflate(settings, poses.anatomy.groups()); !valid) return valid.error();
    const std::size_t full = full_budget(poses.anatomy);
    const std::size_t capsules = settings.capsules.value_or(
        std::clamp(full + spare_capsules, least_default_capsules, max_capsules_per_set));
    const std::vector<Silhouette> images = draw_silhouettes(character, poses);
    const auto fit_set = [&](std::size_t budget, double done_before, double share) {
        std::vector<DraftCapsule> drafts = lay_out(poses, budget);
        // With few capsules, those that span a joint must be free to fold with it.
        for (DraftCapsule& draft : drafts) {
            if (capsules >= full) draft = stiffened(poses, draft);
        }
        std::vector<DraftCapsule> refined = drafts;
        refine(refined, images, poses.size_m, [&](double done) { progress(done_before + share * done); });
        drop_slivers(drafts, refined);
        return refined;
    };
    RigBuilder builder(character, poses);
    builder.add_set("damage", fit_set(capsules, 0.1, 0.65), "");
    builder.add_set("hazard", fit_set(std::min(hazard_capsules, capsules), 0.75, 0.25), "hazard_");
    FittedRig fitted = std::move(builder).finish();

    Rig& rig = fitted.rig;
    for (std::size_t i = 0; i < rig.capsules.size(); ++i) {
        RigCapsule& capsule = rig.capsules[i];
        const auto factor = settings.inflate.find(fitted.groups[capsule.group]);
        if (i < rig.sets[0].count && factor != settings.inflate.end()) capsule.radius_m *= factor->second;
        capsule.radius_m = std::max(capsule.radius_m, min_radius_m);
    }
    if (const auto limited = take_limits(character, fitted); !limited) return limited.error();
    return fitted;
}

Result<std::uint8_t> add_bone(const std::string& name, const Character& character, FittedRig& fitted) {
    std::vector<RigBone>& bones = fitted.rig.bones;
    const auto has_name = [&](const auto& named) { return named.name == name; };
    if (const auto known = std::ranges::find_if(bones, has_name); known != bones.end())
        return static_cast<std::uint8_t>(known - bones.begin());
    const auto node = std::ranges::find_if(character.nodes, has_name);
    if (node == character.nodes.end())
        return Error{fmt::format("the model lacks the bone {}", in_quotes(name))};
    const Affine frame = place_nodes(character, rest_pose(character))[node - character.nodes.begin()];
    bones.push_back({name, frame.origin, decompose(frame).rotation});
    std::erase_if(fitted.spare_bones, has_name);
    return static_cast<std::uint8_t>(bones.size() - 1);
}

Result<void> add_boxes(std::span<const BoxMesh> meshes, const Character& character, FittedRig& fitted) {
    if (meshes.empty()) return {};
    for (const BoxMesh& mesh : meshes) {
        if (find_part(fitted.rig, mesh.rule.name))
            return Error{fmt::format(
                "--box: the rig already has a part {}; give the box another name, as in shield={}",
                in_quotes(mesh.rule.name), mesh.rule.mesh)};
        const FittedBox& box = fitted.boxes.emplace_back(fit_box(mesh, character));
        const auto index = add_bone(box.bone, character, fitted);
        if (!index) return index.error();
        const RigBone& bone = fitted.rig.bones[*index];
        const Basis turn = basis_of(bone.rotation);
        const auto [centre, axes, half_size] = box.shape.box();
        fitted.rig.boxes.push_back(
            {.shape = {at_rest(bone).carry(centre),
                       {turn.to_world(axes.x), turn.to_world(axes.y), turn.to_world(axes.z)},
                       half_size},
             .name = box.rule.name,
             .anchor = {*index, centre}});
    }
    return take_limits(character, fitted);
}

}  // namespace hantei
