#include "tools/assets/fit/fit.hpp"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <set>

#include "tools/assets/character/bounds.hpp"
#include "tools/assets/fit/layout.hpp"
#include "tools/assets/fit/piece.hpp"
#include "tools/assets/fit/refine.hpp"

namespace hantei {
namespace {

constexpr std::size_t hazard_capsules = 4;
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
    std::array<char, 200> text{};
    std::snprintf(text.data(), text.size(),
                  "the character measures %.3g m, outside %g to %g m; give --scale in metres per unit, such "
                  "as 0.01 for centimetres",
                  size_m, min_size_m, max_size_m);
    return Error{text.data()};
}

/// What a region is called: the torso if it has that, or else its part nearest the torso.
BodyPart main_part(PartSet parts) {
    return (parts & set_of(BodyPart::torso)) != 0 ? BodyPart::torso
                                                  : static_cast<BodyPart>(std::countr_zero(parts));
}

std::string capsule_name(BodyPart part, std::size_t index, std::size_t count) {
    std::string name(name_of(part));
    if (count == 1 || (part == BodyPart::head && index == 0)) return name;
    if (count == 2 && name.ends_with("_arm"))
        return name.replace(name.size() - 3, 3, index == 0 ? "upper_arm" : "forearm");
    if (count == 2 && name.ends_with("_leg"))
        return name.replace(name.size() - 3, 3, index == 0 ? "thigh" : "shin");
    return name + '_' + std::to_string(index + 1);
}

class RigBuilder {
public:
    RigBuilder(const Character& character, const Study& study) : character_(character), study_(study) {}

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
                prefix + capsule_name(main_part(draft->parts), std::count_if(drafts.begin(), draft, is_mate),
                                      std::count_if(drafts.begin(), drafts.end(), is_mate));
            capsule.layers = layer;
            rig_.capsules.push_back(capsule);
        }
    }

    /// The head comes first, or else the torso, so the eye is capsule 0.
    FittedRig finish() && {
        FittedRig fitted{std::move(rig_), {}, {}};
        for (const std::uint32_t node : std::set(study_.node_of_spot.begin(), study_.node_of_spot.end())) {
            if (std::find(nodes_.begin(), nodes_.end(), node) == nodes_.end())
                fitted.spare_bones.push_back(bone_of(node));
        }
        return fitted;
    }

private:
    /// By part. Within the head the widest is first; an arm runs outward, and the rest from the top down.
    [[nodiscard]] std::pair<BodyPart, double> order_of(const DraftCapsule& draft) const {
        const BodyPart part = main_part(draft.parts);
        const Vec3 middle = (study_.poses[0].end(draft, 0) + study_.poses[0].end(draft, 1)) / 2.0;
        if (part == BodyPart::head) return {part, -draft.radius_m};
        return {part, (default_groups[group_of(part)] == "arm" ? std::abs(middle.x) : 0) - middle.y};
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
                .group = group_of(main_part(draft.parts)),
                .a = a,
                .b = b,
                .anchor_a = anchor_at(a, draft.nodes[0]),
                .anchor_b = anchor_at(b, draft.nodes[is_stubby ? 0 : 1])};
    }

    const Character& character_;
    const Study& study_;
    Rig rig_;
    /// Of the rig's bones.
    std::vector<std::uint32_t> nodes_;
};

}  // namespace

Result<FittedRig> fit_rig(const Character& character, const FitOptions& options) {
    if (const auto valid = check_size(character); !valid) return valid.error();
    const Study poses = study(character);
    const std::vector<Silhouette> images = draw_silhouettes(character, poses);
    const auto fit_set = [&](std::size_t budget, double done_before, double share) {
        std::vector<DraftCapsule> drafts = lay_out(poses, budget);
        // With few capsules, those that span a joint must be free to fold with it.
        for (DraftCapsule& draft : drafts) {
            if (options.capsules >= full_budget) draft = stiffened(poses, draft);
        }
        refine(drafts, images, poses.size_m,
               [&](double done) { options.progress(done_before + share * done); });
        return drafts;
    };
    RigBuilder builder(character, poses);
    builder.add_set("damage", fit_set(options.capsules, 0.1, 0.65), "");
    builder.add_set("hazard", fit_set(std::min(hazard_capsules, options.capsules), 0.75, 0.25), "hazard_");
    FittedRig fitted = std::move(builder).finish();

    Rig& rig = fitted.rig;
    for (std::size_t i = 0; i < rig.capsules.size(); ++i) {
        RigCapsule& capsule = rig.capsules[i];
        const double factor = i < rig.sets[0].count ? options.inflate[capsule.group] : 1;
        capsule.radius_m = std::max(capsule.radius_m * factor, min_radius_m);
    }
    const auto rigged = RiggedCharacter::from(character, rig);
    if (!rigged) return rigged.error();
    const ClipLimits found = limits_from_clips(*rigged);
    rig.limits = found.limits;
    rig.reach_m = found.reach_m;
    if (found.fastest_clip) fitted.fastest_clip = character.clips[*found.fastest_clip].name;
    return fitted;
}

}  // namespace hantei
