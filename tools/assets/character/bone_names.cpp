#include "tools/assets/character/bone_names.hpp"

#include <algorithm>
#include <string>
#include <vector>

namespace hantei {
namespace {

bool has_any(const std::vector<std::string>& words, std::initializer_list<std::string_view> wanted) {
    return std::find_first_of(words.begin(), words.end(), wanted.begin(), wanted.end()) != words.end();
}

}  // namespace

std::optional<BodyRole> role_in_name(std::string_view name) {
    const std::vector<std::string> words = words_of(name);
    if (has_any(words, {"foot", "feet", "ankle", "toe", "toes", "heel", "hoof"})) return BodyRole::foot;
    if (has_any(words, {"hand", "wrist", "palm", "finger", "thumb", "glove"})) return BodyRole::hand;
    if (has_any(words, {"leg", "upleg", "upperleg", "lowerleg", "thigh", "shin", "calf", "knee"})) {
        return BodyRole::leg;
    }
    if (has_any(words, {"arm", "upperarm", "lowerarm", "forearm", "elbow"})) return BodyRole::arm;
    if (has_any(words, {"head", "skull", "jaw"})) return BodyRole::head;
    if (has_any(words, {"hips", "pelvis", "spine", "chest", "torso", "neck", "clavicle", "collar"})) {
        return BodyRole::torso;
    }
    return std::nullopt;
}

std::optional<BodySide> side_in_name(std::string_view name) {
    const std::vector<std::string> words = words_of(name);
    const bool left = has_any(words, {"l", "left"}), right = has_any(words, {"r", "right"});
    if (left == right) return std::nullopt;
    return left ? BodySide::left : BodySide::right;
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
