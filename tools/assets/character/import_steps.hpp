#pragma once

#include "tools/assets/character/import.hpp"

struct aiNode;
struct aiScene;

// The inside of `import_character`. Each step returns what is wrong with the file, if anything.

namespace hantei {

using ImportFault = std::optional<std::string>;

/// Assimp's node for each of the character's.
class SourceNodes {
public:
    explicit SourceNodes(std::vector<const aiNode*> nodes) : nodes_(std::move(nodes)) {}

    [[nodiscard]] const aiNode& operator[](std::size_t node) const { return *nodes_[node]; }

    /// Assimp refers to nodes by name, and a file may use a name twice. This gives the first such node that
    /// is not `taken`, preferring one that holds no mesh.
    [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name,
                                                    const std::vector<bool>& taken) const;

private:
    std::vector<const aiNode*> nodes_;
};

[[nodiscard]] Result<SourceNodes> read_nodes(const aiScene& scene, Character& character);
[[nodiscard]] ImportFault read_clips(const aiScene& scene, const SourceNodes& sources, Character& character);
/// After the clips.
[[nodiscard]] ImportFault read_meshes(const aiScene& scene, const SourceNodes& sources,
                                      const CharacterOptions& options, Character& character);

/// Changes the placement, where it must, so that an upright character faces +Z with its feet at the origin.
void stand_at_origin(Character& character);

}  // namespace hantei
