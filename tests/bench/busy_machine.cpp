#include <cstdio>
#include <future>

#include "base/os/clocks.hpp"
#include "base/os/cpu_time.hpp"
#include "tests/bench/bench.hpp"

namespace hantei::bench {
namespace {

constexpr Millis spin_time{200};

/// Whether a thread that never sleeps is denied a tenth of its time.
bool is_starved() {
    const Instant end = steady_now() + spin_time;
    const Nanos before = cpu_time();
    while (steady_now() < end) {
    }
    return 10 * (cpu_time() - before) < 9 * spin_time;
}

}  // namespace

bool is_machine_busy() {
    auto other = std::async(std::launch::async, is_starved);
    return is_starved() || other.get();
}

void fail_unless_busy(Run& run, const std::string& failure) {
    run.is_busy = run.is_busy || is_machine_busy();
    if (!run.is_busy) return run.failures.push_back(failure);
    std::printf("    the machine is busy: %s\n", failure.c_str());
}

}  // namespace hantei::bench
