#include "tests/tools/viewer/scenes.hpp"
#include "tools/viewer/export/match_page.hpp"

using namespace hantei;
using namespace hantei::test;
using namespace hantei::viewer;

namespace {

MatchPage page_of(const File& file, const Window& window = {}) {
    auto recording = Recording::open(*ChunkReader::over(file, "match.hrec"));
    return *collect(*recording, window, 100'000'000);
}

const PageAttack& attack_with(WeaponIndex weapon, const MatchPage& page) {
    const auto found =
        std::ranges::find(page.attacks, weapon, [](const PageAttack& attack) { return attack.head.weapon; });
    REQUIRE(found != page.attacks.end());
    return *found;
}

Vec3 point_in(const Table& table, std::size_t row, std::size_t column = 1) {
    return Vec3(table.at(row, column), table.at(row, column + 1), table.at(row, column + 2)) * length_unit_m;
}

}  // namespace

TEST_CASE("A page has the path of each pellet, each bounce, a beam, and a blast without a path") {
    const MatchPage page = page_of(record_weapons(2));

    const PageAttack& frag = attack_with(Armoury::frag, page);
    const Table& path = frag.sweep.paths.at(0);
    std::size_t bounces = 0;
    for (const PageContact& timed : frag.contacts) {
        if (timed.contact.kind != ContactKind::bounced) continue;
        ++bounces;
        std::size_t row = 0;
        while (page.from_s + (path.at(row, 0) + 1) * time_unit_s < timed.time_s) {
            ++row;
        }
        // Its radius is 0.05 m, and it bounces on the floor.
        CHECK(length(point_in(path, row) - decode(timed.contact.point) - Vec3(0, 0.05, 0)) < 0.002);
    }
    CHECK(bounces > 3);
    CHECK(frag.end_s == Approx(frag.used_s + 3));

    const PageAttack& fan = attack_with(Armoury::flechettes, page);
    REQUIRE(fan.sweep.paths.size() == 3);
    const Table& second = fan.sweep.paths[1];
    CHECK(length(point_in(second, second.rows() - 1) - Vec3(0, 1.7, 0) -
                 Vec3(-0.3, 0, 1) * (12.5 / std::hypot(0.3, 1))) < 0.002);
    CHECK(fan.end_s == Approx(fan.used_s + 0.125));

    const Table& beam = attack_with(Armoury::beam, page).sweep.beam;
    REQUIRE(beam.rows() > 50);
    CHECK(length(point_in(beam, 20) - Vec3(0, 1.7, 0)) < 0.001);
    CHECK(length(point_in(beam, 20, 4) - Vec3(0, 1.7, 9.9)) < 0.06);

    const PageAttack& barrel = attack_with(Armoury::barrel, page);
    CHECK((barrel.rays.empty() && barrel.sweep.paths.empty()));
    CHECK(barrel.subjects.at(0).seen.entity == EntityId{2});
}

TEST_CASE("A mine that lies for ten minutes makes a page no larger than one that lies for one") {
    const Game game = Armoury::armoury_game();
    const MatchPage brief = page_of(record_weapons(60), {8.5, 10}),
                    lasting = page_of(record_weapons(600), {8.5, 10});
    const PageAttack& mine = attack_with(Armoury::mine, lasting);
    CHECK(mine.head.outcome == Outcome::hit);
    CHECK(mine.subjects.at(0).seen.from_s == Approx(609).margin(0.02));
    // It flies for 58 ticks.
    CHECK(mine.sweep.paths.at(0).rows() < 70);
    CHECK(lasting.to_s < 21);
    CHECK(encode(lasting, game).size() < encode(brief, game).size() + 100);
}
