#include "tools/assets/fit/measure.hpp"

#include <algorithm>
#include <numbers>
#include <random>

#include "shared/geometry/raycast.hpp"
#include "shared/rig/parts.hpp"
#include "shared/world/level.hpp"
#include "tools/assets/character/bounds.hpp"
#include "tools/assets/fit/anatomy.hpp"

namespace hantei {
namespace {

constexpr std::size_t wanted_views = 256, min_directions = 4;
constexpr double rays_per_body = 48;
/// Bounds the rays for a pose that throws a part far away, and for a capsule that is far too large.
constexpr double max_rays_per_side = 4 * rays_per_body;

struct Tally {
    double on_mesh = 0, covered = 0, on_shape = 0, in_air = 0, agreed = 0;

    void add(bool mesh, bool shape) {
        on_mesh += mesh;
        on_shape += shape;
        covered += mesh && shape;
        agreed += mesh && shape;
        in_air += shape && !mesh;
    }

    [[nodiscard]] FitScore score(std::string_view name) const {
        const auto share = [](double part, double whole) { return whole > 0 ? part / whole : 0; };
        return {std::string(name), share(covered, on_mesh), share(in_air, on_shape),
                share(agreed, on_mesh + on_shape - agreed)};
    }
};

/// One pose, ready for rays.
struct Target {
    Level mesh;
    std::vector<Capsule> capsules;
    AlignedBox box;
    Sphere sphere;
    Capsule upright;
    /// Around the mesh and the rig's capsules.
    AlignedBox near;
};

void enclose(const std::vector<Vec3>& points, Target& target) {
    target.box = box_around(points);
    const Vec3 centre = (target.box.min + target.box.max) / 2.0;
    const auto off_axis = [&](const Vec3& point) { return length((point - centre) * Vec3(1, 0, 1)); };
    target.sphere = {centre, 0};
    double radius = 0, low = centre.y, high = centre.y;
    for (const Vec3& point : points) {
        target.sphere.radius = std::max(target.sphere.radius, length(point - centre));
        radius = std::max(radius, off_axis(point));
    }
    for (const Vec3& point : points) {
        const double cap = std::sqrt(std::max(radius * radius - off_axis(point) * off_axis(point), 0.0));
        low = std::min(low, point.y + cap);
        high = std::max(high, point.y - cap);
    }
    target.upright = {{centre.x, low, centre.z}, {centre.x, high, centre.z}, radius};
}

Result<Level> mesh_of(const Character& character, const std::vector<Vec3>& points) {
    LevelShapes shapes;
    for (const Vec3& point : points) {
        shapes.vertices.push_back(
            {static_cast<float>(point.x), static_cast<float>(point.y), static_cast<float>(point.z)});
    }
    for (const auto& corners : character.triangles) {
        shapes.triangles.push_back({corners});
    }
    auto mesh = Level::from(std::move(shapes));
    if (!mesh) return Error{"a pose cannot be measured: " + mesh.error().message};
    return mesh;
}

/// The sets that have a soft capsule.
std::vector<CapsuleSet> soft_sets(const Rig& rig) {
    std::vector<CapsuleSet> sets = rig.sets;
    std::erase_if(sets, [&](const CapsuleSet& set) {
        return std::ranges::all_of(std::span(rig.capsules).subspan(set.first, set.count),
                                   [](const RigCapsule& capsule) { return capsule.material != no_index; });
    });
    return sets;
}

std::size_t directions_for(const PoseSplit& split) {
    return std::max(wanted_views / split.measuring.size(), min_directions);
}

/// Casts parallel rays through a sphere: from a random direction, over a grid at a random offset.
template <typename Cast>
void cast_grid(const Sphere& sphere, double spacing, std::mt19937_64& generator, const Cast& cast) {
    // The generator's sequence is standard, and a distribution's is not.
    const auto random = [&] { return static_cast<double>(generator() >> 11) * 0x1p-53; };
    const double y = 2 * random() - 1, turn = 2 * std::numbers::pi * random();
    const Vec3 side{std::cos(turn), 0, std::sin(turn)};
    const Vec3 direction = Vec3(side.z, 0, -side.x) * std::sqrt(1 - y * y) + Vec3(0, y, 0),
               up = cross(direction, side);
    if (!std::isnormal(spacing)) return;
    const auto& [centre, reach] = sphere;
    const int steps = static_cast<int>(reach / spacing) + 1;
    const double shift_x = random(), shift_y = random();
    for (int row = -steps; row < steps; ++row) {
        for (int column = -steps; column < steps; ++column) {
            const Vec3 aside = (side * (column + shift_x) + up * (row + shift_y)) * spacing;
            if (length(aside) <= reach) cast(Ray{centre + aside - direction * reach, direction, 2 * reach});
        }
    }
}

Result<Target> make_target(const RiggedCharacter& rigged, const Moment& moment) {
    const NodePose pose = pose_at(rigged.character(), moment);
    const std::vector<Vec3> points = skin(rigged.character(), pose);
    auto mesh = mesh_of(rigged.character(), points);
    if (!mesh) return mesh.error();

    Target target{.mesh = *std::move(mesh)};
    enclose(points, target);
    target.near = target.box;
    const std::vector<CapsuleEnds> ends = rigged.ends(pose);
    for (std::size_t i = 0; i < ends.size(); ++i) {
        const auto& [a, b, radius] =
            target.capsules.emplace_back(Capsule{ends[i].a, ends[i].b, rigged.rig().capsules[i].radius_m});
        target.near = {glm::min(target.near.min, glm::min(a, b) - radius),
                       glm::max(target.near.max, glm::max(a, b) + radius)};
    }
    return target;
}

class Surveyor {
public:
    Surveyor(const RiggedCharacter& rigged, const std::vector<std::string>& groups)
        : rigged_(rigged),
          rig_(rigged.rig()),
          sets_(soft_sets(rig_)),
          anatomy_(guess_anatomy(rigged.character())),
          group_names_(groups),
          by_set_(sets_.size()),
          by_part_(anatomy_.parts.size()) {
        std::stable_partition(sets_.begin(), sets_.end(),
                              [](const CapsuleSet& set) { return set.name == "damage"; });
        find_groups();
        by_group_.resize(group_names_.size());
        const AlignedBox box = box_around(skin(rigged.character(), pose_at(rigged.character(), {})));
        spacing_m_ = length(box.max - box.min) / std::numbers::sqrt2 / rays_per_body;
    }

    void view(const Target& target) {
        const Vec3 centre = target.sphere.centre;
        const double reach = std::max(length(glm::max(target.near.max - centre, centre - target.near.min)),
                                      length(target.upright.b - target.upright.a) + target.upright.radius);
        cast_grid({centre, reach}, std::max(spacing_m_, 2 * reach / max_rays_per_side), generator_,
                  [&](const Ray& ray) { cast(target, ray); });
    }

    void finish(FitReport& report) const {
        for (std::size_t i = 0; i < sets_.size(); ++i) {
            report.sets.push_back(by_set_[i].score(sets_[i].name));
        }
        for (std::size_t i = 0; i < by_group_.size(); ++i) {
            if (by_group_[i].on_mesh + by_group_[i].on_shape > 0)
                report.groups.push_back(by_group_[i].score(group_names_[i]));
        }
        for (std::size_t i = 0; i < by_part_.size(); ++i) {
            if (by_part_[i].on_mesh > 0) report.parts.push_back(by_part_[i].score(anatomy_.parts[i].name));
        }
        report.baselines = {sphere_.score("sphere"), upright_.score("capsule"), box_.score("box")};
    }

private:
    /// The skin is in the group that its part has by default, unless the rig ties a capsule of a group of the
    /// game's own to its node, or to one above it in the same part.
    void find_groups() {
        const std::vector<std::size_t>& parts = anatomy_.part_of_node;
        const std::vector<std::string> default_groups = anatomy_.groups();
        const std::size_t nodes = parts.size();
        std::vector<std::optional<std::size_t>> own(nodes);
        for (const RigCapsule& capsule : std::span(rig_.capsules).subspan(sets_[0].first, sets_[0].count)) {
            const bool is_default =
                std::count(default_groups.begin(), default_groups.end(), group_names_[capsule.group]) > 0;
            if (capsule.anchor_a.bone != no_bone && !is_default && capsule.material == no_index)
                own[rigged_.nodes()[capsule.anchor_a.bone]] = capsule.group;
        }
        for (std::size_t node = 0; node < nodes; ++node) {
            const std::uint32_t parent = rigged_.character().nodes[node].parent;
            if (!own[node] && parent != no_parent && parts[parent] == parts[node]) own[node] = own[parent];
            const std::string_view name = anatomy_.part_at(node).group;
            const auto usual = static_cast<std::size_t>(
                std::find(group_names_.begin(), group_names_.end(), name) - group_names_.begin());
            if (usual == group_names_.size()) group_names_.emplace_back(name);
            group_of_node_.push_back(own[node].value_or(usual));
        }
    }

    /// The group of the first soft capsule on the ray.
    [[nodiscard]] std::optional<std::size_t> group_hit(const Target& target, const CapsuleSet& set,
                                                       const Ray& ray) const {
        std::optional<std::size_t> group;
        double nearest = ray.length;
        for (std::size_t i = set.first; i < std::size_t{set.first} + set.count; ++i) {
            if (rig_.capsules[i].material != no_index) continue;
            const auto hit = raycast(ray, target.capsules[i]);
            if (!hit || hit->distance >= nearest) continue;
            nearest = hit->distance;
            group = rig_.capsules[i].group;
        }
        return group;
    }

    void cast(const Target& target, const Ray& ray) {
        const bool is_near = raycast(ray, target.near).has_value();
        const auto on_mesh = is_near ? target.mesh.cast(ray) : std::nullopt;
        sphere_.add(on_mesh.has_value(), raycast(ray, target.sphere).has_value());
        upright_.add(on_mesh.has_value(), raycast(ray, target.upright).has_value());
        if (!is_near) return;
        box_.add(on_mesh.has_value(), raycast(ray, target.box).has_value());
        for (std::size_t i = 1; i < sets_.size(); ++i) {
            by_set_[i].add(on_mesh.has_value(), group_hit(target, sets_[i], ray).has_value());
        }
        const auto group = group_hit(target, sets_[0], ray);
        by_set_[0].add(on_mesh.has_value(), group.has_value());
        if (group) {
            by_group_[*group].on_shape += 1;
            by_group_[*group].in_air += !on_mesh;
        }
        if (!on_mesh) return;
        const std::uint32_t node =
            main_node(rigged_.character(), rigged_.character().triangles[on_mesh->primitive][0]);
        for (Tally* tally : {&by_group_[group_of_node_[node]], &by_part_[anatomy_.part_of_node[node]]}) {
            tally->on_mesh += 1;
            tally->covered += group.has_value();
        }
        by_group_[group_of_node_[node]].agreed += group == group_of_node_[node];
    }

    const RiggedCharacter& rigged_;
    const Rig& rig_;
    std::vector<CapsuleSet> sets_;
    Anatomy anatomy_;
    std::vector<std::size_t> group_of_node_;
    std::vector<std::string> group_names_;
    double spacing_m_ = 0;
    std::mt19937_64 generator_;

    std::vector<Tally> by_set_, by_group_, by_part_;
    Tally sphere_, upright_, box_;
};

}  // namespace

Result<FitReport> measure_fit(const RiggedCharacter& rigged, const std::vector<std::string>& groups,
                              const std::function<void(double)>& progress) {
    if (soft_sets(rigged.rig()).empty())
        return Error{"the rig has no capsules, other than armour, to measure"};
    const PoseSplit split = split_poses(rigged.character());
    FitReport report{.held_out = split.held_out,
                     .clips = split.measuring_clips,
                     .poses = split.measuring.size(),
                     .directions = directions_for(split)};
    Surveyor surveyor(rigged, groups);
    for (std::size_t i = 0; i < report.poses; ++i) {
        const auto target = make_target(rigged, split.measuring[i]);
        if (!target) return target.error();
        for (std::size_t j = 0; j < report.directions; ++j) {
            surveyor.view(*target);
        }
        progress(static_cast<double>(i + 1) / static_cast<double>(report.poses));
    }
    surveyor.finish(report);
    return report;
}

Result<std::vector<FitScore>> measure_boxes(const RiggedCharacter& rigged, std::span<const BoxMesh> meshes) {
    std::vector<FitScore> scores;
    for (const auto& [rule, character] : meshes) {
        const auto part = find_part(rigged.rig(), rule.name);
        if (!part || !is_box(*part)) continue;
        const PoseSplit split = split_poses(rigged.character());
        std::mt19937_64 generator;
        Tally tally;
        for (const Moment& moment : split.measuring) {
            const NodePose pose = pose_at(rigged.character(), moment);
            const OrientedBox box = posed_boxes(rigged, pose)[*part - first_box_part];
            const std::vector<Vec3> points = skin(character, pose);
            const auto mesh = mesh_of(character, points);
            if (!mesh) return mesh.error();
            Sphere around{box.centre, length(box.half_size)};
            for (const auto& corners : character.triangles) {
                for (const std::uint32_t corner : corners) {
                    around.radius = std::max(around.radius, length(points[corner] - box.centre));
                }
            }
            for (std::size_t i = 0; i < directions_for(split); ++i) {
                cast_grid(around, 2 * around.radius / rays_per_body, generator, [&](const Ray& ray) {
                    tally.add(mesh->cast(ray).has_value(), raycast(ray, box).has_value());
                });
            }
        }
        scores.push_back(tally.score(rule.name));
    }
    return scores;
}

}  // namespace hantei
