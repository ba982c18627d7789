// Reads the explanations of simulated and staged matches as a person would, and holds each figure against the
// verdict, against a distance that is found by brute force, or against a replay under rules that never clamp.

#include <map>
#include <set>

#include "client-sim/simulate.hpp"
#include "games/builtin.hpp"
#include "server/core/stopped_shots.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tests/tools/replay/mishaps.hpp"
#include "tests/tools/replay/told.hpp"
#include "tools/replay/finding.hpp"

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
        if (ray == nullptr || ray->spread_degrees > 0 || !record.view) return;
        Verdict launched = record.replayed.back();
        launched.launch = attack.aim;
        if (const auto shot = metric.take(launched, game, match.history())) stopped[record.index] = *shot;
        if (!says(explain(record, game).answer, " missed ")) return;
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
    /// What a server's metrics make of the shots that were stopped.
    StoppedShots metric;
    std::map<std::uint64_t, StoppedShot> stopped;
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
        answer.starts_with("On the attacker's screen") || answer.starts_with("As far as");
    const std::string rest = tells_of_two ? after(answer, ", but ") : answer,
                      ruled = rest.substr(0, rest.find(';'));
    CHECK((says(ruled, " damage") || says(ruled, " by up to ")) == (head.outcome == Outcome::hit));
    CHECK((says(ruled, "was refused") || says(ruled, "was cut short")) == (head.outcome == Outcome::refused));
    if (says(ruled, "was stopped by")) CHECK(head.outcome == Outcome::blocked);
    for (const auto& [phrase, reason] :
         {std::pair("by the guard of", Reason::guard), std::pair("was parried by", Reason::parry),
          std::pair("while that body was invulnerable", Reason::invulnerable),
          std::pair("by the armour of", Reason::armour)}) {
        CHECK(says(ruled, phrase) == (head.outcome == Outcome::blocked && head.reason == reason));
    }
    if (says(ruled, "it was cancelled")) CHECK(head.reason == Reason::cancelled);
    if (says(ruled, "it was interrupted")) CHECK(head.reason == Reason::interrupted);
    if (says(answer, "as the attacker saw it"))
        CHECK_FALSE((head.clamped || head.inexact || head.disputed || record.report));
}

/// Holds the figures of an attack that was never judged against what was sent, and against the game's rules.
void check_refusal(const std::string& text, const AttackRecord& record, const TimeRules& rules) {
    const Attack& attack = record.arrival.submit.attack();
    const auto ms = [&](MatchTime time) { return rules.tick_rate.seconds(time - MatchTime{}) * 1000; };
    const double fire = ms(attack.fire), view = ms(attack.view.time), arrival = ms(record.arrival.time);
    // A time of the match is rounded to a millisecond.
    const auto about = [](double value) { return Approx(value).margin(1.06); };
    std::string line;
    const auto has_line = [&](const std::string& start) {
        line = after(text, '\n' + start);
        line = start + line.substr(0, line.find('\n'));
        return line != start;
    };
    const auto figure = [&](const char* phrase) { return figure_after(line, phrase); };
    const auto passes_limit = [&](const char* phrase, double found, Millis limit) {
        CHECK(figure(phrase) == about(found));
        CHECK(figure("the limit is ") == static_cast<double>(limit.count()));
        CHECK(found > static_cast<double>(limit.count()));
    };
    for (const auto& [start, time] :
         {std::pair("Its fire time, ", fire), std::pair("Its view time, ", view)}) {
        if (!has_line(start)) continue;
        const bool is_early = says(line, " ms before ");
        CHECK(figure(start) == about(time));
        CHECK(figure(", is ") >= 0);
        CHECK(figure(", is ") == about(is_early ? figure(" before ") - time : view - fire));
    }
    if (has_line("Its fire time was ")) passes_limit("time was ", fire - arrival, rules.max_future);
    if (has_line("Its view was ")) passes_limit("view was ", arrival - view, rules.max_view_age);
    const Placement& odd =
        attack.view.overrides.empty() ? attack.view.placement : attack.view.overrides[0].placement;
    const double tick_ms = 1000.0 / static_cast<double>(rules.tick_rate.hz);
    if (has_line("Its view blends "))
        passes_limit("samples ", (odd.back + odd.ahead) * tick_ms, rules.max_pair_gap);
    if (has_line("Its view holds "))
        passes_limit("that is ", view - ms(MatchTime::at(attack.view.time.tick())) + odd.back * tick_ms,
                     rules.max_hold);
    if (has_line("It was fired at ")) {
        CHECK(figure("fired at ") == about(fire));
        CHECK(figure(" s, ") >= 0);
        CHECK(figure(" s, ") ==
              about(says(line, "too soon") ? figure("until ") - fire : fire - figure(" after ")));
    }
    if (has_line("It arrived at "))
        CHECK((figure("arrived at ") == about(arrival) && figure("killed at ") <= arrival + 1));
    if (has_line("Its origin is ")) CHECK(figure("origin is ") >= figure("limit is "));
    if (has_line("The poses of ") && says(line, "limit is "))
        CHECK(figure("origin is ") >= figure("limit is "));
    if (has_line("It claims a charge of ")) {
        CHECK(figure("charge of ") == Approx(attack.values.charge_ms).margin(rounding_ms));
        CHECK(figure("charge of ") >= figure("charging for "));
    }
    if (has_line("Its damage_scale is ") && says(line, " that ")) {
        const float found = std::stof(after(line, " is ")),
                    limit = std::stof(after(after(line, " that "), " is "));
        CHECK(attack.values.find(Varied::damage_scale) == double{found});
        CHECK((says(line, "the most") ? found > limit : found < limit));
    }
    if (has_line("Already "))
        CHECK(figure("Already ") >= figure(says(line, "room for") ? "room for " : "limit is "));
    if (has_line("It was made in epoch "))
        CHECK(std::stoul(after(line, "epoch ")) == static_cast<std::uint32_t>(attack.epoch));
}

/// The checks that every explanation must pass, and the causes that they have been made on.
struct Audit {
    void check(const std::string& text, const AttackRecord& record, const Game& game) {
        const VerdictHead& head = record.recorded.back().head;
        ++attacks;
        check_times(text, record, game.rules.time.tick_rate);
        check_answer(text.substr(0, text.find('\n')), record);
        if (!record.view) check_refusal(text, record, game.rules.time);
        CHECK(says(text, "No client could be sure") == static_cast<bool>(head.inexact));
        CHECK(
            (head.inexact || says(text, "reported that it could not predict") == record.report.has_value()));
        note_wording(text, "No client could be sure to predict this verdict: ",
                     record.replayed.back().head.inexact.cause());
        if (record.report)
            note_wording(text, "reported that it could not predict this verdict: ", record.report->cause);

        weapons.insert(game.weapons[head.weapon].name);
        reasons.insert(head.reason);
        if (record.rejection) rules.insert(record.rejection->rule);
        for (const Clamp& clamp : record.clamps) {
            clamps.insert(clamp.cause);
        }
        ruled_inexact.insert(record.replayed.back().head.inexact.cause());
    }

    /// No two causes may be told in the same words.
    void note_wording(const std::string& text, const std::string& lead, Inexact cause) {
        const std::string rest = after(text, lead);
        if (rest.empty()) return;
        CHECK(causes_by_wording.emplace(rest.substr(0, rest.find('\n')), cause).first->second == cause);
        told_inexact.insert(cause);
    }

    std::size_t attacks = 0;
    std::set<std::string> weapons;
    std::set<Reason> reasons;
    std::set<Rule> rules;
    std::set<ClampCause> clamps;
    std::set<Inexact> ruled_inexact, told_inexact;
    std::map<std::string, Inexact> causes_by_wording;
};

/// `unclamped` is the same attack in a game whose limits are so wide that it was judged in its own view.
void check_screen(const std::string& text, const AttackRecord& unclamped) {
    const std::string seen = after(text, "as its game reported that, it ");
    const std::vector<TimedContact> contacts = contacts_of(unclamped.replayed);
    const auto hit =
        std::ranges::find_if(contacts, [](const TimedContact& timed) { return is_hit(timed.contact.kind); });
    // The match places a body that the attacker was never sent, and its screen does not.
    if (hit != contacts.end() && unclamped.was_withheld(hit->contact.entity)) return;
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
    runs[2].npcs = 3;
    Game short_sighted = *decode_game(builtin_game_file());
    short_sighted.rules.snapshots.distance_m = 12;
    runs[1].game_bytes = runs[3].game_bytes = encode_game(short_sighted);
    runs[1].mode = sim::Mode::sidecar;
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

    Audit audit;
    std::set<std::string> weapons;
    std::size_t gaps = 0, screens = 0, reports = 0, withheld = 0, stopped = 0, near_misses_agreed = 0;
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
        for (const Weapon& weapon : game.weapons) {
            weapons.insert(weapon.name);
        }

        std::uint64_t inexact = 0, other_inexact = 0;
        for (const auto& [index, record] : reader.records) {
            if (!has_final(record.recorded)) continue;
            const std::string text = told(record, game), answer = text.substr(0, text.find('\n'));
            INFO(text);
            audit.check(text, record, game);
            if (const auto gap = reader.gaps_m.find(index); gap != reader.gaps_m.end()) {
                ++gaps;
                CHECK(figure_after(after(answer, " missed "), " by ") ==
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
            if (const auto shot = reader.stopped.find(index); shot != reader.stopped.end()) {
                ++stopped;
                near_misses_agreed +=
                    (shot->second == StoppedShot::near_miss) == (finding_of(record) == Finding::near_miss)
                        ? 1
                        : 0;
            }
            if (record.id.player == PlayerId::host) continue;
            // The simulator counts only some attacks of a cheater, or of a player who has died.
            const bool is_honest = run.cheat == sim::Cheat::none || record.id.player != PlayerId{1};
            if (says(text, " predict this verdict"))
                ++(is_honest && head.reason != Reason::dead ? inexact : other_inexact);
            reports += record.report && !head.inexact ? 1 : 0;
            withheld += says(text, "The server had withheld") ? 1 : 0;
        }
        // The simulator counts the flags that its bots' libraries gave them.
        CHECK(inexact <= report->inexact);
        CHECK(inexact + other_inexact >= report->inexact);
    }
    CAPTURE(audit.attacks, gaps, screens, reports, withheld, stopped, near_misses_agreed);
    CHECK((audit.attacks > 2000 && gaps > 300 && screens > 200 && reports > 50 && withheld > 50 &&
           stopped > 300));
    CHECK(100 * near_misses_agreed > 95 * stopped);
    CHECK(audit.weapons == weapons);
}

TEST_CASE("what an explanation says is true of its verdict, for every reason, rule and cause") {
    Audit audit;
    std::size_t late_dodges = 0;
    for (std::uint64_t seed = 0; seed < 16 * Mishap::kinds(); ++seed) {
        Mishap mishap(seed);
        for (const AttackRecord& record : records_of(mishap.finish())) {
            if (!has_final(record.recorded)) continue;
            const std::string text = told(record, mishap.game), answer = text.substr(0, text.find('\n'));
            INFO("seed " << seed << ": " << text);
            audit.check(text, record, mishap.game);
            if (!says(answer, "player 2 dodged ")) continue;
            ++late_dodges;
            REQUIRE(mishap.dodge_ms);
            CHECK(figure_after(text, " counts at ") + figure_after(answer, "player 2 dodged too late, ") ==
                  Approx(*mishap.dodge_ms).margin(0.6));
        }
    }
    CHECK(late_dodges > 5);

    // A refused pose is no attack, and is not recorded.
    for (auto number = 0U; number < static_cast<unsigned>(Reason::pose_in_past); ++number) {
        const auto reason = static_cast<Reason>(number);
        INFO(name(reason));
        CHECK(audit.reasons.contains(reason) == (name(reason) != std::string("unknown")));
        for (int place = 0; place < 8; ++place) {
            const Rule rule{refuses_as(reason, place)};
            CAPTURE(place);
            CHECK(audit.rules.contains(rule) == !explain(Rejection{rule}, {}, armed_game()).empty());
        }
    }
    CHECK(audit.clamps.size() == static_cast<std::size_t>(ClampCause::silent_attacker) + 1);
    CHECK(audit.told_inexact.size() == static_cast<std::size_t>(Inexact::remote));
    // The other causes are those that only a client finds.
    for (const Inexact cause :
         {Inexact::catch_up, Inexact::parry_hold, Inexact::missing_snapshot, Inexact::secret_spread,
          Inexact::late_steer, Inexact::lost_steer, Inexact::silent_attacker, Inexact::cut_short,
          Inexact::attacker_changed, Inexact::max_stacks, Inexact::late_defence, Inexact::live_pose}) {
        INFO(name(cause));
        CHECK(audit.ruled_inexact.contains(cause));
    }
}
