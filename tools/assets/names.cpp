#include <algorithm>

#include "tools/assets/sections.hpp"

namespace hantei {
namespace {

/// Each of `built_in` is added to the items when it is first used. Without a name, it is the first of them.
template <typename Named>
std::uint8_t index_of(const std::optional<TomlValue>& name, std::vector<Named>& items, std::string_view what,
                      std::initializer_list<std::string_view> built_in) {
    const std::string wanted = name ? name->text() : std::string(*built_in.begin());
    if (std::find(built_in.begin(), built_in.end(), wanted) == built_in.end())
        return static_cast<std::uint8_t>(name->choice(names_of(items), what));
    const auto is_wanted = [&](const Named& item) { return item.name == wanted; };
    const auto index =
        static_cast<std::size_t>(std::find_if(items.begin(), items.end(), is_wanted) - items.begin());
    if (index == items.size()) items.push_back({wanted});
    return static_cast<std::uint8_t>(index);
}

}  // namespace

std::uint8_t group_index(const std::optional<TomlValue>& name, Game& game) {
    return index_of(name, game.groups, "hit group", {"body", "tail", "wing"});
}

std::uint8_t material_index(const std::optional<TomlValue>& name, Game& game) {
    return index_of(name, game.materials, "material", {"solid"});
}

LayerMask read_layers(TomlTable& table, const Game& game, LayerMask otherwise) {
    const auto names = table.find("layers");
    if (!names) return otherwise;
    LayerMask mask = 0;
    for (const TomlValue& name : names->list()) {
        mask |= LayerMask{1} << name.choice(game.layers, "layer");
    }
    if (mask == 0) names->fail("must name at least one layer");
    return mask;
}

}  // namespace hantei
