#include "shared/net/verdict_log.hpp"

#include "tests/support/catch.hpp"

using namespace hantei;

TEST_CASE("the verdict log keeps what it is given, and drops the oldest when either limit is reached") {
    const std::size_t contacts = GENERATE(0, 1, 12);
    const auto verdict_of = [&](std::uint64_t index) {
        Verdict verdict{{.number = index + 1}, {}};
        for (std::size_t i = 0; i < contacts; ++i) {
            verdict.contacts.push_back({{.delay = static_cast<std::uint32_t>(index * 16 + i)}});
        }
        return verdict;
    };
    VerdictLog log;
    for (std::uint64_t index = 0; index < 20'000; ++index) {
        log.push(verdict_of(index));
    }
    CHECK(log.end() - log.begin() ==
          (contacts == 12 ? VerdictLog::max_contacts / 12 : VerdictLog::max_verdicts));
    std::size_t wrong = 0;
    for (std::uint64_t index = log.begin(); index < log.end(); ++index) {
        wrong += log.at(index) == Notice(verdict_of(index)) ? 0 : 1;
    }
    CHECK(wrong == 0);
    log.drop_before(UINT64_MAX);
    CHECK(log.begin() == 20'000);
}

TEST_CASE("a refused pose keeps its place among the verdicts") {
    const PoseRefusal refusal{PlayerId{3}, EntityId{4}, MatchTime{5}, Reason::pose_speed};
    const Verdict verdict{{.number = 1}, {{}}};
    VerdictLog log;
    log.push(refusal);
    log.push(verdict);
    CHECK(log.at(0) == Notice(refusal));
    CHECK(log.at(1) == Notice(verdict));
}
