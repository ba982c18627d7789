#include "tools/assets/character/import.hpp"

#include <algorithm>

#include "tools/assets/character/import_steps.hpp"
#include "tools/assets/model.hpp"

namespace hantei {

Result<Character> import_character(const std::string& path, const CharacterOptions& options) {
    const auto model = load_model(path);
    if (!model) return model.error();
    Character character;
    character.placement = upright_in_metres(*model, options.scale, options.up);
    const auto sources = read_nodes(*model->scene, character);
    if (!sources) return Error{path + ": " + sources.error().message};
    ImportFault fault = read_clips(*model->scene, *sources, character);
    if (!fault) fault = read_meshes(*model->scene, *sources, options, character);
    if (fault) return Error{path + ": " + *fault};

    const std::vector<Vec3> points = skin(character, place_nodes(character, rest_pose(character)));
    if (!std::all_of(points.begin(), points.end(), is_finite)) {
        return Error{path + ": is damaged: a vertex or a bind matrix is not finite"};
    }
    stand_at_origin(character);
    return character;
}

}  // namespace hantei
