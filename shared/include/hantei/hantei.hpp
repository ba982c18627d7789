// A thin C++17 wrapper over <hantei/hantei.h>, which gives each function's contract. It adds ownership and
// GLM types, throws nothing and allocates nothing. What the library hands out keeps its C type.
#ifndef HANTEI_HANTEI_HPP
#define HANTEI_HANTEI_HPP

#include <array>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <glm/ext/quaternion_double.hpp>
#include <glm/ext/vector_double3.hpp>
#include <memory>
#include <string_view>
#include <utility>

#include "hantei/hantei.h"

namespace hantei {
// Keeps these names apart from the static library's own.
inline namespace api {

/// True for HANTEI_OK. Otherwise hantei_last_error says why not.
struct [[nodiscard]] Status {
    hantei_status code = HANTEI_OK;

    explicit operator bool() const { return code == HANTEI_OK; }

    /// For tools and first steps: on a failure, prints why and ends the program with status 1.
    void or_exit() const {
        if (code == HANTEI_OK) return;
        std::fprintf(stderr, "%s\n", hantei_last_error());
        std::exit(1);
    }
};

/// A value, which is empty or null unless the status is HANTEI_OK.
template <typename T>
struct [[nodiscard]] Expected : Status {
    T value{};

    /// As Status::or_exit, and gives the value.
    T or_exit() && {
        Status::or_exit();
        return std::move(value);
    }
};

/// The default for `now_ns`. A client or a host must be given the same clock in every call.
inline int64_t steady_ns() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

inline const char* version() {
    return hantei_version();
}
inline const char* outcome_name(hantei_outcome outcome) {
    return hantei_outcome_name(outcome);
}
inline const char* reason_name(hantei_reason reason) {
    return hantei_reason_name(reason);
}

/// Items that the library owns.
template <typename T>
struct Items {
    const T* data = nullptr;
    uint32_t size = 0;

    const T* begin() const { return data; }
    const T* end() const { return data + size; }
};

// ---- Values ----

inline hantei_vec3 to_c(const glm::dvec3& v) {
    return {v.x, v.y, v.z};
}
inline hantei_quat to_c(const glm::dquat& q) {
    return {q.x, q.y, q.z, q.w};
}
inline glm::dvec3 to_glm(const hantei_vec3& v) {
    return {v.x, v.y, v.z};
}
inline glm::dquat to_glm(const hantei_quat& q) {
    // By name, since a macro decides the order of the constructor's arguments.
    glm::dquat converted;
    converted.x = q.x;
    converted.y = q.y;
    converted.z = q.z;
    converted.w = q.w;
    return converted;
}

inline Items<hantei_attack_contact> contacts(const hantei_verdict& verdict) {
    return {verdict.contacts, verdict.contact_count};
}
inline Items<hantei_vec3> pellets(const hantei_verdict& verdict) {
    return {verdict.pellets, verdict.pellet_count};
}
inline Items<hantei_capsule> capsules(const hantei_body& body) {
    return {body.capsules, body.capsule_count};
}
inline Items<hantei_box> boxes(const hantei_body& body) {
    return {body.boxes, body.box_count};
}

/// Poses the body by its bones, which must stay where they are until the pose has been given.
inline void set_bones(hantei_pose& pose, hantei_space space, const hantei_bone* bones, uint32_t count) {
    pose.ends = nullptr;
    pose.end_count = 0;
    pose.bones = bones;
    pose.bone_count = count;
    pose.bone_space = space;
}
inline Status switch_part(hantei_pose& pose, uint32_t part, bool on) {
    return {hantei_pose_switch_part(&pose, part, on)};
}
/// Whether the part's bit is set in the `parts_off` of a hantei_pose or a hantei_body.
template <typename PoseOrBody>
bool is_part_off(const PoseOrBody& body, uint32_t part) {
    return part < HANTEI_FIRST_BOX + HANTEI_MAX_BOXES && (body.parts_off[part / 64] >> part % 64 & 1) != 0;
}

namespace detail {

/// A C struct that starts with its defaults.
template <typename Def, hantei_status (*init)(Def*, size_t)>
struct Initialised : Def {
    Initialised() : Def{} { init(this, sizeof(Def)); }
};

}  // namespace detail

using Bounds = detail::Initialised<hantei_bounds, hantei_bounds_init>;
using ClientDef = detail::Initialised<hantei_client_def, hantei_client_def_init>;
using ConnectionDef = detail::Initialised<hantei_connection_def, hantei_connection_def_init>;
/// It matches every live attack, and cancels it, until its fields are set.
using EndDef = detail::Initialised<hantei_end_def, hantei_end_def_init>;
using Filter = detail::Initialised<hantei_filter, hantei_filter_init>;
using GameDef = detail::Initialised<hantei_game_def, hantei_game_def_init>;
using HostDef = detail::Initialised<hantei_host_def, hantei_host_def_init>;
using RelayDef = detail::Initialised<hantei_relay_def, hantei_relay_def_init>;
using TokenDef = detail::Initialised<hantei_token_def, hantei_token_def_init>;

inline hantei_pose make_pose(hantei_entity entity, uint32_t rig, const glm::dvec3& position,
                             const glm::dquat& rotation = to_glm(hantei_quat{0, 0, 0, 1})) {
    hantei_pose pose = detail::Initialised<hantei_pose, hantei_pose_init>();
    pose.entity = entity;
    pose.rig = rig;
    pose.position = to_c(position);
    pose.rotation = to_c(rotation);
    return pose;
}

inline hantei_attack make_attack(hantei_entity attacker, uint32_t weapon, const glm::dvec3& origin,
                                 const glm::dvec3& direction) {
    hantei_attack attack = detail::Initialised<hantei_attack, hantei_attack_init>();
    attack.attacker = attacker;
    attack.weapon = weapon;
    attack.origin = to_c(origin);
    attack.direction = to_c(direction);
    return attack;
}

namespace detail {

/// Calls a function whose last argument takes its result, and makes a `T` of that.
template <typename Out, typename T = Out, typename Function, typename... Arguments>
Expected<T> fetch(Function function, Arguments... arguments) {
    Out out{};
    const hantei_status code = function(arguments..., &out);
    return {{code}, T(out)};
}

template <typename T, typename Function, typename... Arguments>
Expected<Items<T>> fetch_items(Function function, Arguments... arguments) {
    Items<T> items;
    const hantei_status code = function(arguments..., &items.data, &items.size);
    return {{code}, items};
}

/// Owns a handle. A call on an empty one is HANTEI_INVALID_ARGUMENT; `poll` gives null, and `connection` an
/// empty connection.
template <typename Handle, void (*destroy)(Handle*)>
class Owner {
public:
    Owner() = default;
    explicit Owner(Handle* handle) : handle_(handle) {}

    Handle* get() const { return handle_.get(); }

private:
    struct Destroy {
        void operator()(Handle* handle) const { destroy(handle); }
    };
    std::unique_ptr<Handle, Destroy> handle_;
};

}  // namespace detail

// ---- Shape queries that need no game ----

inline Expected<hantei_contact> capsule_to_capsule(const hantei_capsule& capsule,
                                                   const hantei_capsule& other) {
    return detail::fetch<hantei_contact>(hantei_capsule_to_capsule, &capsule, &other);
}
inline Expected<hantei_contact> capsule_to_plane(const hantei_capsule& capsule, const hantei_plane& plane) {
    return detail::fetch<hantei_contact>(hantei_capsule_to_plane, &capsule, &plane);
}
inline Expected<hantei_contact> capsule_raycast(const hantei_capsule& capsule, const glm::dvec3& origin,
                                                const glm::dvec3& direction, double length) {
    const hantei_ray ray{to_c(origin), to_c(direction), length};
    return detail::fetch<hantei_contact>(hantei_capsule_raycast, &capsule, &ray);
}
inline Expected<hantei_capsule> capsule_from_unity(const hantei_unity_capsule& collider) {
    return detail::fetch<hantei_capsule>(hantei_capsule_from_unity, &collider);
}

// ---- Tokens, for the studio's backend ----

using ConnectToken = std::array<unsigned char, HANTEI_TOKEN_SIZE>;

inline Expected<ConnectToken> mint_token(const hantei_token_def& def, int64_t unix_s) {
    Expected<ConnectToken> token;
    token.code = hantei_token_mint(&def, unix_s, token.value.data(), token.value.size());
    return token;
}

// ---- What a client or a host lends, valid as long as it is ----

class Scene {
public:
    Scene() = default;
    explicit Scene(hantei_scene* scene) : scene_(scene) {}

    hantei_scene* get() const { return scene_; }
    Expected<Items<hantei_entity>> entities() const {
        return detail::fetch_items<hantei_entity>(hantei_scene_entities, scene_);
    }
    Expected<const hantei_body*> body(hantei_entity entity) const {
        return detail::fetch<const hantei_body*>(hantei_scene_body, scene_, entity);
    }
    /// None if the body was posed by its ends.
    Expected<Items<hantei_bone>> bones(hantei_entity entity, hantei_space space) const {
        return detail::fetch_items<hantei_bone>(hantei_scene_bones, scene_, entity, space);
    }
    Expected<const hantei_scene_hit*> raycast(const glm::dvec3& origin, const glm::dvec3& direction,
                                              double length, const hantei_filter* filter = nullptr) const {
        const hantei_ray ray{to_c(origin), to_c(direction), length};
        return detail::fetch<const hantei_scene_hit*>(hantei_scene_raycast, scene_, &ray, filter);
    }
    Expected<const hantei_scene_hit*> cast(const hantei_capsule& capsule, const glm::dvec3& motion,
                                           const hantei_filter* filter = nullptr) const {
        const hantei_vec3 path = to_c(motion);
        return detail::fetch<const hantei_scene_hit*>(hantei_scene_cast, scene_, &capsule, &path, filter);
    }
    Expected<Items<hantei_scene_hit>> overlap(const hantei_capsule& capsule,
                                              const hantei_filter* filter = nullptr) const {
        return detail::fetch_items<hantei_scene_hit>(hantei_scene_overlap, scene_, &capsule, filter);
    }
    Expected<Items<hantei_scene_hit>> overlap_body(hantei_entity entity,
                                                   const hantei_filter* filter = nullptr) const {
        return detail::fetch_items<hantei_scene_hit>(hantei_scene_overlap_body, scene_, entity, filter);
    }
    Expected<Items<hantei_path_point>> path(const hantei_attack& attack) const {
        return detail::fetch_items<hantei_path_point>(hantei_scene_path, scene_, &attack);
    }

private:
    hantei_scene* scene_ = nullptr;
};

class Connection {
public:
    Connection() = default;
    explicit Connection(hantei_connection* connection) : connection_(connection) {}

    hantei_connection* get() const { return connection_; }
    Status open(const hantei_connection_def& def, int64_t now_ns = steady_ns()) {
        return {hantei_connection_open(connection_, &def, now_ns)};
    }
    /// With the default timeout, on the library's own socket. The token is base64 text, or its bytes.
    Status open(std::string_view token, int64_t now_ns = steady_ns()) {
        ConnectionDef def;
        def.token = token.data();
        def.token_size = token.size();
        return open(def, now_ns);
    }
    Status close() { return {hantei_connection_close(connection_)}; }
    Status receive(const hantei_address& from, const void* datagram, size_t size,
                   int64_t now_ns = steady_ns()) {
        return {hantei_connection_receive(connection_, &from, datagram, size, now_ns)};
    }
    Expected<const hantei_connection_info*> describe() {
        return detail::fetch<const hantei_connection_info*>(hantei_connection_describe, connection_);
    }

private:
    hantei_connection* connection_ = nullptr;
};

// ---- Owners, which can be moved but not copied ----

class Game : public detail::Owner<hantei_game, hantei_game_destroy> {
public:
    using Owner::Owner;

    static Expected<Game> create(const hantei_game_def& def) {
        return detail::fetch<hantei_game*, Game>(hantei_game_create, &def);
    }
    static Expected<Game> load(const void* bytes, size_t size) {
        return detail::fetch<hantei_game*, Game>(hantei_game_load, bytes, size);
    }
    static Expected<Game> open(const char* path) {
        return detail::fetch<hantei_game*, Game>(hantei_game_open, path);
    }

    Expected<const hantei_game_info*> describe() const {
        return detail::fetch<const hantei_game_info*>(hantei_game_describe, get());
    }
    Expected<uint32_t> find(hantei_list list, const char* name) const {
        return detail::fetch<uint32_t>(hantei_game_find, get(), list, name);
    }
    Expected<const char*> name(hantei_list list, uint32_t index) const {
        return detail::fetch<const char*>(hantei_game_name, get(), list, index);
    }
    Expected<const hantei_weapon_info*> weapon(uint32_t index) const {
        return detail::fetch<const hantei_weapon_info*>(hantei_game_weapon, get(), index);
    }
    Expected<const hantei_rig_info*> rig(uint32_t index) const {
        return detail::fetch<const hantei_rig_info*>(hantei_game_rig, get(), index);
    }
    Expected<const hantei_part_info*> part(uint32_t rig, uint32_t index) const {
        return detail::fetch<const hantei_part_info*>(hantei_game_part, get(), rig, index);
    }
    Expected<uint32_t> find_part(uint32_t rig, const char* name) const {
        return detail::fetch<uint32_t>(hantei_game_find_part, get(), rig, name);
    }
    Expected<const hantei_capsule_info*> capsule(uint32_t rig, uint32_t index) const {
        return detail::fetch<const hantei_capsule_info*>(hantei_game_capsule, get(), rig, index);
    }
    Expected<const hantei_bone_info*> bone(uint32_t rig, uint32_t index) const {
        return detail::fetch<const hantei_bone_info*>(hantei_game_bone, get(), rig, index);
    }
    Expected<uint32_t> find_bone(uint32_t rig, const char* name) const {
        return detail::fetch<uint32_t>(hantei_game_find_bone, get(), rig, name);
    }
    Status pose_from_bones(hantei_pose& pose, hantei_space space, const hantei_bone* bones,
                           uint32_t bone_count, hantei_ends* ends, uint32_t end_capacity) const {
        return {hantei_pose_from_bones(&pose, get(), space, bones, bone_count, ends, end_capacity)};
    }
};

class Client : public detail::Owner<hantei_client, hantei_client_destroy> {
public:
    using Owner::Owner;

    static Expected<Client> create(const Game& game, ClientDef def = {}) {
        def.game = game.get();
        return detail::fetch<hantei_client*, Client>(hantei_client_create, &def);
    }

    Connection connection() {
        return detail::fetch<hantei_connection*, Connection>(hantei_client_connection, get()).value;
    }
    Status feed(const void* packet, size_t size, int64_t now_ns = steady_ns()) {
        return {hantei_client_feed(get(), packet, size, now_ns)};
    }
    Status update(int64_t now_ns = steady_ns()) { return {hantei_client_update(get(), now_ns)}; }
    Expected<const hantei_client_info*> describe() {
        return detail::fetch<const hantei_client_info*>(hantei_client_describe, get());
    }
    Expected<Scene> scene(hantei_time time = HANTEI_NOW) {
        return detail::fetch<hantei_scene*, Scene>(hantei_client_scene, get(), time);
    }
    /// Gives the prediction.
    Expected<const hantei_verdict*> attack(const hantei_attack& attack) {
        return detail::fetch<const hantei_verdict*>(hantei_client_attack, get(), &attack);
    }
    Status charge(hantei_entity attacker, uint32_t weapon) {
        return {hantei_client_charge(get(), attacker, weapon)};
    }
    Status steer(uint64_t number, const glm::dvec3& origin, const glm::dvec3& direction) {
        const hantei_vec3 from = to_c(origin), aim = to_c(direction);
        return {hantei_client_steer(get(), number, &from, &aim)};
    }
    Status end(const hantei_end_def& which) { return {hantei_client_end(get(), &which)}; }
    Status reset_cooldown(hantei_entity entity, uint32_t weapon = HANTEI_ANY) {
        return {hantei_client_reset_cooldown(get(), entity, weapon)};
    }
    Expected<const hantei_readiness_info*> readiness(hantei_entity entity, uint32_t weapon) {
        return detail::fetch<const hantei_readiness_info*>(hantei_client_readiness, get(), entity, weapon);
    }
    Expected<Items<hantei_live_attack>> live_attacks() {
        return detail::fetch_items<hantei_live_attack>(hantei_client_live_attacks, get());
    }
    Status pose(const hantei_pose& pose) { return {hantei_client_pose(get(), &pose)}; }
    Status remove(hantei_entity entity) { return {hantei_client_remove(get(), entity)}; }
    /// The body's own health, unless a part is given.
    Expected<double> health(hantei_entity entity, uint32_t part = HANTEI_NO_INDEX) {
        return detail::fetch<double>(hantei_client_health, get(), entity, part);
    }
    /// The next event, or null.
    const hantei_event* poll() { return detail::fetch<const hantei_event*>(hantei_client_poll, get()).value; }
};

class Host : public detail::Owner<hantei_host, hantei_host_destroy> {
public:
    using Owner::Owner;

    static Expected<Host> create(const Game& game, HostDef def = {}) {
        def.game = game.get();
        return detail::fetch<hantei_host*, Host>(hantei_host_create, &def);
    }

    Connection connection() {
        return detail::fetch<hantei_connection*, Connection>(hantei_host_connection, get()).value;
    }
    Status update(int64_t now_ns = steady_ns()) { return {hantei_host_update(get(), now_ns)}; }
    Status open_tick(int64_t tick, int64_t now_ns = steady_ns()) {
        return {hantei_host_open_tick(get(), tick, now_ns)};
    }
    Status pose(const hantei_pose& pose) { return {hantei_host_pose(get(), &pose)}; }
    Status remove(hantei_entity entity) { return {hantei_host_remove(get(), entity)}; }
    Status close_tick() { return {hantei_host_close_tick(get())}; }
    Expected<Scene> scene(hantei_time time = HANTEI_NOW) {
        return detail::fetch<hantei_scene*, Scene>(hantei_host_scene, get(), time);
    }
    Status set_health(hantei_entity entity, double health) {
        return {hantei_host_set_health(get(), entity, health)};
    }
    Status set_part_health(hantei_entity entity, uint32_t part, double health) {
        return {hantei_host_set_part_health(get(), entity, part, health)};
    }
    /// The body's own health, unless a part is given.
    Expected<double> health(hantei_entity entity, uint32_t part = HANTEI_NO_INDEX) {
        return detail::fetch<double>(hantei_host_health, get(), entity, part);
    }
    Status set_bounds(hantei_entity entity, uint32_t weapon, const hantei_bounds& bounds) {
        return {hantei_host_set_bounds(get(), entity, weapon, &bounds)};
    }
    /// Gives the body the weapon's own bounds again.
    Status clear_bounds(hantei_entity entity, uint32_t weapon) {
        return {hantei_host_set_bounds(get(), entity, weapon, nullptr)};
    }
    Status set_ammo(hantei_entity entity, uint32_t weapon, uint32_t rounds) {
        return {hantei_host_set_ammo(get(), entity, weapon, rounds)};
    }
    Status add_ammo(hantei_entity entity, uint32_t weapon, uint32_t rounds) {
        return {hantei_host_add_ammo(get(), entity, weapon, rounds)};
    }
    Status reset_cooldown(hantei_entity entity, uint32_t weapon = HANTEI_ANY) {
        return {hantei_host_reset_cooldown(get(), entity, weapon)};
    }
    Status set_player_name(hantei_player player, const char* name) {
        return {hantei_host_set_player_name(get(), player, name)};
    }
    Status set_body_name(hantei_entity entity, const char* name) {
        return {hantei_host_set_body_name(get(), entity, name)};
    }
    /// Player 0 is every player that has no override of its own for that body.
    Status set_relevance(hantei_player player, hantei_entity entity, hantei_relevance relevance) {
        return {hantei_host_set_relevance(get(), player, entity, relevance)};
    }
    Status add_player(hantei_player player, const hantei_entity* entities, uint32_t count) {
        return {hantei_host_add_player(get(), player, entities, count)};
    }
    Status remove_player(hantei_player player) { return {hantei_host_remove_player(get(), player)}; }
    Status relay(hantei_player player, const void* packet, size_t size, int64_t now_ns = steady_ns()) {
        return {hantei_host_relay(get(), player, packet, size, now_ns)};
    }
    /// Gives the attack's number.
    Expected<uint64_t> attack(const hantei_attack& attack, const hantei_relay_def* relay,
                              int64_t now_ns = steady_ns()) {
        return detail::fetch<uint64_t>(hantei_host_attack, get(), &attack, relay, now_ns);
    }
    Status charge(hantei_entity attacker, uint32_t weapon, const hantei_relay_def& relay,
                  int64_t now_ns = steady_ns()) {
        return {hantei_host_charge(get(), attacker, weapon, &relay, now_ns)};
    }
    Status end(const hantei_end_def& which, int64_t now_ns = steady_ns()) {
        return {hantei_host_end(get(), &which, now_ns)};
    }
    Expected<Items<hantei_live_attack>> live_attacks() {
        return detail::fetch_items<hantei_live_attack>(hantei_host_live_attacks, get());
    }
    Status commit(const hantei_relay_def& relay, int64_t now_ns = steady_ns()) {
        return {hantei_host_commit(get(), &relay, now_ns)};
    }
    Expected<const hantei_tally*> tally(hantei_player player) {
        return detail::fetch<const hantei_tally*>(hantei_host_tally, get(), player);
    }
    /// The next event, or null.
    const hantei_event* poll() { return detail::fetch<const hantei_event*>(hantei_host_poll, get()).value; }
};

}  // namespace api
}  // namespace hantei

#endif
