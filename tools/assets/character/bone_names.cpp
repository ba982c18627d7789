#include "tools/assets/character/bone_names.hpp"

#include <algorithm>
#include <string>
#include <vector>

namespace hantei {
namespace {

bool is_upper(char c) {
    return c >= 'A' && c <= 'Z';
}

bool is_lower(char c) {
    return c >= 'a' && c <= 'z';
}

char lower(char c) {
    return is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
}

bool has_any(const std::vector<std::string>& words, std::initializer_list<std::string_view> wanted) {
    return std::find_first_of(words.begin(), words.end(), wanted.begin(), wanted.end()) != words.end();
}

}  // namespace

std::vector<std::string> words_of(std::string_view name) {
    name.remove_prefix(name.rfind(':') + 1);
    std::vector<std::string> words;
    for (std::size_t i = 0; i < name.size(); ++i) {
        if (!is_lower(lower(name[i]))) continue;
        const char before = i == 0 ? ' ' : name[i - 1], after = i + 1 == name.size() ? ' ' : name[i + 1];
        if (!is_lower(lower(before)) || (is_upper(name[i]) && (is_lower(before) || is_lower(after)))) {
            words.emplace_back();
        }
        words.back() += lower(name[i]);
    }
    return words;
}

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

bool names_an_attachment(std::string_view name) {
    return has_any(words_of(name), {"weapon", "sword", "shield", "axe", "dagger", "knife", "spear", "staff",
                                    "bow", "crossbow", "quiver", "gun", "rifle", "pistol", "cape", "cloak"});
}

bool name_matches(std::string_view name, std::string_view pattern) {
    const auto same = [](char a, char b) { return lower(a) == lower(b); };
    const auto equal = [&](std::string_view a, std::string_view b) {
        return std::equal(a.begin(), a.end(), b.begin(), b.end(), same);
    };
    std::size_t star = pattern.find('*');
    if (star == std::string_view::npos) return equal(name, pattern);
    if (!equal(name.substr(0, star), pattern.substr(0, star))) return false;
    name.remove_prefix(star);
    pattern.remove_prefix(star + 1);
    while ((star = pattern.find('*')) != std::string_view::npos) {
        const std::string_view piece = pattern.substr(0, star);
        const auto at = static_cast<std::size_t>(
            std::search(name.begin(), name.end(), piece.begin(), piece.end(), same) - name.begin());
        if (at + piece.size() > name.size()) return false;
        name.remove_prefix(at + piece.size());
        pattern.remove_prefix(star + 1);
    }
    return name.size() >= pattern.size() && equal(name.substr(name.size() - pattern.size()), pattern);
}

}  // namespace hantei
