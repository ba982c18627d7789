#include "tools/assets/character/motion.hpp"

#include <algorithm>

namespace hantei {
namespace {

/// A capsule touches the ground this near to it, as a share of the body's height.
constexpr double touch_share = 0.02;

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

/// Zero if there are no values.
double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values.empty() ? 0 : values[values.size() / 2];
}

}  // namespace

Vec3 middle_of(const ClipFrame& frame) {
    Vec3 sum{0};
    for (const CapsuleEnds& ends : frame.ends) {
        sum += ends.a + ends.b;
    }
    return sum / (2.0 * static_cast<double>(std::max<std::size_t>(frame.ends.size(), 1)));
}

std::vector<ClipFrame> trace_clip(const RiggedCharacter& rigged, const AnimationClip& clip) {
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
    std::array<std::vector<double>, 2> slides_mps;
    for (std::size_t i = 1; i < frames.size(); ++i) {
        const ClipFrame &before = frames[i - 1], &after = frames[i];
        const Sole sole = sole_of(rig, after);
        if (sole.height_m > touch_share * height_m) continue;
        const Vec3 slid_m = after.ends[sole.capsule].*sole.end - before.ends[sole.capsule].*sole.end;
        slides_mps[0].push_back(slid_m.x / (after.time_s - before.time_s));
        slides_mps[1].push_back(slid_m.z / (after.time_s - before.time_s));
    }
    const Vec3 travel_mps = (middle_of(frames.back()) - middle_of(frames.front())) / frames.back().time_s;
    // The median, because a foot that is landing or leaving is near the ground too, and moves fast.
    return {travel_mps.x - median(slides_mps[0]), 0, travel_mps.z - median(slides_mps[1])};
}

}  // namespace hantei
