#include "server/recording/archive.hpp"
#include <fmt/core.h>

namespace hantei {
namespace {

using Clock = std::chrono::steady_clock;

/// The writer thread polls the queue, so that a match's thread never makes a system call to wake it.
constexpr Millis write_interval{100};
constexpr std::chrono::seconds prune_interval{60}, min_prune_interval{1}, warning_interval{10};
/// The limit of queued chunks. End marks are exempt, since they close files.
constexpr std::size_t max_queued_chunks = 1 << 16;
/// The limit of files of live matches, and of ended ones whose chunks are still queued.
constexpr std::size_t max_open_files = 1 << 17;

}  // namespace

Result<std::unique_ptr<Archive>> Archive::open(const ArchiveSettings& settings, Warn warn) {
    auto folder = RecordFolder::open(settings.folder, settings.limits);
    if (!folder) return folder.error();
    return std::unique_ptr<Archive>(new Archive(settings, *std::move(folder), std::move(warn)));
}

Archive::Archive(const ArchiveSettings& settings, RecordFolder folder, Warn warn)
    : queue_bytes_(settings.queue_bytes), warn_(std::move(warn)), folder_(std::move(folder)) {
    for (Batch* batch : {&filling_, &draining_}) {
        batch->jobs.reserve(max_queued_chunks + max_open_files);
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
    if (open_files_ >= max_open_files) {
        ++counts_.chunks_overrun;
        return nullptr;
    }
    ++open_files_;
    const auto target = std::make_shared<MatchFile>();
    target->opening = {.match = match, .began_unix_s = unix_s};
    target->game_file = std::move(game_file);
    return std::make_unique<Recorder>(target->opening, *target->game_file,
                                      [this, target](const Chunk& chunk) { enqueue(target, chunk); });
}

void Archive::enqueue(const std::shared_ptr<MatchFile>& target, const Chunk& chunk) {
    // These two skip the queue, where they could be dropped: `write_prelude` writes them from the MatchFile.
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
    prune();
    Clock::time_point may_warn_at = Clock::now();
    for (bool is_last = false; !is_last;) {
        {
            std::unique_lock lock(mutex_);
            is_last = stop_requested_.wait_for(lock, write_interval, [this] { return is_stopping_; });
            std::swap(filling_, draining_);
        }
        for (const Job& job : draining_.jobs) {
            write(job, Bytes(draining_.bytes).subspan(job.offset, job.size));
        }
        draining_.jobs.clear();
        draining_.bytes.clear();

        const Clock::time_point now = Clock::now();
        if (now - pruned_at_ >= prune_interval) prune();
        const bool has_losses =
            counts_.chunks_overrun > overrun_reported_ || counts_.chunks_unwritten > unwritten_reported_;
        if (has_losses && (is_last || now >= may_warn_at)) {
            may_warn_at = now + warning_interval;
            report_losses();
        }
    }
}

void Archive::write(const Job& job, Bytes payload) {
    MatchFile& target = *job.target;
    auto written = write_prelude(target);
    if (written) written = append(target, {job.kind, job.sequence, payload});
    if (!written) {
        ++counts_.chunks_unwritten;
        last_failure_ = written.error().message;
    }
    if (job.kind == ChunkKind::end) {
        target.file.reset();
        --open_files_;
    }
}

Result<void> Archive::write_prelude(MatchFile& target) {
    if (!target.file) {
        auto file = folder_.create(target.opening.match, target.opening.began_unix_s);
        if (!file) return file.error();
        target.file.emplace(*std::move(file));
    }
    for (; target.prelude_written < 2; ++target.prelude_written) {
        auto written = target.prelude_written == 0
                           ? append(target, {ChunkKind::opening, 0, encode_opening(target.opening)})
                           : append(target, {ChunkKind::game, 1, *target.game_file});
        if (!written) return written;
    }
    return {};
}

Result<void> Archive::append(MatchFile& target, const Chunk& chunk) {
    const Bytes packed = packer_.pack(chunk);
    if (!folder_.has_room(packed.size()) && Clock::now() - pruned_at_ >= min_prune_interval) prune();
    // The end mark is written even to a full folder: its sequence number tells a reader how much was lost.
    if (!folder_.has_room(packed.size()) && chunk.kind != ChunkKind::end)
        return Error{"the folder is at its limit, --record-max-mb"};
    if (auto written = target.file->append(packed); !written) return written;
    folder_.note_written(packed.size());
    ++counts_.chunks_written;
    counts_.bytes_written += packed.size();
    return {};
}

void Archive::prune() {
    counts_.files_deleted += folder_.prune();
    pruned_at_ = Clock::now();
}

void Archive::report_losses() {
    const std::uint64_t overrun = counts_.chunks_overrun, unwritten = counts_.chunks_unwritten;
    std::string line = "recordings have new gaps:";
    if (overrun > overrun_reported_)
        line +=
            fmt::format(" {} chunks were dropped because the disk is too slow.", overrun - overrun_reported_);
    if (unwritten > unwritten_reported_)
        line +=
            fmt::format(" {} chunks were not written ({}).", unwritten - unwritten_reported_, last_failure_);
    overrun_reported_ = overrun;
    unwritten_reported_ = unwritten;
    warn_(line);
}

}  // namespace hantei
