#include "tests/support/allocations.hpp"
#include "tests/support/recorded_match.hpp"

using namespace hantei;
using namespace hantei::test;

namespace {

/// Ten hits in two seconds, which is four chunks of entries.
std::vector<KeptChunk> short_match(Game game = armed_game(), const Opening& opening = {}) {
    game.rules.max_bodies = 4;
    game.rules.max_live_attacks = 4;
    Studio studio(std::move(game), opening);
    for (int ms = 100; ms < 2000; ms += 200) {
        studio.run_to(ms);
        studio.submit(studio.attack(ms - 50, ms));
    }
    (void)studio.finish();
    return studio.chunks;
}

/// How many chunks can be read, or -1 on an error.
int readable_chunks(Bytes file) {
    auto reader = ChunkReader::over(file, "file");
    for (int count = 0; reader; ++count) {
        const auto chunk = reader->next();
        if (!chunk) break;
        if (!chunk->has_value()) return count;
    }
    return -1;
}

}  // namespace

TEST_CASE("the framing is the documented one") {
    const File payload{1, 2, 3};
    const ChunkHead head = head_of({ChunkKind::opening, 0, payload}, Compression::none, payload);
    // The two checksums come from another implementation of SipHash.
    const File expected{'H',  'R',  'E',  'C',  '\r', '\n', 0x1A, '\n', 1,    0,    0,
                        0,    1,    0,    0,    0,    0,    0,    0,    0,    3,    0,
                        0,    0,    3,    0,    0,    0,    0xFD, 0x77, 0x40, 0x45, 0xD2,
                        0xA4, 0xDD, 0x63, 0x68, 0x07, 0x20, 0xF8, 0x2A, 0x56, 0x56, 0x16};
    CHECK(File(head.begin(), head.end()) == expected);
}

TEST_CASE("a file cut at any byte gives exactly its whole chunks") {
    const auto chunks = short_match();
    const File file = pack(chunks);
    std::vector<std::size_t> ends;
    for (auto last = chunks.begin(); last != chunks.end();) {
        ends.push_back(pack({chunks.begin(), ++last}).size());
    }
    for (std::size_t size = 0; size <= file.size(); ++size) {
        const auto whole = std::upper_bound(ends.begin(), ends.end(), size) - ends.begin();
        if (readable_chunks(Bytes(file).first(size)) != (size < preamble_bytes ? -1 : whole)) FAIL(size);
    }

    const Replayed cut = replay(Bytes(file).first(ends[3] + 50));
    CHECK(cut.summary.cut_short);
    CHECK(cut.summary.verdicts == 5);
    CHECK(cut.summary.is_identical());
    CHECK_THAT(cut.notes, ContainsSubstring("cut short"));
    CHECK(replay(Bytes(file).first(file.size() - 1)).summary.cut_short);
    CHECK(replay(file).notes.empty());
    CHECK_THAT(replay(Bytes(file).first(ends[0] + 50)).error, ContainsSubstring("cut short before its game"));
}

TEST_CASE("a bit flipped anywhere is an error, never a short or a different recording") {
    File file = pack(short_match());
    for (std::size_t at = 0; at < file.size(); ++at) {
        const auto bit = static_cast<std::uint8_t>(1U << at % 8);
        file[at] ^= bit;
        if (readable_chunks(file) != -1) FAIL(at);
        file[at] ^= bit;
    }
    file[file.size() / 2] ^= 1;
    CHECK_THAT(replay(file).error,
               ContainsSubstring("match.hrec: the recording is corrupted in the chunk at byte"));
}

TEST_CASE("a file that is no recording of this version says what it is") {
    auto chunks = short_match();
    File file = pack(chunks);
    CHECK_THAT(replay({}).error, ContainsSubstring("empty"));
    CHECK_THAT(replay(encode_game(armed_game())).error, ContainsSubstring("not a Hantei recording"));
    CHECK_THAT(replay(pack(short_match(armed_game(), {.protocol = 3}))).error,
               ContainsSubstring("protocol version 3"));
    CHECK_THAT(replay(pack(short_match(armed_game(), {.judge = 9}))).notes,
               ContainsSubstring("judge version 9"));
    SECTION("a newer format") {
        file[recording_signature.size()] = 2;
        CHECK_THAT(replay(file).error, ContainsSubstring("format version 2 and this Hantei reads version 1"));
    }
    SECTION("bytes after the end") {
        file.push_back(0);
        CHECK_THAT(replay(file).error, ContainsSubstring("follows the end mark"));
    }
    SECTION("a chunk twice") {
        chunks.insert(chunks.begin() + 3, KeptChunk(chunks[2]));
        CHECK_THAT(replay(pack(chunks)).error, ContainsSubstring("out of order"));
    }
    SECTION("entries that are well sealed but nonsense") {
        std::fill(chunks[2].payload.begin() + 4, chunks[2].payload.end(), 0xFF);
        CHECK_THAT(replay(pack(chunks)).error, ContainsSubstring("not a valid FlatBuffer"));
    }
    SECTION("poses of another game") {
        Game other = armed_game();
        std::swap(other.rigs[0], other.rigs[1]);
        chunks[1].payload = encode_game(other);
        CHECK_THAT(replay(pack(chunks)).error, ContainsSubstring("a pose does not fit"));
    }
}

TEST_CASE("an unknown chunk is skipped if it is optional, and refused if not") {
    auto chunks = short_match();
    chunks.insert(chunks.end() - 1, {ChunkKind{200}, chunks.back().sequence, {1, 2, 3}});
    ++chunks.back().sequence;
    CHECK(replay(pack(chunks)).summary.verdicts == 10);
    CHECK(replay(pack(chunks)).summary.is_identical());
    chunks[chunks.size() - 2].kind = ChunkKind{127};
    CHECK_THAT(replay(pack(chunks)).error, ContainsSubstring("newer release"));
}

TEST_CASE("a gap is reported, and never passes for identical") {
    const bool has_damage = GENERATE(false, true);
    auto chunks = short_match(has_damage ? with_damage() : armed_game());
    chunks.erase(chunks.begin() + 3);
    const Replayed result = replay(pack(chunks));
    CHECK(result.summary.gaps == 1);
    CHECK(result.summary.lost_chunks == 1);
    CHECK(result.summary.verdicts == 7);
    CHECK(result.summary.changed == 0);
    // The wounds dealt in the gap are missing from every later verdict.
    CHECK(result.summary.unverified == (has_damage ? 5 : 0));
    CHECK_FALSE(result.summary.is_identical());
    CHECK_THAT(result.notes, ContainsSubstring("1 gap"));
}

TEST_CASE("a match that falls silent still hands over its last entries") {
    Studio studio;
    studio.run_to(100);
    studio.recorder->flush_if_due(Referee::instant(499));
    CHECK(studio.chunks.size() == 2);
    studio.recorder->flush_if_due(Referee::instant(500));
    studio.recorder->flush_if_due(Referee::instant(5000));
    CHECK(studio.chunks.size() == 3);
    CHECK(replay(pack(studio.chunks)).summary.ticks == 11);
}

TEST_CASE(
    "the recorder allocates nothing, however large its entries or however many verdicts one input has") {
    std::size_t bytes = 0;
    Recorder recorder({}, {}, [&](const Chunk& chunk) { bytes += chunk.payload.size(); });
    Attack attack;
    while (attack.view.overrides.push_back({}) || attack.pellets.push_back({})) {
    }
    Verdict verdict;
    while (verdict.contacts.push_back({})) {
    }
    const MatchCommand command = Submit{FromPlayer{}, attack};
    const std::size_t before = allocation_count();
    for (int input = 0; input < 300; ++input) {
        recorder.on_command(Instant{}, command);
        for (int count = 0; count < (input == 100 ? 1000 : 1); ++count) {
            recorder.on_verdict(verdict);
        }
    }
    CHECK(allocation_count() == before);
    CHECK(bytes > 1'000'000);
}
