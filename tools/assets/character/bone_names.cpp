#include "tools/assets/character/bone_names.hpp"

#include <algorithm>
#include <string>
#include <vector>

namespace hantei {
namespace {

bool has_any(const std::vector<std::string>& words, std::initializer_list<std::string_view> wanted) {
    return std::find_first_of(words.begin(), words.end(), wanted.begin(), wanted.end()) != words.end();
}

/// `words_of`, with "lefthand" split as well.
std::vector<std::string> bone_words(std::string_view name) {
    std::vector<std::string> words = words_of(name);
    for (std::size_t i = 0; i < words.size(); ++i) {
        for (const std::string side : {"left", "right"}) {
            if (!words[i].starts_with(side) || words[i] == side) continue;
            words.push_back(words[i].substr(side.size()));
            words[i] = side;
        }
    }
    return words;
}

}  // namespace

std::optional<BodyRole> role_named(std::string_view group) {
    constexpr std::array<std::string_view, 8> names{"torso", "head", "arm",  "hand",
                                                    "leg",   "foot", "tail", "wing"};
    const auto* found = std::find(names.begin(), names.end(), group);
    return found == names.end() ? std::nullopt : std::optional(static_cast<BodyRole>(found - names.begin()));
}

std::optional<BodyRole> role_in_name(std::string_view name) {
    const std::vector<std::string> words = bone_words(name);
    if (has_any(words, {"wing", "wings"})) return BodyRole::wing;
    if (has_any(words, {"foot", "feet", "ankle", "toe", "toes", "heel", "hoof", "paw"}))
        return BodyRole::foot;
    if (has_any(words, {"hand", "wrist", "palm", "finger", "thumb", "glove", "fist"})) return BodyRole::hand;
    if (has_any(words, {"leg", "upleg", "upperleg", "lowerleg", "foreleg", "hindleg", "thigh", "shin", "calf",
                        "knee"})) {
        // The target of a leg's inverse kinematics moves its foot.
        return has_any(words, {"ik"}) && !has_any(words, {"knee", "thigh", "shin", "calf"}) ? BodyRole::foot
                                                                                            : BodyRole::leg;
    }
    if (has_any(words, {"arm", "upperarm", "lowerarm", "forearm", "elbow"})) return BodyRole::arm;
    if (has_any(words, {"head", "skull", "jaw"})) return BodyRole::head;
    if (has_any(words, {"tail", "sting", "stinger"}) && !has_any(words, {"hair", "pony", "coat"}))
        return BodyRole::tail;
    if (has_any(words, {"hips", "pelvis", "spine", "chest", "torso", "neck", "clavicle", "collar", "abdomen",
                        "thorax"})) {
        return BodyRole::torso;
    }
    return std::nullopt;
}

std::optional<BodySide> side_in_name(std::string_view name) {
    const std::vector<std::string> words = bone_words(name);
    const bool left = has_any(words, {"l", "left"}), right = has_any(words, {"r", "right"});
    if (left == right) return std::nullopt;
    return left ? BodySide::left : BodySide::right;
}

bool names_a_face(std::string_view name) {
    return has_any(bone_words(name), {"face", "eye", "ear", "nose", "snout", "mouth", "tongue", "beak",
                                      "teeth", "horn", "antler", "antenna"});
}

std::optional<BodyRole> role_of_name(const SkeletonNode& node) {
    return role_in_name(node.humanoid_name.empty() ? node.name : node.humanoid_name);
}

std::optional<BodySide> side_of_name(const SkeletonNode& node) {
    return side_in_name(node.humanoid_name.empty() ? node.name : node.humanoid_name);
}

bool names_an_attachment(std::string_view name) {
    return has_any(
        words_of(name),
        {"weapon",   "sword",    "shield", "axe",   "dagger",  "knife",    "spear",      "staff",    "bow",
         "crossbow", "quiver",   "gun",    "rifle", "pistol",  "shotgun",  "handgun",    "katana",   "mace",
         "wand",     "revolver", "cape",   "cloak", "weapons", "scabbard", "greatsword", "longsword"});
}

bool names_a_prop_bone(std::string_view name) {
    return names_an_attachment(name) ||
           has_any(words_of(name), {"prop", "item", "wpn", "magazine", "arrow", "handslot", "torch", "club"});
}

}  // namespace hantei
