// Follows "A move from a clip" in docs/melee.md. Its snippets are fenced with tildes, which keeps them from
// the tests of the manual that have no model.

#include "base/os/files.hpp"
#include "tests/tools/assets/fit/shell.hpp"
#include "tests/tools/assets/poses.hpp"

namespace hantei::test {
namespace {

std::string snippet(const std::string& language) {
    const std::string guide(as_text(needed(read_file(HANTEI_GUIDE))));
    const std::size_t fence = guide.find("~~~" + language);
    REQUIRE(fence != std::string::npos);
    const std::size_t start = guide.find('\n', fence) + 1;
    return guide.substr(start, guide.find("~~~", start) - start);
}

}  // namespace

TEST_CASE("The guide's move is baked and shown by the guide's commands") {
    const Shell shell;
    const ScratchFolder other;
    write_figure(other, {.clips = 1});
    shell.folder.write("clips/Slash.gltf", other.read("hero.gltf"));
    shell.folder.write("clips/hero.bin", other.read("hero.bin"));
    std::string model = shell.folder.read("hero.gltf");
    shell.folder.write("hero.gltf", model.replace(model.find("Torch"), 5, "Sword"));
    shell.folder.write("game.toml", snippet("toml"));

    const std::string commands = snippet("sh");
    REQUIRE(shell.run(HANTEI_HAS_PAGE ? commands : commands.substr(0, commands.find("hantei view"))) == 0);
    CHECK_THAT(shell.folder.read("out"), ContainsSubstring("Move slash, hitbox blade: "));
    CHECK_THAT(shell.folder.read("out"), ContainsSubstring("Move slash, hitbox kick: "));
    CHECK(std::filesystem::exists(shell.folder.path("game.html")) == bool{HANTEI_HAS_PAGE});
}

}  // namespace hantei::test
