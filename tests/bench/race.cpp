#include <algorithm>
#include <ctime>

#include "tests/bench/bench.hpp"

namespace hantei::bench {
namespace {

double thread_cpu_ns() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

}  // namespace

std::vector<double> race(const std::vector<std::function<void()>>& contenders, int rounds,
                         std::size_t operations) {
    std::vector<std::vector<double>> times(contenders.size());
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t i = 0; i < contenders.size(); ++i) {
            const double start = thread_cpu_ns();
            contenders[i]();
            times[i].push_back((thread_cpu_ns() - start) / static_cast<double>(operations));
        }
    }
    std::vector<double> medians;
    for (std::vector<double>& each : times) {
        std::sort(each.begin(), each.end());
        medians.push_back(each[each.size() / 2]);
    }
    return medians;
}

}  // namespace hantei::bench
