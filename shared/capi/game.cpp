#include "shared/capi/game.hpp"

#include "protocol/files/files.hpp"
#include "shared/wire/game_file/game_file.hpp"

using namespace hantei;
using namespace hantei::capi;

namespace {

static_assert(HANTEI_MAX_CAPSULES == max_capsules_per_rig && HANTEI_MAX_BONES == max_bones_per_rig);

Failure load(Bytes file, const std::string& source, hantei_game** out) {
    auto decoded = decode_game(file);
    if (!decoded) return failure_of(Failure::Code::bad_data, (source + decoded.error().message).c_str());
    auto handle = std::make_unique<hantei_game>();
    handle->game = std::make_shared<const Game>(*std::move(decoded));
    const Game& game = *handle->game;
    const TimeRules& time = game.rules.time;
    handle->info = {game.name.c_str(),
                    static_cast<std::uint64_t>(game.hash),
                    static_cast<std::uint32_t>(time.tick_rate.hz),
                    static_cast<std::uint32_t>(time.snapshot_hz),
                    static_cast<std::uint32_t>(time.interpolation.count()),
                    game.rules.max_bodies};
    for (const Rig& rig : game.rigs) {
        auto& infos = handle->capsules.emplace_back();
        for (const RigCapsule& capsule : rig.capsules) {
            infos.push_back({capsule.name.c_str(), to_c(Capsule{capsule.a, capsule.b, capsule.radius_m}),
                             capsule.group, capsule.layers});
        }
        auto& bones = handle->bones.emplace_back();
        for (const RigBone& bone : rig.bones) {
            bones.push_back({bone.name.c_str(), to_c(bone.position), to_c(bone.rotation)});
        }
    }
    *out = handle.release();
    return {};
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

hantei_status hantei_game_load(const void* bytes, size_t size, hantei_game** game) {
    return call(__func__, {bytes, game}, [&] {
        return load({static_cast<const std::uint8_t*>(bytes), size}, "", game);
    });
}

hantei_status hantei_game_open(const char* path, hantei_game** game) {
    return call(__func__, {path, game}, [&] {
        const auto file = read_file(path);
        if (!file) return failure_of(Failure::Code::system_error, file.error().message.c_str());
        return load(*file, std::string(path) + ": ", game);
    });
}

void hantei_game_destroy(hantei_game* game) {
    delete game;
}

hantei_status hantei_game_describe(const hantei_game* game, const hantei_game_info** info) {
    return call(__func__, {game, info}, [&] {
        *info = &game->info;
        return Failure{};
    });
}

hantei_status hantei_game_find(const hantei_game* game, hantei_list list, const char* name, uint32_t* index) {
    return call(__func__, {game, name, index}, [&]() -> Failure {
        if (list > HANTEI_MATERIALS) return unknown_list;
        std::string known;
        for (std::uint32_t i = 0; const std::string* candidate = name_in(*game->game, list, i); ++i) {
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
    return call(__func__, {game, name}, [&]() -> Failure {
        if (list > HANTEI_MATERIALS) return unknown_list;
        const std::string* found = name_in(*game->game, list, index);
        if (found == nullptr) return past_the_end;
        *name = found->c_str();
        return {};
    });
}

hantei_status hantei_game_capsule(const hantei_game* game, uint32_t rig, uint32_t capsule,
                                  const hantei_capsule_info** info) {
    return call(__func__, {game, info}, [&]() -> Failure {
        if (rig >= game->capsules.size() || capsule >= game->capsules[rig].size()) return past_the_end;
        *info = &game->capsules[rig][capsule];
        return {};
    });
}

hantei_status hantei_game_bone(const hantei_game* game, uint32_t rig, uint32_t bone,
                               const hantei_bone_info** info) {
    return call(__func__, {game, info}, [&]() -> Failure {
        if (rig >= game->bones.size() || bone >= game->bones[rig].size()) return past_the_end;
        *info = &game->bones[rig][bone];
        return {};
    });
}

hantei_status hantei_game_find_bone(const hantei_game* game, uint32_t rig, const char* name, uint32_t* bone) {
    return call(__func__, {game, name, bone}, [&]() -> Failure {
        if (rig >= game->bones.size()) return invalid(describe(PoseProblem::unknown_rig));
        const std::vector<RigBone>& bones = game->game->rigs[rig].bones;
        for (std::uint32_t i = 0; i < bones.size(); ++i) {
            if (bones[i].name != name) continue;
            *bone = i;
            return {};
        }
        return {Failure::Code::not_found, "the rig uses no bone of this name; hantei_game_bone lists them"};
    });
}
