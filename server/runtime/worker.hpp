#pragma once

#include <future>

#include "base/os/udp_socket.hpp"
#include "server/core/shard.hpp"

namespace hantei {

/// What only the owner of the socket and the clock can measure.
struct WorkerCounts {
    /// From the arrival of the datagram that let a final verdict be given, until the system has the answer.
    TimeHistogram verdict_latency;
    /// How long after it was due the shard got to its timed work.
    TimeHistogram tick_lag;
    /// Datagrams that the system dropped on the way in, and refused on the way out.
    std::uint64_t overflows = 0, unsent = 0;
    /// Of its thread.
    Nanos cpu{};
};

/// One shard, with the socket, the clocks and the thread that run it. Any thread may call these.
class Worker {
public:
    /// What an errand has to work with, on the worker's thread.
    struct Turn {
        Shard& shard;
        const WorkerCounts& counts;
        Instant now;
        Send send;
    };

    /// As of its last turn, of which it takes at least 40 a second.
    struct Status {
        Instant turned_at;
        std::uint64_t matches = 0, matches_ended = 0;
        bool accepts_tokens = false, is_drained = false;
    };

    [[nodiscard]] static Result<std::unique_ptr<Worker>> start(UdpSocket socket,
                                                               const ShardSettings& settings,
                                                               Shard::Games games);
    /// Ends the matches, and tells their clients.
    ~Worker();

    [[nodiscard]] Status status() const;
    /// Errands run in order, between datagrams.
    void post(std::function<void(const Turn&)> errand);

    /// Nothing if the worker is stuck. The errand may still run after that, so it must own what it uses.
    template <typename Errand, typename Answer = std::invoke_result_t<Errand, const Turn&>>
    [[nodiscard]] std::optional<Answer> ask(Errand errand) {
        const auto promise = std::make_shared<std::promise<Answer>>();
        auto answer = promise->get_future();
        post([promise, errand](const Turn& turn) { promise->set_value(errand(turn)); });
        if (answer.wait_for(patience) != std::future_status::ready) return std::nullopt;
        return answer.get();
    }

    /// A worker that has taken no turn for this long is stuck.
    static constexpr std::chrono::seconds patience{2};

private:
    class Loop;

    explicit Worker(std::unique_ptr<Loop> loop);

    std::unique_ptr<Loop> loop_;
    std::thread thread_;
};

}  // namespace hantei
