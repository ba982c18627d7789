#include <numbers>

#include "tests/support/catch.hpp"
#include "tests/tools/replay/siege.hpp"
#include "tools/viewer/export/match_page.hpp"
#include "tools/viewer/export/wording.hpp"

using namespace hantei;
using namespace hantei::test;
using namespace hantei::viewer;

namespace {

MatchPage page_of(Bytes file, const Window& window = {}) {
    auto recording = Recording::open(*ChunkReader::over(file, "siege.hrec"));
    REQUIRE(recording);
    return *collect(*recording, window, 100'000'000);
}

const BodyTrack& track_of(const MatchPage& page, EntityId entity) {
    REQUIRE(std::ranges::count(page.tracks, entity, &BodyTrack::entity) == 1);
    return *std::ranges::find(page.tracks, entity, &BodyTrack::entity);
}

using Masks = std::vector<std::pair<long, std::vector<int>>>;

/// Each change as its tick and the parts that are off.
Masks masks_of(const BodyTrack& track) {
    Masks masks;
    for (const MaskChange& change : track.masks) {
        auto& [tick, parts] = masks.emplace_back(std::lround(change.time_s * 100), std::vector<int>());
        for (const std::uint8_t part : change.off) {
            parts.push_back(part);
        }
    }
    return masks;
}

}  // namespace

TEST_CASE("Parts go off at their own tick, and an attack's subject has the mask that was judged") {
    const MatchPage page = page_of(record_siege());
    // Frames are three ticks apart, and tick 191 has none.
    CHECK(masks_of(track_of(page, Siege::zombie)) == Masks{{171, {helmet}}, {191, {zombie_head, helmet}}});
    CHECK(masks_of(track_of(page, EntityId{target_crate})) == Masks{{371, {crate_lid}}});

    REQUIRE(page.attacks.size() == 10);
    CHECK(masks_of(page.attacks[1].subjects.at(0).seen).empty());
    CHECK(masks_of(page.attacks[2].subjects.at(0).seen) == Masks{{188, {helmet}}});
    const PageAttack& through = page.attacks[3];
    CHECK(through.through_off.value().capsule == zombie_head);
    CHECK(through.subjects.at(0).seen.entity == Siege::zombie);
    CHECK(through.words.summary == "through body 2, head, which was off");
}

TEST_CASE("A prop has frames only where it changes, and lasts from its placing to its removal") {
    const MatchPage page = page_of(record_siege(2000));
    CHECK(track_of(page, EntityId{target_crate}).to_s == Approx(4.11));
    CHECK(track_of(page, EntityId{late_crate}).from_s == Approx(2.01));
    CHECK(track_of(page, EntityId{late_crate}).to_s > 6);

    const Table& moved = track_of(page, EntityId{moved_crate}).poses;
    REQUIRE(moved.rows() >= 3);
    const auto time_and_x = [&](std::size_t row) {
        return std::pair(std::lround(moved.at(row, 0) * time_unit_s * 100), moved.at(row, 2) * length_unit_m);
    };
    CHECK(time_and_x(1) == std::pair(200L, 4.0));
    CHECK(time_and_x(2) == std::pair(201L, 3.0));

    const auto is_idle = [](const BodyTrack& track) {
        return track.entity >= EntityId{first_idle_crate} && track.poses.rows() == 1 && track.to_s > 6;
    };
    CHECK(std::ranges::count_if(page.tracks, is_idle) == 2000);
}

TEST_CASE("A window that begins late has the props as they were then") {
    const MatchPage page = page_of(record_siege(3), {5.5});
    CHECK(std::ranges::count(page.tracks, EntityId{target_crate}, &BodyTrack::entity) == 0);
    CHECK(track_of(page, EntityId{first_idle_crate + 2}).from_s == page.from_s);
    CHECK(masks_of(track_of(page, Siege::zombie)) == Masks{{500, {zombie_head, helmet}}});
}

TEST_CASE("A map change ends the props of the old map") {
    Siege siege;
    siege.put_crate(target_crate, {-2, 0, 9});
    siege.run_to(20);
    siege.change_map();
    siege.put_crate(late_crate, {-2, 0, 9});
    siege.run_to(30);
    const MatchPage page = page_of(siege.finish());
    CHECK(track_of(page, EntityId{target_crate}).to_s == Approx(0.21));
    CHECK(track_of(page, EntityId{late_crate}).from_s == Approx(0.21));
}

TEST_CASE("A box on a bone has its turn in the page") {
    const MatchPage page = page_of(record_siege());
    const BodyTrack& seen = page.attacks.at(7).subjects.at(0).seen;
    const std::size_t box = 9 + 6 * 5;
    REQUIRE(seen.poses.columns() == box + 7);
    CHECK(seen.poses.at(0, box) * seen.end_unit_m == Approx(0.6).margin(0.001));
    const double half_turn = std::atan2(seen.poses.at(0, box + 4), seen.poses.at(0, box + 6));
    CHECK(half_turn == Approx(20 * std::numbers::pi / 180).margin(0.001));
}

TEST_CASE("A contact names its part, and says what broke") {
    const Game game = Siege::siege_game();
    const MatchPage page = page_of(record_siege());
    const auto words = [&](std::size_t attack) {
        const PageContact& first = page.attacks.at(attack - 1).contacts.at(0);
        return what_was_touched(first.contact, page.attacks[attack - 1], game) + '|' + effect_of(first, game);
    };
    CHECK(words(1) == "body 2, helmet (kevlar)|");
    CHECK(words(2) == "body 2, helmet (kevlar)|helmet broke");
    CHECK(words(3) == "body 2, head|head broke");
    CHECK(words(5) == "body 100, lid (wood)|lid broke");
    CHECK(words(7) == "body 100, body (wood)|destroyed");
    CHECK(words(8) == "body 2, shield (wood)|");
}
