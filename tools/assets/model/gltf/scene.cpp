#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/text/suggest.hpp"
#include "tools/assets/model/gltf/document.hpp"

namespace hantei::gltf {
namespace {

constexpr std::array<std::string_view, 8> supported_extensions{
    "EXT_mesh_gpu_instancing", "EXT_meshopt_compression",
    "KHR_animation_pointer",   "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",   "KHR_meshopt_compression",
    "KHR_node_visibility",     "MSFT_lod"};

/// An extension whose name holds one of these leaves triangles, nodes and their motion as the core has them.
constexpr std::array<std::string_view, 19> harmless_words{
    "_material",        "_texture",       "_light",       "_audio",
    "_technique",       "_packing_",      "_xmp",         "_metadata",
    "_features",        "_physics",       "_outline",     "_interactivity",
    "_hoverability",    "_selectability", "_single_root", "_manifold",
    "_edge_visibility", "_shapes",        "VRM"};

void check_version_and_extensions(const Document& document) {
    const std::string version = document["asset"]["version"].text_or();
    if (version.empty()) throw Refusal("is not a model: it is JSON, but has no asset.version as glTF does");
    if (!version.starts_with("2.") || document["asset"]["minVersion"].text_or("2.0") != "2.0")
        throw Refusal(fmt::format("is glTF {}; export it as glTF 2.0", in_quotes(version)));

    std::set<std::string> about_looks;
    for (const char* list : {"materials", "textures", "images", "samplers", "cameras"}) {
        for (const JsonValue& item : document[list].items()) {
            const std::vector<std::string> names = item["extensions"].keys();
            about_looks.insert(names.begin(), names.end());
        }
    }
    for (const JsonValue& value : document["extensionsRequired"].items()) {
        const std::string name = value.text_or();
        const auto is_in_name = [&](std::string_view word) { return name.find(word) != std::string::npos; };
        if (std::count(supported_extensions.begin(), supported_extensions.end(), name) == 0 &&
            !about_looks.contains(name) &&
            std::none_of(harmless_words.begin(), harmless_words.end(), is_in_name)) {
            throw Refusal(fmt::format(
                "it requires the extension {}, which is not supported; export it without", in_quotes(name)));
        }
    }
}

/// From 16 numbers, column by column.
Affine matrix_of(const double* m) {
    return {{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}}, {m[12], m[13], m[14]}};
}

void read_transform(const JsonValue& source, ModelNode& node) {
    if (source["matrix"].exists()) {
        node.matrix = matrix_of(source["matrix"].numbers_or(std::vector<double>(16)).data());
        node.rest = decompose(node.matrix);
        return;
    }
    node.rest = {Elements{3, source["translation"].numbers_or({0, 0, 0})}.vector(0),
                 unit_quaternion(Elements{4, source["rotation"].numbers_or({0, 0, 0, 1})}.quaternion(0)),
                 Elements{3, source["scale"].numbers_or({1, 1, 1})}.vector(0)};
    node.matrix = affine_of(node.rest);
}

class SceneReader {
public:
    explicit SceneReader(Document& document)
        : document_(document), nodes_(document["nodes"]), model_nodes_(nodes_.size()) {}

    Model read(ModelParts parts) && {
        read_nodes();
        read_humanoid();
        for (std::uint32_t i = 0; parts != ModelParts::clips && i < sources_.size(); ++i) {
            if (sources_[i].is_in_scene) read_instances(nodes_.item(sources_[i].index), i);
        }
        for (std::size_t i = 0; parts != ModelParts::meshes && i < document_["animations"].size(); ++i) {
            model_.clips.push_back(read_animation(document_, document_["animations"].item(i), model_nodes_));
        }
        return std::move(model_);
    }

private:
    /// Where a node of the model comes from.
    struct Source {
        std::size_t index = 0;
        /// Only then do its meshes count.
        bool is_in_scene = false;
    };

    /// The roots of the scene, or of every tree if the file has no scene. Then those of any other tree that a
    /// skin has a joint in, since some exporters leave the skeleton out of the scene.
    [[nodiscard]] std::vector<Source> find_roots() const {
        const std::size_t count = nodes_.size();
        std::vector<std::optional<std::size_t>> parents(count);
        for (std::size_t i = 0; i < count; ++i) {
            for (const JsonValue& child : nodes_.item(i)["children"].items()) {
                if (parents[child.index(count)].value_or(i) != i)
                    child.fail("names a node that has another parent");
                parents[child.whole()] = i;
            }
        }
        std::vector<Source> roots;
        std::vector<bool> is_seen(count);
        const auto add_root_of = [&](std::size_t node, bool is_in_scene) {
            for (; !is_seen[node]; node = parents[node].value_or(node)) {
                is_seen[node] = true;
                if (!parents[node]) roots.push_back({node, is_in_scene});
            }
        };
        const JsonValue scenes = document_["scenes"];
        for (std::size_t i = 0; scenes.size() == 0 && i < count; ++i) {
            add_root_of(i, true);
        }
        if (scenes.size() > 0) {
            const JsonValue scene =
                document_["scene"].exists() ? scenes.at(document_["scene"]) : scenes.item(0);
            for (const JsonValue& node : scene["nodes"].items()) {
                add_root_of(node.index(count), true);
            }
        }
        for (const JsonValue& skin : document_["skins"].items()) {
            for (const JsonValue& joint : skin["joints"].items()) {
                add_root_of(joint.index(count), false);
            }
        }
        return roots;
    }

    void read_nodes() {
        const std::vector<Source> roots = find_roots();
        if (roots.size() != 1) {
            model_.nodes.push_back({.name = "ROOT", .is_named = false});
            sources_.emplace_back();
        }
        std::vector<std::pair<Source, std::uint32_t>> pending;
        for (auto root = roots.rbegin(); root != roots.rend(); ++root) {
            pending.emplace_back(*root, roots.size() == 1 ? no_parent : 0);
        }
        while (!pending.empty()) {
            const auto [source, parent] = pending.back();
            pending.pop_back();
            if (model_nodes_[source.index]) continue;
            const auto index = static_cast<std::uint32_t>(model_.nodes.size());
            const JsonValue json = nodes_.item(source.index);
            ModelNode node{json["name"].text_or(), parent};
            node.is_named = !node.name.empty();
            // Rig files refer to unnamed bones by this name.
            if (!node.is_named) node.name = fmt::format("nodes[{}]", source.index);
            node.is_visible = json.extension("KHR_node_visibility")["visible"].boolean_or(true) &&
                              (parent == no_parent || model_.nodes[parent].is_visible);
            read_transform(json, node);
            model_.nodes.push_back(std::move(node));
            model_nodes_[source.index] = index;
            sources_.push_back(source);
            const std::vector<JsonValue> children = json["children"].items();
            for (auto child = children.rbegin(); child != children.rend(); ++child) {
                pending.emplace_back(Source{child->whole(), source.is_in_scene}, index);
            }
        }
    }

    /// VRM 0 lists the humanoid's bones in an array, and VRM 1 and its animations in an object.
    void read_humanoid() {
        const auto name_bone = [&](const JsonValue& bone, const std::string& name) {
            const double index = bone["node"].exists() ? bone["node"].number() : -1;
            if (index < 0) return;
            if (const auto node = model_nodes_[bone["node"].index(nodes_.size())])
                model_.nodes[*node].humanoid_name = name;
        };
        const auto bones_of = [&](const char* name) {
            return document_["extensions"][name]["humanoid"]["humanBones"];
        };
        for (const JsonValue& bone : bones_of("VRM").items()) {
            name_bone(bone, bone["bone"].text_or());
        }
        for (const JsonValue& bones : {bones_of("VRMC_vrm"), bones_of("VRMC_vrm_animation")}) {
            for (const std::string& name : bones.keys()) {
                name_bone(bones[name], name);
            }
        }
    }

    std::vector<SkinJoint> read_skin(const JsonValue& skin) {
        std::vector<SkinJoint> joints;
        document_.spend(skin["joints"].size());
        for (const JsonValue& joint : skin["joints"].items()) {
            if (!model_nodes_[joint.whole()]) joint.fail("names a node that is its own ancestor");
            joints.push_back({*model_nodes_[joint.whole()]});
        }
        const JsonValue index = skin["inverseBindMatrices"];
        if (!index.exists()) return joints;
        const Elements matrices = document_.accessor(index, 16);
        if (matrices.count() < joints.size()) index.fail("must have a matrix for each joint");
        for (std::size_t i = 0; i < joints.size(); ++i) {
            joints[i].inverse_bind = matrix_of(matrices[i]);
        }
        return joints;
    }

    /// The model's meshes for a node's primitives. Nodes share them unless a skin or morph weights differ.
    std::vector<std::uint32_t> meshes_of(const JsonValue& node) {
        const JsonValue mesh = document_["meshes"].at(node["mesh"]);
        const bool is_shared = !node["skin"].exists() && !node["weights"].exists();
        if (is_shared && shared_meshes_.contains(node["mesh"].whole()))
            return shared_meshes_[node["mesh"].whole()];
        std::vector<SkinJoint> joints;
        if (node["skin"].exists()) joints = read_skin(document_["skins"].at(node["skin"]));
        const JsonValue morph_weights = (node["weights"].exists() ? node : mesh)["weights"];
        std::vector<std::uint32_t> indices;
        for (const JsonValue& primitive : mesh["primitives"].items()) {
            indices.push_back(static_cast<std::uint32_t>(model_.meshes.size()));
            model_.meshes.push_back(read_primitive(document_, primitive, morph_weights, joints));
            model_.meshes.back().name = mesh["name"].text_or();
        }
        if (is_shared) shared_meshes_[node["mesh"].whole()] = indices;
        return indices;
    }

    /// One transform for each instance under EXT_mesh_gpu_instancing, or else just the identity.
    std::vector<LocalTransform> instances_of(const JsonValue& node) {
        const JsonValue attributes = node.extension("EXT_mesh_gpu_instancing")["attributes"];
        std::vector<LocalTransform> instances;
        for (const std::string name : {"TRANSLATION", "ROTATION", "SCALE"}) {
            if (!attributes[name].exists()) continue;
            const Elements values = document_.accessor(attributes[name], name == "ROTATION" ? 4 : 3);
            if (instances.empty()) instances.resize(values.count());
            if (values.count() != instances.size()) attributes.fail("must all have the same count");
            for (std::size_t i = 0; i < instances.size(); ++i) {
                if (name == "TRANSLATION") instances[i].position = values.vector(i);
                if (name == "ROTATION") instances[i].rotation = unit_quaternion(values.quaternion(i));
                if (name == "SCALE") instances[i].scale = values.vector(i);
            }
        }
        if (instances.empty()) instances.emplace_back();
        return instances;
    }

    void read_instances(const JsonValue& node, std::uint32_t index) {
        if (!node["mesh"].exists()) return;
        const std::vector<std::uint32_t> meshes = meshes_of(node);
        const std::vector<LocalTransform> instances = instances_of(node);
        document_.spend(meshes.size() * instances.size());
        for (const LocalTransform& instance : instances) {
            for (const std::uint32_t mesh : meshes) {
                model_.instances.push_back({index, mesh, affine_of(instance)});
            }
        }
    }

    Document& document_;
    JsonValue nodes_;
    Model model_;
    /// For each of the file's nodes, its index in the model.
    std::vector<std::optional<std::uint32_t>> model_nodes_;
    /// For each of the model's nodes.
    std::vector<Source> sources_;
    /// By the file's mesh.
    std::map<std::size_t, std::vector<std::uint32_t>> shared_meshes_;
};

}  // namespace
}  // namespace hantei::gltf

namespace hantei {

Result<Model> read_gltf(Bytes file, ModelParts parts, ReadBeside read_beside, std::size_t max_elements) {
    try {
        gltf::Document document(file, read_beside, max_elements);
        gltf::check_version_and_extensions(document);
        return gltf::SceneReader(document).read(parts);
    } catch (const gltf::Refusal& refusal) {
        return Error{refusal.what()};
    }
}

}  // namespace hantei
