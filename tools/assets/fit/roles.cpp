#include "tools/assets/fit/roles.hpp"

#include <glm/common.hpp>

#include <algorithm>

namespace hantei {
namespace {

using enum BodyRole;

struct Node {
    std::uint32_t parent = no_parent;
    Vec3 joint{0};
    /// What it moves most, and that with all of its descendants'.
    Patch own, branch;
    /// Given to this node itself. Its descendants have it too, unless they are given another.
    std::optional<BodyRole> role;
    std::optional<BodySide> side;
    /// The hit group that the user puts it in, or empty.
    std::string group;
};

class RoleFinder {
public:
    explicit RoleFinder(const Character& character) : character_(character), nodes_(character.nodes.size()) {
        const NodePose rest = place_nodes(character, rest_pose(character));
        const std::vector<Vec3> points = skin(character, rest);
        for (const auto& [a, b, c] : character.triangles) {
            const double third = length(cross(points[b] - points[a], points[c] - points[a])) / 6;
            for (const std::uint32_t corner : {a, b, c}) {
                const Vec3& point = points[corner];
                nodes_[main_node(character, corner)].own.add({third, point * third, {point, point}});
            }
        }
        for (std::size_t i = nodes_.size(); i-- > 0;) {
            Node& node = nodes_[i];
            node.parent = character.nodes[i].parent;
            node.joint = rest[i].origin;
            node.side = side_of_name(character.nodes[i]);
            node.branch.add(node.own);
            if (node.parent != no_parent) nodes_[node.parent].branch.add(node.branch);
        }
        sides_ = body().box.max - body().box.min;
        size_m_ = std::max({sides_.x, sides_.y, sides_.z});
    }

    std::vector<NodeRole> guess() && {
        read_names();
        spread_groups();
        apply_assigned_roles();
        find_limbs();
        if (!has(tail)) find_tail();
        if (!has(head)) find_head();
        find_face();
        if (!has(hand)) find_tips(arm, hand);
        if (!has(foot)) find_tips(leg, foot);
        // Again, so that a group of the user's own stops at the limbs that the shape has shown.
        spread_groups();
        std::vector<NodeRole> roles;
        for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
            const Node& node = nodes_[i];
            const bool is_own_group = !node.group.empty() && !role_named(node.group);
            roles.push_back(
                {is_own_group ? other : role_of(i), side_of(i), node.group, node.joint, node.own});
        }
        return roles;
    }

private:
    [[nodiscard]] const Patch& body() const { return nodes_[0].branch; }

    [[nodiscard]] BodyRole role_of(std::uint32_t node) const {
        while (node != no_parent && !nodes_[node].role) {
            node = nodes_[node].parent;
        }
        return node == no_parent ? torso : *nodes_[node].role;
    }

    [[nodiscard]] bool has(BodyRole role) const {
        for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
            if (nodes_[i].own.area > 0 && role_of(i) == role) return true;
        }
        return false;
    }

    /// To the left of the body's middle, as a share of its height.
    [[nodiscard]] double leftward(const Vec3& point) const {
        return (point.x - body().centre().x) / sides_.y;
    }

    /// For each node, whether any below it is other than torso.
    [[nodiscard]] std::vector<bool> find_carriers() const {
        std::vector<bool> carries(nodes_.size());
        for (auto i = static_cast<std::uint32_t>(nodes_.size()); i-- > 1;) {
            if (carries[i] || role_of(i) != torso) carries[nodes_[i].parent] = true;
        }
        return carries;
    }

    void read_names() {
        for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
            const BodyRole above = role_of(nodes_[i].parent);
            const auto role = role_of_name(character_.nodes[i]);
            // A bat's fingers are part of its wing, and a pony tail is part of the head.
            const bool is_misleading =
                role && ((above == wing && limb_of(*role) == arm) || (above == head && role == tail));
            if (!is_misleading) nodes_[i].role = role;
        }
    }

    /// A node is in the group of its parent while both are in one part of the body.
    void spread_groups() {
        for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
            Node& node = nodes_[i];
            node.group = character_.nodes[i].assigned_group;
            if (node.group.empty() && i > 0 && limb_of(role_of(i)) == limb_of(role_of(node.parent)))
                node.group = nodes_[node.parent].group;
        }
    }

    /// A group such as "leg" gives its nodes that role. A hand that is put in it becomes a foot.
    void apply_assigned_roles() {
        for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
            Node& node = nodes_[i];
            const auto role = role_named(node.group);
            if (!role || (!node.role && character_.nodes[i].assigned_group.empty())) continue;
            const bool is_tip = node.role == hand || node.role == foot;
            node.role = is_tip && role == arm ? hand : is_tip && role == leg ? foot : *role;
        }
    }

    [[nodiscard]] bool stands(const Node& node) const {
        return node.branch.box.min.y < body().box.min.y + 0.1 * sides_.y;
    }

    /// The topmost nodes of the sizeable branches that leave the torso to one side.
    [[nodiscard]] std::vector<std::uint32_t> find_side_branches() const {
        std::vector<std::uint32_t> tops;
        std::vector<bool> is_taken(nodes_.size());
        for (std::uint32_t i = 1; i < nodes_.size(); ++i) {
            const Node& node = nodes_[i];
            is_taken[i] = is_taken[node.parent];
            if (is_taken[i] || node.role || role_of(i) != torso || names_a_face(character_.nodes[i].name))
                continue;
            if (!(node.branch.area > (stands(node) ? 0.005 : 0.02) * body().area)) continue;
            if (std::abs(leftward(node.joint)) < 0.02 || std::abs(leftward(node.branch.centre())) < 0.03)
                continue;
            is_taken[i] = true;
            tops.push_back(i);
        }
        return tops;
    }

    /// The branch of like size that leaves the other side at the same place. A tail that curls to one side
    /// has none.
    [[nodiscard]] const Node* twin_of(const Node& node, const std::vector<std::uint32_t>& branches) const {
        for (const std::uint32_t i : branches) {
            const Node& twin = nodes_[i];
            const double own_x = leftward(node.joint), twin_x = leftward(twin.joint);
            const bool is_opposite = std::abs(own_x + twin_x) < 0.5 * std::abs(own_x - twin_x) &&
                                     length((node.joint - twin.joint) * Vec3(0, 1, 1)) < 0.08 * size_m_;
            if (is_opposite && node.branch.area < 3 * twin.branch.area &&
                twin.branch.area < 3 * node.branch.area)
                return &twin;
        }
        return nullptr;
    }

    /// Twin branches that reach the ground are legs, but for the fins of a long body, which have one bone
    /// each. Others are arms, if the body has none yet and is upright or on two legs. Otherwise long ones are
    /// wings.
    void find_limbs() {
        const bool has_arms = has(arm) || has(wing), has_legs = has(leg), is_long = sides_.z > sides_.y;
        const std::vector<std::uint32_t> branches = find_side_branches();
        const std::vector<bool> carries = find_carriers();
        std::vector<std::uint32_t> others;
        for (const std::uint32_t i : branches) {
            Node& node = nodes_[i];
            const Node* twin = twin_of(node, branches);
            if (twin == nullptr) continue;
            const bool is_fin = is_long && branches.size() == 2 && node.branch.area == node.own.area;
            if (!stands(node) || !stands(*twin) || is_fin) {
                others.push_back(i);
            } else if (!has_legs) {
                node.role = leg;
            }
        }
        int legs = 0;
        for (std::uint32_t i = 1; i < nodes_.size(); ++i) {
            legs += nodes_[i].role == leg && role_of(nodes_[i].parent) == torso && nodes_[i].branch.area > 0
                        ? 1
                        : 0;
        }
        for (const std::uint32_t i : others) {
            Node& node = nodes_[i];
            if (!has_arms && (legs == 2 || (legs == 0 && !is_long))) {
                node.role = arm;
            } else if (!carries[i] && length(node.branch.box.max - node.branch.box.min) > 0.35 * size_m_) {
                node.role = wing;
            }
        }
    }

    /// A tail is a chain of unnamed bones that carries nothing and trails behind a body with legs.
    void find_tail() {
        if (!has(leg)) return;
        const std::vector<bool> carries = find_carriers();
        for (std::uint32_t i = 1; i < nodes_.size(); ++i) {
            Node& node = nodes_[i];
            if (node.role || carries[i] || !carries[node.parent] || role_of(i) != torso) continue;
            const bool is_chain = node.branch.area > node.own.area && node.branch.area < 0.4 * body().area;
            if (is_chain && node.branch.centre().z < body().centre().z - 0.15 * size_m_) node.role = tail;
        }
    }

    /// Of the parts of the torso that carry no limb, the head is the largest that lies high up. In a body
    /// that is longer than it is tall, it is the foremost.
    void find_head() {
        const std::vector<bool> carries = find_carriers();
        const bool is_long = sides_.z > sides_.y;
        const auto rank = [&](const Node& node) { return is_long ? node.own.centre().z : node.own.area; };
        Node* best = nullptr;
        for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
            Node& node = nodes_[i];
            if (carries[i] || role_of(i) != torso || !(node.own.area > 0) || !node.group.empty()) continue;
            const bool is_placed = is_long ? node.own.centre().z > body().box.max.z - 0.3 * sides_.z &&
                                                 node.own.area > 0.01 * body().area
                                           : node.own.centre().y > body().box.min.y + 0.7 * sides_.y;
            if (is_placed && (best == nullptr || rank(node) > rank(*best))) best = &node;
        }
        if (best != nullptr) best->role = head;
    }

    /// Ears, eyes and the mouth are part of the head wherever they hang in the skeleton.
    void find_face() {
        for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
            if (!nodes_[i].role && role_of(i) == torso && names_a_face(character_.nodes[i].name))
                nodes_[i].role = head;
        }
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

    /// By the nearest name in its limb that has a side, or else by where the limb lies.
    [[nodiscard]] BodySide side_of(std::uint32_t node) const {
        std::uint32_t top = node;
        for (std::uint32_t at = node;
             at != no_parent && limb_of(role_of(at)) == limb_of(role_of(node)) && role_of(at) != torso;
             at = nodes_[at].parent) {
            if (nodes_[at].side) return *nodes_[at].side;
            top = at;
        }
        const Vec3 place = nodes_[top].branch.area > 0 ? nodes_[top].branch.centre() : nodes_[top].joint;
        return leftward(place) >= 0 ? BodySide::left : BodySide::right;
    }

    const Character& character_;
    std::vector<Node> nodes_;
    /// Of the box around the body at rest, and the longest of them.
    Vec3 sides_{0};
    double size_m_ = 0;
};

}  // namespace

void Patch::add(const Patch& more) {
    area += more.area;
    moment += more.moment;
    box = {glm::min(box.min, more.box.min), glm::max(box.max, more.box.max)};
}

std::vector<NodeRole> guess_roles(const Character& character) {
    return RoleFinder(character).guess();
}

}  // namespace hantei
