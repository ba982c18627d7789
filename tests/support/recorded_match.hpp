#pragma once

#include "protocol/recording/writer.hpp"
#include "shared/formats/game_file/game_file.hpp"
#include "shared/formats/recording/recorder.hpp"
#include "tests/support/referee.hpp"
#include "tools/replay/replay.hpp"

namespace hantei::test {

using File = std::vector<std::uint8_t>;

struct KeptChunk {
    ChunkKind kind;
    std::uint32_t sequence;
    File payload;
};

inline File pack(const std::vector<KeptChunk>& chunks) {
    ChunkPacker packer;
    File file;
    for (const KeptChunk& chunk : chunks) {
        const Bytes bytes = packer.pack({chunk.kind, chunk.sequence, chunk.payload});
        file.insert(file.end(), bytes.begin(), bytes.end());
    }
    return file;
}

/// A referee whose match is recorded in memory.
struct Studio : Referee {
    explicit Studio(Game the_game = armed_game(), const Opening& opening = {})
        : Referee(std::move(the_game)) {
        recorder.emplace(opening, encode_game(game), [this](const Chunk& chunk) {
            chunks.push_back({chunk.kind, chunk.sequence, {chunk.payload.begin(), chunk.payload.end()}});
        });
        match.observe(*recorder);
        match.apply(Instant{}, Join{first_player, {{1, 1}}});
        match.apply(Instant{}, Join{second_player, {{2, 1}}});
    }

    /// The match takes no more input after this.
    File finish() {
        recorder.reset();
        return pack(chunks);
    }

    /// The second player's next attack, back along -z.
    void answer(double view_ms, double fire_ms, std::uint8_t weapon = rifle) {
        Attack made = attack(view_ms, fire_ms, weapon);
        made.attacker = EntityId{2};
        made.aim = aim_of({0, head_height_m, 10}, {0, 0, -1});
        submit(made, second_player);
    }

    std::vector<KeptChunk> chunks;
    std::optional<Recorder> recorder;
};

struct Replayed final : ReplayListener {
    bool wants_analysis(const AttackRecord& /*record*/) override { return true; }
    void on_closed(const AttackRecord& record) override { records.push_back(record); }

    /// Empty if it was read.
    std::string error;
    ReplaySummary summary;
    std::vector<AttackRecord> records;
    std::string notes;
};

inline Replayed replay(Bytes file, const Game* other = nullptr) {
    Replayed result;
    auto reader = ChunkReader::over(file, "match.hrec");
    auto recording = reader ? Recording::open(*std::move(reader)) : reader.error();
    const auto summary = recording ? recording->replay(result, other) : recording.error();
    if (!summary) {
        result.error = summary.error().message;
        return result;
    }
    result.summary = *summary;
    for (const std::string& line : caveats(recording->opening(), *summary)) {
        result.notes += line;
    }
    return result;
}

inline Game with_damage(Game game = armed_game()) {
    game.rules.damage.enabled = true;
    game.rules.damage.health = 1000;
    return game;
}

}  // namespace hantei::test
