#include "tools/assets/fit/layout.hpp"

#include <algorithm>
#include <limits>
#include <map>

#include "tools/assets/fit/piece.hpp"

namespace hantei {
namespace {

using Pieces = std::vector<Piece>;

/// A face or a head of hair can have hundreds of bones. The smallest beyond these start as one piece.
constexpr std::size_t max_first_pieces = 24;

/// A list of regions that get the same number of capsules each: one region, or a left and a right.
using Twins = std::vector<PartSet>;

/// How far parts are merged into the torso's region, or into their limb's.
enum class Merging : std::uint8_t {
    none,
    tips_into_limbs,
    all_but_head_and_legs,
    all_but_legs,
    all_but_head
};

/// The part whose region this part is in.
std::size_t owner_of(const Anatomy& anatomy, std::size_t part, Merging merging) {
    using enum Merging;
    if (merging == none) return part;
    const std::size_t limb = anatomy.parts[part].limb;
    const bool keeps_head = merging == all_but_head_and_legs || merging == all_but_head;
    const bool keeps_legs = merging == all_but_head_and_legs || merging == all_but_legs;
    const bool is_kept = merging == tips_into_limbs || (keeps_head && limb == Anatomy::head) ||
                         (keeps_legs && anatomy.parts[limb].role == BodyRole::leg);
    return is_kept ? limb : Anatomy::torso;
}

bool has_skin(const Study& study, PartSet parts) {
    return std::any_of(study.node_of_spot.begin(), study.node_of_spot.end(),
                       [&](std::uint32_t node) { return (parts & study.part_of(node)) != 0; });
}

/// The regions that get capsules of their own: as many as the budget allows one for.
std::vector<Twins> regions_for(const Study& study, std::size_t budget) {
    using enum Merging;
    const std::vector<BodyPart>& parts = study.anatomy.parts;
    for (const Merging merging :
         {none, tips_into_limbs, all_but_head_and_legs, budget < 4 ? all_but_legs : all_but_head}) {
        if (merging == none && budget < full_budget(study.anatomy)) continue;
        std::vector<PartSet> sets(parts.size());
        for (std::size_t i = 0; i < parts.size(); ++i) {
            sets[owner_of(study.anatomy, i, merging)] |= set_of(i);
        }
        std::vector<Twins> regions;
        std::size_t needed = 0;
        for (std::size_t i = 0; i < parts.size(); ++i) {
            needed += has_skin(study, sets[i]) ? 1 : 0;
            if (parts[i].mirror == i) regions.push_back({sets[i]});
            if (parts[i].mirror > i) regions.push_back({sets[i], sets[parts[i].mirror]});
        }
        if (needed <= budget) return regions;
    }
    return {{~PartSet{0}}};
}

/// The parts that are not arms, hands or wings.
PartSet armless_parts(const Anatomy& anatomy) {
    PartSet parts = 0;
    for (std::size_t i = 0; i < anatomy.parts.size(); ++i) {
        const BodyRole role = anatomy.parts[anatomy.parts[i].limb].role;
        if (role != BodyRole::arm && role != BodyRole::wing) parts |= set_of(i);
    }
    return parts;
}

Piece joined(const Study& study, const Piece& a, const Piece& b) {
    std::vector<std::uint32_t> spots = a.spots;
    spots.insert(spots.end(), b.spots.begin(), b.spots.end());
    return make_piece(study, std::move(spots));
}

Pieces one_per_node(const Study& study, PartSet region) {
    // Arms that are spread at rest would lay the torso's capsule on its side.
    const PartSet armless = armless_parts(study.anatomy);
    if ((region & set_of(Anatomy::torso)) != 0 && has_skin(study, region & armless)) region &= armless;
    std::map<std::uint32_t, std::vector<std::uint32_t>> by_node;
    for (std::uint32_t spot = 0; spot < study.node_of_spot.size(); ++spot) {
        const std::uint32_t node = study.node_of_spot[spot];
        if ((region & study.part_of(node)) != 0) by_node[node].push_back(spot);
    }
    Pieces pieces;
    for (auto& [node, spots] : by_node) {
        pieces.push_back(make_piece(study, std::move(spots)));
    }
    std::stable_sort(pieces.begin(), pieces.end(),
                     [](const Piece& a, const Piece& b) { return a.spots.size() > b.spots.size(); });
    for (; pieces.size() > max_first_pieces; pieces.pop_back()) {
        pieces[max_first_pieces - 1] = joined(study, pieces[max_first_pieces - 1], pieces.back());
    }
    return pieces;
}

/// Makes the cut that gains most, until there are `count` pieces or none can be cut.
void cut_up(const Study& study, Pieces& pieces, std::size_t count) {
    std::vector<std::optional<std::array<Piece, 2>>> cuts;
    const auto gain = [&](std::size_t i) {
        return cuts[i] ? pieces[i].misfit - (*cuts[i])[0].misfit - (*cuts[i])[1].misfit
                       : -std::numeric_limits<double>::infinity();
    };
    while (pieces.size() < count) {
        while (cuts.size() < pieces.size()) {
            cuts.push_back(cut_in_two(study, pieces[cuts.size()]));
        }
        std::size_t best = 0;
        for (std::size_t i = 1; i < pieces.size(); ++i) {
            if (gain(i) > gain(best)) best = i;
        }
        if (!cuts[best]) return;
        pieces[best] = std::move((*cuts[best])[0]);
        pieces.push_back(std::move((*cuts[best])[1]));
        cuts[best] = cut_in_two(study, pieces[best]);
    }
}

/// Joins the pair that loses least, until one piece is left. Returns each stage, at the index of its count.
std::vector<Pieces> join_up(const Study& study, const Pieces& start) {
    std::map<std::size_t, Piece> pieces;
    std::map<std::pair<std::size_t, std::size_t>, double> losses;
    std::size_t next_id = 0;
    const auto add = [&](Piece piece) {
        for (const auto& [id, other] : pieces) {
            losses[{id, next_id}] = joined(study, other, piece).misfit - other.misfit - piece.misfit;
        }
        pieces[next_id++] = std::move(piece);
    };
    std::for_each(start.begin(), start.end(), add);

    std::vector<Pieces> stages(start.size() + 1);
    while (true) {
        for (const auto& [id, piece] : pieces) {
            stages[pieces.size()].push_back(piece);
        }
        if (losses.empty()) return stages;
        const auto ids = std::min_element(losses.begin(), losses.end(), [](const auto& a, const auto& b) {
                             return a.second < b.second;
                         })->first;
        Piece both = joined(study, pieces[ids.first], pieces[ids.second]);
        for (const std::size_t id : {ids.first, ids.second}) {
            pieces.erase(id);
            std::erase_if(
                losses, [id](const auto& loss) { return loss.first.first == id || loss.first.second == id; });
        }
        add(std::move(both));
    }
}

/// One way to cover some regions.
struct Plan {
    std::vector<DraftCapsule> capsules;
    /// Over its pieces, the spots times their RMS distance from the capsule. A silhouette's error grows with
    /// that distance and not with its square, which would favour the torso.
    double misfit = 0;

    [[nodiscard]] Plan with(const Plan& other) const {
        Plan both{capsules, misfit + other.misfit};
        both.capsules.insert(both.capsules.end(), other.capsules.begin(), other.capsules.end());
        return both;
    }
};

/// With one capsule, with two, and so on. Empty for a region without skin.
std::vector<Plan> plans_for(const Study& study, PartSet region, std::size_t budget) {
    Pieces pieces = one_per_node(study, region);
    if (pieces.empty()) return {};
    // A few cuts before the joins let a large bone have two capsules while small ones share one.
    std::size_t spots = 0;
    for (const Piece& piece : pieces) {
        spots += piece.spots.size();
    }
    cut_up(study, pieces, std::max(pieces.size() + 2, 3 * budget * spots / (2 * study.node_of_spot.size())));
    std::vector<Plan> plans;
    for (const Pieces& stage : join_up(study, pieces)) {
        if (stage.empty()) continue;
        Plan& plan = plans.emplace_back();
        for (const Piece& piece : stage) {
            plan.misfit += std::sqrt(piece.misfit * static_cast<double>(piece.spots.size()));
            plan.capsules.push_back(piece.capsule);
            plan.capsules.back().parts = region;
        }
    }
    return plans;
}

std::vector<Plan> plans_for_all(const Study& study, const Twins& mirrored, std::size_t budget) {
    std::vector<Plan> plans;
    for (const PartSet region : mirrored) {
        const std::vector<Plan> more = plans_for(study, region, budget);
        if (more.empty()) continue;
        plans.resize(plans.empty() ? more.size() : std::min(plans.size(), more.size()));
        for (std::size_t i = 0; i < plans.size(); ++i) {
            plans[i] = plans[i].with(more[i]);
        }
    }
    return plans;
}

}  // namespace

std::size_t full_budget(const Anatomy& anatomy) {
    std::size_t budget = 0;
    for (std::size_t i = 0; i < anatomy.parts.size(); ++i) {
        using enum BodyRole;
        const BodyRole role = anatomy.parts[i].role;
        if (anatomy.skin_m2[i] > 0)
            budget += role == head || role == hand || role == foot || role == other ? 1 : 2;
    }
    return budget;
}

std::vector<DraftCapsule> lay_out(const Study& study, std::size_t budget) {
    // The best plan so far for each number of capsules.
    std::map<std::size_t, Plan> best{{0, {}}};
    for (const Twins& mirrored : regions_for(study, budget)) {
        const std::vector<Plan> choices = plans_for_all(study, mirrored, budget);
        if (choices.empty()) continue;
        std::map<std::size_t, Plan> next;
        for (const auto& [spent, before] : best) {
            for (const Plan& choice : choices) {
                const std::size_t count = spent + choice.capsules.size();
                if (count > budget) break;
                if (!next.contains(count) || before.misfit + choice.misfit < next[count].misfit)
                    next[count] = before.with(choice);
            }
        }
        best = std::move(next);
    }
    return best.rbegin()->second.capsules;
}

}  // namespace hantei
