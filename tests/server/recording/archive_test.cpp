#include "server/recording/archive.hpp"

#include <sys/resource.h>

#include <csignal>
#include <future>

#include "base/os/files.hpp"
#include "server/core/shard.hpp"
#include "shared/host/host.hpp"
#include "tests/support/allocations.hpp"
#include "tests/support/recorded_match.hpp"
#include "tests/support/scratch_folder.hpp"

using namespace hantei;
using namespace hantei::test;
namespace fs = std::filesystem;

namespace {

const std::string first_file = "match-7-19700101T000000Z.hrec";

/// A match that an archive records into a scratch folder.
struct Recorded {
    explicit Recorded(ArchiveSettings settings, std::function<void(const std::string&)> warn = {}) {
        settings.folder = folder.path("");
        if (!warn) warn = [this](const std::string& line) { warnings += line; };
        archive = *Archive::open(settings, {[](const std::string&) {}, warn});
        recorder =
            archive->record(MatchId{7}, std::make_shared<std::vector<std::uint8_t>>(encode_game(*game)), 0);
        referee.match.observe(*recorder);
    }

    /// One chunk of entries, which the archive has dealt with on return.
    void play_a_chunk() {
        const ArchiveCounts& counts = archive->counts();
        const auto dealt_with = [&] {
            return counts.chunks_written + counts.chunks_unwritten + counts.chunks_overrun;
        };
        const std::uint64_t wanted = std::max<std::uint64_t>(dealt_with(), 2) + 1;
        referee.run_to(referee.now_ms + 400);
        recorder->flush_if_due(Referee::instant(1e9));
        for (int wait = 0; wait < 3000 && dealt_with() < wanted; ++wait) {
            std::this_thread::sleep_for(Millis(10));
        }
    }

    Replayed finish() {
        recorder.reset();
        archive.reset();
        return replay(as_bytes(folder.read(first_file)));
    }

    ScratchFolder folder;
    std::string warnings;
    std::shared_ptr<const Game> game = std::make_shared<const Game>(armed_game());
    std::unique_ptr<Archive> archive;
    std::unique_ptr<Recorder> recorder;
    Referee referee;
};

/// Makes this process's writes fail partway, as a full disk does.
class FileSizeLimit {
public:
    explicit FileSizeLimit(std::uintmax_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
        getrlimit(RLIMIT_FSIZE, &before_);
        const rlimit lowered{bytes, before_.rlim_max};
        setrlimit(RLIMIT_FSIZE, &lowered);
    }
    ~FileSizeLimit() {
        setrlimit(RLIMIT_FSIZE, &before_);
        std::signal(SIGXFSZ, handler_);
    }

private:
    rlimit before_{};
    void (*handler_)(int);
};

}  // namespace

TEST_CASE("a full disk costs chunks, which are counted, logged and marked, and recording then goes on") {
    Recorded match({});
    match.play_a_chunk();
    {
        const FileSizeLimit limit(fs::file_size(match.folder.path(first_file)) + 100);
        match.play_a_chunk();
        match.play_a_chunk();
    }
    match.play_a_chunk();
    CHECK(match.archive->counts().chunks_unwritten == 2);
    const Replayed result = match.finish();
    CHECK(result.error.empty());
    CHECK(result.summary.lost_chunks == 2);
    CHECK(result.summary.ticks == 81);
    CHECK_FALSE(result.summary.cut_short);
    CHECK_THAT(match.warnings, ContainsSubstring("File too large"));
}

TEST_CASE("a writer that hangs never holds a match up, nor makes it allocate") {
    std::promise<void> hung, released;
    std::string warnings;
    Recorded match({.queue_bytes = 30'000}, [&](const std::string& line) {
        if (warnings.empty()) {
            hung.set_value();
            released.get_future().wait();
        }
        warnings += line;
    });
    const auto burst = [&](int entries) {
        while (entries-- > 0) {
            match.recorder->on_command(Instant{}, Leave{});
        }
        match.recorder->flush_if_due(Referee::instant(1e9));
    };
    burst(1000);
    hung.get_future().wait();

    const std::size_t allocations = allocation_count();
    for (int chunk = 0; chunk < 100; ++chunk) {
        burst(100);
    }
    CHECK(allocation_count() == allocations);
    const std::uint64_t lost = match.archive->counts().chunks_overrun;
    CHECK(lost > 90);
    released.set_value();
    CHECK(match.finish().summary.lost_chunks == lost);
    CHECK_THAT(warnings, ContainsSubstring("too slow"));
}

TEST_CASE("a match that alone outgrows the folder's limit stops growing, and is not deleted") {
    Recorded match({.limits = {.max_bytes = 3000}});
    for (int chunk = 0; chunk < 5; ++chunk) {
        match.play_a_chunk();
    }
    const std::uint64_t lost = match.archive->counts().chunks_unwritten;
    CHECK(lost > 0);
    CHECK(match.finish().summary.lost_chunks == lost);
    CHECK(fs::file_size(match.folder.path(first_file)) <= 3000 + chunk_header_bytes);
    CHECK_THAT(match.warnings, ContainsSubstring("--record-max-mb"));
}

TEST_CASE("a match beyond the limit of open files is logged and counted, and the next gets a freed one") {
    Recorded match({.max_open_files = 1});
    const auto game = std::make_shared<std::vector<std::uint8_t>>(encode_game(*match.game));
    CHECK_FALSE(match.archive->record(MatchId{8}, game, 0));
    CHECK(match.archive->counts().matches_unrecorded == 1);
    CHECK_THAT(match.warnings, ContainsSubstring("match 8 is not recorded"));
    CHECK_THAT(match.archive->finish(Millis(20)).error().message, ContainsSubstring("cut short"));
    match.recorder.reset();
    REQUIRE(match.archive->finish(std::chrono::minutes(1)));
    CHECK(match.archive->record(MatchId{9}, game, 0));
}

TEST_CASE("a shard's recording is current within a second of silence, and holds no key or token") {
    constexpr std::uint64_t unix_s = 1'800'000'000;
    const Address server = Address::loopback(Family::v4, 40000), peer = Address::loopback(Family::v4, 50000);
    const auto game = std::make_shared<const Game>(armed_game());
    Random random(1);
    const Key key = random_key(random);
    std::vector<KeptChunk> chunks;
    ShardSettings settings{{.keys = {key},
                            .public_addresses = {server},
                            .start_unix_s = unix_s - 60,
                            .start_at = Instant{std::chrono::minutes(59)},
                            .max_sessions = 4,
                            .max_pending = 4,
                            .max_used_tokens = 16}};
    settings.record = [&](MatchId, const Game& played) {
        return std::make_unique<Recorder>(Opening{}, encode_game(played), [&](const Chunk& chunk) {
            chunks.push_back({chunk.kind, chunk.sequence, {chunk.payload.begin(), chunk.payload.end()}});
        });
    };
    const auto shard = *Shard::create(settings, {game}, random.split());

    // A sidecar's host, since its joins are the one input that carries random bytes.
    const TokenClaims claims{MatchId{1}, game->hash, Role::host, Deployment::sidecar};
    const Token token = *mint_token({1, {server}, encode_claims(claims)}, key, unix_s, random);
    Host host(*game, {.send_to_player = [](PlayerId, Bytes) {}}, 1, random.split());
    Instant now{std::chrono::hours(1)};
    std::vector<File> answers;
    const auto answer = [&](const Address&, Bytes datagram) {
        answers.emplace_back(datagram.begin(), datagram.end());
    };
    host.channel().open(*ClientSession::create(token, now, {}), [&](const Address&, Bytes datagram) {
        shard->receive(peer, datagram, now, unix_s, answer);
    });
    for (int tick = 0; tick < 170; ++tick, now += Millis(10)) {
        shard->update(now, unix_s, answer);
        if (tick >= 100) continue;
        for (const File& datagram : std::exchange(answers, {})) {
            host.receive_datagram(server, datagram, now);
        }
        REQUIRE(host.open_tick({tick}, now));
        REQUIRE(host.pose(head_at(*game, 1, {0, 0, 0}).view()));
        REQUIRE(host.close_tick());
        if (tick == 90) REQUIRE(host.add_player(first_player, {{1, 1}}));
        if (tick == 99)
            REQUIRE(host.attack({EntityId{1}, rifle, aim_of({0, head_height_m, 0}, {0, 0, 1})},
                                {.player = first_player}, now));
        host.update(now);
    }
    const ReplaySummary summary = replay(pack(chunks)).summary;
    CHECK(summary.verdicts == 1);
    CHECK(summary.is_identical());

    const PublicToken parts = *read_token(token);
    for (const Bytes secret : {Bytes(key.bytes), Bytes(parts.session.client_to_server.bytes),
                               Bytes(parts.session.server_to_client.bytes), Bytes(parts.sealed.nonce),
                               Bytes(parts.sealed.ciphertext)}) {
        for (std::size_t at = 0; at + 8 <= secret.size(); at += 8) {
            const auto holds_it = [&](const KeptChunk& chunk) {
                return as_text(chunk.payload).find(as_text(secret.subspan(at, 8))) != std::string::npos;
            };
            REQUIRE(std::none_of(chunks.begin(), chunks.end(), holds_it));
        }
    }
}
