#include <fmt/core.h>

#include "base/core/number_text.hpp"
#include "base/text/suggest.hpp"
#include "tools/assets/model/gltf/document.hpp"

namespace hantei::gltf {
namespace {

struct Target {
    /// Index into the file's nodes.
    std::size_t node;
    std::string property;
};

/// Nothing if the channel animates something other than a node, such as a material.
std::optional<Target> target_of(const JsonValue& target, std::size_t node_count) {
    if (target["node"].exists()) return Target{target["node"].index(node_count), target["path"].text_or()};
    constexpr std::string_view prefix = "/nodes/";
    const std::string pointer = target.extension("KHR_animation_pointer")["pointer"].text_or();
    const std::size_t slash = pointer.find('/', prefix.size());
    if (!pointer.starts_with(prefix) || slash == std::string::npos) return std::nullopt;
    const auto node = parse_whole(std::string_view(pointer).substr(prefix.size(), slash - prefix.size()));
    if (!node || *node >= node_count) return std::nullopt;
    return Target{*node, pointer.substr(slash + 1)};
}

Interpolation interpolation_of(const JsonValue& value) {
    const std::string name = value.text_or("LINEAR");
    if (name == "STEP") return Interpolation::step;
    if (name == "CUBICSPLINE") return Interpolation::cubic;
    if (name != "LINEAR") value.fail("must be LINEAR, STEP or CUBICSPLINE");
    return Interpolation::linear;
}

template <typename Value>
Curve<Value> read_curve(Document& document, const JsonValue& sampler) {
    constexpr bool is_rotation = std::is_same_v<Value, Quat>;
    Curve<Value> curve{interpolation_of(sampler["interpolation"])};
    const Elements times = document.accessor(sampler["input"], 1);
    const Elements values = document.accessor(sampler["output"], is_rotation ? 4 : 3);
    // A cubic key is three elements: the slope before, the value, and the slope after.
    const std::size_t per_key = curve.interpolation == Interpolation::cubic ? 3 : 1;
    if (values.count() != per_key * times.count())
        sampler["output"].fail(fmt::format("must have {} elements", per_key * times.count()));
    const auto element = [&](std::size_t i) {
        if constexpr (is_rotation) {
            return values.quaternion(i);
        } else {
            return values.vector(i);
        }
    };
    for (std::size_t key = 0; key < times.count(); ++key) {
        Value value = element(key * per_key + per_key / 2);
        if constexpr (is_rotation) value = unit_quaternion(value);
        if (curve.add(times.numbers[key], value) && per_key == 3)
            curve.tangents.insert(curve.tangents.end(), {element(3 * key), element(3 * key + 2)});
    }
    return curve;
}

}  // namespace

AnimationClip read_animation(Document& document, const JsonValue& animation,
                             std::span<const std::optional<std::uint32_t>> model_nodes) {
    std::map<std::uint32_t, Track> tracks;
    for (const JsonValue& channel : animation["channels"].items()) {
        const auto target = target_of(channel["target"], model_nodes.size());
        if (!target || !model_nodes[target->node]) continue;
        const std::uint32_t node = *model_nodes[target->node];
        const JsonValue sampler = animation["samplers"].at(channel["sampler"]);
        if (target->property == "translation") tracks[node].positions = read_curve<Vec3>(document, sampler);
        if (target->property == "rotation") tracks[node].rotations = read_curve<Quat>(document, sampler);
        if (target->property == "scale") tracks[node].scales = read_curve<Vec3>(document, sampler);
    }
    AnimationClip clip{animation["name"].text_or()};
    for (auto& [node, track] : tracks) {
        track.node = node;
        clip.length_s = std::max(clip.length_s, track.end_s());
        clip.tracks.push_back(std::move(track));
    }
    if (clip.length_s > max_clip_s)
        throw Refusal(fmt::format("the clip {} is longer than the limit, an hour", in_quotes(clip.name)));
    return clip;
}

}  // namespace hantei::gltf
