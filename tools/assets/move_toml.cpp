#include "tools/assets/move_toml.hpp"

#include <algorithm>

#include "base/text/suggest.hpp"
#include "tools/assets/even_keys.hpp"
#include "tools/assets/read_fields.hpp"

namespace hantei {
namespace {

struct Clip {
    const AnimatedModel& model;
    std::size_t index;
    std::optional<std::size_t> root_node;
};

/// A hitbox before its track is baked.
struct WrittenHitbox {
    Hitbox hitbox;
    std::optional<NodeSegment> segment{};
    /// The bones or the mesh that it names.
    std::vector<std::string> nodes{};
};

std::vector<Hitbox::Key> read_track(TomlTable& table) {
    std::vector<Hitbox::Key> track;
    for (const TomlValue& key : table.list("track", max_track_keys)) {
        const std::vector<TomlValue> ends = key.list();
        if (ends.size() != 2) key.fail("must be the capsule's two ends, such as [[0, 1, 0.3], [0, 1, 1.5]]");
        track.push_back({read_point(ends[0]), read_point(ends[1])});
    }
    return track;
}

WrittenHitbox read_hitbox(TomlTable table, const std::optional<Clip>& clip) {
    WrittenHitbox written{{table.need("name").text()}};
    Hitbox& hitbox = written.hitbox;
    const auto bone = table.find("bone"), to_bone = table.find("to_bone"), mesh = table.find("mesh");
    const auto from = table.find("from_m"), to = table.find("to_m");
    read_fields(table, hitbox);
    table.read("capsule", hitbox.capsule);
    hitbox.track = read_track(table);
    table.finish();

    const std::array sources{bone.has_value(), mesh.has_value(), !hitbox.track.empty(),
                             !hitbox.capsule.empty()};
    if (std::ranges::count(sources, true) != 1)
        table.value().fail("give a hitbox one of: bone, with from_m and to_m; mesh; track; or capsule");
    for (const auto& key : {to_bone, from, to}) {
        if (key && !bone) key->fail("goes only with bone");
    }
    const auto node_of = [&](const TomlValue& name, const char* what) {
        if (!clip)
            name.fail(
                R"(needs the weapon to name a clip, such as clip = { rig = "knight", name = "Slash" })");
        written.nodes.push_back(name.text());
        return name.choice(clip->model.node_names(), what);
    };
    if (bone) {
        const std::size_t node = node_of(*bone, "bone");
        written.segment = {{node, read_point(table.need("from_m"))},
                           {to_bone ? node_of(*to_bone, "bone") : node, read_point(table.need("to_m"))}};
    } else if (mesh) {
        const std::size_t node = node_of(*mesh, "mesh");
        written.segment = clip.value().model.mesh_axis(node);
        if (!written.segment)
            mesh->fail(in_quotes(mesh->text()) + " has no mesh; give it as bone, with from_m and to_m");
    }
    return written;
}

double seconds(Millis time) {
    return std::chrono::duration<double>(time).count();
}

/// Fits keys to `ends_at`, a function of the clip's time in seconds, between two times.
template <typename EndsAt>
EvenKeys fit_window(const Clip& clip, Millis from, Millis to, const EndsAt& ends_at) {
    const double from_s = seconds(from), span_s = seconds(to) - from_s;
    std::vector<double> corners = clip.model.key_times_s(clip.index);
    for (double& corner : corners) {
        corner = (corner - from_s) / span_s;
    }
    return fit_even_keys([&](double share) { return ends_at(from_s + share * span_s); }, corners);
}

/// The level travel of the clip's root bone, in both ends of each key. Without such a bone it is zero.
std::vector<Hitbox::Key> bake_travel(const Clip& clip, Millis duration) {
    if (!clip.root_node) return {{}, {}};
    const NodePoint root{*clip.root_node};
    const Vec3 start = clip.model.place(root, clip.index, 0);
    const auto travel_at = [&](double time_s) {
        const Vec3 moved = clip.model.place(root, clip.index, time_s) - start;
        return Hitbox::Key{{moved.x, 0, moved.z}, {moved.x, 0, moved.z}};
    };
    return fit_window(clip, Millis{0}, duration, travel_at).keys;
}

/// Fills in the tracks and the root motion.
void bake(const Clip& clip, const std::vector<WrittenHitbox>& written, MeleeWeapon& melee, BakedMove& baked) {
    const std::vector<Hitbox::Key> travel = bake_travel(clip, std::max(melee.duration, Millis{1}));
    if (clip.root_node) {
        for (const Hitbox::Key& key : travel) {
            melee.root_motion.push_back(key.a);
        }
    }
    for (std::size_t i = 0; i < written.size(); ++i) {
        const std::optional<NodeSegment>& segment = written[i].segment;
        Hitbox& hitbox = melee.hitboxes[i];
        // `check` reports a wrong window, before it would miss the track.
        if (!segment || hitbox.from < Millis{0} || hitbox.to <= hitbox.from || hitbox.to > melee.duration)
            continue;
        // What is taken out is the travel as baked, so that its error does not add to the track's.
        EvenKeys fit = fit_window(clip, hitbox.from, hitbox.to, [&](double time_s) {
            const Vec3 root = blend_keys(travel, time_s / seconds(melee.duration)).a;
            return Hitbox::Key{clip.model.place(segment->a, clip.index, time_s) - root,
                               clip.model.place(segment->b, clip.index, time_s) - root};
        });
        hitbox.track = std::move(fit.keys);
        baked.hitboxes.push_back({hitbox.name, written[i].nodes, hitbox.track.size(), fit.error_m,
                                  std::lerp(seconds(hitbox.from), seconds(hitbox.to), fit.error_share)});
    }
}

std::size_t rig_index(const TomlValue& name, const std::vector<RigFile>& rigs) {
    std::vector<std::string> names;
    names.reserve(rigs.size());
    for (const RigFile& file : rigs) {
        names.push_back(file.rig.name);
    }
    return name.choice(names, "rig");
}

}  // namespace

const AnimatedModel& MoveReader::model_of(std::size_t rig, const TomlValue& blamed) {
    if (const auto known = models_.find(rig); known != models_.end()) return *known->second;
    if (rigs_[rig].model.empty()) {
        blamed.fail("the rig " + in_quotes(rigs_[rig].rig.name) +
                    " names no model; give it a [model] table with a file, as `hantei rig fit` writes");
    }
    if (!importer_) blamed.fail("this program imports no models; bake the game with `hantei bake`");
    auto model = importer_(rigs_[rig]);
    if (!model) blamed.fail(model.error().message);
    if ((*model)->clip_names().empty())
        blamed.fail(rigs_[rig].model + " has no clips; list their files as clips in the rig's [model]");
    return *(models_[rig] = std::move(*model));
}

MeleeWeapon MoveReader::read(TomlTable& table, const std::string& weapon) {
    MeleeWeapon melee;
    BakedMove baked{weapon};
    const std::vector<TomlValue> hitboxes = table.list("hitboxes", max_hitboxes);
    std::optional<Clip> clip;
    if (const auto value = table.find("clip")) {
        TomlTable keys(*value);
        const auto root_bone = keys.find("root_bone");
        const TomlValue rig = keys.need("rig"), name = keys.need("name");
        keys.finish();
        if (hitboxes.empty()) static_cast<void>(table.need("hitboxes"));
        if (hitboxes.empty()) value->fail("has no effect unless the weapon has hitboxes");
        if (root_bone && table.find("root_motion"))
            root_bone->fail("does not go with root_motion, which is baked from it");
        baked.rig = rig_index(rig, rigs_);
        baked.clip = name.text();
        baked.has_root_bone = root_bone.has_value();
        const AnimatedModel& model = model_of(baked.rig, rig);
        clip.emplace(Clip{model, name.choice(model.clip_names(), "clip"), std::nullopt});
        if (root_bone) clip->root_node = root_bone->choice(model.node_names(), "bone");
    }

    std::vector<WrittenHitbox> written;
    Millis last_end{1};
    for (const TomlValue& hitbox : hitboxes) {
        written.push_back(read_hitbox(TomlTable(hitbox), clip));
        melee.hitboxes.push_back(written.back().hitbox);
        melee.duration = last_end = std::max(last_end, melee.hitboxes.back().to);
    }
    // A clip that is a single pose has no length to give.
    const Millis clip_length{clip ? std::llround(clip->model.length_s(clip->index) * 1000) : 0};
    if (clip_length > Millis{0}) melee.duration = clip_length;
    for (const TomlValue& key : table.list("root_motion", max_track_keys)) {
        melee.root_motion.push_back(read_point(key));
    }
    read_fields(table, melee);
    if (clip) {
        bake(*clip, written, melee, baked);
        baked_.push_back(std::move(baked));
    }
    return melee;
}

}  // namespace hantei
