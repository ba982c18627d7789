#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "server/recording/record_folder.hpp"
#include "shared/formats/recording/recorder.hpp"

namespace hantei {

struct ArchiveSettings {
    std::string folder;
    RecordLimits limits;
    /// The limit of the write queue. It is double-buffered, so twice this is reserved; only used pages are
    /// resident.
    std::size_t queue_bytes = 32 << 20;
};

/// Counters for the metrics. Any thread may read them.
struct ArchiveCounts {
    std::atomic<std::uint64_t> chunks_written = 0, bytes_written = 0, files_deleted = 0;
    /// Chunks lost to a full queue, and chunks lost to a failed write or a full folder.
    std::atomic<std::uint64_t> chunks_overrun = 0, chunks_unwritten = 0;
};

/// Records matches into a folder. A match's thread only copies each chunk into a queue, under a lock that is
/// never held across I/O. The archive's own thread compresses and writes. What cannot be kept is dropped.
class Archive {
public:
    /// Reports lost chunks. It is called on the writer thread, at most every ten seconds and once at the end.
    using Warn = std::function<void(const std::string&)>;
    using GameFile = std::shared_ptr<const std::vector<std::uint8_t>>;

    [[nodiscard]] static Result<std::unique_ptr<Archive>> open(const ArchiveSettings& settings, Warn warn);
    /// Flushes the queue. Every recorder must have been destroyed.
    ~Archive();

    /// A recorder for one match, or null if the disk is so far behind that too many files are open.
    [[nodiscard]] std::unique_ptr<Recorder> record(MatchId match, GameFile game_file, std::uint64_t unix_s);
    [[nodiscard]] const ArchiveCounts& counts() const { return counts_; }

private:
    /// One match's file. After it has been queued, only the archive's thread touches it.
    struct MatchFile {
        Opening opening;
        GameFile game_file;
        std::optional<RecordingFile> file;
        /// How many of the file's first two chunks, the opening and the game, have been written.
        std::uint32_t prelude_written = 0;
    };

    struct Job {
        std::shared_ptr<MatchFile> target;
        ChunkKind kind{};
        std::uint32_t sequence = 0;
        std::size_t offset = 0, size = 0;
    };

    struct Batch {
        std::vector<Job> jobs;
        std::vector<std::uint8_t> bytes;
    };

    Archive(const ArchiveSettings& settings, RecordFolder folder, Warn warn);

    void enqueue(const std::shared_ptr<MatchFile>& target, const Chunk& chunk);

    // On the archive's thread.
    void run();
    void write(const Job& job, Bytes payload);
    Result<void> write_prelude(MatchFile& target);
    Result<void> append(MatchFile& target, const Chunk& chunk);
    void prune();
    void report_losses();

    std::size_t queue_bytes_;
    Warn warn_;
    ArchiveCounts counts_;
    std::atomic<std::size_t> open_files_ = 0;

    std::mutex mutex_;
    std::condition_variable stop_requested_;
    Batch filling_;
    bool is_stopping_ = false;

    RecordFolder folder_;
    ChunkPacker packer_;
    Batch draining_;
    std::chrono::steady_clock::time_point pruned_at_;
    std::uint64_t overrun_reported_ = 0, unwritten_reported_ = 0;
    std::string last_failure_;
    std::thread thread_;
};

}  // namespace hantei
