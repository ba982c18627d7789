#include "tools/replay/replay.hpp"
#include <fmt/core.h>

#include "shared/formats/game_file/game_file.hpp"
#include "tools/replay/other_game.hpp"
#include "tools/replay/replayer.hpp"
#include "tools/replay/words.hpp"

namespace hantei {
namespace {

Result<Bytes> expect(ChunkReader& reader, ChunkKind kind, const std::string& what) {
    const auto chunk = reader.next();
    if (!chunk) return chunk.error();
    if (!chunk->has_value())
        return Error{reader.name() + ": the recording is cut short before " + what + ", so it holds nothing"};
    if (chunk->value().kind != kind || reader.lost_before() > 0)
        return reader.corrupted(what + " should be here");
    return chunk->value().payload;
}

}  // namespace

Recording::Recording(ChunkReader reader, const Opening& opening, Game game)
    : reader_(std::move(reader)), opening_(opening), game_(std::make_unique<const Game>(std::move(game))) {}

Result<Recording> Recording::open(const std::string& path) {
    auto reader = ChunkReader::open(path);
    if (!reader) return reader.error();
    return open(*std::move(reader));
}

Result<Recording> Recording::open(ChunkReader reader) {
    const auto first = expect(reader, ChunkKind::opening, "its opening");
    if (!first) return first.error();
    const auto opening = decode_opening(*first);
    if (!opening) return reader.corrupted("its opening is not a valid FlatBuffer");
    if (opening->protocol > protocol_version) {
        return Error{fmt::format(
            "{}: the recording has protocol version {} and this Hantei reads up to {}; use a newer release",
            reader.name(), opening->protocol, protocol_version)};
    }
    const auto second = expect(reader, ChunkKind::game, "its game");
    if (!second) return second.error();
    auto game = decode_game(*second);
    if (!game) return Error{reader.name() + ": the recording's game: " + game.error().message};
    return Recording(std::move(reader), *opening, *std::move(game));
}

Result<ReplaySummary> Recording::replay(ReplayListener& listener, const Game* other) {
    if (const auto valid = other != nullptr ? check_can_judge(*other, *game_) : Result<void>(); !valid) {
        return Error{name() + ": the other game cannot judge this recording: " + valid.error().message};
    }
    Replayer replayer(other != nullptr ? *other : *game_, listener,
                      other == nullptr && opening_.judge != judge_version, opening_.began_unix_s);
    const auto cut_short = feed(replayer, listener, other != nullptr);
    if (cut_short) return replayer.finish(*cut_short);
    replayer.stop_awaiting_reports();
    return cut_short.error();
}

Result<bool> Recording::feed(Replayer& replayer, const ReplayListener& listener, bool is_other_game) {
    RecordedEnds recorded_ends(*game_);
    Entry entry;
    for (bool has_ended = false;;) {
        const auto next = reader_.next();
        if (!next) return next.error();
        if (!next->has_value()) return !has_ended;
        const Chunk& chunk = next->value();
        if (reader_.lost_before() > 0) replayer.note_gap(reader_.lost_before());
        has_ended = chunk.kind == ChunkKind::end;
        if (has_ended) continue;
        if (chunk.kind != ChunkKind::entries)
            return reader_.corrupted("a recording has one opening and one game");

        for (Bytes rest = chunk.payload; !rest.empty();) {
            if (const auto read = decode_entry(rest, *game_, entry); !read)
                return reader_.corrupted(read.error());
            if (!std::holds_alternative<Verdict>(entry.body) && listener.is_done()) return false;
            if (auto* samples = std::get_if<Samples>(&entry.body); samples != nullptr && is_other_game)
                recorded_ends.convert(*samples);
            replayer.take(entry);
        }
    }
}

std::vector<std::string> caveats(const Opening& opening, const ReplaySummary& summary) {
    std::vector<std::string> lines;
    if (summary.cut_short) {
        lines.push_back(fmt::format(
            "The recording is cut short: it has no end mark, so its writer was killed, is still running, or "
            "ran out of disk. It was read up to its last whole chunk, {:.1f} s in.",
            summary.seconds));
    }
    if (summary.gaps > 0) {
        lines.push_back("The recording has " + words::count(summary.gaps, "gap") +
                        ", where a full or slow disk lost " + words::count(summary.lost_chunks, "chunk") +
                        ". Attacks in a gap are missing, and later ones are replayed without the poses, "
                        "props, joins and wounds that it held, so a difference after one proves nothing.");
    }
    if (opening.judge != judge_version) {
        lines.push_back(fmt::format(
            "It was recorded by judge version {} and replayed by version {}, which may rule differently.",
            opening.judge, judge_version));
    }
    return lines;
}

}  // namespace hantei
