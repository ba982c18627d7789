#include "client-sim/motion/clip.hpp"

#include <algorithm>
#include <cctype>
#include <optional>

#include "tools/assets/name_patterns.hpp"

namespace hantei::sim {
namespace {

using Frame = std::vector<Vec3>;
using Words = std::vector<std::string>;

/// Whether a word is one of `sides` joined to one of `parts`, or there is a word of each.
bool names(const std::string& name, const Words& sides, const Words& parts) {
    const Words words = words_of(name);
    const auto has = [&](const std::string& word) {
        return word.empty() || std::find(words.begin(), words.end(), word) != words.end();
    };
    for (const std::string& side : sides) {
        for (const std::string& part : parts) {
            if ((has(side) && has(part)) || has(side + part)) return true;
        }
    }
    return false;
}

/// The joints that a stance is read from.
struct Landmarks {
    /// Shoulder, elbow, wrist and the hand's tip; or hip, knee, ankle and toe.
    std::array<std::array<std::size_t, 4>, limb_count> limbs{};
    std::size_t head = 0, crown = 0;
};

/// The one nearest the root, so that "LeftHand" wins over "LeftHandIndex1".
std::optional<std::size_t> find_joint(const Recording& recording, const Words& sides, const Words& parts) {
    for (std::size_t i = 0; i < recording.joints.size(); ++i) {
        const std::string& name = recording.joints[i].name;
        if (names(name, sides, parts) && !names(name, {""}, {"ik", "target", "pole"})) return i;
    }
    return std::nullopt;
}

std::size_t joint_above(const Recording& recording, std::size_t joint) {
    do {
        joint = recording.joints[joint].parent;
    } while (joint != 0 && names(recording.joints[joint].name, {""}, {"roll", "twist"}));
    return joint;
}

/// The farthest joint below this one, or itself.
std::size_t tip_of(const Recording& recording, std::size_t joint) {
    const Frame& frame = recording.frames.front();
    std::vector<bool> is_below(frame.size());
    is_below[joint] = true;
    std::size_t tip = joint;
    for (std::size_t i = joint + 1; i < frame.size(); ++i) {
        is_below[i] = is_below[recording.joints[i].parent];
        const bool is_farther =
            glm::distance(frame[i], frame[joint]) > glm::distance(frame[tip], frame[joint]);
        if (is_below[i] && is_farther) tip = i;
    }
    return tip;
}

Result<Landmarks> find_landmarks(const Recording& recording) {
    const auto missing = [](const std::string& part, const std::string& examples) {
        return Error{"no joint is the " + part + ": a humanoid's is named like " + examples};
    };
    Landmarks landmarks;
    for (std::size_t limb = 0; limb < limb_count; ++limb) {
        const bool is_left = limb == left_arm || limb == left_leg;
        const Words sides = is_left ? Words{"left", "l"} : Words{"right", "r"};
        const Words parts = limb < left_leg ? Words{"hand", "wrist"} : Words{"foot", "ankle"};
        const auto end = find_joint(recording, sides, parts);
        if (!end) {
            return missing(sides[0] + ' ' + parts[0],
                           sides[0] + '_' + parts[0] + " or " + parts[1] + '.' + sides[1]);
        }
        const std::size_t middle = joint_above(recording, *end);
        landmarks.limbs[limb] = {joint_above(recording, middle), middle, *end, tip_of(recording, *end)};
    }
    const auto head = find_joint(recording, {""}, {"head"});
    if (!head) return missing("head", "Head");
    landmarks.head = *head;
    landmarks.crown = tip_of(recording, *head);
    return landmarks;
}

Vec3 direction_or(const Vec3& span, const Vec3& fallback) {
    const double size = glm::length(span);
    return size > 1e-9 ? span / size : fallback;
}

/// The turn from upright that takes +Y along `spine`, and +X as near to `leftward` as it can.
Rotation frame_of(const Vec3& spine, const Vec3& leftward) {
    const Vec3 y = direction_or(spine, up), z = direction_or(glm::cross(leftward, y), {0, 0, 1});
    return glm::normalize(glm::quat_cast(glm::dmat3(glm::cross(y, z), y, z)));
}

Vec3 midway(const Frame& frame, const Landmarks& at, LimbIndex left, LimbIndex right) {
    return (frame[at.limbs[left][0]] + frame[at.limbs[right][0]]) / 2.0;
}

/// The axis of the file that the actor mostly stands along.
Vec3 upright_of(const Recording& recording, const Landmarks& at) {
    Vec3 sum(0);
    for (const Frame& frame : recording.frames) {
        sum += frame[at.head] - (frame[at.limbs[left_leg][2]] + frame[at.limbs[right_leg][2]]) / 2.0;
    }
    const Vec3 size = glm::abs(sum);
    const int axis = size.y >= size.x && size.y >= size.z ? 1 : size.z >= size.x ? 2 : 0;
    Vec3 upright(0);
    upright[axis] = sum[axis] < 0 ? -1 : 1;
    return upright;
}

/// Its `lift` is still the height of the lower ankle, in the file's units.
Stance stance_in(const Frame& frame, const Landmarks& at, const Vec3& upright) {
    const Vec3 hip_line = frame[at.limbs[left_leg][0]] - frame[at.limbs[right_leg][0]];
    const Vec3 shoulder_line = frame[at.limbs[left_arm][0]] - frame[at.limbs[right_arm][0]];
    const Rotation to_root = glm::conjugate(frame_of(upright, hip_line));
    const Vec3 hips = midway(frame, at, left_leg, right_leg),
               shoulders = midway(frame, at, left_arm, right_arm);

    Stance stance{to_root * frame_of(shoulders - hips, hip_line),
                  to_root * frame_of(shoulders - hips, shoulder_line),
                  to_root * frame_of(frame[at.crown] - shoulders, shoulder_line)};
    for (std::size_t limb = 0; limb < limb_count; ++limb) {
        Vec3 direction = -up;
        for (std::size_t bone = 0; bone < 3; ++bone) {
            const Vec3 span = frame[at.limbs[limb][bone + 1]] - frame[at.limbs[limb][bone]];
            stance.limbs[limb][bone] = direction = direction_or(to_root * span, direction);
        }
    }
    stance.lift = std::min(glm::dot(frame[at.limbs[left_leg][2]], upright),
                           glm::dot(frame[at.limbs[right_leg][2]], upright));
    return stance;
}

bool is_sound(const Frame& frame) {
    return std::all_of(frame.begin(), frame.end(), [](const Vec3& joint) { return is_finite(joint); });
}

}  // namespace

Result<Clip> Clip::from(const Recording& recording) {
    if (recording.frames.size() < 3) return Error{"a motion needs at least 3 frames"};
    if (!(recording.frame_s >= 1e-4 && recording.frame_s <= 10)) {
        return Error{"the time of a frame should be from 0.0001 to 10 seconds"};
    }
    if (!std::all_of(recording.frames.begin(), recording.frames.end(), is_sound)) {
        return Error{"a joint's offset or channel is not a finite number"};
    }
    const auto at = find_landmarks(recording);
    if (!at) return at.error();
    const Frame& first = recording.frames.front();
    const auto& leg = at->limbs[left_leg];
    const double leg_length =
        glm::distance(first[leg[0]], first[leg[1]]) + glm::distance(first[leg[1]], first[leg[2]]);
    if (leg_length <= 0) return Error{"the skeleton's legs have no length"};

    Clip clip;
    clip.frame_s_ = recording.frame_s;
    const Vec3 upright = upright_of(recording, *at);
    for (std::size_t frame = 1; frame < recording.frames.size(); ++frame) {
        clip.stances_.push_back(stance_in(recording.frames[frame], *at, upright));
    }
    const double floor = std::min_element(clip.stances_.begin(), clip.stances_.end(), [](auto& a, auto& b) {
                             return a.lift < b.lift;
                         })->lift;
    // An actor that climbs stairs is not flying.
    constexpr double max_lift = 0.25;
    for (Stance& stance : clip.stances_) {
        stance.lift = std::min((stance.lift - floor) / leg_length, max_lift);
    }
    return clip;
}

Stance Clip::at(double time_s) const {
    const double frame = std::abs(std::remainder(time_s, 2 * length_s())) / frame_s_;
    const std::size_t before = std::min(static_cast<std::size_t>(frame), stances_.size() - 2);
    return blend(stances_[before], stances_[before + 1], frame - static_cast<double>(before));
}

}  // namespace hantei::sim
