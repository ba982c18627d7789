#include "tests/system/golden/snapshot_match.hpp"

#include <utility>
#include <vector>

#include "tests/system/golden/inputs.hpp"

namespace hantei::golden {
namespace {

constexpr hantei_player player = 1;
constexpr hantei_entity watcher = 1, gunner = 2;
constexpr std::uint32_t body_count = 24, packets_per_loss = 16;
constexpr std::int64_t first_attack_tick = 32;

using Packet = std::vector<std::uint8_t>;

enum class Form : std::uint8_t { bones, stretched_bones, ends, rest };

struct Body {
    hantei_pose pose{};
    const hantei_rig_info* rig = nullptr;
    std::vector<hantei_bone> bones;
    std::vector<hantei_ends> ends;
    Form form = Form::bones;
    bool is_away = false, is_still = false;
};

class SnapshotMatch {
public:
    SnapshotMatch(const char* game_path, Spectator& spectator);
    void run_tick();

private:
    void add_body(hantei_entity entity, std::uint32_t rig);
    void change_state(Body& body);
    void animate(Body& body);
    void give_pose(Body& body);
    void attack();
    void run_client();
    [[nodiscard]] std::int64_t now_ns() const { return tick_ * tick_ns; }

    static void keep(std::vector<Packet>& packets, const void* packet, std::size_t size) {
        const auto* bytes = static_cast<const std::uint8_t*>(packet);
        packets.emplace_back(bytes, bytes + size);
    }

    Spectator& spectator_;
    std::vector<Packet> to_player_, to_host_;
    Owned<hantei_game> game_{nullptr, hantei_game_destroy};
    Owned<hantei_host> host_{nullptr, hantei_host_destroy};
    Owned<hantei_client> client_{nullptr, hantei_client_destroy};
    Dice dice_;
    std::vector<Body> bodies_;
    std::int64_t tick_ = 0;
};

SnapshotMatch::SnapshotMatch(const char* game_path, Spectator& spectator) : spectator_(spectator) {
    hantei_game* game = nullptr;
    check(hantei_game_open(game_path, &game));
    game_.reset(game);

    hantei_host_def host_def;
    check(hantei_host_def_init(&host_def, sizeof(host_def)));
    host_def.game = game;
    host_def.embedded = true;
    host_def.seed = 1;
    host_def.user = &to_player_;
    host_def.send_to_player = [](void* user, hantei_player, const void* packet, std::size_t size) {
        keep(*static_cast<std::vector<Packet>*>(user), packet, size);
    };
    hantei_host* host = nullptr;
    check(hantei_host_create(&host_def, &host));
    host_.reset(host);
    check(hantei_host_add_player(host, player, &watcher, 1));

    hantei_client_def client_def;
    check(hantei_client_def_init(&client_def, sizeof(client_def)));
    client_def.game = game;
    client_def.user = &to_host_;
    client_def.send_to_host = [](void* user, const void* packet, std::size_t size) {
        keep(*static_cast<std::vector<Packet>*>(user), packet, size);
    };
    hantei_client* client = nullptr;
    check(hantei_client_create(&client_def, &client));
    client_.reset(client);

    // One body of each rig, and then more of those that have bones.
    std::vector<std::uint32_t> boned;
    add_body(watcher, 0);
    add_body(gunner, 0);
    const hantei_rig_info* info = nullptr;
    for (std::uint32_t rig = 0; hantei_game_rig(game, rig, &info) == HANTEI_OK; ++rig) {
        add_body(10 + rig, rig);
        if (!info->prop && !bodies_.back().bones.empty()) boned.push_back(rig);
    }
    while (bodies_.size() < body_count) {
        add_body(static_cast<hantei_entity>(100 * bodies_.size()), boned.at(bodies_.size() % boned.size()));
    }
    // Attacks pass through it, so all its verdicts are summaries.
    bodies_[0].pose.flags = HANTEI_POSE_DEAD;
}

void SnapshotMatch::add_body(hantei_entity entity, std::uint32_t rig) {
    Body& body = bodies_.emplace_back();
    check(hantei_pose_init(&body.pose, sizeof(body.pose)));
    body.pose.entity = entity;
    body.pose.rig = rig;
    body.pose.position = {dice_.within(8), 0, dice_.within(8)};
    body.pose.scale = 1 + dice_.within(0.125);
    check(hantei_game_rig(game_.get(), rig, &body.rig));
    const hantei_bone_info* bone = nullptr;
    for (std::uint32_t i = 0; hantei_game_bone(game_.get(), rig, i, &bone) == HANTEI_OK; ++i) {
        body.bones.push_back({bone->position, bone->rotation, {1, 1, 1}});
    }
    body.ends.resize(body.rig->capsule_count);
    check(hantei_host_set_relevance(host_.get(), 0, entity, HANTEI_ALWAYS_RELEVANT));
}

void SnapshotMatch::change_state(Body& body) {
    hantei_pose& pose = body.pose;
    body.form = dice_.one_in(2) ? Form::bones : static_cast<Form>(dice_.below(4));
    body.is_away = dice_.one_in(12);
    body.is_still = dice_.one_in(4);
    if (dice_.one_in(2)) ++pose.life;
    if (dice_.one_in(4)) ++pose.discontinuity;
    pose.weapons = static_cast<std::uint32_t>(dice_.below(UINT32_MAX));
    pose.flags = static_cast<std::uint16_t>(dice_.below(256) << 8);
    pose.parts_off[0] = pose.parts_off[1] = 0;
    for (std::uint32_t i = 0; i < body.rig->capsule_count + body.rig->box_count; ++i) {
        const std::uint32_t part =
            i < body.rig->capsule_count ? i : HANTEI_FIRST_BOX + i - body.rig->capsule_count;
        check(hantei_pose_switch_part(&pose, part, !dice_.one_in(16)));
    }
    const hantei_relevance relevance = dice_.one_in(5) ? HANTEI_NEVER_RELEVANT : HANTEI_BY_RULES;
    check(hantei_host_set_relevance(host_.get(), player, pose.entity, relevance));
}

void SnapshotMatch::animate(Body& body) {
    body.pose.position = dice_.around(body.pose.position, 0.02);
    body.pose.rotation.y += dice_.within(0.05);
    for (std::uint32_t i = 0; i < body.bones.size(); ++i) {
        const hantei_bone_info* rest = nullptr;
        check(hantei_game_bone(game_.get(), body.pose.rig, i, &rest));
        hantei_quat& turn = body.bones[i].rotation;
        turn = {turn.x + dice_.within(0.02), turn.y + dice_.within(0.02), turn.z + dice_.within(0.02),
                turn.w};
        body.bones[i].position = dice_.around(rest->position, 0.02);
        body.bones[i].stretch = dice_.around({1, 1, 1}, body.form == Form::stretched_bones ? 0.1 : 0);
    }
    for (std::uint32_t i = 0; i < body.ends.size(); ++i) {
        const hantei_capsule_info* capsule = nullptr;
        check(hantei_game_capsule(game_.get(), body.pose.rig, i, &capsule));
        body.ends[i] = {dice_.around(capsule->rest.a, 0.03), dice_.around(capsule->rest.b, 0.03)};
    }
}

void SnapshotMatch::give_pose(Body& body) {
    const bool has_changed = body.pose.entity > gunner && dice_.one_in(48);
    if (has_changed) change_state(body);
    if (body.rig->prop ? !has_changed : body.is_away) return;
    if (tick_ == 1 || has_changed || !body.is_still) animate(body);
    hantei_pose pose = body.pose;
    if (body.form == Form::ends) {
        pose.ends = body.ends.data();
        pose.end_count = static_cast<std::uint32_t>(body.ends.size());
    } else if (body.form != Form::rest) {
        pose.bones = body.bones.data();
        pose.bone_count = static_cast<std::uint32_t>(body.bones.size());
    }
    check(hantei_host_pose(host_.get(), &pose));
}

void SnapshotMatch::attack() {
    const hantei_vec3& target = bodies_[dice_.below(body_count)].pose.position;
    const hantei_vec3 mark = dice_.around({target.x, target.y + 1.4, target.z}, 0.25);
    hantei_attack attack;
    check(hantei_attack_init(&attack, sizeof(attack)));
    attack.attacker = gunner;
    attack.origin = dice_.around(mark, 2);
    attack.direction = {mark.x - attack.origin.x, mark.y - attack.origin.y, mark.z - attack.origin.z};
    hantei_relay_def relay;
    check(hantei_relay_def_init(&relay, sizeof(relay)));
    relay.view = tick_ * HANTEI_TICK - static_cast<hantei_time>(dice_.below(4 * HANTEI_TICK));
    check(hantei_host_attack(host_.get(), &attack, &relay, now_ns(), nullptr));
}

void SnapshotMatch::run_client() {
    for (const Packet& packet : std::exchange(to_player_, {})) {
        if (dice_.one_in(packets_per_loss)) continue;
        spectator_.on_packet(packet);
        check(hantei_client_feed(client_.get(), packet.data(), packet.size(), now_ns()));
    }
    check(hantei_client_update(client_.get(), now_ns()));
    for (const hantei_event* event = nullptr;
         hantei_client_poll(client_.get(), &event) == HANTEI_OK && event != nullptr;) {
        spectator_.on_event(*event);
    }
    hantei_scene* scene = nullptr;
    if (hantei_client_scene(client_.get(), HANTEI_NOW, &scene) != HANTEI_OK) return;
    const hantei_entity* entities = nullptr;
    std::uint32_t count = 0;
    check(hantei_scene_entities(scene, &entities, &count));
    for (const hantei_entity entity : std::span(entities, count)) {
        const hantei_body* body = nullptr;
        const hantei_bone* bones = nullptr;
        check(hantei_scene_body(scene, entity, &body));
        check(hantei_scene_bones(scene, entity, HANTEI_ROOT_SPACE, &bones, &count));
        spectator_.on_body(*body, {bones, count});
    }
}

void SnapshotMatch::run_tick() {
    ++tick_;
    for (const Packet& packet : std::exchange(to_host_, {})) {
        if (!dice_.one_in(packets_per_loss))
            check(hantei_host_relay(host_.get(), player, packet.data(), packet.size(), now_ns()));
    }
    check(hantei_host_open_tick(host_.get(), tick_, now_ns()));
    for (Body& body : bodies_) {
        give_pose(body);
    }
    check(hantei_host_close_tick(host_.get()));
    if (tick_ >= first_attack_tick) attack();
    check(hantei_host_update(host_.get(), now_ns()));
    for (const hantei_event* event = nullptr;
         hantei_host_poll(host_.get(), &event) == HANTEI_OK && event != nullptr;) {
    }
    run_client();
}

}  // namespace

void play_snapshots(const char* game_path, std::int64_t ticks, Spectator& spectator) {
    SnapshotMatch match(game_path, spectator);
    while (ticks-- > 0) {
        match.run_tick();
    }
}

}  // namespace hantei::golden
