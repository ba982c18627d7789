#include "tools/assets/fit/piece.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <limits>
#include <map>
#include <set>

namespace hantei {
namespace {

// A guess needs only some of the spots and poses.
constexpr std::size_t max_spots = 128, max_poses = 20;
constexpr std::size_t min_spots_to_cut = 8;
constexpr double max_stiff_length_change = 0.1;

template <typename Item>
std::vector<const Item*> some_of(const std::vector<Item>& items, std::size_t most) {
    std::vector<const Item*> some(std::min(most, items.size()));
    for (std::size_t i = 0; i < some.size(); ++i) {
        some[i] = &items[i * items.size() / some.size()];
    }
    return some;
}

/// One point per spot.
using Cloud = std::vector<Vec3>;

Cloud cloud_of(const StudyPose& pose, const std::vector<const std::uint32_t*>& spots) {
    Cloud cloud;
    cloud.reserve(spots.size());
    for (const std::uint32_t* spot : spots) {
        cloud.push_back(pose.spots[*spot]);
    }
    return cloud;
}

Vec3 mean_of(const Cloud& cloud) {
    Vec3 sum{0};
    for (const Vec3& point : cloud) {
        sum += point;
    }
    return sum / static_cast<double>(cloud.size());
}

/// The direction of the widest spread, at right angles to `except`, which is zero or has unit length.
Vec3 widest_axis(const Cloud& cloud, const Vec3& except = Vec3(0)) {
    const Vec3 centre = mean_of(cloud);
    Basis spread{Vec3(0), Vec3(0), Vec3(0)};
    for (const Vec3& point : cloud) {
        const Vec3 v = point - centre - except * dot(point - centre, except);
        spread = {spread.x + v * v.x, spread.y + v * v.y, spread.z + v * v.z};
    }
    Vec3 axis = normalised({0.3, 0.8, 0.5});
    for (int i = 0; i < 32; ++i) {
        const Vec3 next = spread.to_world(axis);
        if (length_squared(next) > 1e-30) axis = normalised(next);
    }
    return axis;
}

/// Where the ends of a cloud's capsule are in each pose, before they are tied to any node.
std::array<Cloud, 2> trace_ends(const std::vector<Cloud>& clouds) {
    const Cloud& rest = clouds[0];
    const Vec3 centre = mean_of(rest), axis = widest_axis(rest);
    std::vector<double> along;
    double radius = 0, squares = 1e-18;
    for (const Vec3& point : rest) {
        along.push_back(dot(point - centre, axis));
        radius += length(point - centre - axis * along.back()) / static_cast<double>(rest.size());
        squares += along.back() * along.back();
    }
    const auto [low, high] = std::minmax_element(along.begin(), along.end());
    const double inset = std::min(radius, 0.45 * (*high - *low));

    // A spot keeps its place along the axis, so least squares gives the axis of a bent limb too.
    std::array<Cloud, 2> ends;
    for (const Cloud& cloud : clouds) {
        const Vec3 middle = mean_of(cloud);
        Vec3 slope{0};
        for (std::size_t i = 0; i < cloud.size(); ++i) {
            slope += (cloud[i] - middle) * (along[i] / squares);
        }
        ends[0].push_back(middle + slope * (*low + inset));
        ends[1].push_back(middle + slope * (*high - inset));
    }
    return ends;
}

struct Tie {
    std::uint32_t node = 0;
    Vec3 offset_m{0};
    /// The mean square of how far the tied end strays from the traced one.
    double drift = std::numeric_limits<double>::infinity();
};

Tie tie_to(std::uint32_t node, const Cloud& trace, const std::vector<const StudyPose*>& poses) {
    Tie tie{node, Vec3(0), 0};
    // A pose counts by the node's stretch, so that one that hides the node by scaling it away counts for
    // nothing.
    double weights = 0;
    for (std::size_t i = 0; i < poses.size(); ++i) {
        const double weight = length_squared(poses[i]->frames[node].axes.y);
        tie.offset_m += poses[i]->offset_of(trace[i], node) * weight;
        weights += weight;
    }
    tie.offset_m /= std::max(weights, 1e-12);
    for (std::size_t i = 0; i < poses.size(); ++i) {
        tie.drift += length_squared(poses[i]->frames[node].apply(tie.offset_m) - trace[i]) /
                     static_cast<double>(poses.size());
    }
    return tie;
}

/// Whether just one of the nodes is in a hand or foot that does not hang from its limb.
bool spans_loose_joint(const Study& study, const std::array<std::uint32_t, 2>& nodes) {
    return study.loose_limb_of_node[nodes[0]].empty() != study.loose_limb_of_node[nodes[1]].empty();
}

/// One node for both ends, which keeps the capsule's length, unless two follow the skin clearly better.
DraftCapsule tie_ends(const Study& study, const std::vector<const std::uint32_t*>& spots,
                      const std::vector<const StudyPose*>& poses, const std::array<Cloud, 2>& traces) {
    std::map<std::uint32_t, double> shares;
    for (const std::uint32_t* spot : spots) {
        shares[study.node_of_spot[*spot]] += 1 / static_cast<double>(spots.size());
        for (const std::uint32_t node : study.loose_limb_of_node[study.node_of_spot[*spot]]) {
            shares[node] += 1 / static_cast<double>(spots.size());
        }
    }
    const double tolerance = std::pow(0.01 * study.size_m, 2);
    std::array<Tie, 2> together, apart;
    for (const auto& [node, share] : shares) {
        std::array<Tie, 2> ties{tie_to(node, traces[0], poses), tie_to(node, traces[1], poses)};
        for (std::size_t end = 0; end < 2; ++end) {
            // Where the clips cannot tell nodes apart, the one that moves most of the skin wins.
            ties[end].drift += tolerance * (1 - share);
            if (ties[end].drift < apart[end].drift) apart[end] = ties[end];
        }
        if (ties[0].drift + ties[1].drift < together[0].drift + together[1].drift) together = ties;
    }
    const bool bends =
        spans_loose_joint(study, {apart[0].node, apart[1].node}) ||
        together[0].drift + together[1].drift > 1.5 * (apart[0].drift + apart[1].drift) + tolerance;
    const auto& [a, b] = bends ? apart : together;
    return {{a.node, b.node}, {a.offset_m, b.offset_m}};
}

}  // namespace

Piece make_piece(const Study& study, std::vector<std::uint32_t> spots) {
    const auto few = some_of(spots, max_spots);
    const auto poses = some_of(study.poses, max_poses);
    std::vector<Cloud> clouds;
    clouds.reserve(poses.size());
    for (const StudyPose* pose : poses) {
        clouds.push_back(cloud_of(*pose, few));
    }
    DraftCapsule capsule = tie_ends(study, few, poses, trace_ends(clouds));

    std::vector<double> distances;
    distances.reserve(few.size() * poses.size());
    for (std::size_t i = 0; i < poses.size(); ++i) {
        const Vec3 a = poses[i]->end(capsule, 0), axis = poses[i]->end(capsule, 1) - a;
        const double per_square = 1 / std::max(length_squared(axis), 1e-18);
        for (const Vec3& point : clouds[i]) {
            distances.push_back(
                length(point - a - axis * std::clamp(dot(point - a, axis) * per_square, 0.0, 1.0)));
            capsule.radius_m += distances.back();
        }
    }
    const auto count = static_cast<double>(distances.size());
    capsule.radius_m /= count;
    double misfit = 0;
    for (const double distance : distances) {
        misfit += (distance - capsule.radius_m) * (distance - capsule.radius_m) *
                  static_cast<double>(spots.size()) / count;
    }
    return {std::move(spots), capsule, misfit};
}

std::optional<std::array<Piece, 2>> cut_in_two(const Study& study, const Piece& piece) {
    if (piece.spots.size() < min_spots_to_cut) return std::nullopt;
    const Cloud rest = cloud_of(study.poses[0], some_of(piece.spots, piece.spots.size()));
    const Vec3 centre = mean_of(rest), first = widest_axis(rest), second = widest_axis(rest, first);
    std::optional<std::array<Piece, 2>> best;
    for (const Vec3& axis : {first, second, cross(first, second)}) {
        std::array<std::vector<std::uint32_t>, 2> sides;
        for (std::size_t i = 0; i < rest.size(); ++i) {
            sides[dot(rest[i] - centre, axis) < 0 ? 0 : 1].push_back(piece.spots[i]);
        }
        if (sides[0].empty() || sides[1].empty()) continue;
        std::array halves{make_piece(study, sides[0]), make_piece(study, sides[1])};
        if (!best || halves[0].misfit + halves[1].misfit < (*best)[0].misfit + (*best)[1].misfit)
            best = std::move(halves);
    }
    return best;
}

DraftCapsule stiffened(const Study& study, DraftCapsule capsule) {
    // The made-up poses pull a loose foot away from its leg, which no clip does.
    if (spans_loose_joint(study, capsule.nodes)) return capsule;
    const auto poses = some_of(study.poses, study.poses.size());
    std::array<Cloud, 2> traces;
    double change_m = 0;
    const double rest_m = length(poses[0]->end(capsule, 1) - poses[0]->end(capsule, 0));
    for (const StudyPose* pose : poses) {
        traces[0].push_back(pose->end(capsule, 0));
        traces[1].push_back(pose->end(capsule, 1));
        change_m = std::max(change_m, std::abs(length(traces[1].back() - traces[0].back()) - rest_m));
    }
    if (change_m <= max_stiff_length_change * rest_m) return capsule;

    double least_drift = std::numeric_limits<double>::infinity();
    for (const std::uint32_t node : std::set(study.node_of_spot.begin(), study.node_of_spot.end())) {
        if ((capsule.parts & study.part_of(node)) == 0) continue;
        const Tie a = tie_to(node, traces[0], poses), b = tie_to(node, traces[1], poses);
        if (a.drift + b.drift >= least_drift) continue;
        least_drift = a.drift + b.drift;
        capsule.nodes = {node, node};
        capsule.offsets_m = {a.offset_m, b.offset_m};
    }
    return capsule;
}

}  // namespace hantei
