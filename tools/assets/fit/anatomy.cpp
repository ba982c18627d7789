#include "tools/assets/fit/anatomy.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "tools/assets/fit/roles.hpp"

namespace hantei {
namespace {

using enum BodyRole;

/// Of one kind on one side. With the user's groups, that makes no more parts than a `PartSet` holds.
constexpr std::size_t max_legs = 8, max_arms = 3, max_wings = 2;

/// Nodes of one kind of limb and one side that hang together in the skeleton. Many skeletons break a limb
/// into several chains: a foot that hangs from the root for inverse kinematics, or a twist bone from the
/// pelvis.
struct Chain {
    /// The first is the top.
    std::vector<std::uint32_t> nodes;
    BodyRole kind = arm;
    BodySide side = BodySide::left;
    Patch skin;
    /// Its top joint, and the point of its skin that is furthest from there.
    Vec3 start{0}, end{0};
    /// The chain whose limb it belongs to, which for the limb's main chain is itself.
    std::size_t owner = 0;

    [[nodiscard]] Vec3 place() const { return skin.area > 0 ? skin.centre() : start; }
};

double distance_to_line(const Vec3& point, const Vec3& from, const Vec3& to) {
    const Vec3 way = to - from;
    return length(point - from -
                  way * std::clamp(dot(point - from, way) / std::max(length_squared(way), 1e-18), 0.0, 1.0));
}

class AnatomyBuilder {
public:
    explicit AnatomyBuilder(const Character& character)
        : character_(character), roles_(guess_roles(character)), chain_of_(roles_.size()) {}

    Anatomy build() && {
        find_chains();
        for (std::size_t i = 0; i < chains_.size(); ++i) {
            if (const auto owner = find_owner(i)) chains_[i].owner = *owner;
        }
        anatomy_.part_of_node.assign(roles_.size(), Anatomy::torso);
        add_single_part("head", head);
        add_single_part("torso", torso);
        add_limbs(arm, max_arms, "arm", "hand");
        add_limbs(leg, max_legs, "leg", "foot");
        add_limbs(wing, max_wings, "wing", "");
        for (const NodeRole& node : roles_) {
            if (node.role == tail || node.role == other)
                add_single_part(node.role == tail ? "tail" : node.group, node.role);
        }
        anatomy_.skin_m2.resize(anatomy_.parts.size());
        for (std::size_t i = 0; i < roles_.size(); ++i) {
            anatomy_.skin_m2[anatomy_.part_of_node[i]] += roles_[i].skin.area;
        }
        return std::move(anatomy_);
    }

private:
    void find_chains() {
        for (std::uint32_t i = 0; i < roles_.size(); ++i) {
            const NodeRole& node = roles_[i];
            const BodyRole kind = limb_of(node.role);
            if (kind != arm && kind != leg && kind != wing) continue;
            if (i > 0) chain_of_[i] = chain_of_[character_.nodes[i].parent];
            if (!chain_of_[i] || chains_[*chain_of_[i]].kind != kind ||
                chains_[*chain_of_[i]].side != node.side) {
                chain_of_[i] = chains_.size();
                chains_.push_back({{}, kind, node.side, {}, node.joint, node.joint, chains_.size()});
            }
            chains_[*chain_of_[i]].nodes.push_back(i);
            chains_[*chain_of_[i]].skin.add(node.skin);
        }
        const std::vector<Vec3> points = skin(character_, place_nodes(character_, rest_pose(character_)));
        for (std::uint32_t i = 0; i < points.size(); ++i) {
            const auto index = chain_of_[main_node(character_, i)];
            if (!index) continue;
            Chain& chain = chains_[*index];
            if (length(points[i] - chain.start) > length(chain.end - chain.start)) chain.end = points[i];
        }
    }

    [[nodiscard]] std::size_t main_chain(std::size_t chain) const {
        while (chains_[chain].owner != chain) {
            chain = chains_[chain].owner;
        }
        return chain;
    }

    /// How far `piece` lies from being a part of `limb`, in metres, or nothing if it is a limb of its own.
    [[nodiscard]] std::optional<double> gap_m(const Chain& piece, const Chain& limb) const {
        if (piece.kind != limb.kind || !(limb.skin.area > 0)) return std::nullopt;
        const std::uint32_t above = character_.nodes[limb.nodes[0]].parent;
        const bool is_stub_above = above != no_parent && chain_of_[above] &&
                                   &chains_[*chain_of_[above]] == &piece && piece.nodes.size() == 1 &&
                                   piece.skin.area < limb.skin.area;
        if (is_stub_above) return 0;
        if (piece.side != limb.side) return std::nullopt;
        const double length_m = length(limb.end - limb.start), to_end_m = length(piece.place() - limb.end);
        const BodyRole top = roles_[piece.nodes[0]].role;
        if (top == hand || top == foot || !(piece.skin.area > 0)) {
            const BodyRole limb_top = roles_[limb.nodes[0]].role;
            return limb_top == top && piece.skin.area > 0 ? std::nullopt : std::optional(to_end_m);
        }
        if (length(piece.start - limb.end) < 0.35 * length_m) return to_end_m;
        const double aside_m = distance_to_line(piece.place(), limb.start, limb.end);
        if (piece.skin.area < 0.5 * limb.skin.area && aside_m < 0.15 * length_m) return aside_m;
        return std::nullopt;
    }

    [[nodiscard]] std::optional<std::size_t> find_owner(std::size_t piece) const {
        std::optional<std::size_t> owner;
        double least_m = 0;
        for (std::size_t i = 0; i < chains_.size(); ++i) {
            const auto gap = main_chain(i) == piece ? std::nullopt : gap_m(chains_[piece], chains_[i]);
            if (!gap || (owner && *gap >= least_m)) continue;
            owner = i;
            least_m = *gap;
        }
        return owner;
    }

    /// Adds the part, unless it is there already, and gives it the nodes of its role and group.
    void add_single_part(const std::string& name, BodyRole role) {
        std::vector<BodyPart>& parts = anatomy_.parts;
        const auto is_same = [&](const BodyPart& part) { return part.role == role && part.name == name; };
        if (std::any_of(parts.begin(), parts.end(), is_same)) return;
        for (std::size_t i = 0; i < roles_.size(); ++i) {
            if (roles_[i].role == role && (role != other || roles_[i].group == name))
                anatomy_.part_of_node[i] = parts.size();
        }
        parts.push_back({name, name, role, parts.size(), parts.size()});
    }

    /// The main chains that have skin, from the front and the top backward.
    [[nodiscard]] std::vector<std::size_t> limbs_on(BodySide side, BodyRole kind) const {
        std::vector<std::size_t> limbs;
        for (std::size_t i = 0; i < chains_.size(); ++i) {
            const Chain& chain = chains_[i];
            if (chain.owner == i && chain.kind == kind && chain.side == side && chain.skin.area > 0)
                limbs.push_back(i);
        }
        const auto lead = [&](std::size_t i) {
            return chains_[i].place().z + (kind == leg ? 0 : chains_[i].start.y);
        };
        std::stable_sort(limbs.begin(), limbs.end(),
                         [&](std::size_t a, std::size_t b) { return lead(a) > lead(b); });
        return limbs;
    }

    /// Adds a part for each limb of this kind, then one for each limb's tip. Limbs beyond `most` on a side
    /// join the last.
    void add_limbs(BodyRole kind, std::size_t most, const std::string& limb_word,
                   const std::string& tip_word) {
        const std::array sides{limbs_on(BodySide::left, kind), limbs_on(BodySide::right, kind)};
        const std::size_t rows = std::min(std::max(sides[0].size(), sides[1].size()), most);
        const bool is_symmetric = sides[0].size() == sides[1].size();
        std::vector<BodyPart>& parts = anatomy_.parts;
        const std::size_t first = parts.size();
        for (const bool is_tip : {false, true}) {
            const std::string& word = is_tip ? tip_word : limb_word;
            for (std::size_t i = 0; i < 2 * rows && !word.empty(); ++i) {
                const char* side = i % 2 == 0 ? "left" : "right";
                const std::string name = rows == 1 ? fmt::format("{}_{}", side, word)
                                         : rows == 2 && kind == leg
                                             ? fmt::format("{}_{}_{}", side, i < 2 ? "front" : "hind", word)
                                             : fmt::format("{}_{}{}", side, word, i / 2 + 1);
                const std::size_t index = parts.size(), mirror = i % 2 == 0 ? index + 1 : index - 1;
                parts.push_back({name, limb_word,
                                 !is_tip       ? kind
                                 : kind == arm ? hand
                                               : foot,
                                 first + i, is_symmetric ? mirror : index});
            }
        }
        for (std::size_t node = 0; node < roles_.size(); ++node) {
            if (limb_of(roles_[node].role) != kind) continue;
            const std::size_t limb = main_chain(*chain_of_[node]),
                              side = static_cast<std::size_t>(chains_[limb].side);
            const auto found = std::find(sides[side].begin(), sides[side].end(), limb);
            if (found == sides[side].end()) continue;
            const std::size_t row = std::min(static_cast<std::size_t>(found - sides[side].begin()), rows - 1);
            anatomy_.part_of_node[node] = first + 2 * row + side + (roles_[node].role == kind ? 0 : 2 * rows);
        }
    }

    const Character& character_;
    std::vector<NodeRole> roles_;
    std::vector<Chain> chains_;
    /// By node.
    std::vector<std::optional<std::size_t>> chain_of_;
    Anatomy anatomy_;
};

static_assert(3 + 4 * (max_arms + max_legs) + 2 * max_wings + max_own_groups <= 64);

}  // namespace

std::vector<std::string> Anatomy::groups() const {
    std::vector<std::string> names{"head", "torso", "arm", "leg"};
    for (const BodyPart& part : parts) {
        if (std::find(names.begin(), names.end(), part.group) == names.end()) names.push_back(part.group);
    }
    return names;
}

bool Anatomy::is_humanoid() const {
    const auto count = [&](BodyRole role) {
        return std::count_if(parts.begin(), parts.end(),
                             [role](const BodyPart& part) { return part.role == role; });
    };
    return count(arm) == 2 && count(leg) == 2 && count(tail) == 0;
}

Anatomy guess_anatomy(const Character& character) {
    return AnatomyBuilder(character).build();
}

}  // namespace hantei
