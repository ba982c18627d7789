#include "server/runtime/supervisor.hpp"

#include <spdlog/spdlog.h>
#include <unistd.h>

#include "server/runtime/heap.hpp"
#include "server/runtime/service.hpp"

namespace hantei {
namespace {

/// Returns the signal's number, or -1 if none came in time.
int next_signal(const sigset_t& signals, Millis timeout) {
    const timespec wait{0, Nanos(timeout).count()};
    return sigtimedwait(&signals, nullptr, &wait);
}

/// `timeout` and the like signal both the process and its group. That is one request, not two.
void discard_repeated_sigterm() {
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, SIGTERM);
    next_signal(only, Millis(20));
}

void announce(const Service& service, const std::optional<Address>& admin) {
    std::string lines;
    for (const Address& address : service.bound()) {
        lines += fmt::format("listening on {}\n", to_string(address));
    }
    if (admin) lines += fmt::format("admin on {}\n", to_string(*admin));
    if (admin && service.settings().is_dev)
        lines +=
            fmt::format("tokens at http://{0}/dev/token/host, and for player 1 at http://{0}/dev/token/1\n",
                        to_string(*admin));
    // Not through stdio, where a blocked write holds a lock that `exit` needs.
    std::thread([lines] { std::ignore = ::write(STDOUT_FILENO, lines.data(), lines.size()); }).detach();
}

}  // namespace

sigset_t block_signals() {
    // A closed log pipe must not kill the server.
    std::signal(SIGPIPE, SIG_IGN);
    // Reaching the file size limit must only fail the write of a recording.
    std::signal(SIGXFSZ, SIG_IGN);
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        sigaddset(&signals, signal);
    }
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    return signals;
}

void supervise(Service& service, const std::optional<Address>& admin, const sigset_t& signals) {
    bool has_announced = false, has_had_sigterm = false;
    std::uint64_t matches_ended = 0;
    while (service.poll()) {
        const Worker::Status status = service.status();
        if (std::exchange(matches_ended, status.matches_ended) != status.matches_ended) release_free_pages();
        if (!has_announced && status.accepts_tokens) {
            announce(service, admin);
            has_announced = true;
        }
        const int signal = next_signal(signals, Millis(50));
        if (signal == SIGINT || (signal == SIGTERM && has_had_sigterm)) {
            return spdlog::info("{} ends {} matches", signal == SIGINT ? "SIGINT" : "a second SIGTERM",
                                service.status().matches);
        }
        if (signal == SIGTERM) {
            has_had_sigterm = true;
            discard_repeated_sigterm();
            service.drain(service.settings().drain_deadline);
        }
        if (signal == SIGHUP) service.request_reload();
    }
}

void exit_soon(int status) {
    std::thread([status] {
        std::this_thread::sleep_for(std::chrono::seconds(2));
        std::_Exit(status);
    }).detach();
}

}  // namespace hantei
