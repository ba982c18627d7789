// The C functions that name a rig's parts, switch them, and read their health.

#include "shared/capi/parts.hpp"

#include "shared/capi/game.hpp"

namespace hantei::capi {

static_assert(HANTEI_FIRST_BOX == first_box_part && HANTEI_MAX_BOXES == max_boxes_per_rig);

hantei_box to_c(const OrientedBox& box) {
    // Shepperd's method: the largest of the four components is found first, so that nothing cancels.
    const auto& [x, y, z] = box.axes;
    const std::array<Quat, 4> forms{{{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                                     {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                                     {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                                     {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}}};
    const auto norm = [](const Quat& q) { return std::sqrt(length_squared({q.x, q.y, q.z}) + q.w * q.w); };
    const Quat q = std::ranges::max(forms, {}, norm);
    const double size = q.w < 0 ? -norm(q) : norm(q);
    return {to_c(box.centre), {q.x / size, q.y / size, q.z / size, q.w / size}, to_c(box.half_size * 2.0)};
}

CallResult check_part_index(std::uint32_t part) {
    if (part < max_capsules_per_rig || (part >= first_box_part && part < first_box_part + max_boxes_per_rig))
        return {};
    return invalid("no rig has a part with this index: capsules are 0 to 79, and boxes 96 to 111");
}

CallResult read_health(const Game& game, const DamageLayer& damage, hantei_entity entity, std::uint32_t part,
                       double* health) {
    if (!game.rules.damage.enabled) return no_damage_layer;
    const auto found =
        part <= no_index ? damage.health_of(EntityId{entity}, static_cast<std::uint8_t>(part)) : std::nullopt;
    if (!found)
        return Failure{Failure::Code::not_found,
                       "no body has this entity, or its rig gives this part no health"};
    *health = *found;
    return {};
}

}  // namespace hantei::capi

using namespace hantei;
using namespace hantei::capi;

hantei_status hantei_game_rig(const hantei_game* game, uint32_t rig, const hantei_rig_info** info) {
    return call(__func__, game, {info}, [&](const GameParts& self) -> CallResult {
        if (rig >= self.rigs.size())
            return Failure{Failure::Code::not_found, describe(PoseProblem::unknown_rig)};
        *info = &self.rigs[rig];
        return {};
    });
}

hantei_status hantei_game_part(const hantei_game* game, uint32_t rig, uint32_t part,
                               const hantei_part_info** info) {
    return call(__func__, game, {info}, [&](const GameParts& self) -> CallResult {
        if (rig >= self.rigs.size() || !has_part(self.game->rigs[rig], part))
            return Failure{Failure::Code::not_found, "the game has no such rig, or the rig no such part"};
        *info =
            &self.parts[rig]
                       [part < first_box_part ? part : part - first_box_part + self.rigs[rig].capsule_count];
        return {};
    });
}

hantei_status hantei_game_find_part(const hantei_game* game, uint32_t rig, const char* name, uint32_t* part) {
    return call(__func__, game, {name, part}, [&](const GameParts& self) -> CallResult {
        if (rig >= self.rigs.size()) return invalid(describe(PoseProblem::unknown_rig));
        if (const auto found = find_part(self.game->rigs[rig], name)) {
            *part = *found;
            return {};
        }
        std::string known;
        for (const hantei_part_info& other : self.parts[rig]) {
            if (*other.name != '\0') known += (known.empty() ? "" : ", ") + std::string(other.name);
        }
        if (known.empty()) return Failure{Failure::Code::not_found, "none of the rig's parts has a name"};
        return failure_of(Failure::Code::not_found,
                          ('"' + std::string(name) + "\" is not one of: " + known).c_str());
    });
}

hantei_status hantei_pose_switch_part(hantei_pose* pose, uint32_t part, bool on) {
    return call(__func__, {pose}, [&]() -> CallResult {
        if (const auto read = read_def(pose); !read) return read.error();
        if (pose->size < offsetof(hantei_pose, parts_off) + sizeof(pose->parts_off))
            return invalid("the pose is from a header that has no parts_off");
        if (const CallResult valid = check_part_index(part); !valid) return valid;
        const std::uint64_t bit = std::uint64_t{1} << part % 64;
        pose->parts_off[part / 64] = (pose->parts_off[part / 64] & ~bit) | (on ? 0 : bit);
        return {};
    });
}
