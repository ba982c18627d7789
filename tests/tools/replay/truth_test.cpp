// Reads the explanations of simulated matches as a person would, and holds each figure against the verdict,
// against a distance that is found by brute force, or against a replay under rules that never clamp.

#include <map>
#include <set>

#include "client-sim/simulate.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/tools/replay/told.hpp"

using namespace hantei;
using namespace hantei::test;

namespace {

/// Texts round to a tenth of a millisecond.
constexpr double rounding_ms = 0.051;

bool says(const std::string& text, const std::string& phrase) {
    return text.find(phrase) != std::string::npos;
}

std::string after(const std::string& text, const std::string& phrase) {
    const std::size_t at = text.find(phrase);
    return at == std::string::npos ? "" : text.substr(at + phrase.size());
}

/// The number that follows the phrase, in milliseconds or millimetres.
double figure_after(const std::string& text, const std::string& phrase) {
    std::size_t digits = 0;
    const std::string rest = after(text, phrase);
    const double number = std::stod(rest, &digits);
    const std::string unit = rest.substr(digits, 3);
    return unit == " ms" || unit == " mm" ? number : number * 1000;
}

/// The least gap between a line and a body's capsules, by walking along each capsule's axis.
double gap_m(const Vec3& origin, const Vec3& direction, double length_m, const Body& body, LayerMask layers) {
    double least = INFINITY;
    for (const std::uint8_t index : body.soft_capsules(layers)) {
        const Capsule capsule = body.capsule(index);
        for (int step = 0; step <= 400; ++step) {
            const Vec3 offset = capsule.a + (capsule.b - capsule.a) * (step / 400.0) - origin;
            least = std::min(least,
                             length(offset - direction * std::clamp(dot(offset, direction), 0.0, length_m)) -
                                 capsule.radius);
        }
    }
    return least;
}

struct Reader final : ReplayListener {
    explicit Reader(const Game& judge) : game(judge) {}

    bool wants_analysis(const AttackRecord& /*record*/) override { return true; }
    void on_closed(const AttackRecord& record) override { records.emplace(record.index, record); }
    void on_verdict(const AttackRecord& record, const Match& match) override {
        const Attack& attack = record.arrival.submit.attack();
        const Weapon& weapon = game.weapons[attack.weapon];
        const auto* ray = std::get_if<RayWeapon>(&weapon.kind);
        const std::string target = after(explain(record, game).answer, "missed player ");
        if (ray == nullptr || ray->spread_degrees > 0 || target.empty()) return;
        const auto rider = match.history().rewind(attack.attacker, *record.view);
        if (!rider || rider->state().parent != EntityId::none) return;
        const auto& contacts = record.replayed.back().contacts;
        const bool was_stopped = !contacts.empty() && contacts.back().contact.kind == ContactKind::stopped;
        const auto body = match.history().rewind(record.aimed_at.value().approach.entity, *record.view);
        gaps_m[record.index] = gap_m(decode(attack.aim.origin), decode(attack.aim.direction),
                                     was_stopped ? contacts.back().contact.distance_m : ray->range_m,
                                     body.value(), weapon.layers);
    }

    const Game& game;
    std::map<std::uint64_t, AttackRecord> records;
    std::map<std::uint64_t, double> gaps_m;
};

void check_times(const std::string& text, const AttackRecord& record, const TickRate& rate) {
    const VerdictHead& head = record.recorded.back().head;
    const auto is_ms = [&](Duration duration) {
        return Approx(rate.seconds(duration) * 1000).margin(rounding_ms);
    };
    if (says(text, ", a rewind of "))
        CHECK(figure_after(text, ", a rewind of ") == is_ms(record.arrival.time - head.asked));
    CHECK(says(text, " later than what") == (head.used > head.asked));
    if (head.used > head.asked) CHECK(figure_after(text, ", which is ") == is_ms(head.used - head.asked));
    CHECK(says(text, "It was clamped: ") == head.clamped);

    for (std::string rest = after(text, "It was clamped: "); !rest.empty();
         rest = after(rest, "It was clamped: ")) {
        const std::string line = rest.substr(0, rest.find('\n'));
        for (const auto& [found, limit] : {std::pair("a rewind of ", "allowed more than "),
                                           std::pair("a rewind of ", "player is allowed "),
                                           std::pair("a sample that was ", "player is allowed "),
                                           std::pair("until it was ", "The limit is ")}) {
            if (says(line, found) && says(line, limit))
                CHECK(figure_after(line, found) >= figure_after(line, limit));
        }
        if (line.starts_with("it needed")) CHECK(head.used != head.asked);
    }
}

void check_answer(const std::string& answer, const AttackRecord& record) {
    const VerdictHead& head = record.recorded.back().head;
    const bool tells_of_two =
        says(answer, "n the attacker's screen player") || says(answer, "n the attacker's screen the host");
    const std::string ruled = (tells_of_two ? after(answer, ", but ") : answer).substr(0, answer.find(';'));
    CHECK(says(ruled, " damage") == (head.outcome == Outcome::hit));
    CHECK((says(ruled, "was refused") || says(ruled, "was cut short")) == (head.outcome == Outcome::refused));
    if (says(ruled, "was stopped by")) CHECK(head.outcome == Outcome::blocked);
    if (says(answer, "as the attacker saw it")) CHECK_FALSE((head.clamped || head.inexact || head.disputed));
}

/// `unclamped` is the same attack in a game whose limits are so wide that it was judged in its own view.
void check_screen(const std::string& text, const AttackRecord& unclamped) {
    const std::string seen = after(text, "as its game reported that, it ");
    const std::vector<TimedContact> contacts = contacts_of(unclamped.replayed);
    const auto hit =
        std::ranges::find_if(contacts, [](const TimedContact& timed) { return is_hit(timed.contact.kind); });
    if (hit == contacts.end()) {
        CHECK(seen.starts_with("hit nobody"));
    } else {
        CHECK(std::stoul(after(seen, "\" of body ")) == static_cast<std::uint32_t>(hit->contact.entity));
    }
}

}  // namespace

TEST_CASE("what an explanation says is true of its verdict, with every weapon, behaviour and cheat") {
    const ScratchFolder folder;
    const sim::Options usual{.players = 18,
                             .seconds = 6,
                             .weapon = "all",
                             .record_file = folder.path("match.hrec"),
                             .link = {.rtt_ms = 120, .jitter_ms = 20, .loss_percent = 8},
                             .is_virtual = true};
    std::vector<sim::Options> runs(4, usual);
    runs[0].seconds = 20;
    runs[1].link = {.rtt_ms = 260};
    runs[2].behaviours = *sim::parse_behaviours("all");
    runs[3].rewind = false;
    for (std::size_t cheat = 1; cheat < sim::cheat_names.size(); ++cheat) {
        sim::Options& run = runs.emplace_back(usual);
        run.cheat = static_cast<sim::Cheat>(cheat);
        run.players = 4;
        run.weapon = run.cheat == sim::Cheat::silence        ? "sword"
                     : run.cheat == sim::Cheat::false_charge ? "bow"
                     : run.cheat == sim::Cheat::spin         ? "greatsword"
                                                             : "rifle";
        if (run.cheat == sim::Cheat::fake_lag) {
            run.behaviours = *sim::parse_behaviours("dodge");
            run.npcs = 4;
        }
        if (sim::forges_poses(run.cheat)) run.mode = sim::Mode::standalone;
    }

    std::set<std::string> reached;
    std::size_t attacks = 0, gaps = 0, screens = 0;
    for (const sim::Options& run : runs) {
        INFO(name(run.cheat) << ", run " << &run - runs.data());
        std::remove(run.record_file.c_str());
        const auto report = sim::simulate(run);
        REQUIRE(report);
        Recording recording = *Recording::open(run.record_file);
        const Game& game = recording.game();
        Reader reader(game);
        REQUIRE(recording.replay(reader)->is_identical());
        Recording again = *Recording::open(run.record_file);
        Game lenient = *decode_game(encode_game(game));
        lenient.rules.time.max_rewind = lenient.rules.time.rewind_margin = lenient.rules.time.max_view_age;
        Reader unclamped(lenient);
        REQUIRE(again.replay(unclamped, &lenient));

        for (const auto& [index, record] : reader.records) {
            if (!has_final(record.recorded)) continue;
            const std::string text = told(record, game), answer = text.substr(0, text.find('\n'));
            INFO(text);
            ++attacks;
            check_times(text, record, game.rules.time.tick_rate);
            check_answer(answer, record);
            if (const auto gap = reader.gaps_m.find(index); gap != reader.gaps_m.end()) {
                ++gaps;
                CHECK(figure_after(after(answer, "missed player "), " by ") ==
                      Approx(gap->second * 1000).margin(gap->second < 1 ? 0.7 : 5.2));
            }
            const VerdictHead &head = record.recorded.back().head,
                              other = last_head(unclamped.records.at(index),
                                                unclamped.records.at(index).replayed);
            if (head.clamped && !other.clamped && !other.inexact && other.is_final() &&
                other.outcome != Outcome::refused) {
                ++screens;
                check_screen(text, unclamped.records.at(index));
            }
            reached.insert({name(head.reason), game.weapons[head.weapon].name});
            for (const Clamp& clamp : record.clamps) {
                reached.insert(name(clamp.cause));
            }
        }
    }
    CAPTURE(attacks, gaps, screens, reached);
    CHECK((attacks > 2000 && gaps > 300 && screens > 200));
    for (const char* word : {"rifle",         "shotgun",
                             "rocket",        "grenade",
                             "sword",         "fire",
                             "sniper",        "frag",
                             "bow",           "wall",
                             "cooldown",      "origin_too_far",
                             "out_of_bounds", "charge_not_held",
                             "rewind_cap",    "rewind_limit",
                             "rewind_off",    "old_sample",
                             "late_update",   "silent_attacker"}) {
        CAPTURE(word);
        CHECK(reached.contains(word));
    }
}
