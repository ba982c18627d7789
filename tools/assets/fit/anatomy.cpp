#include "tools/assets/fit/anatomy.hpp"

#include <algorithm>
#include <limits>

#include "tools/assets/character/bone_names.hpp"
#include "tools/assets/character/bounds.hpp"

namespace hantei {
namespace {

/// Some of the skin at rest.
struct Patch {
    double area = 0;
    Vec3 moment{0};
    double lowest = std::numeric_limits<double>::infinity();

    [[nodiscard]] Vec3 centre() const { return moment / area; }
    void add(const Patch& other) {
        area += other.area;
        moment += other.moment;
        lowest = std::min(lowest, other.lowest);
    }
};

struct Node {
    std::uint32_t parent = no_parent;
    Vec3 joint{0};
    /// What it moves most, and that with all of its descendants'.
    Patch own, branch;
    /// Given to this node itself. Its descendants have it too, unless they are given another.
    std::optional<BodyRole> role;
    std::optional<BodySide> side;
};

class Anatomist {
public:
    explicit Anatomist(const Character& character) : nodes_(character.nodes.size()) {
        const NodePose rest = place_nodes(character, rest_pose(character));
        const std::vector<Vec3> points = skin(character, rest);
        for (const auto& [a, b, c] : character.triangles) {
            const double third = length(cross(points[b] - points[a], points[c] - points[a])) / 6;
            for (const std::uint32_t corner : {a, b, c}) {
                nodes_[main_node(character, corner)].own.add(
                    {third, points[corner] * third, points[corner].y});
            }
        }
        for (std::size_t i = nodes_.size(); i-- > 0;) {
            Node& node = nodes_[i];
            node.parent = character.nodes[i].parent;
            node.joint = rest[i].origin;
            node.role = role_of_name(character.nodes[i]);
            node.side = side_of_name(character.nodes[i]);
            node.branch.add(node.own);
            if (node.parent != no_parent) nodes_[node.parent].branch.add(node.branch);
        }
        const AlignedBox box = box_around(points);
        floor_m_ = box.min.y;
        height_m_ = box.max.y - box.min.y;
    }

    std::vector<BodyPart> guess() && {
        find_limbs();
        if (!has(BodyRole::head)) find_head();
        if (!has(BodyRole::hand)) find_tips(BodyRole::arm, BodyRole::hand);
        if (!has(BodyRole::foot)) find_tips(BodyRole::leg, BodyRole::foot);
        std::vector<BodyPart> parts(nodes_.size());
        for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
            parts[i] = part_of(i);
        }
        return parts;
    }

private:
    [[nodiscard]] BodyRole role_of(std::uint32_t node) const {
        while (node != no_parent && !nodes_[node].role) {
            node = nodes_[node].parent;
        }
        return node == no_parent ? BodyRole::torso : *nodes_[node].role;
    }

    [[nodiscard]] bool has(BodyRole role) const {
        for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
            if (nodes_[i].own.area > 0 && role_of(i) == role) return true;
        }
        return false;
    }

    /// To the left of the body's middle, as a share of its height.
    [[nodiscard]] double leftward(const Vec3& point) const {
        return (point.x - nodes_[0].branch.centre().x) / height_m_;
    }

    /// A limb is a sizeable branch that leaves the torso to one side. One that reaches the ground is a leg.
    void find_limbs() {
        const bool has_arms = has(BodyRole::arm), has_legs = has(BodyRole::leg);
        for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
            Node& node = nodes_[i];
            if (node.role || role_of(i) != BodyRole::torso || node.branch.area < 0.02 * nodes_[0].branch.area)
                continue;
            if (std::abs(leftward(node.joint)) < 0.02 || std::abs(leftward(node.branch.centre())) < 0.03)
                continue;
            const bool stands = node.branch.lowest < floor_m_ + 0.1 * height_m_;
            if (stands ? !has_legs : !has_arms) node.role = stands ? BodyRole::leg : BodyRole::arm;
        }
    }

    /// The head is the largest part of the torso that lies high up and carries no limb.
    void find_head() {
        std::vector<bool> carries_limb(nodes_.size());
        for (auto i = static_cast<std::uint32_t>(nodes_.size()); i-- > 1;) {
            if (carries_limb[i] || role_of(i) != BodyRole::torso) carries_limb[nodes_[i].parent] = true;
        }
        Node* head = nullptr;
        for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
            Node& node = nodes_[i];
            if (carries_limb[i] || role_of(i) != BodyRole::torso || !(node.own.area > 0)) continue;
            const bool is_high = node.own.centre().y > floor_m_ + 0.7 * height_m_;
            if (is_high && (head == nullptr || node.own.area > head->own.area)) head = &node;
        }
        if (head != nullptr) head->role = BodyRole::head;
    }

    /// A hand or a foot is the third joint of its limb, or a later one, that carries little of the limb.
    void find_tips(BodyRole limb, BodyRole tip) {
        for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
            if (role_of(i) != limb) continue;
            std::uint32_t top = i;
            int joints_above = 0;
            while (nodes_[top].parent != no_parent && role_of(nodes_[top].parent) == limb) {
                top = nodes_[top].parent;
                joints_above += nodes_[top].own.area > 0 ? 1 : 0;
            }
            if (joints_above >= 2 && nodes_[i].branch.area < 0.4 * nodes_[top].branch.area)
                nodes_[i].role = tip;
        }
    }

    [[nodiscard]] bool is_left(std::uint32_t node) const {
        std::uint32_t top = node;
        for (std::uint32_t at = node; at != no_parent && role_of(at) != BodyRole::torso;
             at = nodes_[at].parent) {
            if (nodes_[at].side) return nodes_[at].side == BodySide::left;
            top = at;
        }
        return leftward(nodes_[top].branch.area > 0 ? nodes_[top].branch.centre() : nodes_[top].joint) >= 0;
    }

    [[nodiscard]] BodyPart part_of(std::uint32_t node) const {
        using enum BodyPart;
        switch (role_of(node)) {
            case BodyRole::head: return head;
            case BodyRole::arm: return is_left(node) ? left_arm : right_arm;
            case BodyRole::hand: return is_left(node) ? left_hand : right_hand;
            case BodyRole::leg: return is_left(node) ? left_leg : right_leg;
            case BodyRole::foot: return is_left(node) ? left_foot : right_foot;
            case BodyRole::torso: break;
        }
        return torso;
    }

    std::vector<Node> nodes_;
    double floor_m_ = 0, height_m_ = 0;
};

}  // namespace

std::string_view name_of(BodyPart part) {
    constexpr std::array<std::string_view, body_part_count> names{
        "head",       "torso",    "left_arm",  "right_arm", "left_hand",
        "right_hand", "left_leg", "right_leg", "left_foot", "right_foot"};
    return names[static_cast<std::size_t>(part)];
}

std::uint8_t group_of(BodyPart part) {
    constexpr std::array<std::uint8_t, body_part_count> groups{0, 1, 2, 2, 2, 2, 3, 3, 3, 3};
    return groups[static_cast<std::size_t>(part)];
}

std::vector<BodyPart> guess_anatomy(const Character& character) {
    return Anatomist(character).guess();
}

}  // namespace hantei
