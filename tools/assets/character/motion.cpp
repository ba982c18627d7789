#include "tools/assets/character/motion.hpp"

#include <algorithm>

namespace hantei {
namespace {

constexpr double frame_s = 1.0 / 60;
/// No game ticks faster.
constexpr double shortest_frame_s = 0.001;
/// A capsule touches the ground this near to it, as a share of the body's height.
constexpr double touch_share = 0.02;

std::vector<double> frame_times(const CharacterClip& clip) {
    std::vector<double> keys{clip.length_s};
    const auto add = [&](const auto& list) {
        for (const auto& key : list) {
            keys.push_back(key.time_s);
        }
    };
    for (const Track& track : clip.tracks) {
        add(track.positions);
        add(track.rotations);
        add(track.scales);
    }
    std::sort(keys.begin(), keys.end());
    std::vector<double> times{0};
    for (const double key_s : keys) {
        const double from_s = times.back(), gap_s = key_s - from_s;
        if (gap_s < shortest_frame_s) continue;
        const int steps = static_cast<int>(gap_s / frame_s + 0.99);
        for (int i = 1; i <= steps; ++i) {
            times.push_back(from_s + gap_s * i / steps);
        }
    }
    return times;
}

Vec3 middle_of(const ClipFrame& frame) {
    Vec3 sum{0};
    for (const CapsuleEnds& ends : frame.ends) {
        sum += ends.a + ends.b;
    }
    return sum / (2.0 * static_cast<double>(frame.ends.size()));
}

/// The lowest end of any capsule.
struct Sole {
    std::size_t capsule = 0;
    Vec3 CapsuleEnds::*end = &CapsuleEnds::a;
    double height_m = 0;
};

Sole sole_of(const Rig& rig, const ClipFrame& frame) {
    Sole lowest{.height_m = frame.ends[0].a.y};
    for (std::size_t i = 0; i < frame.ends.size(); ++i) {
        for (const auto end : {&CapsuleEnds::a, &CapsuleEnds::b}) {
            const double height_m = (frame.ends[i].*end).y - rig.capsules[i].radius_m;
            if (height_m < lowest.height_m) lowest = {i, end, height_m};
        }
    }
    return lowest;
}

}  // namespace

std::vector<ClipFrame> trace_clip(const RiggedCharacter& rigged, const CharacterClip& clip) {
    std::vector<ClipFrame> frames;
    for (const double time_s : frame_times(clip)) {
        frames.push_back(
            {time_s, rigged.ends(place_nodes(rigged.character(), sample(rigged.character(), clip, time_s)))});
    }
    return frames;
}

Vec3 ground_velocity_mps(const Rig& rig, const std::vector<ClipFrame>& frames) {
    if (frames.size() < 2 || rig.capsules.empty()) return Vec3(0);
    const double height_m = top_of(rig);
    Vec3 slid_m{0};
    double touching_s = 0;
    for (std::size_t i = 1; i < frames.size(); ++i) {
        const ClipFrame &before = frames[i - 1], &after = frames[i];
        const Sole sole = sole_of(rig, after);
        if (sole.height_m > touch_share * height_m) continue;
        slid_m += after.ends[sole.capsule].*sole.end - before.ends[sole.capsule].*sole.end;
        touching_s += after.time_s - before.time_s;
    }
    const Vec3 travel_mps = (middle_of(frames.back()) - middle_of(frames.front())) / frames.back().time_s;
    return (travel_mps - (touching_s > 0 ? slid_m / touching_s : Vec3(0))) * Vec3(1, 0, 1);
}

}  // namespace hantei
