#include "tools/cli/rig_report.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>

#include "base/core/utf8.hpp"
#include "shared/rig/parts.hpp"
#include "tools/assets/fit/anatomy.hpp"
#include "tools/assets/name_patterns.hpp"
#include "tools/replay/words.hpp"

namespace hantei {
namespace {

using Json = nlohmann::ordered_json;

void print_rows(std::span<const FitScore> scores, const std::string& prefix) {
    for (const FitScore& score : scores) {
        fmt::print("{:<20} {:8.3f} {:6.3f} {:6.3f}\n", prefix + score.name, score.coverage, score.air,
                   score.iou);
    }
}

void print_method(const FitReport& report) {
    switch (report.held_out) {
        case HeldOut::clips:
            fmt::print("Measured on {} poses from the {} clips that a fit does not use", report.poses,
                       report.clips);
            break;
        case HeldOut::frames:
            fmt::print("The model has one clip. Measured on {} frames between those that a fit uses",
                       report.poses);
            break;
        case HeldOut::directions:
            fmt::print(
                "The model has no motion, so no pose is held out. Measured on the one that a fit uses");
            break;
    }
    fmt::print(", each from {} directions:\n\n", report.directions);
}

/// A person whose head is further ahead of the feet than above them, or any body that stands on Z = 0.
bool seems_to_lie_down(const RiggedCharacter& rigged) {
    if (rigged.character().stands_on_z) return true;
    const RigCapsule& eye = rigged.rig().capsules[rigged.rig().eye];
    return eye.name == "head" && std::abs(eye.a.z + eye.b.z) > 1.5 * (eye.a.y + eye.b.y) &&
           guess_anatomy(rigged.character()).is_humanoid();
}

void print_model(const std::string& path, const RigMatch& match) {
    const Rig& rig = match.rigged.rig();
    const Character& character = match.rigged.character();
    fmt::print("{}: {} capsules{} on {} bones, {:.2f} m tall\n", one_line(path), rig.capsules.size(),
               rig.boxes.empty() ? "" : " and " + words::count(rig.boxes.size(), "box"), rig.bones.size(),
               top_of(rig));
    std::vector<std::string> armour;
    for (const std::uint8_t capsule : armour_of(rig)) {
        armour.push_back(rig.capsules[capsule].name);
    }
    if (!armour.empty()) fmt::print("Armour, which the figures leave out: {}\n", short_list(armour));
    if (!character.left_out.empty())
        fmt::print("Left out (see --keep): {}\n", short_list(character.left_out));
    if (seems_to_lie_down(match.rigged))
        fmt::print("The model seems to lie on its back or face. If it does, give --up z.\n");
    for (std::size_t i = character.own_clips; i < character.clips.size(); ++i) {
        fmt::print("Clip {}: {:.3f} s at {:.1f} m/s\n", character.clips[i].name, character.clips[i].length_s,
                   match.extremes.clip_speeds_mps[i]);
    }
    for (const std::string& doubt : match.doubts) {
        fmt::print("Note: {}\n", doubt);
    }
}

Json json_of(const FitScore& score) {
    return {{"coverage", score.coverage}, {"air", score.air}, {"iou", score.iou}};
}

Json json_of(const std::vector<FitScore>& scores) {
    Json by_name = Json::object();
    for (const FitScore& score : scores) {
        by_name[score.name] = json_of(score);
    }
    return by_name;
}

Json json_of(double limit, const ClipExtreme& most) {
    return {{"limit", limit}, {"needed", most.value}, {"clip", most.clip.empty() ? Json() : Json(most.clip)}};
}

}  // namespace

void print_report(const std::string& path, const RigMatch& match, const FitReport& report) {
    print_model(path, match);
    print_method(report);
    fmt::print("{:<20} {:>8} {:>6} {:>6}\n", "", "coverage", "air", "iou");
    print_rows(std::span(report.sets).first(1), "");
    print_rows(report.groups, "  ");
    print_rows(std::span(report.sets).subspan(1), "");
    print_rows(report.boxes, "box ");
    print_rows(report.baselines, "one ");
    const auto worst =
        std::min_element(report.parts.begin(), report.parts.end(),
                         [](const FitScore& a, const FitScore& b) { return a.coverage < b.coverage; });
    if (worst != report.parts.end())
        fmt::print("\nLeast covered: {}, {:.3f}\n", worst->name, worst->coverage);
}

std::string report_json(const RigMatch& match, const FitReport& report) {
    constexpr std::array held_out{"clips", "frames", "directions"};
    Json json = json_of(report.sets.front());
    json["held_out"] = held_out[static_cast<std::size_t>(report.held_out)];
    json["poses"] = report.poses;
    json["sets"] = json_of(report.sets);
    json["groups"] = json_of(report.groups);
    json["boxes"] = json_of(report.boxes);
    json["baselines"] = json_of(report.baselines);
    for (const FitScore& part : report.parts) {
        json["parts"][part.name]["coverage"] = part.coverage;
    }
    const Rig& rig = match.rigged.rig();
    const ClipExtremes& most = match.extremes;
    json["limits"] = {{"reach_m", json_of(rig.reach_m, most.reach_m)},
                      {"speed_mps", json_of(rig.limits.speed_mps, most.speed_mps)},
                      {"joint_speed_mps", json_of(rig.limits.joint_speed_mps, most.joint_speed_mps)},
                      {"min_bone_share", json_of(rig.limits.min_bone_share, most.min_bone_share)},
                      {"max_bone_share", json_of(rig.limits.max_bone_share, most.max_bone_share)}};
    const std::vector<AnimationClip>& clips = match.rigged.character().clips;
    json["clips"] = Json::object();
    for (std::size_t i = 0; i < clips.size(); ++i) {
        json["clips"][clips[i].name] = {{"length_s", clips[i].length_s},
                                        {"speed_mps", most.clip_speeds_mps[i]}};
    }
    json["mismatches"] = match.mismatches;
    return json.dump(2) + '\n';
}

}  // namespace hantei
