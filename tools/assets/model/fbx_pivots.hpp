#pragma once

#include <map>
#include <string_view>

#include "tools/assets/model/model.hpp"

namespace hantei {

/// Assimp spreads an FBX node's pivots, offsets and pre- and post-rotation over a chain of helper nodes. This
/// folds each chain, and the curves on it, back into the one node that the file has and that engines show.
///
/// Assimp's own folding (`AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS` off) loses the motion of a node that has a
/// pivot, turns a post-rotation the wrong way, and passes a geometric transform on to the children.
///
/// `channel_names` has, for each clip, the node name that Assimp gives each track. The tracks' `node` is set
/// here, since a name may be that of a helper which does not exist.
void fold_fbx_pivots(Model& model, const std::vector<std::vector<std::string>>& channel_names);

/// Assimp refers to nodes by name, and a file may use a name twice. This gives the first such node,
/// preferring one that holds no mesh.
[[nodiscard]] std::map<std::string_view, std::uint32_t> nodes_by_name(const Model& model);

}  // namespace hantei
