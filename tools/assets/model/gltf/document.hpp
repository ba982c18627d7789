#pragma once

#include <map>

#include "tools/assets/model/gltf/json_value.hpp"
#include "tools/assets/model/readers.hpp"

namespace hantei::gltf {

/// An accessor's elements as plain, finite numbers.
struct Elements {
    /// Numbers in each element.
    std::size_t width = 1;
    std::vector<double> numbers;

    [[nodiscard]] std::size_t count() const { return numbers.size() / width; }
    [[nodiscard]] const double* operator[](std::size_t i) const { return &numbers[i * width]; }
    [[nodiscard]] Vec3 vector(std::size_t i) const { return {(*this)[i][0], (*this)[i][1], (*this)[i][2]}; }
    [[nodiscard]] Quat quaternion(std::size_t i) const {
        return {(*this)[i][0], (*this)[i][1], (*this)[i][2], (*this)[i][3]};
    }
};

/// The number that an integer of this accessor stands for, which differs from it if it is `normalized`.
class Normalisation {
public:
    explicit Normalisation(const JsonValue& accessor);
    [[nodiscard]] double operator()(double stored) const {
        return largest_ == 0 ? stored : std::max(stored / largest_, -1.0);
    }

private:
    double largest_ = 0;
};

/// A glTF file's JSON and its binary data. Buffers are read and decompressed only when they are needed, so
/// textures never are.
class Document {
public:
    Document(Bytes file, ReadBeside read_beside, std::size_t max_elements);

    [[nodiscard]] JsonValue operator[](std::string_view key) const { return json_[key]; }

    /// The accessor that `index` refers to, whose elements must have `width` numbers: 1, 3, 4 or 16.
    [[nodiscard]] Elements accessor(const JsonValue& index, std::size_t width);
    /// The same for skin weights. Converters write NaN for a vertex that has none, which reads as zero.
    [[nodiscard]] Elements weights(const JsonValue& index);
    /// The buffer view that `index` refers to. The bytes live as long as the document.
    [[nodiscard]] Bytes view(const JsonValue& index);

    /// Counts elements toward the limit. Call it before making room for them.
    void spend(std::size_t elements);

private:
    /// The JSON and the binary chunk of a GLB file. Any other file is all JSON.
    struct Chunks {
        Bytes json, binary;
    };
    [[nodiscard]] static Chunks split(Bytes file);

    /// `accessor`, whose numbers may not be finite.
    [[nodiscard]] Elements raw_accessor(const JsonValue& index, std::size_t width);
    [[nodiscard]] Bytes buffer(const JsonValue& index);
    /// The bytes that an object with `buffer`, `byteOffset` and `byteLength` names.
    [[nodiscard]] Bytes range(const JsonValue& object);
    [[nodiscard]] std::vector<std::uint8_t> decode_meshopt(const JsonValue& compressed,
                                                           std::string_view name);
    /// `source` has a `bufferView` and may have a `byteOffset`.
    [[nodiscard]] std::vector<double> read_numbers(const JsonValue& source, const JsonValue& component_type,
                                                   std::size_t count, std::size_t width);

    Chunks chunks_;
    JsonValue json_;
    ReadBeside read_beside_;
    std::size_t max_elements_, spent_ = 0;
    /// By index: buffers from a URI, and views that were compressed.
    std::map<std::size_t, std::vector<std::uint8_t>> buffers_, decoded_views_;
};

/// A primitive under KHR_draco_mesh_compression.
struct DracoMesh {
    Elements indices;
    /// By glTF's name. Only positions, joints and weights are decoded.
    std::map<std::string, Elements> attributes;
};
[[nodiscard]] DracoMesh decode_draco(Document& document, const JsonValue& primitive);

/// The triangles of a primitive, with `morph_weights` applied. `joints` are those of its node's skin, if any.
[[nodiscard]] ModelMesh read_primitive(Document& document, const JsonValue& primitive,
                                       const JsonValue& morph_weights, const std::vector<SkinJoint>& joints);

/// `model_nodes` has, for each of the file's nodes, its index in the model, or nothing if it is not in the
/// scene.
[[nodiscard]] AnimationClip read_animation(Document& document, const JsonValue& animation,
                                           std::span<const std::optional<std::uint32_t>> model_nodes);

}  // namespace hantei::gltf
