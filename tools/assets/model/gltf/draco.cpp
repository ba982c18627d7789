// KHR_draco_mesh_compression. No other file includes Draco.

#include <draco/compression/decode.h>

#include "tools/assets/model/gltf/document.hpp"

namespace hantei::gltf {

DracoMesh decode_draco(Document& document, const JsonValue& primitive) {
    const JsonValue compressed = primitive.extension("KHR_draco_mesh_compression");
    const Bytes bytes = document.view(compressed["bufferView"]);
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    draco::Mesh mesh;
    if (const draco::Status status = draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh); !status.ok())
        compressed.fail("cannot be decompressed: " + status.error_msg_string());

    DracoMesh result;
    document.spend(std::size_t{3} * mesh.num_faces());
    for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
        for (const draco::PointIndex& corner : mesh.face(face)) {
            result.indices.numbers.push_back(corner.value());
        }
    }
    for (const std::string& name : compressed["attributes"].keys()) {
        if (name != "POSITION" && !name.starts_with("JOINTS_") && !name.starts_with("WEIGHTS_")) continue;
        const JsonValue id = compressed["attributes"][name];
        const draco::PointAttribute* source =
            mesh.GetAttributeByUniqueId(static_cast<std::uint32_t>(id.whole()));
        const std::size_t width = name == "POSITION" ? 3 : 4;
        if (source == nullptr || source->num_components() != width)
            id.fail("names no such attribute in the compressed mesh");
        // The accessor says whether integers are normalised. Draco applies that itself if it knows it too.
        const Normalisation normalise(document["accessors"].at(primitive["attributes"][name]));
        document.spend(mesh.num_points());
        Elements& elements = result.attributes[name] = {width, {}};
        for (draco::PointIndex point(0); point < mesh.num_points(); ++point) {
            std::array<double, 4> numbers{};
            const draco::AttributeValueIndex value = source->mapped_index(point);
            if (value.value() >= source->size() || !source->ConvertValue(value, numbers.data()))
                id.fail("cannot be decompressed");
            for (const double number : std::span(numbers).first(width)) {
                if (!std::isfinite(number)) id.fail("holds a number that is not finite");
                elements.numbers.push_back(source->normalized() ? number : normalise(number));
            }
        }
    }
    return result;
}

}  // namespace hantei::gltf
