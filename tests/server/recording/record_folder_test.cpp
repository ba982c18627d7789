#include "server/recording/record_folder.hpp"

#include <fmt/core.h>

#include <random>

#include "base/os/files.hpp"
#include "protocol/recording/reader.hpp"
#include "protocol/recording/stream.hpp"
#include "server/recording/archive.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scratch_folder.hpp"

using namespace hantei;
using namespace hantei::test;
namespace fs = std::filesystem;

namespace {

using Deleted = std::vector<std::string>;

/// A signature, padded to 1,000 bytes.
const std::string recording = fmt::format("{}{:x<992}", as_text(recording_signature), "");

std::string named(int match) {
    return "match-" + std::to_string(match) + "-19700101T000000Z.hrec";
}

void age(const fs::path& path, int hours) {
    fs::last_write_time(path, fs::file_time_type::clock::now() - std::chrono::hours(hours));
}

/// "NAME REASON" for each deletion, in order.
Deleted prune(const ScratchFolder& folder, const RecordLimits& limits, const RecordFolder::Need& need = {}) {
    Deleted deleted;
    RecordFolder::open(folder.path(""), limits)
        ->prune(need, [&](const StoredFile& file, DeleteReason reason) {
            deleted.push_back((file.is_game ? "game" : file.path.filename().string()) + ' ' +
                              delete_reason_names[static_cast<std::size_t>(reason)]);
        });
    return deleted;
}

/// Bytes that do not compress. The archive never looks inside a game.
GameFile game_of(std::size_t bytes) {
    std::vector<std::uint8_t> game(bytes);
    std::generate(game.begin(), game.end(),
                  [random = std::mt19937(1)]() mutable { return static_cast<std::uint8_t>(random()); });
    return std::make_shared<const std::vector<std::uint8_t>>(std::move(game));
}

/// Records empty matches numbered from 1, and returns the bytes written.
std::uint64_t record(const ScratchFolder& folder, const GameFile& game, std::uint64_t matches) {
    const auto quiet = [](const std::string&) {};
    const auto archive = *Archive::open({folder.path("")}, {quiet, quiet});
    for (std::uint64_t match = 1; match <= matches; ++match) {
        REQUIRE(archive->record(MatchId{match}, game, 0));
    }
    REQUIRE(archive->finish(std::chrono::minutes(1)));
    return archive->counts().bytes_written;
}

/// Whether the file reads as an opening, this game and an end mark, with no gap.
bool holds_game(const std::string& path, const GameFile& game) {
    auto reader = ChunkReader::open(path);
    if (!reader) return false;
    for (const ChunkKind kind : {ChunkKind::opening, ChunkKind::game, ChunkKind::end}) {
        const auto chunk = reader->next();
        if (!chunk || !*chunk || (*chunk)->kind != kind || reader->lost_before() > 0) return false;
        if (kind == ChunkKind::game && !std::ranges::equal((*chunk)->payload, *game)) return false;
    }
    return true;
}

fs::path game_part_in(const ScratchFolder& folder) {
    for (const auto& entry : fs::directory_iterator(folder.path(""))) {
        if (entry.path().extension() == ".hpart") return entry.path();
    }
    return {};
}

}  // namespace

TEST_CASE("the limits delete the oldest recordings, and nothing else") {
    const ScratchFolder folder;
    for (int match = 1; match <= 5; ++match) {
        age(folder.write(named(match), recording), 10 * match);
    }
    for (const std::string& kept :
         {std::string("evidence.hrec"), std::string("match-9-kept.hrec"), "nested/" + named(7)}) {
        age(folder.write(kept, recording), 99);
    }
    age(folder.write(named(6), "someone's notes"), 99);
    fs::create_symlink(folder.path("evidence.hrec"), folder.path(named(8)));
    const auto in_use = RecordingFile::create(folder.path(named(9)), RecordingFile::IfExists::fail);
    age(folder.write(named(9), recording), 99);
    const auto entries = folder.entries();

    CHECK(find_recording(folder.path(""), named(1)));
    for (const std::string& name : {named(6), named(8), "nested/" + named(7), folder.path(named(1))}) {
        CHECK_FALSE(find_recording(folder.path(""), name));
    }
    CHECK(prune(folder, {.max_age = std::chrono::hours(45)}) == Deleted{named(5) + " max_hours"});
    CHECK(prune(folder, {.max_bytes = 4000}) == Deleted{named(4) + " max_mb", named(3) + " max_mb"});
    CHECK(prune(folder, {.max_bytes = 1}).size() == 2);
    CHECK(folder.entries() == entries - 5);
    CHECK(fs::exists(folder.path("nested/" + named(7))));
    CHECK_FALSE(RecordFolder::open(folder.path("evidence.hrec"), {}));
}

TEST_CASE("a full disk deletes the oldest tenth, or what a write needs, but not for one that can never fit") {
    const ScratchFolder folder;
    for (int match = 1; match <= 10; ++match) {
        age(folder.write(named(match), recording), match);
    }
    CHECK(prune(folder, {}, {100, true}) == Deleted{named(10) + " disk_full"});
    CHECK(prune(folder, {}, {2500, true}).size() == 3);
    CHECK(prune(folder, {}, {1'000'000, true}).size() == 1);
}

TEST_CASE(
    "recordings last until nine tenths of the folder have been written anew, or until they are too old") {
    const ScratchFolder folder;
    const auto records = RecordFolder::open(folder.path(""), {10'000, std::chrono::hours(1)});
    CHECK(records->retention(100).count() == 90);
    CHECK(records->retention(1).count() == 3600);
    CHECK(records->retention(0).count() == 3600);
}

TEST_CASE("a match id that comes again within a second gets a file of its own") {
    const ScratchFolder folder;
    const auto records = RecordFolder::open(folder.path(""), {});
    CHECK(records->create(MatchId{7}, 0));
    CHECK(records->create(MatchId{7}, 0));
    CHECK(fs::exists(folder.path("match-7-19700101T000000Z-2.hrec")));
}

TEST_CASE("a large game is stored once for a hundred matches, and a copy of a recording opens alone") {
    const ScratchFolder folder, elsewhere;
    const GameFile game = game_of(2'000'000);
    CHECK(record(folder, game, 100) < 2'050'000);
    CHECK(folder.entries() == 101);
    CHECK(holds_game(folder.path(named(100)), game));

    REQUIRE(copy_recording(folder.path(named(1)), elsewhere.path("copy.hrec")));
    CHECK(holds_game(elsewhere.path("copy.hrec"), game));
    CHECK(recordings_in(folder.path("")).front().whole_bytes == fs::file_size(elsewhere.path("copy.hrec")));

    const fs::path part = game_part_in(folder);
    CHECK_FALSE(check_not_recording(part));
    fs::copy(folder.path(named(1)), elsewhere.path("bare.hrec"));
    CHECK_THAT(ChunkReader::open(elsewhere.path("bare.hrec")).error().message,
               ContainsSubstring(part.filename().string()));

    // The next match restores a game's file that was damaged.
    fs::resize_file(part, 1000);
    CHECK_THAT(ChunkReader::open(folder.path(named(1))).error().message, ContainsSubstring("damaged"));
    record(folder, game, 1);
    CHECK(holds_game(folder.path(named(1)), game));
}

TEST_CASE("a small game is in each recording") {
    const ScratchFolder folder;
    const GameFile game = game_of(1'000'000);
    record(folder, game, 2);
    CHECK(folder.entries() == 2);
    CHECK(holds_game(folder.path(named(2)), game));
}

TEST_CASE("a stored game stays for as long as a recording of any name refers to it") {
    const ScratchFolder folder;
    const GameFile game = game_of(2'000'000);
    record(folder, game, 2);
    fs::rename(folder.path(named(1)), folder.path("ticket 12"));
    age(game_part_in(folder), 1);
    CHECK(prune(folder, {.max_bytes = 1}) == Deleted{named(2) + " max_mb"});
    CHECK(prune(folder, {.max_bytes = 1}).empty());
    CHECK(holds_game(folder.path("ticket 12"), game));

    fs::remove(folder.path("ticket 12"));
    // Another server may be about to refer to one that it has just touched.
    age(game_part_in(folder), 0);
    CHECK(prune(folder, {.max_bytes = 1}).empty());
    age(game_part_in(folder), 1);
    CHECK(prune(folder, {.max_bytes = 1}) == Deleted{"game max_mb"});
}
