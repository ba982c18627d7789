// hantei-golden GAME VERDICTS_PER_KIND [--every-target]: prints the hash of the golden match. With the flag
// it plays once with each instruction set that this CPU has, and fails unless all agree.

// clang-format off
#include "shared/history/highway_options.hpp"
#include <hwy/targets.h>
// clang-format on

#include <cinttypes>
#include <cstdio>
#include <stdexcept>
#include <string>

#include "tests/system/golden/golden_match.hpp"

namespace hantei::golden {
namespace {

void describe(const Summary& summary) {
    for (std::size_t kind = 0; kind < kind_names.size(); ++kind) {
        const auto& counts = summary.verdicts[kind];
        std::fprintf(stderr,
                     "%-10s %6" PRIu64 " pending %6" PRIu64 " hit %6" PRIu64 " miss %6" PRIu64
                     " blocked %6" PRIu64 " refused\n",
                     kind_names[kind], counts[0], counts[1], counts[2], counts[3], counts[4]);
    }
    std::fprintf(stderr,
                 "%" PRIu64 " launches, %" PRIu64 " piercings, %" PRIu64 " bounces, %" PRIu64 " rests\n",
                 summary.launches, summary.piercings, summary.bounces, summary.rests);
    std::fprintf(stderr,
                 "%" PRIu64 " contacts; %" PRIu64 " bodies drawn from %" PRIu64
                 " bytes of snapshots and summaries\n",
                 summary.contacts, summary.drawn_bodies, summary.coded_bytes);
    std::fprintf(stderr, "the launches and verdicts alone give %016" PRIx64 "\n", summary.verdict_hash);
}

int run(const char* game, std::uint64_t verdicts_per_kind, bool on_every_target) {
    fix_system_randomness();
    const Summary summary = play(game, verdicts_per_kind);
    describe(summary);
    if (summary.launches == 0 || summary.piercings == 0 || summary.bounces == 0 || summary.rests == 0)
        throw std::runtime_error("the match is too short to cover all of those; ask for more verdicts");
    if (on_every_target) {
        for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
            hwy::SetSupportedTargetsForTest(target);
            const std::uint64_t hash = play(game, verdicts_per_kind).hash;
            std::fprintf(stderr, "%-10s %016" PRIx64 "\n", hwy::TargetName(target), hash);
            if (hash != summary.hash) throw std::runtime_error("this target gives another hash");
        }
    }
    std::printf("%016" PRIx64 "\n", summary.hash);
    return 0;
}

}  // namespace
}  // namespace hantei::golden

int main(int argc, char** argv) {
    const bool on_every_target = argc == 4 && std::string(argv[3]) == "--every-target";
    if (argc != 3 && !on_every_target) {
        std::fputs("usage: hantei-golden GAME VERDICTS_PER_KIND [--every-target]\n", stderr);
        return 2;
    }
    try {
        return hantei::golden::run(argv[1], std::stoull(argv[2]), on_every_target);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "hantei-golden: %s\n", error.what());
        return 1;
    }
}
