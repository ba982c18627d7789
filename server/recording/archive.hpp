#pragma once

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "server/recording/archive_writer.hpp"
#include "shared/formats/recording/recorder.hpp"

namespace hantei {

struct ArchiveSettings {
    std::string folder;
    RecordLimits limits;
    /// The limit of the write queue. It is double-buffered, so twice this is reserved; only used pages are
    /// resident.
    std::size_t queue_bytes = 32 << 20;
    /// The limit of files of live matches, and of ended ones whose chunks are still queued. Each takes a file
    /// descriptor.
    std::size_t max_open_files = 1 << 17;
};

/// Records matches into a folder. A match's thread only copies each chunk into a queue, under a lock that is
/// never held across I/O. The archive's own thread compresses and writes. What cannot be kept is dropped.
class Archive {
public:
    [[nodiscard]] static Result<std::unique_ptr<Archive>> open(const ArchiveSettings& settings,
                                                               ArchiveLog log);
    /// Flushes the queue. Every recorder must have been destroyed.
    ~Archive();

    /// A recorder for one match. With `max_open_files` open it is null, and the match is logged and counted.
    [[nodiscard]] std::unique_ptr<Recorder> record(MatchId match, GameFile game_file, std::uint64_t unix_s);
    /// Waits until the files of all ended matches are closed. Every recorder must have been destroyed. It
    /// fails once the disk has taken nothing for `patience`.
    Result<void> finish(Nanos patience) const;
    [[nodiscard]] const ArchiveCounts& counts() const { return counts_; }

private:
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

    Archive(const ArchiveSettings& settings, RecordFolder folder, ArchiveLog log);

    void enqueue(const std::shared_ptr<MatchFile>& target, const Chunk& chunk);
    void run();

    std::size_t queue_bytes_, max_open_files_;
    ArchiveLog log_;
    ArchiveCounts counts_;
    std::atomic<std::size_t> open_files_ = 0;

    std::mutex mutex_;
    std::condition_variable stop_requested_;
    Batch filling_;
    bool is_stopping_ = false;

    // Only the archive's thread touches these.
    ArchiveWriter writer_;
    Batch draining_;
    std::thread thread_;
};

}  // namespace hantei
