#include "tests/system/golden/golden_match.hpp"

#include <numeric>
#include <vector>

#include "tests/system/golden/inputs.hpp"

namespace hantei::golden {
namespace {

constexpr std::int64_t first_attack_tick = 32;
constexpr std::size_t body_count = 16;
/// The first few bodies each belong to a player, whom the rules of time bind. The host moves the rest.
constexpr hantei_player player_count = 4;
constexpr double half_arena_m = 18;

struct Weapon {
    const char* name;
    std::size_t kind;
    int per_tick;
    /// It is used from beside its target, wherever the attacker is.
    bool is_close;
};

constexpr std::size_t bullet_kind = 4, bouncer_kind = 5, arrow_kind = 6, move_kind = 7;

constexpr std::array<Weapon, 10> weapons{{{"rifle", 0, 12, false},
                                          {"shotgun", 0, 3, false},
                                          {"rocket", 1, 13, false},
                                          {"grenade", 1, 2, false},
                                          {"sword", 2, 10, true},
                                          {"fire", 3, 1, true},
                                          {"sniper", bullet_kind, 8, false},
                                          {"bow", arrow_kind, 4, false},
                                          {"greatsword", move_kind, 4, true},
                                          {"frag", bouncer_kind, 1, false}}};
constexpr std::array<const char*, 8> rigs{"humanoid", "humanoid", "humanoid", "humanoid",
                                          "humanoid", "grunt",    "snake",    "shield"};

struct Body {
    hantei_pose pose{};
    std::vector<hantei_ends> rest, ends;
    /// In a tick.
    double step_x = 0, step_z = 0, turn = 0;
};

class GoldenMatch {
public:
    explicit GoldenMatch(const char* game_path);
    Summary play(std::uint64_t verdicts_per_kind);

private:
    void add_body(hantei_entity entity);
    void move(Body& body);
    void run_tick();
    void attack(const Weapon& weapon);
    void fill_in(const Weapon& weapon, hantei_attack& attack);
    void count(const hantei_verdict& verdict);
    void take_verdicts();
    [[nodiscard]] std::int64_t now_ns() const { return tick_ * tick_ns; }

    Owned<hantei_game> game_{nullptr, hantei_game_destroy};
    Owned<hantei_host> host_{nullptr, hantei_host_destroy};
    Dice dice_;
    /// By the game's number for each weapon.
    std::array<std::size_t, weapons.size()> kinds_{};
    std::vector<Body> bodies_;
    std::int64_t tick_ = 0;
    Summary summary_;
};

GoldenMatch::GoldenMatch(const char* game_path) {
    hantei_game* game = nullptr;
    check(hantei_game_open(game_path, &game));
    game_.reset(game);
    hantei_host_def def;
    check(hantei_host_def_init(&def, sizeof(def)));
    def.game = game;
    def.embedded = true;
    def.seed = 1;
    hantei_host* host = nullptr;
    check(hantei_host_create(&def, &host));
    host_.reset(host);
    for (const Weapon& weapon : weapons) {
        std::uint32_t index = 0;
        check(hantei_game_find(game, HANTEI_WEAPONS, weapon.name, &index));
        kinds_.at(index) = weapon.kind;
    }
    for (hantei_entity entity = 1; entity <= body_count; ++entity) {
        add_body(entity);
        if (entity <= player_count) check(hantei_host_add_player(host, entity, &entity, 1));
    }
}

void GoldenMatch::add_body(hantei_entity entity) {
    Body& body = bodies_.emplace_back();
    check(hantei_pose_init(&body.pose, sizeof(body.pose)));
    body.pose.entity = entity;
    body.pose.position = {dice_.within(half_arena_m), 0, dice_.within(half_arena_m)};
    body.pose.scale = 1 + dice_.within(0.125);
    check(hantei_game_find(game_.get(), HANTEI_RIGS, rigs[(entity - 1) % rigs.size()], &body.pose.rig));
    const hantei_capsule_info* capsule = nullptr;
    for (std::uint32_t i = 0; hantei_game_capsule(game_.get(), body.pose.rig, i, &capsule) == HANTEI_OK;
         ++i) {
        body.rest.push_back({capsule->rest.a, capsule->rest.b});
    }
    body.ends = body.rest;
}

void GoldenMatch::move(Body& body) {
    hantei_pose& pose = body.pose;
    if (dice_.one_in(24)) {
        body.step_x = dice_.within(0.1);
        body.step_z = dice_.within(0.1);
        body.turn = dice_.within(0.08);
        constexpr std::array<std::uint16_t, 16> flags{HANTEI_POSE_BLOCKING, HANTEI_POSE_BLOCKING,
                                                      HANTEI_POSE_DEAD, HANTEI_POSE_INVULNERABLE};
        pose.flags = flags[dice_.below(flags.size())];
    }
    if (dice_.one_in(500)) {
        pose.position = {dice_.within(half_arena_m), 0, dice_.within(half_arena_m)};
        ++pose.discontinuity;
    }
    const auto advance = [](double& place, double& step) {
        if (place + step > half_arena_m || place + step < -half_arena_m) step = -step;
        place += step;
    };
    advance(pose.position.x, body.step_x);
    advance(pose.position.z, body.step_z);
    // This turn keeps the quaternion near unit length with no trigonometry. The library normalises it.
    pose.rotation.y += body.turn * pose.rotation.w;
    pose.rotation.w -= body.turn * pose.rotation.y;
    pose.rotation.x = dice_.within(0.01);
    for (std::size_t i = 0; i < body.rest.size(); ++i) {
        body.ends[i] = {dice_.around(body.rest[i].a, 0.03), dice_.around(body.rest[i].b, 0.03)};
    }
    pose.ends = body.ends.data();
    pose.end_count = static_cast<std::uint32_t>(body.ends.size());
}

void GoldenMatch::run_tick() {
    ++tick_;
    check(hantei_host_open_tick(host_.get(), tick_, now_ns()));
    for (Body& body : bodies_) {
        move(body);
        check(hantei_host_pose(host_.get(), &body.pose));
    }
    check(hantei_host_close_tick(host_.get()));
    check(hantei_host_update(host_.get(), now_ns()));
    take_verdicts();
}

void GoldenMatch::attack(const Weapon& weapon) {
    const std::size_t from = dice_.below(body_count);
    const hantei_pose& attacker = bodies_[from].pose;
    const hantei_vec3& target = bodies_[(from + 1 + dice_.below(body_count - 1)) % body_count].pose.position;
    const hantei_vec3 mark = dice_.around({target.x, 1.1, target.z}, 0.4);

    hantei_attack attack;
    check(hantei_attack_init(&attack, sizeof(attack)));
    check(hantei_game_find(game_.get(), HANTEI_WEAPONS, weapon.name, &attack.weapon));
    attack.attacker = attacker.entity;
    attack.origin = weapon.is_close ? hantei_vec3{target.x + dice_.within(2), 1.5, target.z + dice_.within(2)}
                                    : dice_.around({attacker.position.x, 1.6, attacker.position.z}, 0.1);
    attack.direction = {mark.x - attack.origin.x, mark.y - attack.origin.y, mark.z - attack.origin.z};
    fill_in(weapon, attack);

    hantei_relay_def relay;
    check(hantei_relay_def_init(&relay, sizeof(relay)));
    if (attacker.entity <= player_count && dice_.one_in(16)) {
        relay.player = attacker.entity;
        relay.rtt_ms = static_cast<double>(dice_.below(400));
    } else {
        relay.view = tick_ * HANTEI_TICK - static_cast<hantei_time>(dice_.below(8 * HANTEI_TICK));
    }
    std::uint64_t number = 0;
    check(hantei_host_attack(host_.get(), &attack, &relay, now_ns(), &number));
    if ((weapon.kind == 2 || weapon.kind == move_kind) && relay.player == 0 && dice_.one_in(4)) {
        relay.steers = number;
        relay.view = tick_ * HANTEI_TICK + 1;
        attack.direction = dice_.around(attack.direction, 0.2);
        // The swing may have ended at once, in a wall.
        const hantei_status status = hantei_host_attack(host_.get(), &attack, &relay, now_ns(), nullptr);
        if (status != HANTEI_NOT_FOUND) check(status);
    }
    take_verdicts();
}

/// A player has held no charge, so the match refuses some of these.
void GoldenMatch::fill_in(const Weapon& weapon, hantei_attack& attack) {
    attack.tag = dice_.below(UINT64_MAX);
    if (weapon.kind == move_kind) {
        attack.origin.y = 0;
        attack.values.play_rate = 1 + dice_.within(0.25);
    }
    if (weapon.kind != bouncer_kind && weapon.kind != arrow_kind) return;
    if (!dice_.one_in(4)) attack.values.charge_ms = 500 + dice_.within(500);
    attack.direction.y += 1 + dice_.within(2);
    if (weapon.kind == arrow_kind) return;
    attack.values.speed_mps = 10 + dice_.within(6);
    attack.values.added_velocity = dice_.around({}, 4);
}

void GoldenMatch::count(const hantei_verdict& verdict) {
    const std::size_t kind = kinds_.at(verdict.weapon);
    ++summary_.verdicts.at(kind).at(verdict.outcome);
    summary_.contacts += verdict.contact_count;
    for (const hantei_attack_contact& contact : std::span(verdict.contacts, verdict.contact_count)) {
        summary_.piercings += kind == bullet_kind && contact.kind == HANTEI_CONTACT_PIERCED ? 1 : 0;
        summary_.bounces += contact.kind == HANTEI_CONTACT_BOUNCED ? 1 : 0;
        summary_.rests += contact.kind == HANTEI_CONTACT_RESTED ? 1 : 0;
    }
}

void GoldenMatch::take_verdicts() {
    const hantei_event* event = nullptr;
    for (check(hantei_host_poll(host_.get(), &event)); event != nullptr;
         check(hantei_host_poll(host_.get(), &event))) {
        if (event->type == HANTEI_EVENT_LAUNCH) {
            ++summary_.launches;
            add_to_hash(summary_.hash, *event->launch);
        }
        if (event->type != HANTEI_EVENT_VERDICT) continue;
        count(*event->verdict);
        add_to_hash(summary_.hash, *event->verdict);
    }
}

Summary GoldenMatch::play(std::uint64_t verdicts_per_kind) {
    for (bool is_done = false; !is_done;) {
        run_tick();
        is_done = tick_ >= first_attack_tick;
        if (!is_done) continue;
        for (const Weapon& weapon : weapons) {
            const auto& counts = summary_.verdicts[weapon.kind];
            // A frag is live for long. It waits for the others, which it would crowd out, and has fewer
            // verdicts.
            const bool is_frag = weapon.kind == bouncer_kind;
            const std::uint64_t wanted = is_frag ? verdicts_per_kind / 4 : verdicts_per_kind;
            if (std::accumulate(counts.begin(), counts.end(), std::uint64_t{0}) >= wanted ||
                (is_frag && !is_done))
                continue;
            is_done = false;
            for (int i = 0; i < weapon.per_tick; ++i) {
                attack(weapon);
            }
        }
    }
    return summary_;
}

}  // namespace

Summary play(const char* game_path, std::uint64_t verdicts_per_kind) {
    Summary summary = GoldenMatch(game_path).play(verdicts_per_kind);
    summary.verdict_hash = summary.hash;
    add_snapshots(game_path, summary);
    return summary;
}

}  // namespace hantei::golden
