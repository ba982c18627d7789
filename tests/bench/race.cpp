#include "base/os/cpu_time.hpp"
#include "tests/bench/bench.hpp"

namespace hantei::bench {

std::vector<double> race(const std::vector<std::function<void()>>& contenders, int rounds,
                         std::size_t operations) {
    std::vector<std::vector<double>> times(contenders.size());
    for (int round = 0; round < rounds; ++round) {
        for (std::size_t i = 0; i < contenders.size(); ++i) {
            const Nanos start = cpu_time();
            contenders[i]();
            times[i].push_back(static_cast<double>((cpu_time() - start).count()) /
                               static_cast<double>(operations));
        }
    }
    std::vector<double> medians;
    medians.reserve(times.size());
    for (const std::vector<double>& each : times) {
        medians.push_back(median(each));
    }
    return medians;
}

}  // namespace hantei::bench
