#include "tools/assets/fit/skeleton.hpp"

#include <algorithm>

namespace hantei {
namespace {

/// The size of the list if the name is not in it.
std::size_t index_of(const std::string& name, std::span<const RigBone> bones) {
    return static_cast<std::size_t>(std::ranges::find(bones, name, &RigBone::name) - bones.begin());
}

}  // namespace

std::uint8_t nearest_ancestor(const std::string& name, std::span<const RigBone> bones,
                              const Character& character) {
    const auto node = std::ranges::find(character.nodes, name, &SkeletonNode::name);
    if (node == character.nodes.end()) return no_bone;
    for (std::uint32_t up = node->parent; up != no_parent; up = character.nodes[up].parent) {
        const std::size_t index = index_of(character.nodes[up].name, bones);
        if (index < bones.size()) return static_cast<std::uint8_t>(index);
    }
    return no_bone;
}

std::vector<RigBone> linked_bones(std::vector<RigBone> bones, std::span<const RigBone> earlier,
                                  const Character& character) {
    std::ranges::stable_sort(bones, {}, [&](const RigBone& bone) { return index_of(bone.name, earlier); });
    std::vector<RigBone> linked;
    const auto add = [&](const auto& self, RigBone bone) -> void {
        if (index_of(bone.name, linked) < linked.size()) return;
        if (const std::uint8_t parent = nearest_ancestor(bone.name, bones, character); parent != no_bone)
            self(self, bones[parent]);
        bone.parent = nearest_ancestor(bone.name, linked, character);
        linked.push_back(std::move(bone));
    };
    for (const RigBone& bone : bones) {
        add(add, bone);
    }
    return linked;
}

bool is_renumbered(std::span<const RigBone> earlier, std::span<const RigBone> later) {
    for (std::size_t i = 0; i < earlier.size(); ++i) {
        const std::size_t now = index_of(earlier[i].name, later);
        if (now != i && now < later.size()) return true;
    }
    return false;
}

}  // namespace hantei
