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
    /// How much may wait for the disk. Twice this is reserved, and only what is used becomes resident.
    std::size_t queue_bytes = 32 << 20;
};

/// Any thread may read them.
struct ArchiveCounts {
    std::atomic<std::uint64_t> chunks_written = 0, bytes_written = 0, files_deleted = 0;
    /// Lost because the queue was full, and because a write failed or the folder was at its limit.
    std::atomic<std::uint64_t> chunks_overrun = 0, chunks_unwritten = 0;
};

/// Records matches into a folder. A match's thread only copies each chunk into a queue, under a lock that is
/// never held across I/O. The archive's own thread compresses and writes. What cannot be kept is dropped.
class Archive {
public:
    /// Called on the archive's thread, at most once in ten seconds and once more at the end.
    using Warn = std::function<void(const std::string&)>;
    using GameFile = std::shared_ptr<const std::vector<std::uint8_t>>;

    [[nodiscard]] static Result<std::unique_ptr<Archive>> open(const ArchiveSettings& settings, Warn warn);
    /// Writes what is left. Every recorder must be gone by then.
    ~Archive();

    /// Null if the disk is so far behind that too many files wait.
    [[nodiscard]] std::unique_ptr<Recorder> record(MatchId match, GameFile game_file, std::uint64_t unix_s);
    [[nodiscard]] const ArchiveCounts& counts() const { return counts_; }

private:
    /// One match's file. After it has been queued, only the archive's thread touches it.
    struct Take {
        Opening opening;
        GameFile game_file;
        std::optional<RecordingFile> file;
        /// How many of the opening and the game are in the file.
        std::uint32_t prelude_written = 0;
    };

    struct Job {
        std::shared_ptr<Take> take;
        ChunkKind kind{};
        std::uint32_t sequence = 0;
        std::size_t offset = 0, size = 0;
    };

    struct Batch {
        std::vector<Job> jobs;
        std::vector<std::uint8_t> bytes;
    };

    Archive(const ArchiveSettings& settings, RecordFolder folder, Warn warn);

    void enqueue(const std::shared_ptr<Take>& take, const Chunk& chunk);

    // On the archive's thread.
    void run();
    void write(const Job& job, Bytes payload);
    Result<void> write_prelude(Take& take);
    Result<void> append(Take& take, const Chunk& chunk);
    void prune();
    void report_losses();

    std::size_t queue_bytes_;
    Warn warn_;
    ArchiveCounts counts_;
    std::atomic<std::size_t> open_takes_ = 0;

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
