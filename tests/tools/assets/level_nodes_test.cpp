#include <fmt/core.h>

#include <sstream>

#include "tests/support/scratch_folder.hpp"
#include "tests/tools/assets/sample_games.hpp"
#include "tools/assets/import_mesh.hpp"
#include "tools/assets/level_bounds.hpp"

namespace hantei::test {
namespace {

/// Bakes a level whose objects, each one triangle, have these names. "a/b" is a group b in an object a.
struct NamedLevel {
    std::vector<std::string> names, notes;
    Result<Game> game = Error{};

    explicit NamedLevel(const std::string& list, const std::string& keys = "") {
        std::istringstream words(list);
        std::string obj;
        for (std::string name; words >> name; names.push_back(name)) {
            obj += fmt::format("o {0}\nv 0 0 {1}\nv 2 0 {1}\nv 0 1 {1}\nf -3 -2 -1\n", with_group(name),
                               names.size());
        }
        const ScratchFolder folder;
        folder.write("a.obj", obj);
        game = parse_game_toml(minimal_game + "[[level.meshes]]\nfile = 'a.obj'\n" + keys,
                               folder.path("game.toml"), noting_importer(notes));
    }

    static std::string with_group(std::string name) {
        const std::size_t slash = name.find('/');
        return slash == std::string::npos ? name : name.replace(slash, 1, "\ng ");
    }

    [[nodiscard]] std::string solid() const {
        if (!game) return game.error().message;
        const LevelShapes& shapes = game->level.shapes();
        std::string list;
        for (PrimitiveId id = 0; id < shapes.primitive_count(); ++id) {
            list += (id == 0 ? "" : " ") + names[static_cast<std::size_t>(shapes.triangle(id).a.z)];
        }
        return list;
    }
};

TEST_CASE("Unreal's collision meshes stand in for the meshes that they name") {
    const NamedLevel level("Wall UCX_Wall Wall_LOD1 Sky");
    CHECK(level.solid() == "UCX_Wall");
    REQUIRE(level.notes.size() == 2);
    CHECK_THAT(level.notes[0],
               ContainsSubstring("a.obj (replaced by a collision mesh such as UCX_): Wall, Wall_LOD1"));
    CHECK_THAT(level.notes[1], ContainsSubstring("(sky): Sky"));
    CHECK(bounds_text(*level_bounds(level.game->level.shapes())) ==
          "2 x 1 x 0 m, from [0, 0, 1] to [2, 1, 1]");

    CHECK(NamedLevel("Floor Rock UBX_Rock_00 USP_Rock_01").solid() == "Floor UBX_Rock_00 USP_Rock_01");
    CHECK(NamedLevel("Rock Rock_01 UCX_Rock_01").solid() == "Rock UCX_Rock_01");
    CHECK(NamedLevel("Door_LOD0 Door_LOD1 UCX_Door_LOD0_00").solid() == "UCX_Door_LOD0_00");
}

TEST_CASE("in a file for Godot, only what Godot makes collide is solid") {
    CHECK(NamedLevel("Floor-col Bush Ramp-convcolonly.001 Box$colonly Old-col-noimp Walk-navmesh").solid() ==
          "Floor-col Ramp-convcolonly.001 Box$colonly");
    CHECK(NamedLevel("Floor Guides-noimp/Grid Crate-rigid").solid() == "Floor");
    CHECK(NamedLevel("Floor stone_col Protocol").solid() == "Floor stone_col Protocol");
}

TEST_CASE("only the finest level of detail is solid, and the sky is not") {
    CHECK(NamedLevel("A_LOD0 A_LOD1 B_lod2 B_lod1.001 C C_LOD1 D_LOD0/Part D_LOD1/Part").solid() ==
          "A_LOD0 B_lod1.001 C D_LOD0/Part");
    CHECK(NamedLevel("SM_SkySphere Skybox.001 Sky_Bridge Whisky").solid() == "Sky_Bridge Whisky");
}

TEST_CASE("patterns choose a level's nodes, and overrule the conventions") {
    const std::string names = "House/Wall House/Curtain Tree_LOD0 Tree_LOD1 Sky";
    CHECK(NamedLevel(names, "leave_out = 'curt*'").solid() == "House/Wall Tree_LOD0");
    CHECK(NamedLevel(names, "only = ['House']").solid() == "House/Wall House/Curtain");
    CHECK(NamedLevel(names, "only = 'Tree*'\nkeep = 'Sky'").solid() == "Tree_LOD0 Sky");
    CHECK(NamedLevel(names, "only = '*_LOD1'").solid() == "Tree_LOD1");
    CHECK(NamedLevel(names, "conventions = false").solid() == names);
    CHECK_THAT(NamedLevel(names, "leave_out = 'Curtian'").solid(),
               ContainsSubstring("did you mean \"Curtain\"?"));
    CHECK_THAT(NamedLevel("Sky").solid(), ContainsSubstring("every mesh is left out (sky)"));
}

}  // namespace
}  // namespace hantei::test
