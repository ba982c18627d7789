#include <sodium.h>
#include <sys/wait.h>

#include <cstdlib>
#include <sstream>

#include "base/os/files.hpp"
#include "games/builtin.hpp"
#include "protocol/session/token.hpp"
#include "shared/formats/game_file/game_file.hpp"
#include "shared/wire/token_claims.hpp"
#include "tests/support/arena_toml.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scratch_folder.hpp"

namespace hantei::test {
namespace {

struct Run {
    int status;
    std::string out, err;
};

/// Runs the real program in a folder that holds the arena's game.toml and a key.
struct Shell {
    ScratchFolder folder;
    const std::string key = std::string(64, 'a');
    const std::string token = "token --key-file key --server 127.0.0.1:4000 ";

    Shell() {
        folder.write("game.toml", test::arena_toml());
        folder.write("key", key);
    }

    [[nodiscard]] Run run(const std::string& arguments) const {
        const std::string line =
            "cd '" + folder.path("") + "' && '" HANTEI_CLI "' " + arguments + " >out 2>err";
        const int status = std::system(line.c_str());
        return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, folder.read("out"), folder.read("err")};
    }

    void expect_refusal(const std::string& arguments, int status, const std::string& message) const {
        const Run result = run(arguments);
        INFO(arguments);
        CHECK(result.status == status);
        CHECK_THAT(result.err, ContainsSubstring(message));
        CHECK(result.err.find('\n') + 1 == result.err.size());
        CHECK(result.out.empty());
    }

    [[nodiscard]] PrivateToken open(Bytes bytes) const {
        return *open_token(read_token(bytes)->sealed, *parse_keys(key));
    }

    [[nodiscard]] bool is_private(const std::string& name) const {
        using std::filesystem::perms;
        return std::filesystem::status(folder.path(name)).permissions() ==
               (perms::owner_read | perms::owner_write);
    }
};

TEST_CASE_METHOD(Shell, "bake writes beside its input, and prints the hash") {
    const Run result = run("bake game.toml");
    REQUIRE(result.status == 0);
    CHECK((folder.read("game.hgame") == as_text(builtin_game_file())));
    std::ostringstream hash;
    hash << std::hex << static_cast<std::uint64_t>(decode_game(builtin_game_file())->hash) << '\n';
    CHECK_THAT(result.out,
               ContainsSubstring("game.hgame: \"arena\", 9 rigs") && ContainsSubstring(hash.str()));
}

TEST_CASE_METHOD(Shell, "bake finds a model relative to the game, whatever the folders are called") {
    folder.write("遊び 場/été.obj", "v 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3\n");
    folder.write("遊び 場/game.toml", test::arena_toml() + "[[level.meshes]]\nfile = 'été.obj'\n");
    REQUIRE(run("bake '遊び 場/game.toml' -o 出力.hgame").status == 0);
    CHECK(decode_game(as_bytes(folder.read("出力.hgame")))->level.shapes().triangles.size() == 1);
}

TEST_CASE_METHOD(Shell, "bake warns of a pierceable mesh that is not closed, and of no other") {
    const std::string open = "v 0 0 0\nv 2 0 0\nv 0 2 0\nv 0 0 2\nf 1 3 2\nf 1 2 4\nf 1 4 3\n";
    folder.write("rock.obj", open);
    folder.write("crate.obj", open + "f 2 3 4\n");
    folder.write("block.obj", open);
    folder.write("game.toml", test::arena_toml() + R"(
        [[level.meshes]]
        file = "rock.obj"
        [[level.meshes]]
        file = "crate.obj"
        material = "wood"
        position_m = [5, 0, 0]
        [[level.meshes]]
        file = "block.obj"
        material = "wood"
        position_m = [10, 0, 0])");
    const Run result = run("bake game.toml");
    CHECK(result.status == 0);
    CHECK_THAT(result.err, ContainsSubstring("block.obj: a pierceable mesh is not closed"));
    CHECK(result.err.find('\n') + 1 == result.err.size());
}

TEST_CASE_METHOD(Shell, "a failed bake leaves the earlier output and its input alone") {
    folder.write("bad.toml", "nmae = 'x'");
    folder.write("bad.hgame", "earlier");
    expect_refusal("bake bad.toml", 1, "hantei: bad.toml:1: nmae: unknown key");
    expect_refusal("bake game.toml -o ./game.toml", 1, "is also an input");
    expect_refusal("bake game.toml -o nowhere/game.hgame", 1, "nowhere/game.hgame: cannot write it");
    CHECK(folder.read("bad.hgame") == "earlier");
    CHECK((folder.read("game.toml") == test::arena_toml()));
}

TEST_CASE_METHOD(Shell, "a bad command line gets one line and status 2") {
    expect_refusal("", 2, "subcommand is required");
    expect_refusal("bkae game.toml", 2, "unknown argument \"bkae\"");
    expect_refusal("bake game.toml --fast", 2, "unknown argument \"--fast\"; see hantei bake --help");
    expect_refusal(token + "--match -1", 2, "--match: must be a whole number");
    expect_refusal(token + "--game ''", 2, "--game: must not be empty");
    CHECK_THAT(run("--version").out, ContainsSubstring("hantei 0."));
}

TEST_CASE_METHOD(Shell, "key makes a fresh private file, and never replaces one") {
    REQUIRE(run("key -o new").status == 0);
    CHECK(is_private("new"));
    CHECK(parse_keys(folder.read("new"))->front() != parse_keys(run("key").out)->front());
    expect_refusal("key -o key", 1, "already exists");
    CHECK(folder.read("key") == key);
}

TEST_CASE_METHOD(Shell, "a token grants what its flags say") {
    REQUIRE(run(token + "--server [::1]:4001 --match 010 --player 3 --entities 1,5-9 --deployment standalone "
                        "--shared 20-29 --rig snake --team 2 --lifetime 60 --timeout 9 --no-rewind -o token")
                .status == 0);
    CHECK(is_private("token"));
    const std::string bytes = folder.read("token");
    const PrivateToken opened = open(as_bytes(bytes));
    const TokenClaims expected{.match = MatchId{10},
                               .game = decode_game(builtin_game_file())->hash,
                               .role = Role::player,
                               .deployment = Deployment::standalone,
                               .player = PlayerId{3},
                               .entities = {{1, 1}, {5, 5}},
                               .rewind = false,
                               .shared = {20, 10},
                               .rig = 2,
                               .team = 2};
    CHECK((decode_claims(opened.user_data) == expected));
    CHECK((opened.session.servers ==
           ServerList{Address::loopback(Family::v4, 4000), Address::loopback(Family::v6, 4001)}));
    CHECK(opened.session.timeout_s == 9);
    const PublicToken visible = *read_token(as_bytes(bytes));
    CHECK(visible.sealed.expires_unix_s - visible.created_unix_s == 60);
}

TEST_CASE_METHOD(Shell, "without a file, a token is printed as base64") {
    const std::string text = run(token + "--role host").out;
    Token bytes{};
    REQUIRE(sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), "\n", nullptr, nullptr,
                              sodium_base64_VARIANT_ORIGINAL) == 0);
    const TokenClaims claims = decode_claims(open(bytes).user_data).value();
    CHECK((claims.role == Role::host && claims.player == PlayerId::host && claims.entities.empty()));
}

TEST_CASE_METHOD(Shell, "a token that could not work is not minted") {
    expect_refusal(token + "--entities 9-5", 1, "--entities: \"9-5\" must be");
    expect_refusal(token + "--role host --player 4", 1, "the host is player 0");
    expect_refusal(token + "--role observer", 1, "needs --player");
    expect_refusal(token + "--deployment standalone --rig snak", 1, "did you mean \"snake\"?");
    expect_refusal(token + "--server 0.0.0.0:4000", 1, "clients can send to");
    expect_refusal(token + "--game game.toml", 1, "bake it first");
    expect_refusal(token + "-o key", 1, "is also an input");
    expect_refusal("token --key-file game.toml --server 127.0.0.1:4000", 1, "hantei: game.toml: ");
}

}  // namespace
}  // namespace hantei::test
