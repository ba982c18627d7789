// Plays matches against a server on loopback, and prints what came of them as JSON.

#include <cstdio>
#include <fstream>
#include <iterator>

#include "base/os/clocks.hpp"
#include "protocol/session/key_file.hpp"
#include "shared/formats/game_file/game_file.hpp"
#include "tests/bench/load/load.hpp"
#include "tests/bench/load/loopback.hpp"

using namespace hantei;
using namespace hantei::bench;

namespace {

/// Long enough for the last fires to burn out.
constexpr std::chrono::seconds last_verdicts{3};

double milliseconds(Nanos span) {
    return std::chrono::duration<double, std::milli>(span).count();
}

void print(LoadCounts counts, Nanos late) {
    std::ranges::sort(counts.latencies);
    const auto latency_ms = [&](std::size_t percent) {
        if (counts.latencies.empty()) return 0.0;
        return milliseconds(counts.latencies[(counts.latencies.size() - 1) * percent / 100]);
    };
    std::string endings;
    for (const auto& [reason, count] : counts.endings) {
        endings += (endings.empty() ? "\"" : ", \"") + reason + "\": " + std::to_string(count);
    }
    const auto number = [](std::uint64_t count) { return static_cast<unsigned long long>(count); };
    std::printf(R"({"attacks": %llu, "verdicts": %llu, "spoilt": %llu, "contacts": %llu, "skipped": %llu, )"
                R"("shot_median_ms": %.3f, "shot_p99_ms": %.3f, "shot_longest_ms": %.3f, )"
                R"("hazard_longest_ms": %.3f, "late_ms": %.3f, "endings": {%s}})"
                "\n",
                number(counts.attacks), number(counts.verdicts), number(counts.spoilt),
                number(counts.contacts), number(counts.skipped), latency_ms(50), latency_ms(99),
                latency_ms(100), milliseconds(counts.longest_hazard_delay), milliseconds(late),
                endings.c_str());
}

template <typename T>
T or_throw(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message);
    return *std::move(result);
}

}  // namespace

int main(int count, char** values) try {
    const std::vector<std::string> words(values + 1, values + count);
    if (words.size() != 8) {
        throw std::runtime_error(
            "usage: play_load PORT KEY_FILE BAKED_GAME skirmish|crowd PLAYERS MATCHES FIRST_MATCH SECONDS");
    }
    const Address server = Address::loopback(Family::v4, static_cast<std::uint16_t>(std::stoul(words[0])));
    const KeyRing keys = or_throw(load_keys(words[1]));
    std::ifstream file(words[2], std::ios::binary);
    const std::vector<std::uint8_t> baked(std::istreambuf_iterator<char>(file), {});
    const Script script(std::stoul(words[4]),
                        words[3] == "crowd" ? Script::Scene::burning_crowd : Script::Scene::skirmish,
                        std::make_shared<const Game>(or_throw(decode_game(baked))));
    const Workload workload{script, std::stoul(words[5]), Deployment::hosted, std::stoull(words[6])};

    Loopback wires(workload.peers(), server);
    const Instant start = steady_now(), end = start + std::chrono::seconds(std::stoul(words[7]));
    Load load(workload, {server, keys.front(), unix_now_s()}, wires, start);
    const Nanos late = play(load, end);
    load.cease_fire();
    play(load, end + last_verdicts);
    print(load.take_counts(), late);
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
