#pragma once

#include "tests/tools/replay/armoury.hpp"

// Short staged matches, for the pages that the browser's tests open.

namespace hantei::test {

/// It begins at 18:03:59 UTC. Player 1 fires at player 2 every two seconds:
///   1:1 is a headshot that the rewind cap makes a miss;
///   1:2 hits a victim that has reached cover by its arrival, and 1:3 one that has begun to roll;
///   1:4 is stopped by a door;
///   1:5 passes by 61 mm, and meets a wall 15 m further on.
/// Player 2 then fires its rifle, joins anew, and fires its pistol at 20 s. Both have the id 2:1.
inline File record_complaints() {
    Game game = armed_game();
    LevelShapes shapes;
    shapes.boxes = {{{{2.1, 2, 5}, {}, {2, 2, 0.001}}, stone}, {{{0, 2, 25.1}, {}, {5, 2, 0.1}}, stone}};
    game.level = *Level::from(shapes);
    Studio studio(game, {.began_unix_s = 1'772'388'239});
    studio.direct = [&](int ms, std::vector<Pose>& poses) {
        if (ms < 2000) crossing_at(690)(ms, poses);
        if (ms >= 2000 && ms < 4000) crossing_at(2905)(ms, poses);
        if (ms >= 4940 && ms < 6000) poses[1].head.flags = pose_flags::invulnerable;
        if (ms >= 6000 && ms < 8000) poses.push_back(pose_of(studio.game, 3, door_rig, {{0, 0, 4}}));
        if (ms >= 8000) place(poses[1], {-0.161, 0, 10});
    };
    for (int ms = 1000; ms <= 9000; ms += 2000) {
        studio.run_to(ms);
        studio.rtt = Millis(ms == 1000 ? 260 : 40);
        studio.submit(studio.attack(ms - (ms == 1000 ? 310 : 100), ms - 20));
    }
    for (const int ms : {10'000, 20'000}) {
        studio.run_to(ms);
        studio.match.apply(Referee::instant(ms), Leave{second_player});
        studio.match.apply(Referee::instant(ms), Join{second_player, {{2, 1}}});
        studio.next_number = 1;
        studio.answer(ms - 100, ms - 20, ms == 10'000 ? rifle : pistol);
    }
    studio.run_to(20'100);
    return studio.finish();
}

/// Player 1, whose name is markup, shoots at Bob twice. The second time Bob is withheld from it.
inline File record_withheld() {
    Studio studio;
    studio.match.apply(Instant{}, *SetName::of(first_player, "</script><img src=x onerror=alert(1)>"));
    studio.match.apply(Instant{}, *SetName::of(second_player, "Bob"));
    for (const int ms : {1000, 2000}) {
        studio.run_to(ms);
        Submit submit{FromPlayer{first_player, studio.rtt}, studio.attack(ms - 100, ms - 20), std::nullopt};
        if (ms == 2000) submit.withheld = {EntityId{2}};
        studio.match.apply(Referee::instant(ms), submit);
    }
    studio.run_to(2100);
    return studio.finish();
}

/// Player 1 attacks an ally, and then an enemy. The actions that are no attacks take numbers too.
///   1:1 is a beam that heals, at 1 s;
///   the host sets off a barrel in its name, at 3 s;
///   1:13 is a grenade that bounces and rests, at 4 s, and 0:14 three flechettes, at 8 s;
///   1:15 is a mine, at 9 s, which the enemy trips after `mine_s` seconds.
inline File record_weapons(int mine_s) {
    Armoury armoury;
    const int trip_ms = 9000 + 1000 * mine_s;
    armoury.direct = [=](int ms, std::vector<Pose>& poses) {
        poses[0].head.team = 1;
        poses[1].head.team = ms < 2500 ? 1 : 2;
        place(poses[1], {ms < 2500 ? 0 : 0.3 * std::sin(ms / 500.0), 0, ms < trip_ms ? 10 : 3.5});
    };
    armoury.run_to(1000);
    const Attack beam = armoury.with(Armoury::beam);
    armoury.submit(beam);
    armoury.hold(beam, 1500);
    armoury.run_to(3000);
    armoury.credit(armoury.with(Armoury::barrel, {0, 0, 1}, {1, 1, 9}));
    armoury.run_to(4000);
    Attack frag = armoury.with(Armoury::frag);
    frag.tag = 77;
    armoury.submit(frag);
    armoury.run_to(8000);
    Attack fan = armoury.with(Armoury::flechettes);
    fan.pellets = {*quantise_direction({0.3, 0, 1}), *quantise_direction({-0.3, 0, 1}),
                   *quantise_direction({0, 0.2, 1})};
    armoury.submit(fan, PlayerId::host);
    armoury.run_to(9000);
    armoury.submit(armoury.with(Armoury::mine));
    armoury.run_to(trip_ms + 1000);
    return armoury.finish();
}

}  // namespace hantei::test
