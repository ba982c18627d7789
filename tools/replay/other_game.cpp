#include "tools/replay/other_game.hpp"
#include <fmt/core.h>

#include "shared/rig/skeleton.hpp"
#include "tools/replay/words.hpp"

namespace hantei {
namespace {

std::string quoted(const std::string& name) {
    return '"' + name + '"';
}

template <typename Value, typename Recorded>
Error differs(const std::string& what, const Value& value, const Recorded& recorded) {
    return {fmt::format("{} {}, but {} in the recording's game", what, value, recorded)};
}

/// Poses and attacks name rigs, parts and weapons by their place in the list.
template <typename Named>
Result<void> check_order(const std::string& kind, const std::vector<Named>& other,
                         const std::vector<Named>& recorded) {
    if (other.size() < recorded.size())
        return differs("it has", words::count(other.size(), kind), recorded.size());
    for (std::size_t i = 0; i < recorded.size(); ++i) {
        // Only a box can be without a name, and it may be given one.
        if (other[i].name == recorded[i].name || recorded[i].name.empty()) continue;
        return differs(fmt::format("{} {} is", kind, i + 1), quoted(other[i].name), quoted(recorded[i].name));
    }
    return {};
}

Result<void> check_rig(const Rig& other, const Rig& recorded) {
    const std::string rig = "the rig " + quoted(other.name);
    if (other.capsules.size() != recorded.capsules.size()) {
        return differs(rig + " has", words::count(other.capsules.size(), "capsule"),
                       recorded.capsules.size());
    }
    if (other.is_prop != recorded.is_prop) return Error{rig + " is a prop in only one of the two games"};
    for (std::size_t i = 0; i < std::max(other.boxes.size(), recorded.boxes.size()); ++i) {
        const auto follows = [i](const Rig& of) { return i < of.boxes.size() && of.boxes[i].follows_bone(); };
        if (follows(other) != follows(recorded))
            return Error{fmt::format("in {}, box {} follows a bone in only one of the two games", rig, i)};
    }
    if (end_step_m(other) != end_step_m(recorded)) {
        return Error{rig + " has a reach_m that changes the unit of its poses; keep the recording's"};
    }
    for (const auto& valid : {check_order("capsule", other.capsules, recorded.capsules),
                              check_order("box", other.boxes, recorded.boxes)}) {
        if (!valid) return Error{"in " + rig + ", " + valid.error().message};
    }
    return {};
}

}  // namespace

Result<void> check_can_judge(const Game& other, const Game& recorded) {
    const std::int64_t hz = other.rules.time.tick_rate.hz, recorded_hz = recorded.rules.time.tick_rate.hz;
    if (hz != recorded_hz) return differs("tick_hz is", hz, recorded_hz);
    if (auto valid = check_order("rig", other.rigs, recorded.rigs); !valid) return valid;
    for (std::size_t i = 0; i < recorded.rigs.size(); ++i) {
        if (auto valid = check_rig(other.rigs[i], recorded.rigs[i]); !valid) return valid;
    }
    if (most_values_per_prop(recorded.rigs)) {
        // With less room, some of the recording's props would go missing.
        const Rules &now = other.rules, &then = recorded.rules;
        if (now.max_props < then.max_props) return differs("max_props is", now.max_props, then.max_props);
        if (now.max_prop_changes < then.max_prop_changes)
            return differs("max_prop_changes is", now.max_prop_changes, then.max_prop_changes);
    }
    return check_order("weapon", other.weapons, recorded.weapons);
}

void RecordedEnds::convert(Samples& samples) {
    heads_.clear();
    ends_.clear();
    samples.poses.for_each(rigs_, [this](const PoseView& recorded) {
        const Pose pose = with_ends(recorded, rigs_[recorded.head.rig]);
        heads_.push_back(pose.head);
        ends_.insert(ends_.end(), pose.ends.begin(), pose.ends.end());
    });
    samples.poses = {heads_, ends_};
}

}  // namespace hantei
