#include "base/os/files.hpp"

#include <sys/resource.h>

#include <csignal>

#include "tests/support/catch.hpp"
#include "tests/support/scratch_folder.hpp"

namespace hantei::test {
namespace {

TEST_CASE("an extension is read in any case, and never from a folder's name") {
    CHECK(extension_of("my.game/Arena.TOML") == ".toml");
    CHECK(extension_of("my.game/arena").empty());
}

TEST_CASE("a write that fails half way leaves the earlier file, and nothing else") {
    const ScratchFolder folder;
    const std::string path = folder.write("game.hgame", "earlier");
    rlimit before{};
    REQUIRE(getrlimit(RLIMIT_FSIZE, &before) == 0);
    const rlimit small{1000, before.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &small);
    const auto written = write_file(path, as_bytes(std::string(2000, 'x')));
    setrlimit(RLIMIT_FSIZE, &before);
    std::signal(SIGXFSZ, handler);

    CHECK(written.error().message == path + ": cannot write it: File too large");
    CHECK(folder.read("game.hgame") == "earlier");
    CHECK(folder.entries() == 1);
}

TEST_CASE("writing through a symbolic link keeps the link") {
    const ScratchFolder folder;
    std::filesystem::create_symlink(folder.write("real", "old"), folder.path("link"));
    CHECK(write_file(folder.path("link"), as_bytes("new")));
    CHECK(folder.read("real") == "new");
}

TEST_CASE("a recording of any name is replaced only when that is asked for, also through a link") {
    const ScratchFolder folder;
    const std::string recording = "HREC\r\n\x1a\n and more";
    std::filesystem::create_symlink(folder.write("evidence", recording), folder.path("link"));
    CHECK_THAT(write_file(folder.path("link"), as_bytes("new")).error().message,
               ContainsSubstring("is a recording"));
    CHECK(folder.read("evidence") == recording);
    CHECK(write_file(folder.path("link"), as_bytes("new"), {.overwrite_recording = true}));
    CHECK(folder.read("evidence") == "new");
}

TEST_CASE("a file is read whole, up to its limit") {
    const ScratchFolder folder;
    const std::string contents = std::string(200'000, 'x').append("end");
    const std::string path = folder.write("large", contents);
    CHECK((as_text(*read_file(path, contents.size())) == contents));
    CHECK_THAT(read_file(path, contents.size() - 1).error().message,
               ContainsSubstring("larger than the limit"));
}

}  // namespace
}  // namespace hantei::test
