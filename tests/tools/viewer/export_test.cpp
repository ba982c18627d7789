#include <algorithm>
#include <map>

#include "client-sim/simulate.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scratch_folder.hpp"
#include "tools/viewer/export/match_page.hpp"

using namespace hantei;
using namespace hantei::viewer;

namespace {

constexpr std::size_t ample_bytes = 100'000'000;

/// A simulated match, recorded.
class Played {
public:
    Played(const std::string& weapon, double seconds, double loss_percent = 0) {
        const sim::Options options{.players = 6,
                                   .seconds = seconds,
                                   .weapon = weapon,
                                   .record_file = folder_.path("match.hrec"),
                                   .link = {.rtt_ms = 100, .loss_percent = loss_percent},
                                   .is_virtual = true};
        const auto report = sim::simulate(options);
        REQUIRE(report);
    }

    [[nodiscard]] Recording open() const { return *Recording::open(folder_.path("match.hrec")); }

    [[nodiscard]] MatchPage page(const Window& window = {}, std::size_t budget_bytes = ample_bytes) const {
        Recording recording = open();
        return *collect(recording, window, budget_bytes);
    }

private:
    test::ScratchFolder folder_;
};

/// Where the host put each body at each tick of the built-in game.
class Roots final : public ReplayListener {
public:
    void on_tick(Tick tick, const Match& match) override {
        match.history().for_each_sample(tick, [&](const PoseView& pose) {
            heads_[{pose.head.entity, tick.number}] = pose.head;
        });
    }

    [[nodiscard]] Vec3 at(EntityId entity, double time_s) const {
        const double ticks = time_s * 64;
        const auto tick = static_cast<std::int64_t>(ticks + 0.001);
        const PoseHead& from = heads_.at({entity, tick});
        const auto to = heads_.find({entity, tick + 1});
        if (to == heads_.end() || !is_continuous(from, to->second)) return decode(from.position);
        return lerp(decode(from.position), decode(to->second.position), ticks - static_cast<double>(tick));
    }

private:
    std::map<std::pair<EntityId, std::int64_t>, PoseHead> heads_;
};

Vec3 point_in(const Table& table, std::size_t row, std::size_t column, double unit = length_unit_m) {
    return Vec3(table.at(row, column), table.at(row, column + 1), table.at(row, column + 2)) * unit;
}

double distance_to_segment(const Vec3& point, const Vec3& a, const Vec3& b) {
    const double along = length(b - a) > 0 ? dot(point - a, b - a) / length_squared(b - a) : 0;
    return length(point - lerp(a, b, std::clamp(along, 0.0, 1.0)));
}

/// How far a point lies outside a capsule of a single_frame.
double gap_m(const Vec3& point, const BodyTrack& single_frame, std::size_t capsule, const Game& game) {
    const Table& pose = single_frame.poses;
    const Vec3 turn = point_in(pose, 0, 5, 1);
    const Basis axes = basis_of({turn.x, turn.y, turn.z, static_cast<double>(pose.at(0, 8))});
    const auto end = [&](std::size_t which) {
        return point_in(pose, 0, 2) +
               axes.to_world(point_in(pose, 0, 9 + 6 * capsule + 3 * which, single_frame.end_unit_m));
    };
    return distance_to_segment(point, end(0), end(1)) -
           game.rigs[single_frame.rig].capsules[capsule].radius_m;
}

/// Three columns of a table, blended at a time in its first.
Vec3 point_at(const Table& table, double since_origin_s, std::size_t column) {
    const double key = since_origin_s / time_unit_s;
    std::size_t row = 0;
    while (row + 2 < table.rows() && table.at(row + 1, 0) < key) {
        ++row;
    }
    const double share = (key - table.at(row, 0)) / (table.at(row + 1, 0) - table.at(row, 0));
    return lerp(point_in(table, row, column), point_in(table, row + 1, column), share);
}

const PageContact* first_hit(const PageAttack& attack) {
    const auto found = std::find_if(attack.contacts.begin(), attack.contacts.end(),
                                    [](const PageContact& timed) { return is_hit(timed.contact.kind); });
    return found == attack.contacts.end() ? nullptr : &*found;
}

std::vector<std::string> ids_of(const MatchPage& page, double from_s = 0, double to_s = INFINITY) {
    std::vector<std::string> ids;
    for (const PageAttack& attack : page.attacks) {
        if (attack.arrival_s < from_s || attack.arrival_s > to_s) continue;
        ids.push_back(to_string({attack.head.player, attack.head.number}));
    }
    return ids;
}

}  // namespace

TEST_CASE("A table packs its columns as zigzag varints of their differences") {
    Table table(2);
    for (const double value : {1.0, -1.0, 65.0, 1e99}) {
        table.put(value);
    }
    std::vector<std::uint8_t> bytes;
    table.pack(bytes);
    CHECK(bytes == std::vector<std::uint8_t>{2, 0x80, 1, 1, 0xFE, 0xFF, 0xFF, 0xFF, 0x0F});
}

TEST_CASE("Every contact lies on the capsule that the page draws, and on the shape that made it") {
    const std::string weapon = GENERATE("rifle", "shotgun", "rocket", "sword", "fire");
    CAPTURE(weapon);
    // Lost samples make a shot's view differ from the timeline's.
    const Played played(weapon, weapon == "rifle" ? 3 : 8, 10);
    const Recording recording = played.open();
    const MatchPage page = played.page();
    std::size_t hits = 0;
    for (const PageAttack& attack : page.attacks) {
        const PageContact* hit = first_hit(attack);
        if (hit == nullptr) continue;
        ++hits;
        const Vec3 point = decode(hit->contact.point);
        const auto victim =
            std::find_if(attack.subjects.begin(), attack.subjects.end(),
                         [&](const Subject& of) { return of.seen.entity == hit->contact.entity; });
        REQUIRE(victim != attack.subjects.end());
        CHECK(victim->seen.from_s == hit->time_s);
        CHECK(gap_m(point, victim->seen, hit->contact.part, recording.game()) < 0.001);
        if (weapon == "rifle")
            CHECK(gap_m(point, victim->seen, hit->contact.part, recording.game()) > -0.001);
        if (attack.sweep.paths.empty() || hit->contact.kind == ContactKind::splashed) continue;

        const double since_s = hit->time_s - page.from_s;
        const double radius_m = weapon == "rocket" ? 0.1 : weapon == "sword" ? 0.03 : 1;
        const double from_axis_m = distance_to_segment(point, point_at(attack.sweep.paths[0], since_s, 1),
                                                       point_at(attack.sweep.paths[0], since_s, 4));
        // A blade that starts inside a body touches it at the body's surface, not at its own.
        if (hit->contact.delay > 0) CHECK(from_axis_m < radius_m + 0.03);
    }
    CHECK(hits >= 3);
}

TEST_CASE("Ghosts and the timeline follow the host's samples, and a miss shows its gap") {
    const Played played("rifle", 3);
    Recording recording = played.open();
    Roots roots;
    REQUIRE(recording.replay(roots));
    const MatchPage page = played.page();
    std::size_t moved = 0, misses = 0;
    for (const PageAttack& attack : page.attacks) {
        if (const auto& miss = attack.near_miss) {
            const double drawn_m =
                gap_m(miss->on_attack, attack.subjects.at(0).seen, miss->capsule, recording.game());
            CHECK(std::abs(drawn_m - miss->gap_m) < 0.001);
            ++misses;
        }
        if (attack.subjects.empty() || !attack.subjects[0].ghost) continue;
        const Ghost& ghost = *attack.subjects[0].ghost;
        moved += ghost.moved_m > 0.2 ? 1 : 0;
        const Vec3 root = roots.at(ghost.track.entity, attack.arrival_s);
        CHECK(length(root - point_in(ghost.track.poses, 0, 2)) < 0.001);
    }
    for (const BodyTrack& track : page.tracks) {
        const std::size_t row = track.poses.rows() / 2;
        const Vec3 root = roots.at(track.entity, page.from_s + track.poses.at(row, 0) * time_unit_s);
        CHECK(length(root - point_in(track.poses, row, 2)) < 0.001);
    }
    CHECK(moved > 20);
    CHECK(misses > 5);
}

TEST_CASE("A window holds the attacks that arrived in it, and ends early where the budget does") {
    const Played played("rifle", 4);
    const MatchPage whole = played.page();
    REQUIRE(whole.attacks.size() > 100);
    CHECK(whole.notes.empty());

    const double middle_s = whole.attacks[whole.attacks.size() / 2].arrival_s;
    const MatchPage part = played.page({middle_s - 0.5, middle_s + 0.5});
    CHECK(ids_of(part) == ids_of(whole, middle_s - 0.5, middle_s + 0.5));
    CHECK(part.from_s <= part.attacks.front().used_s);
    CHECK(part.to_s >= part.attacks.back().arrival_s);
    CHECK(part.notes.empty());

    const MatchPage cut = played.page({}, 120'000);
    CHECK(cut.attacks.size() < whole.attacks.size());
    REQUIRE(cut.notes.size() == 1);
    CHECK(cut.notes[0].find("--from") != std::string::npos);

    const auto wanted = locate(played.open(), [](const AttackRecord& record) { return record.index == 60; });
    REQUIRE((wanted && *wanted));
    const std::vector<std::string> ids = ids_of(played.page({0, std::nullopt, *wanted}, 1));
    CHECK(std::count(ids.begin(), ids.end(), to_string((*wanted)->id)) == 1);

    Recording recording = played.open();
    CHECK_FALSE(collect(recording, {whole.to_s + 1}, ample_bytes));
}
