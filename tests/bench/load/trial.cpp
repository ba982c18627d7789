#include "tests/bench/load/trial.hpp"

#include <pthread.h>
#include <sched.h>

#include <thread>

#include "base/os/clocks.hpp"
#include "base/os/cpu_time.hpp"
#include "client-sim/net/server_process.hpp"
#include "shared/formats/game_file/game_file.hpp"
#include "tests/bench/load/bare_servers.hpp"
#include "tests/bench/load/loopback.hpp"
#include "tests/bench/load/mime.hpp"
#include "tests/bench/load/virtual_server.hpp"

namespace hantei::bench {
namespace {

/// A bare server has only its caches to fill.
constexpr Millis bare_warm_up{200};
constexpr Millis max_late{20};

double seconds(Nanos span) {
    return std::chrono::duration<double>(span).count();
}

/// Keeps a load and its server on a CPU each. Left alone, the kernel often wakes the server where the load
/// runs.
class Cpus {
public:
    Cpus() { sched_getaffinity(0, sizeof allowed_, &allowed_); }
    Cpus(const Cpus&) = delete;
    Cpus& operator=(const Cpus&) = delete;
    ~Cpus() { sched_setaffinity(0, sizeof allowed_, &allowed_); }

    /// What `start` starts stays on the last CPU. This thread then goes to the first.
    template <typename Start>
    auto apart(Start start) const {
        move_to(CPU_SETSIZE - 1, -1);
        auto started = start();
        move_to(0, 1);
        return started;
    }

private:
    void move_to(int cpu, int step) const {
        while (!CPU_ISSET(cpu, &allowed_)) {
            cpu += step;
        }
        cpu_set_t one{};
        CPU_SET(cpu, &one);
        sched_setaffinity(0, sizeof one, &one);
    }

    cpu_set_t allowed_{};
};

/// Plays from now until `until`.
Trial measure(Senders& senders, const Loopback& wires, Instant until, FunctionRef<double()> cpu_s) {
    const Instant start = steady_now();
    const double cpu_before = cpu_s();
    const std::uint64_t datagrams_before = wires.datagrams();
    Trial trial;
    trial.late = play(senders, until);
    const double elapsed = seconds(steady_now() - start);
    trial.cores = (cpu_s() - cpu_before) / elapsed;
    trial.datagrams_per_s = static_cast<double>(wires.datagrams() - datagrams_before) / elapsed;
    return trial;
}

Trial try_bare(const Transcript& transcript,
               FunctionRef<void(const UdpSocket&, const Loopback&, const std::atomic<bool>&)> serve) {
    const UdpSocket socket = loopback_socket();
    const Address address = *socket.local_address();
    Loopback wires(transcript.peers, address);
    std::atomic<bool> stop = false;
    const Cpus cpus;
    std::thread server = cpus.apart([&] { return std::thread([&] { serve(socket, wires, stop); }); });
    clockid_t clock{};
    pthread_getcpuclockid(server.native_handle(), &clock);

    const Instant start = steady_now();
    Mime mime(transcript, wires, start);
    play(mime, start + bare_warm_up);
    const auto warming = static_cast<std::ptrdiff_t>(mime.latencies().size());
    Trial trial = measure(mime, wires, start + transcript.exchanges.back().at,
                          [&] { return seconds(cpu_time(clock)); });
    trial.counts.latencies.assign(mime.latencies().begin() + warming, mime.latencies().end());

    stop = true;
    static_cast<void>(socket.send_to(address, Blanks().seal(0, 0)));
    server.join();
    return trial;
}

}  // namespace

bool Trial::is_held() const {
    // Verdicts are read in the next frame, so those of the first few shots stand in for those of the last.
    const auto attacks = static_cast<double>(counts.attacks);
    return late < max_late && attacks > 0 && static_cast<double>(counts.verdicts) > 0.99 * attacks &&
           static_cast<double>(counts.spoilt) <= 0.001 * attacks;
}

double Trial::latency_us(double quantile) const {
    std::vector<Nanos> all = counts.latencies;
    if (all.empty()) return 0;
    const auto at = all.begin() + static_cast<std::ptrdiff_t>(quantile * static_cast<double>(all.size() - 1));
    std::nth_element(all.begin(), at, all.end());
    return 1e6 * seconds(*at);
}

Trial try_server(const Workload& workload, Nanos span) {
    Random random = Random::from_system();
    const Key key = random_key(random);
    const Cpus cpus;
    const auto started = cpus.apart([&] {
        return sim::ServerProcess::start({}, Address::loopback(Family::v4, 0), key,
                                         encode_game(*workload.script.game()));
    });
    if (!started) throw std::runtime_error(started.error().message);
    const sim::ServerProcess& server = **started;
    const double idle_mb = server.usage().rss_mb;

    Loopback wires(workload.peers(), server.address());
    Load load(workload, {server.address(), key, unix_now_s()}, wires, steady_now());
    play(load, load.next_due() + warm_up);
    static_cast<void>(load.take_counts());
    Trial trial = measure(load, wires, load.next_due() + span, [&] { return server.usage().cpu_s; });
    trial.counts = load.take_counts();
    trial.added_kb = 1024 * (server.usage().rss_mb - idle_mb);
    return trial;
}

Trial try_floor(const Transcript& transcript, bool is_moderated) {
    return try_bare(transcript, [&](const UdpSocket& socket, const Loopback& wires, const auto& stop) {
        serve_floor(socket, transcript, wires.addresses(), is_moderated, stop);
    });
}

Trial try_echo(const Transcript& transcript) {
    return try_bare(transcript, [](const UdpSocket& socket, const Loopback&, const auto& stop) {
        serve_echo(socket, stop);
    });
}

Transcript transcribe(const Workload& workload, Nanos span) {
    VirtualServer server(workload);
    server.run(warm_up);
    return server.transcribe(bare_warm_up + span);
}

}  // namespace hantei::bench
