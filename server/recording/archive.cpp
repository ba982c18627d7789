#include "server/recording/archive.hpp"
#include <fmt/core.h>

#include "base/os/clocks.hpp"

namespace hantei {
namespace {

/// The writer thread polls the queue, so that a match's thread never makes a system call to wake it.
constexpr Millis write_interval{100};
/// The limit of queued chunks. End marks are exempt, since they close files.
constexpr std::size_t max_queued_chunks = 1 << 16;

}  // namespace

Result<std::unique_ptr<Archive>> Archive::open(const ArchiveSettings& settings, ArchiveLog log) {
    auto folder = RecordFolder::open(settings.folder, settings.limits);
    if (!folder) return folder.error();
    return std::unique_ptr<Archive>(new Archive(settings, *std::move(folder), std::move(log)));
}

Archive::Archive(const ArchiveSettings& settings, RecordFolder folder, ArchiveLog log)
    : queue_bytes_(settings.queue_bytes),
      max_open_files_(settings.max_open_files),
      log_(std::move(log)),
      writer_(std::move(folder), counts_, log_) {
    for (Batch* batch : {&filling_, &draining_}) {
        batch->jobs.reserve(max_queued_chunks + max_open_files_);
        batch->bytes.reserve(queue_bytes_);
    }
    thread_ = std::thread([this] { run(); });
}

Archive::~Archive() {
    {
        const std::lock_guard lock(mutex_);
        is_stopping_ = true;
    }
    stop_requested_.notify_one();
    thread_.join();
}

std::unique_ptr<Recorder> Archive::record(MatchId match, GameFile game_file, std::uint64_t unix_s) {
    if (open_files_ >= max_open_files_) {
        ++counts_.matches_unrecorded;
        log_.warn(
            fmt::format("match {} is not recorded: there are file descriptors for only {} recordings at "
                        "once; raise ulimit -n",
                        static_cast<std::uint64_t>(match), max_open_files_));
        return nullptr;
    }
    const auto target = std::make_shared<MatchFile>();
    target->opening = {.match = match, .began_unix_s = unix_s};
    target->game_file = std::move(game_file);
    auto recorder = std::make_unique<Recorder>(
        target->opening, *target->game_file, [this, target](const Chunk& chunk) { enqueue(target, chunk); });
    // Counted last, since only a recorder's end mark takes it off, and the allocations above can fail.
    ++open_files_;
    return recorder;
}

Result<void> Archive::finish(Nanos patience) const {
    std::uint64_t handled = 0;
    for (Instant give_up_at = steady_now() + patience; open_files_ > 0;) {
        std::this_thread::sleep_for(Millis(10));
        const std::uint64_t before =
            std::exchange(handled, counts_.chunks_written + counts_.chunks_unwritten);
        if (handled > before) give_up_at = steady_now() + patience;
        if (steady_now() >= give_up_at)
            return Error{
                fmt::format("the disk does not answer, so {} recordings are cut short", open_files_.load())};
    }
    return {};
}

void Archive::enqueue(const std::shared_ptr<MatchFile>& target, const Chunk& chunk) {
    // These two skip the queue, where they could be dropped: the writer takes them from the MatchFile.
    if (chunk.kind == ChunkKind::opening || chunk.kind == ChunkKind::game) return;
    const std::lock_guard lock(mutex_);
    const bool fits = filling_.jobs.size() < max_queued_chunks &&
                      filling_.bytes.size() + chunk.payload.size() <= queue_bytes_;
    if (!fits && chunk.kind != ChunkKind::end) {
        ++counts_.chunks_overrun;
        return;
    }
    filling_.jobs.push_back(
        {target, chunk.kind, chunk.sequence, filling_.bytes.size(), chunk.payload.size()});
    filling_.bytes.insert(filling_.bytes.end(), chunk.payload.begin(), chunk.payload.end());
}

void Archive::run() {
    for (bool is_last = false; !is_last;) {
        writer_.update(steady_now());
        {
            std::unique_lock lock(mutex_);
            is_last = stop_requested_.wait_for(lock, write_interval, [this] { return is_stopping_; });
            std::swap(filling_, draining_);
        }
        for (const Job& job : draining_.jobs) {
            writer_.write(*job.target,
                          {job.kind, job.sequence, Bytes(draining_.bytes).subspan(job.offset, job.size)});
            if (job.kind == ChunkKind::end) --open_files_;
        }
        draining_.jobs.clear();
        draining_.bytes.clear();
    }
    writer_.report_losses();
}

}  // namespace hantei
