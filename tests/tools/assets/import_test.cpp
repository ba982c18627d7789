#include <sstream>

#include "tests/support/scratch_folder.hpp"
#include "tests/support/test_data.hpp"
#include "tests/tools/assets/sample_games.hpp"
#include "tools/assets/import_mesh.hpp"

namespace hantei::test {
namespace {

Result<Mesh> imported(const std::string& name, const std::string& contents,
                      const MeshPlacement& placement = {}) {
    const ScratchFolder folder;
    return import_mesh(folder.write(name, contents), placement);
}

Vec3 corner(const Mesh& mesh, std::size_t triangle, std::size_t which) {
    const auto& vertex = mesh.vertices.at(mesh.triangles.at(triangle).vertices[which]);
    return {vertex[0], vertex[1], vertex[2]};
}

/// The normal, as long as the area is large.
Vec3 area(const Mesh& mesh, std::size_t triangle) {
    const Vec3 a = corner(mesh, triangle, 0);
    return cross(corner(mesh, triangle, 1) - a, corner(mesh, triangle, 2) - a) * 0.5;
}

/// Every model below holds this triangle, which faces +Z.
const std::string obj_triangle = "v 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3\n";

std::string gltf_buffer() {
    const float corners[] = {0, 0, 0, 2, 0, 0, 0, 1, 0};
    return {reinterpret_cast<const char*>(corners), sizeof corners};
}

/// The triangle, moved by a node and again, mirrored, by its child.
std::string gltf_json(const std::string& uri) {
    return R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0, "translation": [10, 0, 0], "children": [1]},
                  {"mesh": 0, "translation": [0, 5, 0], "scale": [-3, 1, 1]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{"name": "Planks"}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{)" +
           uri + R"("byteLength": 36}]})";
}

std::string glb() {
    const auto word = [](std::size_t value) {
        return std::string{static_cast<char>(value), static_cast<char>(value >> 8), 0, 0};
    };
    std::string json = gltf_json("");
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const std::string chunks = word(json.size()) + "JSON" + json + word(36) + "BIN" + '\0' + gltf_buffer();
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

/// The triangle, 100 units along Z, in a file that is in centimetres with Z up.
const std::string fbx = R"(; FBX 7.4.0 project file
FBXHeaderExtension:  {
    FBXVersion: 7400
}
GlobalSettings:  {
    Properties70:  {
        P: "UpAxis", "int", "Integer", "",2
        P: "FrontAxis", "int", "Integer", "",1
        P: "FrontAxisSign", "int", "Integer", "",-1
        P: "CoordAxis", "int", "Integer", "",0
        P: "UnitScaleFactor", "double", "Number", "",1
    }
}
Objects:  {
    Geometry: 1, "Geometry::", "Mesh" {
        Vertices: *9 {
            a: 0,0,0,2,0,0,0,1,0
        }
        PolygonVertexIndex: *3 {
            a: 0,1,-3
        }
    }
    Model: 2, "Model::Floor", "Mesh" {
        Version: 232
        Properties70:  {
            P: "Lcl Translation", "Lcl Translation", "", "A",0,0,100
        }
    }
}
Connections:  {
    C: "OO",2,0
    C: "OO",1,2
}
)";

TEST_CASE("a model is scaled, stood upright, turned and then moved") {
    const MeshPlacement placement{
        .scale = 0.5, .up = UpAxis::z, .rotation = {{0, 0, -1}, {0, 1, 0}, {1, 0, 0}}, .position = {1, 2, 3}};
    const Mesh mesh = value_of(imported("a.obj", obj_triangle, placement));
    CHECK(near(corner(mesh, 0, 1), {1, 2, 2}));
    CHECK(near(corner(mesh, 0, 2), {0.5, 2, 3}));
    CHECK(near(area(mesh, 0), {0, 0.25, 0}));
}

TEST_CASE("glTF and GLB apply nested transforms, and a mirrored part still faces outward") {
    const ScratchFolder folder;
    folder.write("données/a.bin", gltf_buffer());
    for (const std::string& path :
         {folder.write("données/a.gltf", gltf_json(R"("uri": "a.bin", )")), folder.write("A.GLB", glb())}) {
        const Mesh mesh = value_of(import_mesh(path, {}));
        REQUIRE(mesh.triangles.size() == 2);
        CHECK(near(corner(mesh, 0, 1), {12, 0, 0}));
        CHECK(near(corner(mesh, 1, 2), {4, 5, 0}));
        CHECK(near(area(mesh, 0), {0, 0, 1}));
        CHECK(near(area(mesh, 1), {0, 0, 3}));
        CHECK(mesh.materials == std::vector<std::string>{"Planks"});
    }
}

TEST_CASE("an FBX file's own unit and up axis apply unless others are given") {
    const Mesh own = value_of(imported("a.fbx", fbx));
    CHECK(near(corner(own, 0, 1), {0.02, 1, 0}));
    CHECK(near(corner(own, 0, 2), {0, 1, -0.01}));
    const Mesh given = value_of(imported("a.fbx", fbx, {.scale = 1, .up = UpAxis::y}));
    CHECK(near(corner(given, 0, 2), {0, 1, 100}));
}

TEST_CASE("a concave polygon is filled exactly, with its winding") {
    const Mesh mesh =
        value_of(imported("l.obj", "v 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nv 2 0 0\nf 1 2 3 4 5 6\n"));
    double total = 0;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        CHECK(area(mesh, i).z > 0);
        total += area(mesh, i).z;
    }
    CHECK(total == 3);
}

TEST_CASE("seams are welded, and triangles without area, lines and points are dropped") {
    const Mesh mesh =
        value_of(imported("a.obj", obj_triangle + "v 2.00005 0 0\nv 2 1 0\nv -0.00005 1 0\nf 4 5 6\n"
                                                  "f 1 2 4\nf 1 1 3\nl 1 2\np 1\n"
                                                  "v 4 0 0\nf 1 2 7\n"));
    REQUIRE(mesh.triangles.size() == 2);
    CHECK(mesh.triangles[1].vertices[0] == mesh.triangles[0].vertices[1]);
    CHECK(mesh.triangles[1].vertices[2] == mesh.triangles[0].vertices[2]);
}

TEST_CASE("an OBJ file gives the same mesh however it was saved") {
    const Mesh expected = value_of(imported("a.obj", obj_triangle));
    std::string wide = "\xFF\xFE";
    for (const char c : obj_triangle) {
        wide += {c, '\0'};
    }
    for (const std::string& text :
         {"\xEF\xBB\xBF" + obj_triangle, wide, replaced(obj_triangle, "\n", "\r\n"),
          replaced(obj_triangle, "v ", "  v\t"), replaced(obj_triangle, "\n", " # caf\xE9\n"),
          replaced(obj_triangle, "v 2 0 0", "v +2,0 \\\n-0.0 0e0 1 0 0"),
          replaced(obj_triangle, "1 2 3\n", "-3/1/1 -2//1 -1/7"), "mtllib missing.mtl\n" + obj_triangle}) {
        const Mesh mesh = value_of(imported("a.obj", text));
        CHECK(mesh.vertices == expected.vertices);
        CHECK(mesh.triangles.size() == 1);
    }
}

TEST_CASE("a file that is no model, or is cut short, is refused with the cause") {
    CHECK_THAT(error_of(import_mesh("missing.obj", {})), ContainsSubstring("missing.obj: cannot read it"));
    CHECK_THAT(error_of(imported("a.blend", "x")), ContainsSubstring("must be an .obj, .gltf, .glb or .fbx"));
    CHECK_THAT(error_of(imported("a.fbx", "")), ContainsSubstring("empty"));
    CHECK_THAT(error_of(imported("a.fbx", "version https://git-lfs.github.com/spec/v1\n")),
               ContainsSubstring("git lfs pull"));
    CHECK_THAT(error_of(imported("a.fbx", fbx.substr(0, 500))), ContainsSubstring("cut short"));
    CHECK_THAT(error_of(imported("a.glb", glb().substr(0, 200))), ContainsSubstring("the file is cut short"));
    CHECK_THAT(error_of(imported("a.gltf", gltf_json(R"("uri": "lost.bin", )"))),
               ContainsSubstring("lost.bin"));
    CHECK_THAT(error_of(imported("a.obj", "<html>")),
               ContainsSubstring("a.obj:1: \"<html>\" is not an OBJ statement"));
    CHECK_THAT(error_of(imported("a.obj", "v 0 0 0\n")), ContainsSubstring("no faces"));
    CHECK_THAT(error_of(imported("a.obj", obj_triangle + "f 1 2")),
               ContainsSubstring("a.obj:5: a face needs three"));
    CHECK_THAT(error_of(imported("a.obj", obj_triangle + "f 1 2 4")),
               ContainsSubstring("\"4\" must be a vertex from 1 to 3"));
    CHECK_THAT(error_of(imported("a.obj", obj_triangle + "v 1 nan 0")),
               ContainsSubstring("not a finite number"));
    CHECK_THAT(error_of(imported("a.obj", obj_triangle, {.scale = 1e5})), ContainsSubstring("beyond 100 km"));
    CHECK_THAT(error_of(imported("a.obj", obj_triangle, {.scale = 1e-6})), ContainsSubstring("no triangle"));
}

TEST_CASE("a model's materials become the game's by the map, else by name, else by default") {
    const ScratchFolder folder;
    folder.write("a.obj",
                 "v 0 0 0\nv 2 0 0\nv 0 1 0\nv 0 0 1\nusemtl Material #25\nf 1 2 3\nusemtl glass\nf 1 2 4\n"
                 "usemtl other\nf 1 3 4\nusemtl glass\nf 2 3 4\n");
    const std::string mesh = "[[level.meshes]]\nfile = 'a.obj'\n";
    const std::string text =
        "materials = [{name = 'wood'}, {name = 'glass'}, {name = 'stone'}]\n" + minimal_game + mesh +
        "material = 'stone'\nmaterials = {'Material #25' = 'wood'}\n" + mesh + "position_m = [0, 0, 9]\n";
    const Game game = value_of(parse_game_toml(text, folder.path("game.toml"), import_mesh));
    std::string materials;
    for (const LevelTriangle& triangle : game.level.shapes().triangles) {
        materials += game.materials[triangle.material].name + ' ';
    }
    CHECK(materials == "wood glass stone glass solid glass solid glass ");
    CHECK(game.level.cast(Ray{{0.1, 0.1, 5}, {0, 0, 1}, 10}).value().distance == 4);
    CHECK_THAT(error_of(parse_game_toml(replaced(text, "#25", "#26"), folder.path("game.toml"), import_mesh)),
               ContainsSubstring("did you mean \"Material #25\"?"));
}

TEST_CASE("a level over the limit on triangles is refused by name") {
    const auto huge = [](const std::string&, const MeshPlacement&) -> Result<Mesh> {
        return Mesh{.triangles = std::vector<MeshTriangle>(max_level_triangles + 1)};
    };
    CHECK_THAT(
        error_of(parse_game_toml(minimal_game + "[[level.meshes]]\nfile = 'a.obj'", "game.toml", huge)),
        ContainsSubstring("game.toml:11: level.meshes[0].file: the limit is 1000000 triangles"));
}

/// The volume under the faces of an OBJ file, signed by their winding, read without the importer.
double volume_under_faces(const std::string& path) {
    std::ifstream file(path);
    std::vector<Vec3> vertices;
    double volume = 0;
    for (std::string line; std::getline(file, line);) {
        std::istringstream words(line);
        std::string kind;
        words >> kind;
        if (Vec3 v; kind == "v" && words >> v.x >> v.y >> v.z) vertices.push_back(v);
        std::vector<Vec3> face;
        for (std::string index; kind == "f" && words >> index;) {
            face.push_back(vertices.at(std::stoul(index) - 1));
        }
        for (std::size_t i = 2; i < face.size(); ++i) {
            volume += cross(face[i - 1] - face[0], face[i] - face[0]).y *
                      (face[0].y + face[i - 1].y + face[i].y) / 6;
        }
    }
    return volume;
}

TEST_CASE("real levels import with every face, and its winding", "[data]") {
    for (const auto& level : {std::pair{"levels/dungeon.obj", 10'133U}, {"levels/nav_test.obj", 1612U}}) {
        const auto path = data_file(level.first);
        if (!path) return;
        const Mesh mesh = value_of(import_mesh(*path, {}));
        CHECK(mesh.triangles.size() == level.second);
        double volume = 0;
        for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
            volume += area(mesh, i).y * (corner(mesh, i, 0) + corner(mesh, i, 1) + corner(mesh, i, 2)).y / 3;
        }
        CHECK(volume == Approx(volume_under_faces(*path)).epsilon(1e-3));
    }
}

}  // namespace
}  // namespace hantei::test
