#pragma once

#include <atomic>
#include <functional>
#include <map>

#include "server/recording/record_folder.hpp"
#include "shared/formats/recording/entry.hpp"

namespace hantei {

/// Counters and gauges for the metrics. Any thread may read them.
struct ArchiveCounts {
    std::atomic<std::uint64_t> chunks_written = 0, bytes_written = 0;
    /// Chunks lost to a full queue, and chunks lost to a failed write or a full folder.
    std::atomic<std::uint64_t> chunks_overrun = 0, chunks_unwritten = 0;
    std::atomic<std::uint64_t> matches_unrecorded = 0;
    /// By `DeleteReason`.
    std::array<std::atomic<std::uint64_t>, delete_reason_names.size()> files_deleted{};
    std::atomic<std::uint64_t> used_bytes = 0, capacity_bytes = 0;
    /// How long a recording is kept, at the rate of about the last minute.
    std::atomic<std::int64_t> retention_s = 0;
};

/// Where an archive's lines go. Both are called on several threads.
struct ArchiveLog {
    std::function<void(const std::string&)> inform, warn;
};

/// The bytes of a baked game.
using GameFile = std::shared_ptr<const std::vector<std::uint8_t>>;

/// One match's file.
struct MatchFile {
    Opening opening;
    GameFile game_file;
    std::optional<RecordingFile> file;
    /// How many of the file's first two chunks, the opening and the game, have been written.
    std::uint32_t prelude_written = 0;
};

/// Writes matches' chunks into a folder, makes room for them, and reports what is deleted and what is lost.
class ArchiveWriter {
public:
    /// A game that is larger than this once compressed is stored once, beside the recordings. A smaller one
    /// is copied into each, where it costs no more than a few seconds of play.
    static constexpr std::size_t max_copied_game_bytes = 1 << 20;

    /// The counts and the log must outlive it.
    ArchiveWriter(RecordFolder folder, ArchiveCounts& counts, const ArchiveLog& log);

    /// The first chunk also makes the file, with its opening and its game. The end mark closes it.
    void write(MatchFile& target, const Chunk& chunk);
    /// Does the timed work that is due: pruning, the retention estimate, and the report of lost chunks.
    void update(Instant now);
    void report_losses();

private:
    using Written = Result<void, FileError>;

    struct PackedGame {
        /// The compressed game chunk, with its header.
        std::vector<std::uint8_t> chunk;
        /// After a failure to store it, when to try again.
        Instant retry_at;
    };

    Written write_prelude(MatchFile& target);
    Written write_game(MatchFile& target);
    Written append(MatchFile& target, Bytes chunk, bool may_pass_limit = false);
    /// Runs `write` once there is room for `bytes`, and again after pruning if it finds the disk full.
    Written with_room(std::uint64_t bytes, FunctionRef<Written()> write);
    void count_written(std::uint64_t bytes);
    void prune(const RecordFolder::Need& need);
    void estimate_retention(Instant now);

    RecordFolder folder_;
    ArchiveCounts& counts_;
    const ArchiveLog& log_;
    ChunkPacker packer_;
    std::map<GameFile::weak_type, PackedGame, std::owner_less<>> games_;

    /// When the next regular pruning is due, and the end of the pause after one that did not make room.
    Instant prune_at_, may_prune_at_;

    /// The rate of recording is the ratio of these two sums, which decay exponentially.
    double recent_bytes_ = 0, recent_s_ = 0;
    Instant estimated_at_, may_log_retention_at_;
    std::chrono::seconds logged_retention_;

    Instant may_warn_at_;
    std::uint64_t overrun_reported_ = 0, unwritten_reported_ = 0;
    std::string last_failure_;
};

}  // namespace hantei
