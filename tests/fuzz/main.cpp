// Stands in for libFuzzer in an ordinary build, and plays the seeds.

#include "tests/fuzz/fuzz.hpp"

int main() {
    const auto seeds = hantei::fuzz::seeds();
    for (const auto& seed : seeds) {
        hantei::fuzz::run(seed);
    }
    return seeds.empty() ? 1 : 0;
}
