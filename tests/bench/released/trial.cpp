// Loads the server beside this program with matches of 10 rifles, and prints the share of a core that it
// took.

#include "tests/bench/load/trial.hpp"

#include <cstdio>

using namespace hantei;

int main(int count, char** values) try {
    if (count != 3) throw std::runtime_error("usage: hantei-trial hosted|sidecar MATCHES");
    const bench::Script script(10);
    const Deployment deployment =
        std::string(values[1]) == "sidecar" ? Deployment::sidecar : Deployment::hosted;
    const bench::Trial trial = bench::try_server({script, std::stoul(values[2]), deployment}, Millis(3000));
    std::printf(R"({"cost": %.4f, "datagrams_per_s": %.0f, "sound": %s})"
                "\n",
                trial.cores, trial.datagrams_per_s, trial.is_held() ? "true" : "false");
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
