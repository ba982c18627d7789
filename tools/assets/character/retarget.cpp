// Plays the clips of one skeleton on another. Each matched bone turns in root space as its source does, from
// a reference pose in which the two agree.

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "base/text/suggest.hpp"
#include "tools/assets/character/bone_names.hpp"
#include "tools/assets/character/import_steps.hpp"

namespace hantei {
namespace {

/// Frames times bones in one clip: half an hour of 50 bones at 120 Hz.
constexpr std::size_t max_keys = 10'800'000;

/// A name without what exporters change: a namespace, Mixamo's prefix, case and punctuation.
std::string plain_name(std::string_view name) {
    std::string plain = lower_case(name.substr(name.find_last_of(":|") + 1));
    std::erase_if(plain, [](char c) { return c == '_' || c == '-' || c == '.' || c == ' '; });
    constexpr std::string_view mixamo = "mixamorig";
    if (plain.starts_with(mixamo)) plain.erase(0, plain.find_first_not_of("0123456789", mixamo.size()));
    return plain;
}

Basis rotation_of(const Affine& frame) {
    return basis_of(decompose(frame).rotation);
}

/// The least rotation that takes one direction to another, or none if they are opposite.
Affine turn_between(const Vec3& from, const Vec3& to) {
    const Vec3 a = normalised(from), b = normalised(to), axis = cross(a, b);
    return {basis_of(unit_quaternion({axis.x, axis.y, axis.z, 1 + dot(a, b)}))};
}

/// The line from a matched bone's nearest matched ancestor to the bone, at rest in root space.
struct Link {
    std::uint32_t above, below;
    Vec3 own, source;
};

class Retargeter {
public:
    Retargeter(Character source, const Character& character, const Vec3& file_origin)
        : source_(std::move(source)),
          character_(character),
          origin_(file_origin),
          rest_(place_nodes(character, rest_pose(character))),
          source_rest_(place_nodes(source_, rest_pose(source_))),
          bones_(character.nodes.size()) {}

    Result<std::vector<AnimationClip>> run() && {
        if (const auto matched = match_bones(); !matched) return matched.error();
        find_links();
        is_same_skeleton_ =
            share_of_links([&](const Link& link) { return agrees_locally(link, 0.02, true); }) >= 0.7;
        const bool has_same_axes =
            share_of_links([&](const Link& link) { return agrees_locally(link, 0.35, false); }) >= 0.9;
        if (!is_same_skeleton_ && !has_same_axes) turn_source_upright();
        const bool has_same_pose = share_of_links([](const Link& link) {
                                       return length(normalised(link.own) - normalised(link.source)) < 0.2;
                                   }) >= 0.9;
        find_references(is_same_skeleton_ || (has_same_axes && !has_same_pose));

        std::vector<AnimationClip> clips;
        for (const AnimationClip& clip : source_.clips) {
            const std::vector<double> times_s = frame_times(clip);
            if (times_s.size() * source_.nodes.size() > max_keys) {
                return Error{fmt::format("the clip {} is too long: the limit is {} frames times bones",
                                         in_quotes(clip.name), max_keys)};
            }
            clips.push_back(convert(clip, times_s));
        }
        return clips;
    }

private:
    struct Bone {
        /// The source's node, if one has its name.
        std::optional<std::uint32_t> source;
        /// The nearest matched bone above it.
        std::optional<std::uint32_t> above;
        /// Its axes in root space are its source's times this.
        Affine from_source;
    };

    /// The nodes that move skin, those between two of them, and those above them that are named as a part of
    /// the body, as hips without skin are.
    [[nodiscard]] std::vector<bool> find_skeleton() const {
        const std::vector<SkeletonNode>& nodes = character_.nodes;
        std::vector<bool> has_joint_below(nodes.size()), is_in_skeleton(nodes.size());
        for (const SkinJoint& joint : character_.joints) {
            has_joint_below[joint.node] = is_in_skeleton[joint.node] = true;
        }
        for (std::size_t i = nodes.size(); i-- > 1;) {
            if (has_joint_below[i]) has_joint_below[nodes[i].parent] = true;
        }
        for (std::size_t i = 1; i < nodes.size(); ++i) {
            if (has_joint_below[i] && (is_in_skeleton[nodes[i].parent] || role_of_name(nodes[i])))
                is_in_skeleton[i] = true;
        }
        return is_in_skeleton;
    }

    Result<void> match_bones() {
        std::map<std::string, std::uint32_t> exact, plain;
        for (std::uint32_t i = 0; i < source_.nodes.size(); ++i) {
            const SkeletonNode& node = source_.nodes[i];
            exact.emplace(node.name, i);
            plain.emplace(plain_name(node.name), i);
            if (!node.humanoid_name.empty()) plain[plain_name(node.humanoid_name)] = i;
        }
        plain.erase("");
        const auto source_of = [&](const SkeletonNode& node) -> std::optional<std::uint32_t> {
            if (exact.contains(node.name)) return exact[node.name];
            for (const std::string& name : {plain_name(node.humanoid_name), plain_name(node.name)}) {
                if (plain.contains(name)) return plain[name];
            }
            return std::nullopt;
        };
        const std::vector<SkeletonNode>& nodes = character_.nodes;
        const std::vector<bool> is_in_skeleton = find_skeleton();
        std::vector<std::string> lacking;
        std::size_t matched = 0;
        for (std::uint32_t i = 0; i < nodes.size(); ++i) {
            if (!is_in_skeleton[i]) continue;
            bones_[i].source = source_of(nodes[i]);
            matched += bones_[i].source ? 1 : 0;
            if (bones_[i].source) continue;
            lacking.push_back(nodes[i].name);
            // A bone that the source lacks follows the nearest match above it, even one that moves no skin.
            for (std::uint32_t at = nodes[i].parent; at != no_parent; at = nodes[at].parent) {
                bones_[at].source = source_of(nodes[at]);
                if (bones_[at].source) break;
            }
        }
        for (std::uint32_t i = 1; i < nodes.size(); ++i) {
            const std::uint32_t parent = nodes[i].parent;
            bones_[i].above = bones_[parent].source ? parent : bones_[parent].above;
        }
        // Either skeleton may have many bones that the other lacks, such as fingers, but not both.
        std::size_t moved = 0;
        for (const AnimationClip& clip : source_.clips) {
            moved = std::max(moved, clip.tracks.size());
        }
        if (2 * matched >= std::min(matched + lacking.size(), moved) && matched > 0) return {};
        return Error{
            fmt::format("it names only {} of the model's {} bones, and lacks {}; a clip's bones must "
                        "be named as the model's",
                        matched, matched + lacking.size(), short_list(lacking))};
    }

    void find_links() {
        links_.clear();
        std::vector<double> ratios;
        double own_legs = 0, source_legs = 0;
        for (std::uint32_t i = 0; i < bones_.size(); ++i) {
            if (!bones_[i].source || !bones_[i].above) continue;
            const std::uint32_t above = *bones_[i].above;
            const Link link{
                above, i, rest_[i].origin - rest_[above].origin,
                source_rest_[*bones_[i].source].origin - source_rest_[*bones_[above].source].origin};
            // A bone that begins at its parent's joint has no direction.
            if (!(length(link.own) > 1e-4 && length(link.source) > 1e-7)) continue;
            links_.push_back(link);
            ratios.push_back(length(link.own) / length(link.source));
            if (role_of_name(character_.nodes[above]) != BodyRole::leg) continue;
            own_legs += length(link.own);
            source_legs += length(link.source);
        }
        std::sort(ratios.begin(), ratios.end());
        // Strides and the height of the hips go with the length of the legs.
        scale_ = source_legs > 0 ? own_legs / source_legs : ratios.empty() ? 1 : ratios[ratios.size() / 2];
    }

    template <typename Test>
    [[nodiscard]] double share_of_links(const Test& test) const {
        const auto count = static_cast<double>(std::count_if(links_.begin(), links_.end(), test));
        return links_.empty() ? 1 : count / static_cast<double>(links_.size());
    }

    /// Whether both skeletons have the link alike along the upper bone's own axes, which no pose changes.
    [[nodiscard]] bool agrees_locally(const Link& link, double tolerance, bool in_length) const {
        const Vec3 own = rotation_of(rest_[link.above]).to_local(link.own),
                   source = rotation_of(source_rest_[*bones_[link.above].source]).to_local(link.source);
        return length(own - source * (in_length ? scale_ : length(own) / length(source))) <
               tolerance * length(own);
    }

    /// A BVH file states no axes. Of the 24 ways to set the source on a face of a cube, this takes the one in
    /// which its bones run most nearly as the character's do.
    void turn_source_upright() {
        const std::array<Vec3, 6> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}}};
        const auto agreement = [&](const Basis& turn) {
            double sum = 0;
            for (const Link& link : links_) {
                sum += dot(link.own, turn.to_world(link.source));
            }
            return sum;
        };
        Basis best;
        for (const Vec3& x : axes) {
            for (const Vec3& y : axes) {
                const Basis turn{x, y, cross(x, y)};
                if (dot(x, y) == 0 && agreement(turn) > agreement(best)) best = turn;
            }
        }
        source_.placement = Affine{best, origin_ - best.to_world(origin_)}.after(source_.placement);
        source_rest_ = place_nodes(source_, rest_pose(source_));
        find_links();
    }

    /// The reference is the source as it would be in the character's rest pose. If their bones have the same
    /// axes, that is known. Otherwise it is the source's own rest pose, with each bone that has one child
    /// swung to point as the character's does, which takes a T-pose to an A-pose.
    void find_references(bool has_same_axes) {
        std::vector<std::vector<const Link*>> links_below(bones_.size());
        for (const Link& link : links_) {
            links_below[link.above].push_back(&link);
        }
        std::vector<Affine> swings(bones_.size());
        for (std::size_t i = 0; i < bones_.size(); ++i) {
            Bone& bone = bones_[i];
            if (!bone.source) continue;
            const Affine source{source_rest_[*bone.source].axes};
            if (links_below[i].size() == 1) {
                swings[i] = turn_between(links_below[i][0]->source, links_below[i][0]->own);
            } else if (bone.above && role_of_name(character_.nodes[i]) != BodyRole::torso) {
                swings[i] = swings[*bone.above];
            }
            const Affine turn =
                has_same_axes ? Affine{rotation_of(rest_[i])}.after(Affine{rotation_of(source)}.inverse())
                              : swings[i];
            bone.from_source = turn.after(source).inverse().after({rest_[i].axes});
        }
    }

    /// For each of the source's nodes, whether the clip changes its position under its parent.
    [[nodiscard]] std::vector<bool> find_sliding(const AnimationClip& clip) const {
        std::vector<bool> slides(source_.nodes.size());
        for (const Track& track : clip.tracks) {
            const Vec3& rest = source_.nodes[track.node].rest.position;
            const auto is_moved = [&](const Vec3& key) {
                return length(key - rest) > 0.05 * length(rest) + 1e-4;
            };
            slides[track.node] =
                std::any_of(track.positions.values.begin(), track.positions.values.end(), is_moved);
        }
        return slides;
    }

    [[nodiscard]] AnimationClip convert(const AnimationClip& clip, const std::vector<double>& times_s) const {
        const std::vector<bool> slides = find_sliding(clip);
        AnimationClip result{clip.name, clip.length_s, std::vector<Track>(bones_.size())};
        NodePose pose(bones_.size());
        for (const double time_s : times_s) {
            const NodePose source = place_nodes(source_, sample(source_, clip, time_s));
            for (std::uint32_t i = 0; i < bones_.size(); ++i) {
                const SkeletonNode& node = character_.nodes[i];
                const Affine& parent = i == 0 ? character_.placement : pose[node.parent];
                pose[i] = parent.after(affine_of(node.rest));
                const Bone& bone = bones_[i];
                if (!bone.source) continue;
                pose[i].axes = source[*bone.source].after(bone.from_source).axes;
                // With other proportions a bone keeps its own length, unless the clip moves it along.
                if (is_same_skeleton_ || !bone.above || slides[*bone.source])
                    pose[i].origin = origin_ + (source[*bone.source].origin - origin_) * scale_;
                // A clip can hide a parent by scaling it to nothing.
                const Affine local = parent.inverse().after(pose[i]);
                result.tracks[i].node = i;
                result.tracks[i].add_key(time_s, local.is_finite() ? decompose(local) : node.rest);
            }
        }
        std::erase_if(result.tracks, [](const Track& track) { return track.positions.values.empty(); });
        return result;
    }

    Character source_;
    const Character& character_;
    Vec3 origin_;
    NodePose rest_, source_rest_;
    /// By the character's node.
    std::vector<Bone> bones_;
    std::vector<Link> links_;
    /// The character's size over the source's.
    double scale_ = 1;
    /// The two have the same bones but for their unit, so every bone goes where its source is.
    bool is_same_skeleton_ = false;
};

}  // namespace

Result<std::vector<AnimationClip>> retarget(Character source, const Character& character,
                                            const Vec3& file_origin) {
    return Retargeter(std::move(source), character, file_origin).run();
}

}  // namespace hantei
