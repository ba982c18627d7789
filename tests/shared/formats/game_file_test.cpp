#include "shared/formats/game_file/game_file.hpp"

#include <hantei_schema/game_generated.h>

#include <random>

#include "base/os/files.hpp"
#include "games/builtin.hpp"
#include "shared/formats/game_file/envelope.hpp"
#include "tests/support/arena_toml.hpp"
#include "tests/support/catch.hpp"

namespace hantei {
namespace {

using File = std::vector<std::uint8_t>;

File arena_file() {
    return {builtin_game_file().begin(), builtin_game_file().end()};
}

std::string refusal(Bytes file) {
    const auto game = decode_game(file);
    return game ? "accepted" : game.error().message;
}

/// The arena with a strip of triangles, so that every part of the format is in use.
Game game_with_mesh() {
    Game game = *decode_game(builtin_game_file());
    LevelShapes shapes = game.level.shapes();
    for (std::uint32_t i = 0; i < 22; ++i) {
        shapes.vertices.push_back({static_cast<float>(i), static_cast<float>(i % 2), 5});
        if (i >= 2) shapes.triangles.push_back({{i - 2, i - 1, i}, 1});
    }
    game.level = *Level::from(shapes);
    return game;
}

TEST_CASE("a loaded game bakes to the bytes that it came from, with its level's tree") {
    const Game game = game_with_mesh();
    const File file = encode_game(game);
    const auto loaded = decode_game(file);
    REQUIRE(loaded);
    CHECK(encode_game(*loaded) == file);
    CHECK(loaded->level.tree() == game.level.tree());
    const auto hit = loaded->level.cast(Ray{{3, 0.5, 2}, {0, 0, 1}, 10});
    CHECK(hit.value().distance == 3);
    CHECK(hit.value().material == 1);
}

TEST_CASE("a game loads from any alignment") {
    const GameHash hash = decode_game(builtin_game_file())->hash;
    for (std::size_t offset = 1; offset < 8; ++offset) {
        File file = arena_file();
        file.insert(file.begin(), offset, 0);
        CHECK(decode_game(Bytes(file).subspan(offset))->hash == hash);
    }
}

TEST_CASE("the smallest change to a game changes its hash") {
    Game game = *decode_game(builtin_game_file());
    double& radius = game.rigs[0].capsules[0].radius_m;
    radius = std::nextafter(radius, 1.0);
    CHECK(decode_game(encode_game(game))->hash != game.hash);
}

TEST_CASE("each kind of wrong file has its own message") {
    CHECK_THAT(refusal({}), ContainsSubstring("empty"));
    CHECK_THAT(refusal(as_bytes(test::arena_toml())), ContainsSubstring("bake it first"));
    CHECK_THAT(refusal(as_bytes("\x89PNG\r\n\x1A\n")), ContainsSubstring("this is not a baked game"));

    File file = arena_file();
    SECTION("from a later release") {
        file[8] = 3;
        CHECK_THAT(refusal(file), ContainsSubstring("version 3 and this Hantei reads 1 to 2; upgrade"));
    }
    SECTION("with a version that no release wrote") {
        file[8] = 0;
        CHECK_THAT(refusal(file), ContainsSubstring("version 0 and this Hantei reads 1 to 2; bake it again"));
    }
    SECTION("with its version lowered by hand") {
        file[8] = 1;
        CHECK_THAT(refusal(file), ContainsSubstring("checksum"));
    }
    SECTION("with bytes after its end") {
        file.push_back(0);
        CHECK_THAT(refusal(file), ContainsSubstring("corrupted"));
    }
    SECTION("copied as text") {
        file.erase(file.begin() + 5);
        CHECK_THAT(refusal(file), ContainsSubstring("line endings"));
    }
}

TEST_CASE("a file cut short anywhere says so") {
    const File file = arena_file();
    for (std::size_t size = 1; size < file.size(); size += size < 100 ? 1 : 37) {
        CHECK_THAT(refusal(File(file.data(), file.data() + size)), ContainsSubstring("cut short"));
    }
}

TEST_CASE("a flipped bit is refused wherever it is") {
    File file = arena_file();
    for (std::size_t bit = 0; bit < file.size() * 8; bit += bit < game_header_bytes * 8 ? 1 : 251) {
        const auto mask = static_cast<std::uint8_t>(1 << (bit % 8));
        file[bit / 8] ^= mask;
        CHECK_THAT(refusal(file), ContainsSubstring(bit < 16 * 8 ? "baked game" : "corrupted"));
        file[bit / 8] ^= mask;
    }
}

TEST_CASE("a right checksum does not excuse wrong contents") {
    CHECK_THAT(refusal(seal_game({})), ContainsSubstring("malformed"));
    CHECK_THAT(refusal(seal_game(File(64, 0xFF))), ContainsSubstring("malformed"));

    Game game = *decode_game(builtin_game_file());
    SECTION("an index out of range") {
        game.rigs[0].eye = 200;
        CHECK_THAT(refusal(encode_game(game)), ContainsSubstring("rigs[0].eye"));
    }
    SECTION("a name that is too long") {
        game.name.assign(100'000, 'x');
        CHECK_THAT(refusal(encode_game(game)), ContainsSubstring("64 bytes"));
    }
    SECTION("an unknown kind of weapon") {
        const File file = arena_file();
        File payload(file.begin() + game_header_bytes, file.end());
        const auto* weapon =
            reinterpret_cast<const flatbuffers::Table*>(baked::GetGame(payload.data())->weapons()->Get(0));
        payload[weapon->GetAddressOf(baked::Weapon::VT_KIND_TYPE) - payload.data()] = 9;
        CHECK_THAT(refusal(seal_game(payload)), ContainsSubstring("kind"));
    }
}

TEST_CASE("a randomly damaged payload is refused, or is a game that bakes and loads again") {
    const File file = encode_game(game_with_mesh());
    std::mt19937 random(7);
    int accepted = 0;
    constexpr int trials = 1500;
    for (int trial = 0; trial < trials; ++trial) {
        File payload(file.begin() + game_header_bytes, file.end());
        for (int changes = 1 + trial % 3; changes > 0; --changes) {
            payload[random() % payload.size()] = static_cast<std::uint8_t>(random());
        }
        if (const auto game = decode_game(seal_game(payload))) {
            ++accepted;
            REQUIRE(refusal(encode_game(*game)) == "accepted");
        }
    }
    CHECK(accepted > trials / 20);
    CHECK(accepted < trials / 2);
}

}  // namespace
}  // namespace hantei
