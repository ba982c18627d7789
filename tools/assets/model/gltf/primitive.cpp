#include <fmt/core.h>

#include <numeric>

#include "tools/assets/model/gltf/document.hpp"

namespace hantei::gltf {
namespace {

/// glTF's `mode`. The lower ones are points and lines.
enum Topology : std::uint8_t { triangle_list = 4, triangle_strip = 5, triangle_fan = 6 };

std::vector<std::array<std::uint32_t, 3>> triangles_of(const std::vector<std::uint32_t>& corners,
                                                       std::size_t topology) {
    std::vector<std::array<std::uint32_t, 3>> triangles;
    for (std::size_t i = 0; i + 2 < corners.size(); i += topology == triangle_list ? 3 : 1) {
        const std::size_t flip = topology == triangle_strip ? i % 2 : 0;
        triangles.push_back(
            {corners[topology == triangle_fan ? 0 : i], corners[i + 1 + flip], corners[i + 2 - flip]});
    }
    return triangles;
}

class PrimitiveReader {
public:
    PrimitiveReader(Document& document, const JsonValue& primitive)
        : document_(document), primitive_(primitive), attributes_(primitive["attributes"]) {
        if (primitive.extension("KHR_draco_mesh_compression").exists())
            draco_ = decode_draco(document, primitive);
    }

    void read_positions(const JsonValue& morph_weights, ModelMesh& mesh) {
        const Elements positions = attribute("POSITION", 3);
        mesh.vertices.resize(positions.count());
        for (std::size_t i = 0; i < positions.count(); ++i) {
            mesh.vertices[i].position = positions.vector(i);
        }
        const JsonValue targets = primitive_["targets"];
        for (std::size_t target = 0; target < std::min(targets.size(), morph_weights.size()); ++target) {
            const double weight = morph_weights.item(target).number();
            const JsonValue index = targets.item(target)["POSITION"];
            if (weight == 0 || !index.exists()) continue;
            const Elements moves = document_.accessor(index, 3);
            if (moves.count() != positions.count()) index.fail("must have one element for each vertex");
            for (std::size_t i = 0; i < moves.count(); ++i) {
                mesh.vertices[i].position += moves.vector(i) * weight;
            }
        }
    }

    void read_triangles(std::size_t topology, ModelMesh& mesh) {
        const JsonValue index = primitive_["indices"];
        std::vector<std::uint32_t> corners;
        if (draco_ || index.exists()) {
            const Elements indices = draco_ ? std::move(draco_->indices) : document_.accessor(index, 1);
            for (const double corner : indices.numbers) {
                if (corner < 0 || corner >= static_cast<double>(mesh.vertices.size()))
                    index.fail("names a vertex that the primitive lacks");
                corners.push_back(static_cast<std::uint32_t>(corner));
            }
        } else {
            corners.resize(mesh.vertices.size());
            std::iota(corners.begin(), corners.end(), 0U);
        }
        mesh.triangles = triangles_of(corners, draco_ ? std::size_t{triangle_list} : topology);
    }

    void read_weights(const std::vector<SkinJoint>& skin, ModelMesh& mesh) {
        if (skin.empty() || !attributes_["JOINTS_0"].exists()) return;
        document_.spend(skin.size());
        mesh.joints = skin;
        for (int set = 0; attributes_[fmt::format("JOINTS_{}", set)].exists(); ++set) {
            const std::string name = fmt::format("JOINTS_{}", set);
            const Elements joints = attribute(name, 4),
                           weights = attribute(fmt::format("WEIGHTS_{}", set), 4);
            if (joints.count() != mesh.vertices.size() || weights.count() != joints.count())
                attributes_[name].fail("and its weights must have one element for each vertex");
            for (std::size_t i = 0; i < joints.numbers.size(); ++i) {
                if (!(weights.numbers[i] > 0)) continue;
                if (joints.numbers[i] < 0 || joints.numbers[i] >= static_cast<double>(skin.size()))
                    attributes_[name].fail("names a joint that the skin lacks");
                mesh.vertices[i / 4].add_weight(static_cast<std::uint32_t>(joints.numbers[i]),
                                                weights.numbers[i]);
            }
        }
        for (SkinVertex& vertex : mesh.vertices) {
            vertex.normalise_weights();
        }
    }

private:
    Elements attribute(const std::string& name, std::size_t width) {
        if (draco_ && draco_->attributes.contains(name)) return std::move(draco_->attributes[name]);
        return name.starts_with("WEIGHTS_") ? document_.weights(attributes_[name])
                                            : document_.accessor(attributes_[name], width);
    }

    Document& document_;
    const JsonValue& primitive_;
    JsonValue attributes_;
    std::optional<DracoMesh> draco_;
};

}  // namespace

ModelMesh read_primitive(Document& document, const JsonValue& primitive, const JsonValue& morph_weights,
                         const std::vector<SkinJoint>& joints) {
    ModelMesh mesh;
    if (primitive["material"].exists())
        mesh.material = document["materials"].at(primitive["material"])["name"].text_or();
    const std::size_t topology = primitive["mode"].whole_or(triangle_list);
    if (topology > triangle_fan) primitive["mode"].fail("must be from 0 to 6");
    if (topology < triangle_list || !primitive["attributes"]["POSITION"].exists()) return mesh;
    PrimitiveReader reader(document, primitive);
    reader.read_positions(morph_weights, mesh);
    reader.read_triangles(topology, mesh);
    reader.read_weights(joints, mesh);
    return mesh;
}

}  // namespace hantei::gltf
