#include "shared/capi/scene.hpp"

#include "shared/capi/geometry.hpp"
#include "shared/capi/parts.hpp"
#include "shared/capi/verdict.hpp"
#include "shared/geometry/quaternion.hpp"
#include "shared/judge/flight_path.hpp"
#include "shared/judge/query.hpp"
#include "shared/rig/skeleton.hpp"

using namespace hantei;
using namespace hantei::capi;

namespace {

using Hits = FixedVector<hantei_scene_hit, HANTEI_MAX_OVERLAPS>;

constexpr Failure not_there{Failure::Code::not_found, "the scene has no body with this entity"};

Result<QueryFilter, Failure> checked(const hantei_filter* given) {
    if (given == nullptr) return QueryFilter{};
    const auto filter = read_def(given);
    if (!filter) return filter.error();
    return QueryFilter{filter->layers, filter->walls, EntityId{filter->ignore}};
}

hantei_scene_hit hit_of(const QueryHit& hit) {
    return {to_c(hit.point),         to_c(hit.normal), hit.distance_m, static_cast<hantei_entity>(hit.entity),
            capsule_index(hit.part), hit.material,     hit.part};
}

CallResult cast_into(const Scene& scene, const Capsule& capsule, const Ray& path, const hantei_filter* given,
                     hantei_scene_hit& slot, const hantei_scene_hit** out) {
    const auto filter = checked(given);
    if (!filter) return filter.error();
    const auto hit =
        cast(capsule, path.direction, path.length, *filter, scene.view, scene.game, scene.history);
    if (hit) slot = hit_of(*hit);
    *out = hit ? &slot : nullptr;
    return {};
}

void overlap_into(const Scene& scene, std::span<const Capsule> capsules, const QueryFilter& filter,
                  Hits& hits, const hantei_scene_hit** out, std::uint32_t* count) {
    const auto is_deeper = [](const hantei_scene_hit& a, const hantei_scene_hit& b) {
        return a.distance != b.distance ? a.distance > b.distance : a.entity < b.entity;
    };
    hits.clear();
    overlap(capsules, filter, scene.view, scene.game, scene.history, [&](const QueryHit& found) {
        const hantei_scene_hit hit = hit_of(found);
        if (hits.full() && is_deeper(hit, hits.back())) hits.pop_back();
        if (!hits.push_back(hit)) return;
        std::rotate(std::upper_bound(hits.begin(), hits.end() - 1, hit, is_deeper), hits.end() - 1,
                    hits.end());
    });
    *out = hits.data();
    *count = static_cast<std::uint32_t>(hits.size());
}

/// The ticks of the two samples that place the body.
std::pair<Tick, Tick> ticks_of(const Body& body, const Scene& scene) {
    const View& view = scene.view;
    const EntityId entity = body.state().entity;
    Placement placement = view.placement;
    for (const Override& other : view.overrides) {
        if (other.entity == entity && !body.rig().is_prop) placement = other.placement;
    }
    Tick from = placement.from(view.time);
    // A body with boxes holds its newest sample where another would be absent.
    while (from > scene.history.oldest_tick() && !scene.history.sample(from, entity)) {
        from = std::min(from - 1, scene.history.newest_tick());
    }
    const auto second = scene.history.sample(placement.to(view.time), entity);
    const bool is_blended = placement.ahead > 0 && second && is_root_continuous(body.state(), second->head);
    return {from, is_blended ? placement.to(view.time) : from};
}

/// Visits the body's bones in root space, unless it was posed by its ends. Positions are blended linearly, as
/// ends are, so each bone stays with its capsules.
void for_each_bone(const Body& body, const Scene& scene, FunctionRef<void(const BoneTransform&)> visit) {
    const auto [from_tick, to_tick] = ticks_of(body, scene);
    const auto from = scene.history.source(from_tick, body.state().entity);
    const auto to = scene.history.source(to_tick, body.state().entity);
    if (!from || from->head.form == PoseForm::ends) return;
    const bool is_blended = to && to->head.form != PoseForm::ends && is_continuous(from->head, to->head);
    std::array<BoneTransform, max_bones_per_rig> first, last;
    place_bones(*from, body.rig(), first);
    place_bones(is_blended ? *to : *from, body.rig(), last);
    for (std::size_t i = 0; i < body.rig().bones.size(); ++i) {
        visit({lerp(first[i].position, last[i].position, body.fraction()),
               lerp(first[i].rotation, last[i].rotation, body.fraction()),
               lerp(first[i].stretch, last[i].stretch, body.fraction())});
    }
}

}  // namespace

hantei_status hantei_scene_entities(hantei_scene* scene, const hantei_entity** entities, uint32_t* count) {
    return call(__func__, scene, {entities, count}, [&](Scene& self) -> CallResult {
        self.entities.clear();
        self.history.for_each_body(self.view, [&](const Body& body) {
            self.entities.push_back(static_cast<hantei_entity>(body.state().entity));
        });
        std::sort(self.entities.begin(), self.entities.end());
        *entities = self.entities.data();
        *count = static_cast<std::uint32_t>(self.entities.size());
        return {};
    });
}

hantei_status hantei_scene_body(hantei_scene* scene, hantei_entity entity, const hantei_body** body) {
    return call(__func__, scene, {body}, [&](Scene& self) -> CallResult {
        const auto found = self.history.rewind(EntityId{entity}, self.view);
        if (!found) return not_there;
        self.capsules.clear();
        for (std::size_t i = 0; i < found->rig().capsules.size(); ++i) {
            self.capsules.push_back(to_c(found->capsule(i)));
        }
        self.boxes.clear();
        for (std::size_t i = 0; i < found->rig().boxes.size(); ++i) {
            self.boxes.push_back(to_c(found->box(i)));
        }
        const PoseHead& state = found->state();
        const auto [from, to] = ticks_of(*found, self);
        self.body = {.entity = entity,
                     .parent = static_cast<hantei_entity>(state.parent),
                     .rig = state.rig,
                     .weapons = state.weapons,
                     .life = state.life,
                     .flags = state.flags,
                     .discontinuity = state.discontinuity,
                     .team = state.team,
                     .position = to_c(found->position()),
                     .rotation = to_c(found->rotation()),
                     .scale = found->scale(),
                     .eye = to_c(found->eye()),
                     .capsules = self.capsules.data(),
                     .capsule_count = static_cast<std::uint32_t>(self.capsules.size()),
                     .from_tick = from.number,
                     .to_tick = to.number,
                     .fraction = from == to ? 0 : found->fraction(),
                     .parts_off = {found->parts_off().low, found->parts_off().high},
                     .boxes = self.boxes.data(),
                     .box_count = static_cast<std::uint32_t>(self.boxes.size())};
        *body = &self.body;
        return {};
    });
}

hantei_status hantei_scene_bones(hantei_scene* scene, hantei_entity entity, hantei_space space,
                                 const hantei_bone** bones, uint32_t* count) {
    return call(__func__, scene, {bones, count}, [&](Scene& self) -> CallResult {
        if (space > HANTEI_WORLD_SPACE)
            return invalid("the space must be HANTEI_ROOT_SPACE or HANTEI_WORLD_SPACE");
        const auto found = self.history.rewind(EntityId{entity}, self.view);
        if (!found) return not_there;
        self.bones.clear();
        for_each_bone(*found, self, [&](BoneTransform bone) {
            if (space == HANTEI_WORLD_SPACE) {
                bone.position = found->to_world(bone.position * found->scale());
                bone.rotation = product(found->rotation(), bone.rotation);
            }
            self.bones.push_back({to_c(bone.position), to_c(normalised(bone.rotation)), to_c(bone.stretch)});
        });
        *bones = self.bones.data();
        *count = static_cast<std::uint32_t>(self.bones.size());
        return {};
    });
}

hantei_status hantei_filter_init(hantei_filter* filter, size_t size) {
    return call(__func__, {filter}, [&]() -> CallResult { return initialise(filter, size); });
}

hantei_status hantei_scene_raycast(hantei_scene* scene, const hantei_ray* ray, const hantei_filter* filter,
                                   const hantei_scene_hit** hit) {
    return call(__func__, scene, {ray, hit}, [&](Scene& self) -> CallResult {
        const auto path = checked(*ray);
        return path ? cast_into(self, {path->origin, path->origin, 0}, *path, filter, self.ray_hit, hit)
                    : bad_ray;
    });
}

hantei_status hantei_scene_cast(hantei_scene* scene, const hantei_capsule* capsule, const hantei_vec3* motion,
                                const hantei_filter* filter, const hantei_scene_hit** hit) {
    return call(__func__, scene, {capsule, motion, hit}, [&](Scene& self) -> CallResult {
        const auto shape = checked(*capsule);
        if (!shape) return bad_capsule;
        const double distance = length(from_c(*motion));
        const auto path =
            checked(hantei_ray{capsule->a, distance == 0 ? hantei_vec3{0, -1, 0} : *motion, distance});
        return path ? cast_into(self, *shape, *path, filter, self.cast_hit, hit)
                    : invalid("the motion must be finite");
    });
}

hantei_status hantei_scene_overlap(hantei_scene* scene, const hantei_capsule* capsule,
                                   const hantei_filter* filter, const hantei_scene_hit** hits,
                                   uint32_t* count) {
    return call(__func__, scene, {capsule, hits, count}, [&](Scene& self) -> CallResult {
        const auto shape = checked(*capsule);
        if (!shape) return bad_capsule;
        const auto chosen = checked(filter);
        if (!chosen) return chosen.error();
        overlap_into(self, {&*shape, 1}, *chosen, self.overlaps, hits, count);
        return {};
    });
}

hantei_status hantei_scene_overlap_body(hantei_scene* scene, hantei_entity entity,
                                        const hantei_filter* filter, const hantei_scene_hit** hits,
                                        uint32_t* count) {
    return call(__func__, scene, {hits, count}, [&](Scene& self) -> CallResult {
        const auto chosen = checked(filter);
        if (!chosen) return chosen.error();
        const auto body = self.history.rewind(EntityId{entity}, self.view);
        if (!body) return not_there;
        FixedVector<Capsule, max_capsules_per_rig> capsules;
        for (const std::uint8_t i : body->capsules(chosen->layers)) {
            capsules.push_back(body->capsule(i));
        }
        Hits& found = self.body_overlaps;
        overlap_into(self, capsules, {chosen->layers, chosen->walls, EntityId{entity}}, found, hits, count);
        const auto is_ignored = [&](const hantei_scene_hit& hit) {
            return hit.entity != 0 && EntityId{hit.entity} == chosen->ignore;
        };
        *count = static_cast<std::uint32_t>(std::remove_if(found.begin(), found.end(), is_ignored) -
                                            found.begin());
        return {};
    });
}

hantei_status hantei_scene_path(hantei_scene* scene, const hantei_attack* attack,
                                const hantei_path_point** points, uint32_t* count) {
    return call(__func__, scene, {attack, points, count}, [&](Scene& self) -> CallResult {
        const auto intent = capi::checked(attack, self.game);
        if (!intent) return intent.error();
        if (!std::holds_alternative<ProjectileWeapon>(self.game.weapons[intent->weapon].kind))
            return Failure{Failure::Code::not_allowed,
                           "only a projectile has a path; use hantei_scene_raycast"};
        const PoseHead* body = self.history.state_of(intent->attacker, self.view);
        const Attacker attacker =
            body != nullptr ? attacker_at(*body, self.view.placement.from(self.view.time), self.history)
                            : Attacker{intent->attacker};
        self.path.clear();
        self.path.reserve(HANTEI_MAX_PATH_POINTS);
        trace_flight(
            {.weapon = intent->weapon, .view = self.view, .aim = intent->aim, .values = intent->values},
            attacker, self.game, self.history, [&](const Vec3& position, double seconds) {
                self.path.push_back({to_c(position), seconds * 1000});
                return self.path.size() < HANTEI_MAX_PATH_POINTS;
            });
        *points = self.path.data();
        *count = static_cast<std::uint32_t>(self.path.size());
        return {};
    });
}
