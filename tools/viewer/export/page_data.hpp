#pragma once

#include <optional>
#include <string>
#include <utility>

#include "shared/game/game.hpp"
#include "tools/replay/finding.hpp"
#include "tools/replay/player_summary.hpp"
#include "tools/viewer/export/table.hpp"

// What a page shows. src/data/format.ts describes each field, as the page reads it. Times are seconds on the
// page's timeline. That is match time, except that an epoch which begins earlier than the last one ended is
// moved to follow it.

namespace hantei::viewer {

/// The parts that are off from a time on.
struct MaskChange {
    double time_s;
    PartBits off;
};

struct BodyTrack {
    EntityId entity;
    std::uint8_t rig;
    double scale, end_unit_m;
    double from_s, to_s;
    Table poses;
    /// Every part is on before the first.
    std::vector<MaskChange> masks{};
};

struct Ghost {
    BodyTrack track;
    double moved_m;
};

struct Subject {
    BodyTrack seen;
    std::optional<Ghost> ghost;
    bool is_withheld = false;
};

struct PageContact {
    Contact contact;
    double time_s;
    /// It took the last of its part's health, and the last of its body's.
    bool broke_part = false, ended_life = false;
};

struct AttackWords {
    std::string summary, answer;
    std::vector<std::string> marks, explanation, for_victim;
    /// The names of those whom it hit or was aimed at.
    std::vector<std::string> victims;
    std::vector<std::pair<std::string, std::string>> facts;
    /// The attacker's player, and the caption of the first subject's ghost.
    std::string who{}, ghost{};
};

/// The shapes of a live attack.
struct Sweep {
    std::vector<Table> paths;
    Table beam{7};
    /// Of a move: the radius of each path's hitbox.
    std::vector<double> radii_m{};
};

/// The target of a clamped attack, as its attacker saw it.
struct ScreenSubject {
    BodyTrack track;
    /// What the attack hit there.
    std::optional<Contact> hit;
};

struct PageAttack {
    VerdictHead head;
    std::uint64_t index = 0;
    Finding finding = Finding::pending;
    std::optional<double> unix_s;
    AttackWords words;
    double asked_s = 0, used_s = 0, arrival_s = 0, decided_s = 0, end_s = 0;
    Aim aim;
    std::vector<Vec3> rays;
    Sweep sweep;
    std::vector<PageContact> contacts;
    std::optional<Approach> near_miss, through_off;
    std::optional<BodyTrack> shooter;
    std::vector<Subject> subjects;
    std::optional<ScreenSubject> on_screen;
    std::vector<BodyLabel> bodies;
    std::vector<EntityId> unseen{};
};

struct MatchPage {
    std::string file;
    std::vector<std::string> notes;
    double from_s = 0, to_s = 0;
    /// The index of the attack to open on.
    std::optional<std::uint64_t> opening;
    std::vector<PlayerReport> players;
    std::vector<BodyTrack> tracks;
    /// In order of arrival.
    std::vector<PageAttack> attacks;
};

struct PageClip {
    std::string name;
    double duration_s;
    Table ends, boxes, bones;
};

struct PageHitbox {
    std::string name;
    double radius_m, from_s, to_s;
    std::vector<std::pair<std::string, std::string>> facts{};
    std::optional<std::size_t> capsule{};
    Table track{6};
};

struct PageMove {
    std::string name;
    double tick_s = 0;
    std::vector<std::pair<std::string, std::string>> facts{};
    std::vector<PageHitbox> hitboxes{};
    Table root_motion{3};
    bool clip_travels = false;
};

struct RigPage {
    std::string file, model;
    std::vector<std::string> groups, materials;
    Rig rig;
    std::size_t vertex_count = 0;
    Table triangles{3}, weights{6};
    std::vector<PageClip> clips;
    std::optional<PageMove> move{};
};

struct LevelPage {
    std::string file;
    std::vector<std::string> notes;
    AlignedBox bounds{Vec3(0), Vec3(0)};
    /// The rig that is shown for scale at first, and where it stands.
    std::size_t opening_rig = 0;
    Vec3 place{0};
};

/// The JSON, a zero byte, and the packed tables.
[[nodiscard]] std::vector<std::uint8_t> encode(const MatchPage& page, const Game& game);
[[nodiscard]] std::vector<std::uint8_t> encode(const RigPage& page);
[[nodiscard]] std::vector<std::uint8_t> encode(const LevelPage& page, const Game& game);

}  // namespace hantei::viewer
