#include "server/runtime/worker.hpp"

#include <asio/io_context.hpp>
#include <asio/posix/stream_descriptor.hpp>
#include <asio/post.hpp>
#include <asio/steady_timer.hpp>

#include "base/os/batch.hpp"
#include "base/os/clocks.hpp"
#include "base/os/cpu_time.hpp"
#include "base/os/read_moderation.hpp"
#include "server/runtime/shard_log.hpp"

namespace hantei {
namespace {

/// Reading yields to timers and posted tasks after this many batches, even in a flood.
constexpr int max_batches_per_wakeup = 8;
/// Deadlines this close together share one wake-up.
constexpr Millis timer_slack{1};
constexpr std::chrono::seconds summary_interval{10};

}  // namespace

class Worker::Loop {
public:
    explicit Loop(UdpSocket socket) : socket_(std::move(socket)) {
        readiness_.assign(static_cast<int>(socket_.native_handle()));
    }
    ~Loop() { readiness_.release(); }

    Result<void> open(ShardSettings settings, Shard::Games games) {
        settings.stopwatch = steady_now;
        auto shard = Shard::create(settings, std::move(games), Random::from_system(),
                                   [this](const ShardEvent& event) { log_.event(event, steady_now()); });
        if (!shard) return shard.error();
        shard_ = *std::move(shard);
        return {};
    }

    void run() {
        await_datagrams();
        update();
        io_.run();
        shard_->shut_down(steady_now(), *this);
        writer_.flush();
        log_.summarise(*shard_);
    }

    void stop() { io_.stop(); }

    void post(std::function<void(const Context&)> task) {
        asio::post(io_, [this, task = std::move(task)] {
            counts_.overflows = reader_.overflows();
            counts_.unsent = writer_.refused();
            counts_.cpu = cpu_time();
            WorkerCounts counts = counts_;
            counts.verdict_latency += shard_->counts().deferred_verdict_latency;
            task({*shard_, counts, steady_now(), *this});
            update();
        });
    }

    [[nodiscard]] Status status() const {
        return {heartbeat_at_, matches_, matches_ended_, accepts_tokens_, is_drained_};
    }

    /// Makes the loop usable as the shard's `Send` callback.
    void operator()(const Address& to, Bytes datagram) { writer_.send(to, datagram); }

private:
    void await_datagrams() {
        readiness_.async_wait(asio::posix::descriptor_base::wait_read, [this](const asio::error_code& error) {
            if (error) return;
            const Instant began = steady_now();
            const std::uint64_t before = shard_->counts().datagrams_in;
            const bool is_emptied = read_batches();
            if (!is_continuing_) update();
            const Instant next_read = moderation_.after_read(began, shard_->counts().datagrams_in - before);
            // A wait on the socket would wake the thread for each datagram, and so would Asio's timers.
            if (is_emptied && !is_continuing_ && next_read > began)
                std::this_thread::sleep_for(next_read - steady_now());
            await_datagrams();
        });
    }

    bool read_batch() {
        const Instant now = steady_now();
        const std::uint64_t unix_s = unix_now_s();
        const std::uint64_t& ruled = shard_->counts().verdicts.attacks;
        FixedVector<Instant, 64> arrivals;
        const bool has_more = reader_.read([&](const Address& from, Bytes datagram, Nanos waited) {
            std::uint64_t before = ruled;
            shard_->receive(from, datagram, now, unix_s, *this);
            while (before++ < ruled && arrivals.push_back(now - waited)) {
            }
        });
        if (arrivals.empty()) return has_more;
        writer_.flush();
        const Instant sent = steady_now();
        for (const Instant arrival : arrivals) {
            counts_.verdict_latency.add(sent - arrival);
        }
        return has_more;
    }

    /// Does the timed work that is due, sends, and sets the timer.
    void update() {
        const Instant now = steady_now();
        const std::uint64_t unix_s = unix_now_s();
        if (now >= due_at_ && !is_behind_) counts_.tick_lag.add(now - due_at_);
        due_at_ = std::max(shard_->update(now, unix_s, *this), now);
        writer_.flush();
        publish(now, unix_s);
        if (now >= summary_at_) {
            summary_at_ = now + summary_interval;
            log_.summarise(*shard_);
        }

        is_behind_ = shard_->is_behind();
        if (is_behind_) return continue_soon();
        const Instant wake_at = std::max(due_at_, now + timer_slack);
        if (timer_at_ > now && timer_at_ <= wake_at + timer_slack) return;
        timer_at_ = wake_at;
        timer_.expires_after(wake_at - now);
        timer_.async_wait([this](const asio::error_code& error) {
            if (!error) update();
        });
    }

    /// Updates again as soon as the socket has been read and the posted tasks have run.
    void continue_soon() {
        if (std::exchange(is_continuing_, true)) return;
        asio::post(io_, [this] {
            is_continuing_ = false;
            read_batches();
            update();
        });
    }

    /// Returns whether that emptied the socket.
    bool read_batches() {
        for (int batch = 0; batch < max_batches_per_wakeup; ++batch) {
            if (!read_batch()) return true;
        }
        return false;
    }

    void publish(Instant now, std::uint64_t unix_s) {
        constexpr auto order = std::memory_order_relaxed;
        heartbeat_at_.store(now, order);
        matches_.store(shard_->match_count(), order);
        matches_ended_.store(shard_->counts().matches_ended, order);
        accepts_tokens_.store(shard_->ready(unix_s), order);
        is_drained_.store(shard_->is_drained(), order);
    }

    UdpSocket socket_;
    BatchReader reader_{socket_};
    BatchWriter writer_{socket_};
    ReadModeration moderation_;
    ShardLog log_;
    std::unique_ptr<Shard> shard_;
    WorkerCounts counts_;

    asio::io_context io_{1};
    asio::posix::stream_descriptor readiness_{io_};
    asio::steady_timer timer_{io_};
    Instant due_at_ = Instant::max();
    Instant timer_at_;
    Instant summary_at_;
    /// A match had work left at the last update, and another update has been posted.
    bool is_behind_ = false, is_continuing_ = false;

    std::atomic<Instant> heartbeat_at_{steady_now()};
    std::atomic<std::uint64_t> matches_ = 0, matches_ended_ = 0;
    std::atomic<bool> accepts_tokens_ = false, is_drained_ = false;
};

Result<std::unique_ptr<Worker>> Worker::start(UdpSocket socket, const ShardSettings& settings,
                                              Shard::Games games) {
    auto loop = std::make_unique<Loop>(std::move(socket));
    if (const auto opened = loop->open(settings, std::move(games)); !opened) return opened.error();
    return std::unique_ptr<Worker>(new Worker(std::move(loop)));
}

Worker::Worker(std::unique_ptr<Loop> loop) : loop_(std::move(loop)), thread_([this] { loop_->run(); }) {}

Worker::~Worker() {
    loop_->stop();
    thread_.join();
}

Worker::Status Worker::status() const {
    return loop_->status();
}

void Worker::post(std::function<void(const Context&)> task) {
    loop_->post(std::move(task));
}

}  // namespace hantei
