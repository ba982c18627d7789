#pragma once

#include "tests/support/recorded_match.hpp"
#include "tools/replay/explain.hpp"

namespace hantei::test {

/// A whole explanation as one text, with its answer as the first line.
inline std::string told(const AttackRecord& record, const Game& game) {
    const Explanation explanation = explain(record, game);
    std::string text = explanation.answer + '\n' + explanation.headline;
    for (const auto* lines : {&explanation.lines, &explanation.victims}) {
        for (const std::string& line : *lines) {
            text += '\n' + line;
        }
    }
    return text;
}

/// The records of a recording that must replay identically, in order of arrival.
inline std::vector<AttackRecord> records_of(Bytes file) {
    Replayed result = replay(file);
    REQUIRE(result.error.empty());
    REQUIRE(result.summary.is_identical());
    std::ranges::sort(result.records, {}, &AttackRecord::index);
    return result.records;
}

inline void expect(const AttackRecord& record, const Game& game, std::initializer_list<const char*> phrases) {
    const std::string text = told(record, game);
    for (const char* phrase : phrases) {
        CHECK_THAT(text, ContainsSubstring(phrase));
    }
}

/// Ends the match, and checks the explanation of the attack that arrived last.
inline AttackRecord expect(Studio& studio, std::initializer_list<const char*> phrases) {
    const std::vector<AttackRecord> records = records_of(studio.finish());
    REQUIRE_FALSE(records.empty());
    expect(records.back(), studio.game, phrases);
    return records.back();
}

inline auto target_at(const Vec3& root) {
    return [=](int, std::vector<Pose>& poses) { place(poses[1], root); };
}

}  // namespace hantei::test
