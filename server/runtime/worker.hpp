#pragma once

#include <future>

#include "base/os/udp_socket.hpp"
#include "server/core/shard.hpp"

namespace hantei {

/// Metrics that need the socket or a real clock, and so cannot be the shard's own.
struct WorkerCounts {
    /// The time from the arrival of the datagram that led to a final verdict, until the verdict is sent.
    TimeHistogram verdict_latency;
    /// How late the shard's timed work ran.
    TimeHistogram tick_lag;
    /// Datagrams that the kernel dropped from a full receive buffer, and those that it refused to send.
    std::uint64_t overflows = 0, unsent = 0;
    /// CPU time of the worker's thread.
    Nanos cpu{};
};

/// One shard, with the socket and the event loop thread that run it. All methods are thread-safe.
class Worker {
public:
    /// What a posted task is given, on the worker's thread.
    struct Context {
        Shard& shard;
        const WorkerCounts& counts;
        Instant now;
        Send send;
    };

    /// Published by the event loop at each update, at least 40 times a second.
    struct Status {
        Instant heartbeat_at;
        std::uint64_t matches = 0, matches_ended = 0;
        bool accepts_tokens = false, is_drained = false;
    };

    [[nodiscard]] static Result<std::unique_ptr<Worker>> start(UdpSocket socket,
                                                               const ShardSettings& settings,
                                                               Shard::Games games);
    /// Ends the matches, and tells their clients.
    ~Worker();

    [[nodiscard]] Status status() const;
    /// Queues a task for the worker's thread. Tasks run in order, between datagrams.
    void post(std::function<void(const Context&)> task);

    /// Posts a task and waits for its result, or returns nothing if the worker is stuck. The task may still
    /// run after that, so it must own what it uses.
    template <typename Function, typename Answer = std::invoke_result_t<Function, const Context&>>
    [[nodiscard]] std::optional<Answer> ask(Function task) {
        const auto promise = std::make_shared<std::promise<Answer>>();
        auto answer = promise->get_future();
        post([promise, task](const Context& context) { promise->set_value(task(context)); });
        if (answer.wait_for(stuck_after) != std::future_status::ready) return std::nullopt;
        return answer.get();
    }

    /// A worker whose event loop has not run for this long is stuck.
    static constexpr std::chrono::seconds stuck_after{2};

private:
    class Loop;

    explicit Worker(std::unique_ptr<Loop> loop);

    std::unique_ptr<Loop> loop_;
    std::thread thread_;
};

}  // namespace hantei
