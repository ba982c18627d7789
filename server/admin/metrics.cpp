#include "server/admin/metrics.hpp"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>
#include <unistd.h>

#include <ctime>
#include <fstream>

#include "server/runtime/log.hpp"

namespace hantei {
namespace {

using prometheus::ClientMetric;
using prometheus::MetricType;
using Labels = std::vector<ClientMetric::Label>;

struct ShardCopy {
    ShardCounts shard;
    WorkerCounts worker;
    std::size_t sessions = 0, matches = 0;
    std::vector<std::pair<std::string_view, std::uint64_t>> drops;
};

ShardCopy copy_of(const Worker::Context& context) {
    ShardCopy copy{context.shard.counts(), context.counts, context.shard.session_count(),
                   context.shard.match_count()};
    context.shard.for_each_drop(
        [&](std::string_view reason, std::uint64_t count) { copy.drops.emplace_back(reason, count); });
    return copy;
}

class Page {
public:
    explicit Page(std::vector<ShardCopy> shards) : shards_(std::move(shards)) {}

    [[nodiscard]] const std::vector<ShardCopy>& shards() const { return shards_; }

    template <typename Read, typename Value = std::invoke_result_t<Read, const ShardCopy&>>
    [[nodiscard]] Value sum(Read read) const {
        Value total{};
        for (const ShardCopy& shard : shards_) {
            total += read(shard);
        }
        return total;
    }

    /// Each begins a metric family, to which `add` then adds series.
    Page& counter(const char* name, const char* help) { return begin(name, help, MetricType::Counter); }
    Page& gauge(const char* name, const char* help) { return begin(name, help, MetricType::Gauge); }

    template <typename Number>
    Page& add(Number value, Labels labels = {}) {
        ClientMetric& metric = families_.back().metric.emplace_back();
        metric.label = std::move(labels);
        metric.counter.value = metric.gauge.value = static_cast<double>(value);
        return *this;
    }

    template <typename Read>
    Page& add_sum(Read read, Labels labels = {}) {
        return add(sum(read), std::move(labels));
    }

    template <typename Read>
    void add_each_shard(Read read) {
        for (std::size_t i = 0; i < shards_.size(); ++i) {
            add(read(shards_[i]), {{"shard", std::to_string(i)}});
        }
    }

    template <typename Read>
    void histogram(const char* name, const char* help, Read read) {
        const TimeHistogram all = sum(read);
        ClientMetric::Histogram& out =
            begin(name, help, MetricType::Histogram).add(0).families_.back().metric.back().histogram;
        out.sample_sum = all.sum_s;
        for (std::size_t i = 0; i < all.counts.size(); ++i) {
            out.sample_count += all.counts[i];
            const bool is_last = i == TimeHistogram::bounds_us.size();
            out.bucket.push_back(
                {out.sample_count,
                 is_last ? HUGE_VAL : static_cast<double>(TimeHistogram::bounds_us[i]) / 1e6});
        }
    }

    [[nodiscard]] std::string text() const {
        const prometheus::TextSerializer serializer;
        return static_cast<const prometheus::Serializer&>(serializer).Serialize(families_);
    }

private:
    Page& begin(const char* name, const char* help, MetricType type) {
        families_.push_back({name, help, type});
        return *this;
    }

    std::vector<ShardCopy> shards_;
    std::vector<prometheus::MetricFamily> families_;
};

/// The named reasons from `first` up to `end`.
std::vector<Reason> reasons_between(Reason first, std::size_t end) {
    std::vector<Reason> reasons;
    for (auto reason = static_cast<std::size_t>(first); reason < end; ++reason) {
        if (name(static_cast<Reason>(reason)) != std::string_view("unknown"))
            reasons.push_back(static_cast<Reason>(reason));
    }
    return reasons;
}

/// Every series is exported from the start, at zero, so that its first event shows as an increase.
void add_verdicts(Page& page) {
    page.counter("hantei_verdicts_total", "Final verdicts.");
    for (const Outcome outcome : {Outcome::hit, Outcome::miss, Outcome::blocked, Outcome::refused}) {
        for (const Reason reason :
             reasons_between(Reason::none, static_cast<std::size_t>(Reason::pose_in_past))) {
            const bool is_usual =
                reason == Reason::none
                    ? outcome <= Outcome::miss
                    : outcome == (reason < Reason::old_epoch ? Outcome::blocked : Outcome::refused);
            const std::uint64_t count = page.sum([&](const ShardCopy& c) {
                return c.shard.endings[static_cast<std::size_t>(outcome)][static_cast<std::size_t>(reason)];
            });
            if (is_usual || count > 0)
                page.add(count, {{"outcome", name(outcome)}, {"reason", name(reason)}});
        }
    }
    page.counter("hantei_stopped_shots_total",
                 "Hitscan shots that a wall or a box stopped, by what they passed.");
    for (std::size_t shot = 0; shot < stopped_shot_count; ++shot) {
        page.add_sum([&](const ShardCopy& c) { return c.shard.stopped_shots[shot]; },
                     {{"finding", name(static_cast<StoppedShot>(shot))}});
    }
    page.counter("hantei_poses_refused_total", "Poses refused in standalone matches.");
    std::vector<Reason> of_poses = reasons_between(Reason::pose_in_past, reason_limit);
    of_poses.push_back(Reason::not_owner);
    for (const Reason reason : of_poses) {
        page.add_sum(
            [&](const ShardCopy& c) { return c.shard.poses_refused[static_cast<std::size_t>(reason)]; },
            {{"reason", name(reason)}});
    }
    page.counter("hantei_clamped_total", "Final verdicts whose rewind was cut short.")
        .add_sum([](const ShardCopy& c) { return c.shard.verdicts.clamped; });
    page.counter("hantei_disputed_total", "Final verdicts that differ from their attack's claim.")
        .add_sum([](const ShardCopy& c) { return c.shard.verdicts.disputed; });
}

void add_times(Page& page) {
    page.histogram("hantei_rewind_seconds", "How far back each attack asked to be judged.",
                   [](const ShardCopy& c) { return c.shard.attack_times.rewind; });
    page.histogram("hantei_rtt_seconds", "The round trip of each attack's player.",
                   [](const ShardCopy& c) { return c.shard.attack_times.round_trip; });
    page.histogram("hantei_verdict_latency_seconds",
                   "From the arrival of the datagram that decides an attack until its verdict is sent.",
                   [](const ShardCopy& c) { return c.worker.verdict_latency; });
    page.histogram("hantei_tick_lag_seconds", "How late the shards do their timed work.",
                   [](const ShardCopy& c) { return c.worker.tick_lag; });
}

void add_traffic(Page& page) {
    page.counter("hantei_datagrams_total", "Datagrams read and written.")
        .add_sum([](const ShardCopy& c) { return c.shard.datagrams_in; }, {{"direction", "in"}})
        .add_sum([](const ShardCopy& c) { return c.shard.datagrams_out; }, {{"direction", "out"}});

    std::map<std::string_view, std::uint64_t> drops;
    for (const ShardCopy& shard : page.shards()) {
        for (const auto& [reason, count] : shard.drops) {
            drops[reason] += count;
        }
        drops["socket_overflow"] += shard.worker.overflows;
        drops["send_refused"] += shard.worker.unsent;
    }
    page.counter("hantei_drops_total", "Datagrams dropped.");
    for (const auto& [reason, count] : drops) {
        page.add(count, {{"reason", std::string(reason)}});
    }

    page.counter("hantei_turned_away_total", "Genuine tokens that got no place in a match.");
    for (const DisconnectReason why :
         {DisconnectReason::bad_grant, DisconnectReason::unknown_game, DisconnectReason::wrong_game,
          DisconnectReason::wrong_deployment, DisconnectReason::server_full, DisconnectReason::match_full,
          DisconnectReason::entities_taken, DisconnectReason::match_ended, DisconnectReason::server_stopping,
          DisconnectReason::out_of_memory}) {
        page.add_sum([&](const ShardCopy& c) { return c.shard.turned_away[static_cast<std::size_t>(why)]; },
                     {{"reason", name(why)}});
    }

    page.counter("hantei_disconnects_total", "Sessions of a match's members that the server ended.");
    for (const DisconnectReason why :
         {DisconnectReason::wrong_game, DisconnectReason::wrong_protocol, DisconnectReason::superseded,
          DisconnectReason::fell_behind, DisconnectReason::match_ended, DisconnectReason::server_stopping,
          DisconnectReason::out_of_memory}) {
        page.add_sum([&](const ShardCopy& c) { return c.shard.disconnected[static_cast<std::size_t>(why)]; },
                     {{"reason", name(why)}});
    }
    page.add_sum([](const ShardCopy& c) { return c.shard.timed_out; }, {{"reason", "timed_out"}});
    page.counter("hantei_verdicts_skipped_total", "Verdicts that peers were denied, once for each peer.")
        .add_sum([](const ShardCopy& c) { return c.shard.verdicts_skipped; });
    page.counter("hantei_bodies_withheld_total",
                 "Bodies that snapshots left out, once for each player and snapshot.");
    page.add_sum([](const ShardCopy& c) { return c.shard.withheld.irrelevant; }, {{"reason", "irrelevant"}});
    page.add_sum([](const ShardCopy& c) { return c.shard.withheld.over_budget; },
                 {{"reason", "over_budget"}});
}

void add_load(Page& page, const Service& service) {
    const ShardSettings& limits = service.settings().shard;
    page.gauge("hantei_sessions", "Connections.").add_each_shard([](const ShardCopy& c) {
        return c.sessions;
    });
    page.gauge("hantei_sessions_limit", "The most connections that a shard holds.")
        .add_each_shard([&](const ShardCopy&) { return limits.sessions.max_sessions; });
    page.gauge("hantei_matches", "Matches under way.").add_each_shard([](const ShardCopy& c) {
        return c.matches;
    });
    page.gauge("hantei_matches_limit", "The most matches that a shard holds.")
        .add_each_shard([&](const ShardCopy&) { return limits.max_matches; });
    page.counter("hantei_slices_deferred_total", "Time slices that a busy match had to wait for.")
        .add_each_shard([](const ShardCopy& c) { return c.shard.slices_deferred; });
    page.counter("hantei_shard_cpu_seconds_total", "CPU time of a shard's thread.")
        .add_each_shard(
            [](const ShardCopy& c) { return std::chrono::duration<double>(c.worker.cpu).count(); });
}

void add_service(Page& page, const Service& service) {
    page.gauge("hantei_build_info", "Always 1.").add(1, {{"version", HANTEI_VERSION}});
    page.gauge("hantei_draining", "1 once the server begins no more matches.").add(service.is_draining());
    page.counter("hantei_reload_failures_total", "Reloads that changed nothing.")
        .add(service.failed_reloads());
    page.counter("hantei_log_lines_dropped_total", "Lines lost because standard error was not read.")
        .add(Log::dropped_lines());
}

void add_recordings(Page& page, const Service& service) {
    const ArchiveCounts none;
    const ArchiveCounts& archive = service.archive() != nullptr ? service.archive()->counts() : none;
    page.counter("hantei_recorded_bytes_total", "Written to recordings.").add(archive.bytes_written.load());
    page.counter("hantei_recording_chunks_lost_total", "Chunks that a slow or full disk did not get.")
        .add(archive.chunks_overrun + archive.chunks_unwritten);
    page.counter("hantei_matches_unrecorded_total",
                 "Matches that found no file descriptor for their recording.")
        .add(archive.matches_unrecorded.load());
    page.counter("hantei_recordings_deleted_total", "Files deleted from the folder of recordings.");
    for (std::size_t i = 0; i < delete_reason_names.size(); ++i) {
        page.add(archive.files_deleted[i].load(), {{"reason", delete_reason_names[i]}});
    }
    // A server that records nothing has no retention, rather than one of zero that would set off an alert.
    if (service.archive() == nullptr) return;
    page.gauge("hantei_recordings_bytes", "What the folder of recordings holds.")
        .add(archive.used_bytes.load());
    page.gauge("hantei_recordings_limit_bytes",
               "The lesser of --record-max-mb and what the disk has room for.")
        .add(archive.capacity_bytes.load());
    page.gauge("hantei_recording_retention_seconds", "How long a recording is kept, at the present rate.")
        .add(archive.retention_s.load());
}

void add_process(Page& page) {
    page.counter("process_cpu_seconds_total", "CPU time, user and system.")
        .add(static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
    long pages = 0, resident_pages = 0;
    if (std::ifstream("/proc/self/statm") >> pages >> resident_pages)
        page.gauge("process_resident_memory_bytes", "Resident memory.")
            .add(resident_pages * sysconf(_SC_PAGESIZE));
    page.gauge("process_max_fds", "The limit of open descriptors.").add(sysconf(_SC_OPEN_MAX));
    std::error_code error;
    const std::filesystem::directory_iterator descriptors("/proc/self/fd", error);
    if (!error)
        page.gauge("process_open_fds", "Open descriptors.")
            .add(std::distance(begin(descriptors), end(descriptors)));
}

}  // namespace

std::optional<std::string> scrape(const Service& service) {
    std::vector<ShardCopy> shards;
    for (const auto& worker : service.workers()) {
        auto copy = worker->ask(copy_of);
        if (!copy) return std::nullopt;
        shards.push_back(*std::move(copy));
    }
    Page page(std::move(shards));
    add_verdicts(page);
    add_times(page);
    add_traffic(page);
    add_load(page, service);
    add_service(page, service);
    add_recordings(page, service);
    add_process(page);
    return page.text();
}

}  // namespace hantei
