#include "shared/capi/game.hpp"

#include <cerrno>
#include <cstdio>
#include <system_error>
#ifdef _WIN32
#include <filesystem>
#endif

#include "shared/capi/weapon.hpp"
#include "shared/formats/game_file/envelope.hpp"
#include "shared/formats/game_file/game_file.hpp"
#include "shared/match/health_table.hpp"

using namespace hantei;
using namespace hantei::capi;

namespace {

static_assert(HANTEI_MAX_CAPSULES == max_capsules_per_rig && HANTEI_MAX_BONES == max_bones_per_rig);
static_assert(HANTEI_NO_INDEX == no_bone);

std::FILE* open_to_read(const char* path) {
#ifdef _WIN32
    // fopen would take the name to be in the system's code page.
    const std::filesystem::path wide(std::u8string(path, path + std::strlen(path)));
    return _wfopen(wide.c_str(), L"rb");
#else
    return std::fopen(path, "rb");
#endif
}

/// Stops just past the longest game file, which decoding then refuses.
Result<std::vector<std::uint8_t>> read_game_file(const char* path) {
    const auto close = [](std::FILE* opened) { std::fclose(opened); };
    const std::unique_ptr<std::FILE, decltype(close)> file(open_to_read(path), close);
    std::vector<std::uint8_t> bytes;
    std::array<std::uint8_t, 4096> block;
    while (file && bytes.size() <= max_game_file_bytes) {
        const std::size_t size = std::fread(block.data(), 1, block.size(), file.get());
        if (size == 0) break;
        bytes.insert(bytes.end(), block.data(), block.data() + size);
    }
    if (file && std::ferror(file.get()) == 0) return bytes;
    return Error{"cannot read it: " + std::generic_category().message(errno)};
}

CallResult load(const hantei_game_def& def, const Hooks& hooks, hantei_game** out) {
    if ((def.path == nullptr) == (def.bytes == nullptr)) return invalid("give either a path or bytes");
    const auto fail = [&](Failure::Code code, const Error& error) {
        const std::string source = def.path != nullptr ? std::string(def.path) + ": " : "";
        return failure_of(code, (source + error.message).c_str());
    };
    const auto file = def.path != nullptr ? read_game_file(def.path) : std::vector<std::uint8_t>{};
    if (!file) return fail(Failure::Code::system_error, file.error());
    const Bytes given(static_cast<const std::uint8_t*>(def.bytes), def.bytes != nullptr ? def.byte_count : 0);
    auto decoded = decode_game(def.path != nullptr ? Bytes(*file) : given);
    if (!decoded) return fail(Failure::Code::bad_data, decoded.error());
    *out = (new GameParts(hooks, *std::move(decoded)))->handle.get();
    return {};
}

hantei_status create_game(const char* function, const hantei_game_def& def, hantei_game** game) {
    const Hooks hooks{def.allocate, def.release, def.log, def.user};
    const HookScope scope(hooks);
    return call(function, {game}, [&]() -> CallResult {
        if ((def.allocate == nullptr) != (def.release == nullptr)) {
            return invalid("give both allocate and release, or neither");
        }
        if (def.allocate != nullptr && !has_own_heap()) {
            return Failure{Failure::Code::not_allowed,
                           "this build takes its memory from the program's operator new"};
        }
        return load(def, hooks, game);
    });
}

/// Null past the end of the list.
const std::string* name_in(const Game& game, hantei_list list, std::uint32_t index) {
    const auto of = [index](const auto& items) {
        return index < items.size() ? &items[index].name : nullptr;
    };
    switch (list) {
        case HANTEI_RIGS: return of(game.rigs);
        case HANTEI_WEAPONS: return of(game.weapons);
        case HANTEI_GROUPS: return of(game.groups);
        case HANTEI_MATERIALS: return of(game.materials);
        default: return index < game.layers.size() ? &game.layers[index] : nullptr;
    }
}

constexpr Failure unknown_list = invalid("the list must be one of HANTEI_RIGS to HANTEI_MATERIALS");
constexpr Failure past_the_end{Failure::Code::not_found, "the index is past the end of the list"};

}  // namespace

GameParts::GameParts(const Hooks& hooks, Game decoded)
    : handle(std::make_shared<Registry>(hooks), *this),
      game(std::make_shared<const Game>(std::move(decoded))) {
    const TimeRules& time = game->rules.time;
    info = {game->name.c_str(),
            static_cast<std::uint64_t>(game->hash),
            static_cast<std::uint32_t>(time.tick_rate.hz),
            static_cast<std::uint32_t>(time.snapshot_hz),
            static_cast<std::uint32_t>(time.interpolation.count()),
            game->rules.max_bodies,
            game->rules.max_props};
    // Reserved, since each weapon points at its bounds.
    bounds.reserve(game->weapons.size());
    for (const Weapon& weapon : game->weapons) {
        const auto index = static_cast<WeaponIndex>(weapons.size());
        weapons.push_back(describe_weapon(index, *game, bounds.emplace_back(bounds_to_c(weapon))));
    }
    for (const Rig& rig : game->rigs) {
        rigs.push_back({rig.name.c_str(), static_cast<std::uint32_t>(rig.capsules.size()),
                        static_cast<std::uint32_t>(rig.boxes.size()), full_health(rig, game->rules),
                        rig.is_prop, to_c(rig.model_position), to_c(rig.model_rotation)});
        auto& part_infos = parts.emplace_back();
        for (const std::uint8_t index : all_parts(rig)) {
            const auto [name, group, material, rules] = part_of(rig, index);
            part_infos.push_back({name.c_str(), group, material, rules.health.value_or(0),
                                  body_share_of(rig, index), rules.removable});
        }
        auto& infos = capsules.emplace_back();
        for (const RigCapsule& capsule : rig.capsules) {
            infos.push_back({capsule.name.c_str(), to_c(Capsule{capsule.a, capsule.b, capsule.radius_m}),
                             capsule.group, capsule.layers, capsule.anchor_a.bone, capsule.anchor_b.bone});
        }
        auto& bone_infos = bones.emplace_back();
        for (const RigBone& bone : rig.bones) {
            bone_infos.push_back({bone.name.c_str(), to_c(bone.position), to_c(bone.rotation), bone.parent});
        }
    }
}

hantei_status hantei_game_def_init(hantei_game_def* def, size_t size) {
    return call(__func__, {def}, [&]() -> CallResult { return initialise(def, size); });
}

hantei_status hantei_game_create(const hantei_game_def* def, hantei_game** game) {
    if (def == nullptr) return report(__func__, Failure::Code::invalid_argument, "an argument is null");
    const auto read = read_def(def);
    return read ? create_game(__func__, *read, game)
                : report(__func__, read.error().code, read.error().message);
}

hantei_status hantei_game_load(const void* bytes, size_t size, hantei_game** game) {
    return create_game(__func__, {.bytes = bytes, .byte_count = size}, game);
}

hantei_status hantei_game_open(const char* path, hantei_game** game) {
    return create_game(__func__, {.path = path}, game);
}

void hantei_game_destroy(hantei_game* game) {
    destroy(__func__, game);
}

hantei_status hantei_game_describe(const hantei_game* game, const hantei_game_info** info) {
    return call(__func__, game, {info}, [&](const GameParts& self) -> CallResult {
        *info = &self.info;
        return {};
    });
}

hantei_status hantei_game_find(const hantei_game* game, hantei_list list, const char* name, uint32_t* index) {
    return call(__func__, game, {name, index}, [&](const GameParts& self) -> CallResult {
        if (list > HANTEI_MATERIALS) return unknown_list;
        std::string known;
        for (std::uint32_t i = 0; const std::string* candidate = name_in(*self.game, list, i); ++i) {
            if (*candidate == name) {
                *index = i;
                return {};
            }
            known += (i == 0 ? "" : ", ") + *candidate;
        }
        return failure_of(Failure::Code::not_found,
                          ('"' + std::string(name) + "\" is not one of: " + known).c_str());
    });
}

hantei_status hantei_game_name(const hantei_game* game, hantei_list list, uint32_t index, const char** name) {
    return call(__func__, game, {name}, [&](const GameParts& self) -> CallResult {
        if (list > HANTEI_MATERIALS) return unknown_list;
        const std::string* found = name_in(*self.game, list, index);
        if (found == nullptr) return past_the_end;
        *name = found->c_str();
        return {};
    });
}

hantei_status hantei_game_capsule(const hantei_game* game, uint32_t rig, uint32_t capsule,
                                  const hantei_capsule_info** info) {
    return call(__func__, game, {info}, [&](const GameParts& self) -> CallResult {
        if (rig >= self.capsules.size() || capsule >= self.capsules[rig].size()) return past_the_end;
        *info = &self.capsules[rig][capsule];
        return {};
    });
}

hantei_status hantei_game_bone(const hantei_game* game, uint32_t rig, uint32_t bone,
                               const hantei_bone_info** info) {
    return call(__func__, game, {info}, [&](const GameParts& self) -> CallResult {
        if (rig >= self.bones.size() || bone >= self.bones[rig].size()) return past_the_end;
        *info = &self.bones[rig][bone];
        return {};
    });
}

hantei_status hantei_game_find_bone(const hantei_game* game, uint32_t rig, const char* name, uint32_t* bone) {
    return call(__func__, game, {name, bone}, [&](const GameParts& self) -> CallResult {
        if (rig >= self.bones.size()) return invalid(describe(PoseProblem::unknown_rig));
        const std::vector<RigBone>& bones = self.game->rigs[rig].bones;
        for (std::uint32_t i = 0; i < bones.size(); ++i) {
            if (bones[i].name != name) continue;
            *bone = i;
            return {};
        }
        return Failure{Failure::Code::not_found,
                       "the rig uses no bone of this name; hantei_game_bone lists them"};
    });
}
