// A recording, by the first byte: a whole file, or entries behind their checksums. Whatever replays is also
// studied, explained and exported.

#include "protocol/recording/writer.hpp"
#include "shared/formats/game_file/game_file.hpp"
#include "shared/formats/recording/recorder.hpp"
#include "tests/fuzz/stage.hpp"
#include "tools/replay/explain.hpp"
#include "tools/replay/export.hpp"

namespace hantei::fuzz {
namespace {

enum Form : std::uint8_t { whole_file, entries, form_count };

struct Reader final : ReplayListener {
    explicit Reader(const Game& recorded) : game(recorded) {}

    bool wants_analysis(const AttackRecord& /*record*/) override { return true; }
    void on_closed(const AttackRecord& record) override {
        expect(!explain(record, game).lines.empty(), "every attack has an explanation");
        const std::string row = csv_row(record, {game, game}) + json_line(record, {game, game});
        expect(std::count(row.begin(), row.end(), '\n') == 2, "an export has one line for each attack");
    }

    const Game& game;
};

std::optional<ReplaySummary> replay(Bytes file) {
    auto chunks = ChunkReader::over(file, "input");
    auto recording = chunks ? Recording::open(*std::move(chunks)) : chunks.error();
    if (!recording) return std::nullopt;
    Reader reader(recording->game());
    const auto summary = recording->replay(reader);
    return summary ? std::optional(*summary) : std::nullopt;
}

void add(Input& file, const Chunk& chunk) {
    const ChunkHead head = head_of(chunk, Compression::none, chunk.payload);
    file.insert(file.end(), head.begin(), head.end());
    file.insert(file.end(), chunk.payload.begin(), chunk.payload.end());
}

/// Each step is a chunk of entries, and an odd `what` leaves a gap before it.
Input seal(Bytes steps) {
    static const Input prelude = [] {
        Input file;
        add(file, {ChunkKind::opening, 0, encode_opening({})});
        add(file, {ChunkKind::game, 1, encode_game(*small_arena())});
        return file;
    }();
    Input file = prelude;
    std::uint32_t sequence = 1;
    for_each_step(steps, [&](const Step& step) {
        add(file, {ChunkKind::entries, sequence += 1 + step.what % 2U, step.bytes});
    });
    return file;
}

/// Player 1 uses the weapon twice, which is too soon, and then a standing is restored.
void play(std::uint8_t weapon, const ChunkSink& sink) {
    const Game& game = *small_arena();
    Recorder recorder({}, encode_game(game), sink);
    Match match(game);
    match.observe(recorder);
    const PlayerId player{1};
    match.apply(Instant{}, Join{player, {{1, 1}}});
    const std::array poses{*stand(game, 1, grunt_rig), *stand(game, 2, grunt_rig)};
    Instant now;
    for (Tick tick; tick.number < 10; ++tick.number, now += Millis(tick_ms)) {
        for (const Pose& pose : poses) {
            match.apply(now, Samples{Epoch{1}, tick, 2, {{&pose.head, 1}, pose.ends}});
        }
        if (tick.number == 2 || tick.number == 4) {
            match.apply(now, Submit{FromPlayer{player},
                                    attack_on_second(tick.number, weapon, Epoch{1}, MatchTime::at(tick))});
        }
        match.apply(now, Commit{player, {Epoch{1}, MatchTime::at(tick), MatchTime::at(tick)}});
    }
    recorder.add({now, match.checkpoint_of(player)});
    match.wait(now + std::chrono::minutes(1));
}

}  // namespace

void run(Bytes input) {
    if (input.empty()) return;
    const Bytes rest = input.subspan(1);
    (void)(input[0] % form_count == entries ? replay(seal(rest)) : replay(rest));
}

std::vector<Input> seeds() {
    std::vector<Input> all{{whole_file}};
    ChunkPacker packer;
    for (std::size_t weapon = 0; weapon < small_arena()->weapons.size(); ++weapon) {
        Input steps{entries};
        play(static_cast<std::uint8_t>(weapon), [&](const Chunk& chunk) {
            if (chunk.kind == ChunkKind::entries) append(steps, {0, 0, chunk.payload});
            const Bytes packed = weapon == 0 ? packer.pack(chunk) : Bytes();
            all[0].insert(all[0].end(), packed.begin(), packed.end());
        });
        const auto summary = replay(seal(Bytes(steps).subspan(1)));
        expect(summary && summary->verdicts == 2 && summary->is_identical(),
               "a seed replays to its verdicts");
        all.push_back(std::move(steps));
    }
    return all;
}

}  // namespace hantei::fuzz
