#include "client-sim/scenario.hpp"
#include <fmt/core.h>

#include "base/os/files.hpp"
#include "base/text/plain_text.hpp"
#include "games/builtin.hpp"
#include "shared/formats/game_file/game_file.hpp"
#include "tools/assets/character/import.hpp"
#include "tools/assets/fit/import_clips.hpp"
#include "tools/assets/game_toml.hpp"
#include "tools/assets/import_mesh.hpp"
#include "tools/assets/rig_file.hpp"

namespace hantei::sim {
namespace {

Result<void> check_flags(const Options& options) {
    const bool is_relayed = options.mode == Mode::sidecar || options.mode == Mode::embedded;
    if (options.matches == 0 || options.players == 0)
        return Error{"--matches and --players must be at least 1"};
    if (options.players + options.npcs < 2)
        return Error{"a lone player has no target: raise --players or --npcs"};
    if (!options.rewind && is_relayed) {
        return Error{"--no-rewind is a term of a player's token, so it needs --mode hosted or standalone"};
    }
    if (options.foreign && !is_relayed) return Error{"--foreign needs --mode sidecar or embedded"};
    if (options.broadcast && (options.mode == Mode::standalone || options.foreign))
        return Error{
            "--broadcast needs a host, and clients that use Hantei: not --mode standalone or --foreign"};
    if ((options.broadcast || options.foreign) &&
        options.relevance.value_or(RelevanceRule::everyone) != RelevanceRule::everyone)
        return Error{"--relevance: nothing is hidden with --broadcast or --foreign"};
    if (options.cheat != Cheat::none && options.foreign) return Error{"give --cheat or --foreign, not both"};
    if (forges_poses(options.cheat) && options.mode != Mode::standalone) {
        return Error{std::string("--cheat ") + name(options.cheat) +
                     " needs --mode standalone: elsewhere a player gives no poses"};
    }
    if (options.cut_owner_s &&
        (options.mode != Mode::standalone || options.npcs == 0 || options.players < 2)) {
        return Error{"--cut-owner needs --mode standalone, --npcs and at least 2 players"};
    }
    if (options.cut_owner_s && *options.cut_owner_s >= options.seconds) {
        return Error{"--cut-owner must be less than --seconds"};
    }
    if (!options.servers.empty() && options.is_virtual) return Error{"give --server or --virtual, not both"};
    if (!options.servers.empty() && options.key_file.empty()) {
        return Error{"--server needs --key-file: the file of the key that the server accepts tokens under"};
    }
    if (options.threads > options.matches) return Error{"--threads cannot be more than --matches"};
    if (options.threads > 1 && !options.record_file.empty()) return Error{"--record needs --threads 1"};
    if (options.match_seconds && options.cut_owner_s)
        return Error{"give --match-seconds or --cut-owner, not both"};
    if (options.rejoin_s && is_relayed)
        return Error{"--rejoin needs --mode hosted or standalone: elsewhere a player has no connection"};
    if (options.rebind_s && options.mode == Mode::embedded)
        return Error{"--rebind needs --mode hosted, sidecar or standalone: an embedded match has no port"};
    if (options.time_scale != 1 && options.mode == Mode::standalone)
        return Error{"--time-scale needs a host: in --mode standalone the server makes the ticks"};
    return {};
}

Error in_file(const std::string& path, const Error& error) {
    return {path + ": " + error.message};
}

Result<std::string> read_text(const std::string& path) {
    const auto file = read_file(path);
    if (!file) return file.error();
    auto text = plain_text(as_text(*file));
    if (!text) return in_file(path, text.error());
    return text;
}

Result<std::vector<std::uint8_t>> read_game(const Options& options) {
    if (!options.game_bytes.empty()) return options.game_bytes;
    if (options.game_file.empty()) return std::vector(builtin_game_file().begin(), builtin_game_file().end());
    if (extension_of(options.game_file) != ".toml") return read_file(options.game_file);
    const auto game = read_game_toml(options.game_file, import_mesh, import_clips);
    if (!game) return game.error();
    return encode_game(*game);
}

/// All of the mesh has the first material that stops every attack and blocks sight.
Result<void> replace_level(Game& game, const std::string& path) {
    auto mesh = import_mesh(path, {});
    if (!mesh) return mesh.error();
    const auto is_solid = [](const Material& one) { return !one.resistance && is_opaque(one); };
    const auto material =
        static_cast<std::size_t>(std::ranges::find_if(game.materials, is_solid) - game.materials.begin());
    if (material == game.materials.size()) game.materials.push_back({"--level", std::nullopt});
    LevelShapes shapes{.vertices = std::move(mesh->vertices)};
    for (const MeshTriangle& triangle : mesh->triangles) {
        shapes.triangles.push_back({triangle.vertices, static_cast<MaterialIndex>(material)});
    }
    auto level = Level::from(std::move(shapes));
    if (!level) return in_file(path, level.error());
    game.level = *std::move(level);
    return {};
}

/// The baked game with `--level` and `--relevance` applied.
Result<std::vector<std::uint8_t>> read_changed_game(const Options& options) {
    auto bytes = read_game(options);
    if (!bytes || (options.level_file.empty() && !options.relevance)) return bytes;
    auto game = decode_game(*bytes);
    if (!game) return in_file(options.game_file, game.error());
    if (options.relevance) game->rules.snapshots.relevance = *options.relevance;
    if (!options.level_file.empty()) {
        if (const auto done = replace_level(*game, options.level_file); !done) return done.error();
    }
    return encode_game(*game);
}

Result<void> load_game(Scenario& scenario) {
    auto bytes = read_changed_game(scenario.options);
    if (!bytes) return bytes.error();
    scenario.game_bytes = std::move(*bytes);
    auto game = decode_game(scenario.game_bytes);
    if (!game) return in_file(scenario.options.game_file, game.error());
    scenario.game = std::make_shared<const Game>(std::move(*game));
    scenario.oracle_game = scenario.game;
    if (!scenario.options.oracle_game_bytes.empty()) {
        auto other = decode_game(scenario.options.oracle_game_bytes);
        if (!other) return other.error();
        scenario.oracle_game = std::make_shared<const Game>(std::move(*other));
    }

    hantei_game* loaded = nullptr;
    if (hantei_game_load(scenario.game_bytes.data(), scenario.game_bytes.size(), &loaded) != HANTEI_OK) {
        return in_file(scenario.options.game_file, {hantei_last_error()});
    }
    scenario.library_game.reset(loaded, hantei_game_destroy);
    return {};
}

Result<void> load_trace(Scenario& scenario) {
    const std::string& path = scenario.options.trace_file;
    if (path.empty()) return {};
    const auto text = read_text(path);
    if (!text) return text.error();
    auto trace = Trace::parse(*text);
    if (!trace) return in_file(path, trace.error());
    scenario.trace = std::move(*trace);
    return {};
}

/// `--motion` is the model, or the rig's own file, which names the model and its clips.
Result<void> load_performer(Scenario& scenario, const Rig& rig) {
    const Options& options = scenario.options;
    RigFile source{.model = options.motion_file};
    if (extension_of(options.motion_file) == ".toml") {
        auto file = read_rig_file(options.motion_file);
        if (!file) return file.error();
        if (file->model.empty())
            return in_file(options.motion_file, {"has no model.file; give --motion the model"});
        source = *std::move(file);
    }
    // Only the skeleton matters, so no choice of meshes can be wrong.
    source.options.keep = {"*"};
    source.options.clips.insert(source.options.clips.end(), options.clip_files.begin(),
                                options.clip_files.end());
    auto character = import_character(source.model, source.options);
    if (!character) return character.error();
    auto rigged = RiggedCharacter::from(*std::move(character), rig);
    if (!rigged) return in_file(source.model, rigged.error());
    scenario.performer.emplace(*std::move(rigged));
    if (scenario.performer->length_s() > 0) return {};
    return in_file(
        options.motion_file,
        {"has no clip in which the character stays upright; add one with --clip, or play without --motion"});
}

Result<void> load_motion(Scenario& scenario) {
    const std::string& path = scenario.options.motion_file;
    const Rig& rig = scenario.game->rigs[scenario.player_rig];
    const bool is_character = !path.empty() && extension_of(path) != ".bvh" && !rig.bones.empty();
    if (is_character) return load_performer(scenario, rig);
    if (!scenario.options.clip_files.empty() || extension_of(path) == ".toml")
        return Error{
            "--clip and --motion rig.toml need a game with a fitted rig, and --motion with its model or its "
            "rig.toml"};
    if (path.empty()) return {};
    if (!scenario.puppets[scenario.player_rig].is_humanoid()) {
        return Error{
            "--motion needs capsules named as the built-in humanoid's (head, left_thigh, ...), and rig \"" +
            rig.name + "\" has others; or else a fitted rig and its own model"};
    }
    const auto model = load_model(path, ModelParts::clips);
    if (!model) return model.error();
    const auto recording = recording_of(*model);
    if (!recording) return in_file(path, recording.error());
    auto clip = Clip::from(*recording);
    if (!clip) return in_file(path, clip.error());
    scenario.clip = std::move(*clip);
    return {};
}

template <typename Named>
std::optional<std::uint32_t> index_of(const std::vector<Named>& list, const std::string& name) {
    for (std::uint32_t i = 0; i < list.size(); ++i) {
        if (list[i].name == name) return i;
    }
    return std::nullopt;
}

/// The bots play no clips, so they have no use for a hitbox that follows their pose.
bool follows_pose(const Weapon& weapon) {
    const auto* melee = std::get_if<MeleeWeapon>(&weapon.kind);
    return melee != nullptr && follows_live_pose(*melee);
}

/// Null if bots can use it.
const char* why_unusable(const Weapon& weapon) {
    if (follows_pose(weapon)) return "its hitbox follows the live pose, and bots do not animate one";
    if (is_mine(weapon))
        return "with lifetime_ms = 0 it may never get a verdict; give it a lifetime to try it";
    return nullptr;
}

Result<void> choose_weapon(Scenario& scenario) {
    const std::vector<Weapon>& weapons = scenario.game->weapons;
    for (std::uint32_t i = 0; i < weapons.size(); ++i) {
        if (why_unusable(weapons[i]) == nullptr) scenario.wieldable.push_back(i);
    }
    if (scenario.wieldable.empty()) return Error{"the game has no weapon that a bot can use"};
    const std::string& wanted = scenario.options.weapon;
    const auto weapon = wanted.empty() ? scenario.wieldable.front() : index_of(weapons, wanted);
    if (!weapon && wanted == "all") {
        scenario.weapons = scenario.wieldable;
        return {};
    }
    if (!weapon) {
        std::string names;
        for (const Weapon& known : weapons) {
            names += (names.empty() ? "" : ", ") + known.name;
        }
        return Error{"--weapon " + wanted + ": the game has " + names};
    }
    if (const char* why = why_unusable(weapons[*weapon])) return Error{"--weapon " + wanted + ": " + why};
    scenario.weapons = {static_cast<std::uint32_t>(*weapon)};
    return {};
}

Result<void> check_cheat(Scenario& scenario) {
    const Weapon& weapon = scenario.game->weapons[scenario.weapon_of(1)];
    if (scenario.options.cheat == Cheat::spin && !std::holds_alternative<MeleeWeapon>(weapon.kind))
        return Error{"--cheat spin needs a melee --weapon, and \"" + weapon.name + "\" is not one"};
    if (scenario.options.cheat == Cheat::fake_lag && !scenario.claw)
        return Error{"--cheat fake-lag needs --behaviour dodge, --npcs and a host"};
    if (scenario.options.cheat != Cheat::false_charge || weapon.charge) return {};
    return Error{"--cheat false-charge needs a --weapon that has a charge, and \"" + weapon.name +
                 "\" has none"};
}

Result<void> choose_rigs(Scenario& scenario) {
    const std::vector<Rig>& rigs = scenario.game->rigs;
    const auto body =
        std::find_if(rigs.begin(), rigs.end(), [](const Rig& rig) { return !rig.capsules.empty(); });
    if (body == rigs.end()) return Error{"the game has no rig with capsules for the players to wear"};
    scenario.player_rig = static_cast<std::uint32_t>(body - rigs.begin());
    scenario.puppets = std::vector<Puppet>(rigs.begin(), rigs.end());

    const bool has_host = scenario.options.mode != Mode::standalone;
    scenario.npc_rigs.assign(7, index_of(rigs, "grunt").value_or(scenario.player_rig));
    // Owned enemies attack, and a snake's head reaches through the walls that its root keeps clear of.
    if (const auto snake = index_of(rigs, "snake"); snake && has_host) scenario.npc_rigs.push_back(*snake);
    if (has_host && scenario.options.level_file.empty()) scenario.door_rig = index_of(rigs, "door");
    return {};
}

Result<void> choose_breakables(Scenario& scenario) {
    constexpr std::uint32_t crates = 24;
    if (!scenario.options.behaviours.sever) return {};
    const std::vector<Rig>& rigs = scenario.game->rigs;
    const auto crate = index_of(rigs, "crate"), zombie = index_of(rigs, "zombie");
    if (!crate || !rigs[*crate].is_prop)
        return Error{
            "--behaviour sever needs a rig named \"crate\" with prop = true, as the built-in game has"};
    scenario.crate_rig = *crate;
    scenario.crate_count = std::min<std::uint32_t>(crates, scenario.game->rules.max_props);
    if (scenario.options.npcs == 0) return {};
    if (!zombie || rigs[*zombie].is_prop || rigs[*zombie].capsules.empty()) {
        return Error{
            "--behaviour sever with --npcs needs a rig named \"zombie\" that has capsules and is no prop, as "
            "the built-in game has"};
    }
    scenario.npc_rigs = {*zombie};
    return {};
}

Result<void> choose_claw(Scenario& scenario) {
    const Options& options = scenario.options;
    if (!options.behaviours.dodge) return {};
    const bool has_enemies = options.npcs > 0 && options.mode != Mode::standalone;
    const bool can_swipe = scenario.puppets[scenario.player_rig].is_humanoid() && !scenario.performer;
    const auto claw = index_of(scenario.game->weapons, "claw");
    if (has_enemies && can_swipe && claw && follows_pose(scenario.game->weapons[*claw])) {
        scenario.claw = claw;
        if (!options.behaviours.sever) scenario.npc_rigs.clear();
        scenario.npc_rigs.push_back(scenario.player_rig);
        return {};
    }
    // `all` means all that the match can have.
    if (options.behaviours == *parse_behaviours("all")) return {};
    if (!has_enemies)
        return Error{"--behaviour dodge needs --npcs, and a host to run them: not --mode standalone"};
    return Error{
        "--behaviour dodge needs a weapon named \"claw\" on the right hand of a humanoid rig, as the "
        "built-in "
        "game has, and no model for --motion"};
}

Result<void> check_room(Scenario& scenario) {
    const Options& options = scenario.options;
    const Rules& rules = scenario.game->rules;
    const bool is_standalone = options.mode == Mode::standalone;
    // The oracle watches a standalone match as an observer, which counts as a player.
    const std::uint32_t players = rules.max_players - (is_standalone ? 1 : 0);
    const std::uint32_t scenery = (scenario.door_rig ? 1 : 0) + scenario.vehicle_bodies();
    const std::uint32_t bodies = rules.max_bodies - std::min<std::uint32_t>(scenery, rules.max_bodies);
    if (options.players > players) return Error{fmt::format("--players: the game has room for {}", players)};
    if (options.players + options.npcs > bodies) {
        return Error{fmt::format("--players and --npcs: the game has room for {} together", bodies)};
    }
    if (is_standalone && rules.audience == Audience::host) {
        return Error{
            "--mode standalone: this game tells whom an attack hit to the host alone, and there is none"};
    }
    return {};
}

Result<void> lay_ground(Scenario& scenario) {
    std::optional<AlignedBox> doorway;
    if (scenario.door_rig) {
        doorway = {Vec3(0), Vec3(0)};
        for (const RigBox& box : scenario.game->rigs[*scenario.door_rig].boxes) {
            const auto& [centre, axes, half] = box.shape;
            const Vec3 reach =
                glm::abs(axes.x) * half.x + glm::abs(axes.y) * half.y + glm::abs(axes.z) * half.z;
            doorway = {glm::min(doorway->min, centre - reach), glm::max(doorway->max, centre + reach)};
        }
        scenario.door_height_m = doorway->max.y;
    }
    scenario.ground.emplace(scenario.game->level, doorway, scenario.height_m(scenario.player_rig));
    if (!scenario.options.level_file.empty() && scenario.ground->nav_grid() == nullptr) {
        return in_file(scenario.options.level_file,
                       {"has no floor, 2 m across and with headroom, to walk on; it must be in metres, with "
                        "+Y up and its floors facing up"});
    }
    if (!scenario.ground->has_room())
        return Error{"the game's level has no open floor, 4 m across, to stand on"};
    scenario.oracle.emplace(*scenario.oracle_game);
    scenario.opaque_faces.emplace(*scenario.game);
    return {};
}

Result<void> lay_circuit(Scenario& scenario) {
    if (!scenario.options.behaviours.vehicle) return {};
    const std::vector<Rig>& rigs = scenario.game->rigs;
    const auto car = index_of(rigs, "car"), turret = index_of(rigs, "turret");
    if (!car || !turret || rigs[*car].boxes.empty() || rigs[*turret].boxes.empty()) {
        return Error{
            "--behaviour vehicle needs rigs named \"car\" and \"turret\" with a box each, as the built-in "
            "game "
            "has"};
    }
    scenario.car_rig = *car;
    scenario.turret_rig = *turret;
    // A standalone rider is held to its own rig's top speed, and must be able to catch up with its seat.
    const double top_speed_mps =
        scenario.options.mode == Mode::standalone
            ? 0.7 * std::min(rigs[*car].limits.speed_mps, rigs[scenario.player_rig].limits.speed_mps)
            : rigs[*car].limits.speed_mps;
    scenario.circuit = Circuit::lay(scenario.ground.value(), rigs[*car], rigs[*turret],
                                    scenario.height_m(scenario.player_rig), top_speed_mps);
    if (scenario.circuit) return {};
    return Error{"--behaviour vehicle: the game's level has no flat, open floor on which a car can circle"};
}

}  // namespace

Result<std::unique_ptr<const Scenario>> Scenario::load(const Options& options) {
    if (const auto valid = check_flags(options); !valid) return valid.error();
    auto scenario = std::make_unique<Scenario>();
    scenario->options = options;
    for (const auto step : {load_game, load_trace, choose_weapon, choose_rigs, choose_breakables, load_motion,
                            choose_claw, check_cheat, check_room, lay_ground, lay_circuit}) {
        if (const auto done = step(*scenario); !done) return done.error();
    }
    return std::unique_ptr<const Scenario>(std::move(scenario));
}

}  // namespace hantei::sim
