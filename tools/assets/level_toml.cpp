#include <fmt/core.h>

#include <algorithm>

#include "base/text/suggest.hpp"
#include "tools/assets/model_keys.hpp"
#include "tools/assets/sections.hpp"

namespace hantei {
namespace {

constexpr std::size_t max_meshes = 4096;

LevelPlane read_plane(TomlTable table, Game& game) {
    const auto point = table.find("point_m");
    const TomlValue normal = table.need("normal");
    const MaterialIndex material = material_index(table.find("material"), game);
    table.finish();
    const Vec3 direction = read_point(normal);
    if (length(direction) < 1e-6)
        normal.fail("must not be zero; it points out of the solid, so a floor's is [0, 1, 0]");
    return {{point ? read_point(*point) : Vec3(0), direction / length(direction)}, material};
}

LevelBox read_level_box(TomlTable table, Game& game) {
    const LevelBox box{read_box(table, max_level_coordinate_m), material_index(table.find("material"), game)};
    table.finish();
    return box;
}

MeshPlacement read_placement(TomlTable& table) {
    MeshPlacement placement;
    read_units(table, placement.scale, placement.up);
    if (const auto position = table.find("position_m")) placement.position = read_point(*position);
    placement.rotation = read_rotation(table);
    placement.nodes = {read_patterns(table, "only"), read_patterns(table, "leave_out"),
                       read_patterns(table, "keep")};
    table.read("conventions", placement.nodes.conventions);
    return placement;
}

/// For each of the model's materials: what `mapping` says, else the game's of the same name, else
/// `otherwise`.
std::vector<MaterialIndex> map_materials(const Mesh& mesh, const std::optional<TomlValue>& mapping,
                                         const std::optional<TomlValue>& otherwise, Game& game) {
    std::vector<std::pair<std::string, TomlValue>> entries;
    if (mapping) entries = mapping->entries();
    for (const auto& [name, value] : entries) {
        if (std::find(mesh.materials.begin(), mesh.materials.end(), name) != mesh.materials.end()) continue;
        value.fail("the model has no material " + in_quotes(name) + "; " + suggest(name, mesh.materials));
    }
    const MaterialIndex fallback = material_index(otherwise, game);
    const std::vector<std::string> known = names_of(game.materials);
    std::vector<MaterialIndex> indices;
    for (const std::string& name : mesh.materials) {
        const auto same = std::find(known.begin(), known.end(), name);
        indices.push_back(same == known.end() ? fallback : static_cast<MaterialIndex>(same - known.begin()));
        for (const auto& [from, to] : entries) {
            if (from == name) indices.back() = material_index(to, game);
        }
    }
    return indices;
}

void read_mesh(TomlTable table, LevelShapes& shapes, Game& game, const MeshImporter& importer) {
    const TomlValue file = table.need("file");
    const MeshPlacement placement = read_placement(table);
    const auto material = table.find("material"), mapping = table.find("materials");
    table.finish();
    if (!importer) file.fail("this program imports no models; bake the game with `hantei bake`");
    const Result<Mesh> mesh = importer(file.path(), placement);
    if (!mesh) file.fail(mesh.error().message);
    if (const std::size_t total = shapes.triangles.size() + mesh->triangles.size();
        total > max_level_triangles) {
        file.fail(fmt::format(
            "the limit is {} triangles in a level, and this brings it to {}; export a simpler collision mesh",
            max_level_triangles, total));
    }

    const std::vector<MaterialIndex> materials = map_materials(*mesh, mapping, material, game);
    const auto first = static_cast<std::uint32_t>(shapes.vertices.size());
    shapes.vertices.insert(shapes.vertices.end(), mesh->vertices.begin(), mesh->vertices.end());
    for (const auto& [corners, slot] : mesh->triangles) {
        shapes.triangles.push_back(
            {{first + corners[0], first + corners[1], first + corners[2]}, materials[slot]});
    }
}

}  // namespace

Level read_level(TomlTable table, Game& game, const MeshImporter& importer) {
    const auto planes = table.list("planes", max_level_planes);
    const auto boxes = table.list("boxes", max_level_boxes);
    const auto meshes = table.list("meshes", max_meshes);
    table.finish();

    LevelShapes shapes;
    for (const TomlValue& plane : planes) {
        shapes.planes.push_back(read_plane(TomlTable(plane), game));
    }
    for (const TomlValue& box : boxes) {
        shapes.boxes.push_back(read_level_box(TomlTable(box), game));
    }
    for (const TomlValue& mesh : meshes) {
        read_mesh(TomlTable(mesh), shapes, game, importer);
    }
    Result<Level> level = Level::from(std::move(shapes));
    if (!level) table.value().fail(level.error().message);
    return *std::move(level);
}

}  // namespace hantei
