// The methods that read a scene. The first argument of each is its time.
#include "bindings/godot/native/convert.hpp"
#include "bindings/godot/native/methods.hpp"

namespace hantei::godot {
namespace {

/// Null when there is no scene at that time.
hantei_scene* scene_at(const Peer& peer, const Variant& time) {
    hantei_scene* scene = nullptr;
    if (peer.host) hantei_host_scene(peer.host.get(), time.integer(), &scene);
    if (peer.client) hantei_client_scene(peer.client.get(), time.integer(), &scene);
    return scene;
}

Variant entities(Peer& peer, Arguments in) {
    const hantei_entity* found = nullptr;
    uint32_t count = 0;
    if (const hantei_status status = hantei_scene_entities(scene_at(peer, in[0]), &found, &count))
        return status;
    return Variant::array(found, count, [](hantei_entity entity) { return entity; });
}

/// Finds the body that a time and an entity name.
hantei_status find_body(const Peer& peer, Arguments in, const hantei_body** found) {
    return hantei_scene_body(scene_at(peer, in[0]), in[1].as<hantei_entity>(), found);
}

Variant body(Peer& peer, Arguments in) {
    const hantei_body* found = nullptr;
    if (const hantei_status status = find_body(peer, in, &found)) return status;
    return describe(*found);
}

Variant capsules(Peer& peer, Arguments in) {
    const hantei_body* found = nullptr;
    if (const hantei_status status = find_body(peer, in, &found)) return status;
    return describe_each(found->capsules, found->capsule_count);
}

Variant bones(Peer& peer, Arguments in) {
    const hantei_bone* found = nullptr;
    uint32_t count = 0;
    if (const hantei_status status = hantei_scene_bones(scene_at(peer, in[0]), in[1].as<hantei_entity>(),
                                                        HANTEI_ROOT_SPACE, &found, &count)) {
        return status;
    }
    return Variant::array(found, count, [](const hantei_bone& bone) { return bone; });
}

Variant boxes(Peer& peer, Arguments in) {
    const hantei_body* found = nullptr;
    if (const hantei_status status = find_body(peer, in, &found)) return status;
    return describe_each(found->boxes, found->box_count);
}

Variant raycast(Peer& peer, Arguments in) {
    const hantei_ray ray{in[1].vector(), in[2].vector(), in[3].real()};
    const hantei_filter filter = read_filter(in[4]);
    const hantei_scene_hit* hit = nullptr;
    const hantei_status status = hantei_scene_raycast(scene_at(peer, in[0]), &ray, &filter, &hit);
    return hit ? describe(*hit) : status;
}

Variant cast(Peer& peer, Arguments in) {
    const hantei_capsule capsule = read_capsule(in[1]);
    const hantei_vec3 motion = in[2].vector();
    const hantei_filter filter = read_filter(in[3]);
    const hantei_scene_hit* hit = nullptr;
    const hantei_status status = hantei_scene_cast(scene_at(peer, in[0]), &capsule, &motion, &filter, &hit);
    return hit ? describe(*hit) : status;
}

Variant overlap(Peer& peer, Arguments in) {
    const hantei_capsule capsule = read_capsule(in[1]);
    const hantei_filter filter = read_filter(in[2]);
    const hantei_scene_hit* hits = nullptr;
    uint32_t count = 0;
    if (const hantei_status status =
            hantei_scene_overlap(scene_at(peer, in[0]), &capsule, &filter, &hits, &count))
        return status;
    return describe_each(hits, count);
}

Variant overlap_body(Peer& peer, Arguments in) {
    const hantei_filter filter = read_filter(in[2]);
    const hantei_scene_hit* hits = nullptr;
    uint32_t count = 0;
    const hantei_status status =
        hantei_scene_overlap_body(scene_at(peer, in[0]), in[1].as<hantei_entity>(), &filter, &hits, &count);
    return status == HANTEI_OK ? describe_each(hits, count) : status;
}

Variant path(Peer& peer, Arguments in) {
    const hantei_attack attack = read_attack(in[1]);
    hantei_scene* scene = scene_at(peer, in[0]);
    if (!scene) return hantei_status{HANTEI_NOT_READY};
    const hantei_path_point* points = nullptr;
    uint32_t count = 0;
    if (const hantei_status status = hantei_scene_path(scene, &attack, &points, &count)) return status;
    return describe_each(points, count);
}

constexpr Method table[] = {
    {"entities", 1, entities}, {"body", 2, body},       {"capsules", 2, capsules},
    {"boxes", 2, boxes},       {"bones", 2, bones},     {"raycast", 5, raycast},
    {"cast", 4, cast},         {"overlap", 3, overlap}, {"overlap_body", 3, overlap_body},
    {"path", 2, path},
};

}  // namespace

std::span<const Method> scene_methods() {
    return table;
}

}  // namespace hantei::godot
