#include "tools/cli/rig_report.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cstdio>

#include "base/core/utf8.hpp"

namespace hantei {
namespace {

using Json = nlohmann::ordered_json;

void print_rows(std::span<const FitScore> scores, const std::string& prefix) {
    for (const FitScore& score : scores) {
        std::printf("%-20s %8.3f %6.3f %6.3f\n", (prefix + score.name).c_str(), score.coverage, score.air,
                    score.iou);
    }
}

void print_method(const FitReport& report) {
    switch (report.held_out) {
        case HeldOut::clips:
            std::printf("Measured on %zu poses from the %zu clips that a fit does not use", report.poses,
                        report.clips);
            break;
        case HeldOut::frames:
            std::printf("The model has one clip. Measured on %zu frames between those that a fit uses",
                        report.poses);
            break;
        case HeldOut::directions:
            std::printf(
                "The model has no motion, so no pose is held out. Measured on the one that a fit uses");
            break;
    }
    std::printf(", each from %zu directions:\n\n", report.directions);
}

void print_model(const std::string& path, const Rig& rig, const Character& character) {
    const double height_m = top_of(rig);
    std::printf("%s: %zu capsules on %zu bones, %.2f m tall\n", one_line(path).c_str(), rig.capsules.size(),
                rig.bones.size(), height_m);
    for (const std::string& name : character.left_out) {
        std::printf("%s%s", &name == &character.left_out.front() ? "Left out (see --keep): " : ", ",
                    name.c_str());
    }
    if (!character.left_out.empty()) std::printf("\n");
    const RigCapsule& eye = rig.capsules[rig.eye];
    if (eye.a.y + eye.b.y < height_m || std::abs(eye.a.z + eye.b.z) / 2 > height_m) {
        std::printf("The eye is not above the feet. If the model lies on its back or face, give --up z.\n");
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

}  // namespace

void print_report(const std::string& path, const Rig& rig, const Character& character,
                  const FitReport& report) {
    print_model(path, rig, character);
    print_method(report);
    std::printf("%-20s %8s %6s %6s\n", "", "coverage", "air", "iou");
    print_rows(std::span(report.sets).first(1), "");
    print_rows(report.groups, "  ");
    print_rows(std::span(report.sets).subspan(1), "");
    print_rows(report.baselines, "one ");
    const auto worst =
        std::min_element(report.parts.begin(), report.parts.end(),
                         [](const FitScore& a, const FitScore& b) { return a.coverage < b.coverage; });
    if (worst != report.parts.end())
        std::printf("\nLeast covered: %s, %.3f\n", worst->name.c_str(), worst->coverage);
}

std::string report_json(const FitReport& report) {
    constexpr std::array held_out{"clips", "frames", "directions"};
    Json json = json_of(report.sets.front());
    json["held_out"] = held_out[static_cast<std::size_t>(report.held_out)];
    json["poses"] = report.poses;
    json["sets"] = json_of(report.sets);
    json["groups"] = json_of(report.groups);
    json["baselines"] = json_of(report.baselines);
    for (const FitScore& part : report.parts) {
        json["parts"][part.name]["coverage"] = part.coverage;
    }
    return json.dump(2) + '\n';
}

}  // namespace hantei
