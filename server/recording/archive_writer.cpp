#include "server/recording/archive_writer.hpp"

#include <fmt/core.h>

#include <cmath>

#include "base/os/clocks.hpp"
#include "protocol/recording/stream.hpp"

namespace hantei {
namespace {

using std::chrono::seconds;

constexpr seconds prune_interval{60}, retry_interval{1}, warning_interval{10};
/// The time constant of the rate of recording, and the least time between two lines about retention.
constexpr seconds rate_window{60};

double megabytes(std::uint64_t bytes) {
    return static_cast<double>(bytes) / (1 << 20);
}

std::string duration_text(seconds time) {
    if (time < std::chrono::minutes(2)) return fmt::format("{} s", time.count());
    if (time < std::chrono::hours(2)) return fmt::format("{} minutes", time / std::chrono::minutes(1));
    return fmt::format("{} hours", time / std::chrono::hours(1));
}

}  // namespace

ArchiveWriter::ArchiveWriter(RecordFolder folder, ArchiveCounts& counts, const ArchiveLog& log)
    : folder_(std::move(folder)),
      counts_(counts),
      log_(log),
      estimated_at_(steady_now()),
      may_log_retention_at_(estimated_at_ + warning_interval),
      logged_retention_(folder_.retention(0)) {
    counts_.retention_s = logged_retention_.count();
}

void ArchiveWriter::write(MatchFile& target, const Chunk& chunk) {
    const bool is_end = chunk.kind == ChunkKind::end;
    Written written = write_prelude(target);
    // The end mark is written even to a full folder: its sequence number tells a reader how much was lost.
    if (written) written = append(target, packer_.pack(chunk), is_end);
    if (!written) {
        ++counts_.chunks_unwritten;
        last_failure_ = written.error().message;
    }
    if (is_end) target.file.reset();
}

ArchiveWriter::Written ArchiveWriter::write_prelude(MatchFile& target) {
    const auto create = [&]() -> Written {
        auto file = folder_.create(target.opening.match, target.opening.began_unix_s);
        if (!file) return file.error();
        target.file.emplace(*std::move(file));
        return {};
    };
    if (!target.file) {
        if (auto created = with_room(0, create); !created) return created;
    }
    for (; target.prelude_written < 2; ++target.prelude_written) {
        auto written =
            target.prelude_written == 0
                ? append(target, packer_.pack({ChunkKind::opening, 0, encode_opening(target.opening)}))
                : write_game(target);
        if (!written) return written;
    }
    return {};
}

ArchiveWriter::Written ArchiveWriter::write_game(MatchFile& target) {
    PackedGame& game = games_[target.game_file];
    if (game.chunk.empty()) {
        // Not `packer_`, which would keep a buffer as large as the game.
        ChunkPacker packer;
        const Bytes packed = packer.pack({ChunkKind::game, 1, *target.game_file});
        game.chunk.assign(packed.begin(), packed.end());
    }
    if (game.chunk.size() <= max_copied_game_bytes) return append(target, game.chunk);

    if (!folder_.touch_game(game.chunk)) {
        if (steady_now() < game.retry_at) return FileError{{last_failure_}};
        const std::uint64_t bytes = preamble_bytes + game.chunk.size();
        if (auto stored = with_room(bytes, [&] { return folder_.store_game(game.chunk); }); !stored) {
            game.retry_at = steady_now() + retry_interval;
            return stored;
        }
        count_written(bytes);
    }
    return append(target, game_reference(game.chunk));
}

ArchiveWriter::Written ArchiveWriter::append(MatchFile& target, Bytes chunk, bool may_pass_limit) {
    auto written = with_room(may_pass_limit ? 0 : chunk.size(), [&] { return target.file->append(chunk); });
    if (!written) return written;
    count_written(chunk.size());
    recent_bytes_ += static_cast<double>(chunk.size());
    ++counts_.chunks_written;
    return {};
}

ArchiveWriter::Written ArchiveWriter::with_room(std::uint64_t bytes, FunctionRef<Written()> write) {
    const bool may_prune = steady_now() >= may_prune_at_;
    const auto fits = [&] { return bytes == 0 || folder_.has_room(bytes); };
    if (!fits() && may_prune) prune({bytes});
    Written written =
        fits() ? write()
               : FileError{{folder_.is_bound_by_disk() ? "the disk is full"
                                                       : "the folder is at its limit, --record-max-mb"}};
    if (!written && written.error().is_disk_full() && may_prune) {
        prune({bytes, true});
        written = write();
    }
    if (!written && may_prune && (!fits() || written.error().is_disk_full()))
        may_prune_at_ = steady_now() + retry_interval;
    return written;
}

void ArchiveWriter::count_written(std::uint64_t bytes) {
    folder_.note_written(bytes);
    counts_.bytes_written += bytes;
}

void ArchiveWriter::prune(const RecordFolder::Need& need) {
    constexpr std::array causes{"it is older than --record-max-hours", "the folder is near --record-max-mb",
                                "the disk is nearly full"};
    folder_.prune(need, [&](const StoredFile& file, DeleteReason reason) {
        const auto index = static_cast<std::size_t>(reason);
        const auto age =
            std::chrono::floor<seconds>(std::filesystem::file_time_type::clock::now() - file.modified);
        ++counts_.files_deleted[index];
        log_.inform(fmt::format("deleted {} ({:.1f} MB, last written {} ago): {}",
                                file.path.filename().string(), megabytes(file.bytes), duration_text(age),
                                causes[index]));
    });
    prune_at_ = steady_now() + prune_interval;
}

void ArchiveWriter::update(Instant now) {
    if (now >= prune_at_) {
        prune({});
        std::erase_if(games_, [](const auto& item) { return item.first.expired(); });
    }
    counts_.used_bytes = folder_.used_bytes();
    counts_.capacity_bytes = folder_.capacity_bytes();
    if (now - estimated_at_ >= seconds(1)) estimate_retention(now);
    if (now >= may_warn_at_) report_losses();
}

void ArchiveWriter::estimate_retention(Instant now) {
    const double elapsed_s = std::chrono::duration<double>(now - std::exchange(estimated_at_, now)).count();
    recent_s_ += elapsed_s;
    const double bytes_per_s = recent_bytes_ / recent_s_;
    const double decay = std::exp(-elapsed_s / static_cast<double>(rate_window.count()));
    recent_bytes_ *= decay;
    recent_s_ *= decay;

    const seconds retention = folder_.retention(bytes_per_s), longest = folder_.retention(0);
    counts_.retention_s = retention.count();
    const bool is_news = 2 * retention < logged_retention_ || retention > 2 * logged_retention_ ||
                         (retention == longest) != (logged_retention_ == longest);
    if (!is_news || now < may_log_retention_at_) return;
    may_log_retention_at_ = now + rate_window;
    logged_retention_ = retention;
    if (retention == longest)
        return log_.inform("at the present rate, recordings last the " + duration_text(longest) +
                           " of --record-max-hours");
    log_.warn(
        fmt::format("at the present {:.2f} MB/s, recordings last about {}, not the {} of --record-max-hours: "
                    "{} {:.0f} MB",
                    bytes_per_s / (1 << 20), duration_text(retention), duration_text(longest),
                    folder_.is_bound_by_disk() ? "the disk has room for" : "--record-max-mb allows",
                    megabytes(folder_.capacity_bytes())));
}

void ArchiveWriter::report_losses() {
    const std::uint64_t overrun = counts_.chunks_overrun, unwritten = counts_.chunks_unwritten;
    if (overrun == overrun_reported_ && unwritten == unwritten_reported_) return;
    std::string line = "recordings have new gaps:";
    if (overrun > overrun_reported_)
        line +=
            fmt::format(" {} chunks were dropped because the disk is too slow.", overrun - overrun_reported_);
    if (unwritten > unwritten_reported_)
        line +=
            fmt::format(" {} chunks were not written ({}).", unwritten - unwritten_reported_, last_failure_);
    overrun_reported_ = overrun;
    unwritten_reported_ = unwritten;
    may_warn_at_ = steady_now() + warning_interval;
    log_.warn(line);
}

}  // namespace hantei
