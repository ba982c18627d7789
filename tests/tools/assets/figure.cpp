#include "tests/tools/assets/figure.hpp"

#include <numbers>
#include <vector>

namespace hantei::test {
namespace {

constexpr double pi = std::numbers::pi;
constexpr int sides = 8;

struct Tube {
    int parent;
    /// The bone's joint is at `from`.
    Vec3 from, to;
    double radius;
};

std::vector<Tube> body() {
    std::vector<Tube> tubes{{-1, {0, 0.9, 0}, {0, 1.1, 0}, 0.16},
                            {0, {0, 1.1, 0}, {0, 1.52, 0}, 0.17},
                            {1, {0, 1.54, 0}, {0, 1.8, 0}, 0.1}};
    for (const double x : {1.0, -1.0}) {
        const int first = static_cast<int>(tubes.size());
        tubes.insert(tubes.end(), {{1, {0.2 * x, 1.45, 0}, {0.5 * x, 1.45, 0}, 0.05},
                                   {first, {0.5 * x, 1.45, 0}, {0.75 * x, 1.45, 0}, 0.045},
                                   {first + 1, {0.75 * x, 1.45, 0}, {0.9 * x, 1.45, 0}, 0.04},
                                   {0, {0.1 * x, 0.9, 0}, {0.1 * x, 0.5, 0}, 0.08},
                                   {first + 3, {0.1 * x, 0.5, 0}, {0.1 * x, 0.2, 0}, 0.06},
                                   {first + 4, {0.1 * x, 0.2, -0.04}, {0.1 * x, 0.04, 0.16}, 0.05}});
    }
    return tubes;
}

std::string text(double value) {
    std::array<char, 32> digits{};
    std::snprintf(digits.data(), digits.size(), "%.9g", value);
    return digits.data();
}

std::string text(const Vec3& v) {
    return '[' + text(v.x) + ',' + text(v.y) + ',' + text(v.z) + ']';
}

std::string joined(const std::vector<std::string>& items) {
    std::string all;
    for (const std::string& item : items) {
        all += (all.empty() ? "" : ",") + item;
    }
    return '[' + all + ']';
}

struct Geometry {
    std::vector<float> positions, weights;
    std::vector<std::uint16_t> joints, indices;
};

class Writer {
public:
    explicit Writer(const Figure& figure) : figure_(figure), tubes_(body()), children_(figure_bones) {}

    std::string write(const ScratchFolder& folder) {
        nodes_.resize(figure_bones);
        std::vector<std::string> top{"0"};
        const std::string skins = figure_.rigid ? add_rigid_parts() : add_skin(top);
        if (figure_.props) {
            hang({2, {0, 1.8, 0}, {0, 2, 0}, 0.05}, "Hat");
            hang({11, {-0.85, 1.45, 0}, {-0.85, 1.45, 1}, 0.02}, "Torch");
        }
        add_bones();
        std::string root = R"({"children":)" + joined(top);
        if (figure_.root_undoes) root += R"(,"scale":)" + text(Vec3(1 / figure_.units_per_m));
        if (figure_.root_undoes && figure_.z_up) root += R"(,"rotation":[-0.70710678,0,0,0.70710678])";
        nodes_.push_back(root + '}');
        std::vector<std::string> clips;
        clips.reserve(figure_.clips);
        for (int i = 0; i < figure_.clips; ++i) {
            clips.push_back(clip(i));
        }
        const std::string material =
            figure_.missing_texture
                ? R"("images":[{"uri":"gone.png"}],"textures":[{"source":0}],"materials":[{"pbrMetallicRoughness":{"baseColorTexture":{"index":0}}}],)"
                : R"("materials":[{}],)";
        folder.write("hero.bin", buffer_);
        return folder.write("hero.gltf", R"({"asset":{"version":"2.0"},"scene":0,"scenes":[{"nodes":[)" +
                                             std::to_string(nodes_.size() - 1) + "]}]," + material + skins +
                                             (clips.empty() ? "" : R"("animations":)" + joined(clips) + ',') +
                                             R"("nodes":)" + joined(nodes_) + R"(,"meshes":)" +
                                             joined(meshes_) + R"(,"accessors":)" + joined(accessors_) +
                                             R"(,"bufferViews":)" + joined(views_) +
                                             R"(,"buffers":[{"uri":"hero.bin","byteLength":)" +
                                             std::to_string(buffer_.size()) + "}]}");
    }

private:
    [[nodiscard]] Vec3 file_axis(Vec3 v) const {
        for (int i = 0; i < figure_.turns; ++i) {
            v = {v.z, v.y, -v.x};
        }
        return figure_.z_up ? Vec3(v.x, -v.z, v.y) : v;
    }

    [[nodiscard]] Vec3 file_point(const Vec3& point) const {
        return file_axis(point + figure_.feet) * figure_.units_per_m;
    }

    template <typename Number>
    std::string accessor(const std::vector<Number>& numbers, const std::string& type, std::size_t width) {
        const std::size_t bytes = numbers.size() * sizeof(Number);
        views_.push_back(R"({"buffer":0,"byteOffset":)" + std::to_string(buffer_.size()) +
                         R"(,"byteLength":)" + std::to_string(bytes) + '}');
        buffer_.append(reinterpret_cast<const char*>(numbers.data()), bytes)
            .append((4 - bytes % 4) % 4, '\0');
        std::string index = std::to_string(accessors_.size());
        accessors_.push_back(R"({"bufferView":)" + index + R"(,"componentType":)" +
                             (sizeof(Number) == 4 ? "5126" : "5123") + R"(,"type":")" + type +
                             R"(","count":)" + std::to_string(numbers.size() / width) + '}');
        return index;
    }

    /// Its first ring shares its weight with the parent bone. `origin` and `scale` give the mesh's space.
    void add_tube(Geometry& mesh, const Tube& tube, int bone, const Vec3& origin, double scale) const {
        const Vec3 axis = normalised(tube.to - tube.from);
        const Vec3 u = std::abs(axis.x) > 0.5 ? Vec3(0, 1, 0) : Vec3(1, 0, 0), v = cross(axis, u);
        const auto first = static_cast<int>(mesh.positions.size() / 3);
        for (int i = 0; i < 2 * sides; ++i) {
            const double angle = 2 * pi * i / sides, shared = i < sides && tube.parent >= 0 ? 0.25 : 0;
            const Vec3 point =
                (i < sides ? tube.from : tube.to) + (u * std::cos(angle) + v * std::sin(angle)) * tube.radius;
            for (int k = 0; k < 3; ++k) {
                mesh.positions.push_back(static_cast<float>((file_point(point) - origin)[k] / scale));
            }
            for (const double weight : {shared, 1 - shared, 0.0, 0.0}) {
                mesh.weights.push_back(static_cast<float>(weight * figure_.weight_sum));
            }
            for (const int joint : {std::max(tube.parent, 0), bone, 0, 0}) {
                mesh.joints.push_back(static_cast<std::uint16_t>(joint));
            }
        }
        for (int i = 0; i < sides; ++i) {
            const int next = (i + 1) % sides;
            for (const int corner : {i, next, sides + i, next, sides + next, sides + i, 0, next, i, sides,
                                     sides + i, sides + next}) {
                mesh.indices.push_back(static_cast<std::uint16_t>(first + corner));
            }
        }
    }

    /// Returns the index of its node.
    std::string add_mesh(const Geometry& mesh, bool is_skinned, const std::string& node_keys) {
        std::string attributes = R"("POSITION":)" + accessor(mesh.positions, "VEC3", 3);
        if (is_skinned) {
            attributes += R"(,"JOINTS_0":)" + accessor(mesh.joints, "VEC4", 4);
            attributes += R"(,"WEIGHTS_0":)" + accessor(mesh.weights, "VEC4", 4);
        }
        nodes_.push_back(R"({"mesh":)" + std::to_string(meshes_.size()) + node_keys + '}');
        meshes_.push_back(R"({"primitives":[{"material":0,"attributes":{)" + attributes + R"(},"indices":)" +
                          accessor(mesh.indices, "SCALAR", 1) + "}]}");
        return std::to_string(nodes_.size() - 1);
    }

    /// A rigid part under the bone `tube.parent`.
    void hang(const Tube& tube, const std::string& name) {
        Geometry mesh;
        add_tube(mesh, tube, 0, file_point(tubes_[tube.parent].from), figure_.bone_scale);
        children_[tube.parent].push_back(add_mesh(mesh, false, R"(,"name":")" + name + '"'));
    }

    std::string add_rigid_parts() {
        for (int bone = 0; bone < static_cast<int>(figure_bones); ++bone) {
            hang({bone, tubes_[bone].from, tubes_[bone].to, tubes_[bone].radius},
                 "part" + std::to_string(bone));
        }
        return "";
    }

    std::string add_skin(std::vector<std::string>& top) {
        Geometry mesh;
        std::vector<float> inverse_binds;
        std::vector<std::string> joints;
        for (int bone = 0; bone < static_cast<int>(figure_bones); ++bone) {
            add_tube(mesh, tubes_[bone], bone, Vec3(0), 1);
            const double s = 1 / figure_.bone_scale;
            const Vec3 t = -file_point(tubes_[bone].from) * s;
            for (const double value :
                 std::array<double, 16>{s, 0, 0, 0, 0, s, 0, 0, 0, 0, s, 0, t.x, t.y, t.z, 1}) {
                inverse_binds.push_back(static_cast<float>(value));
            }
            joints.push_back(std::to_string(bone));
        }
        const std::string moved = figure_.moved_mesh_node ? R"(,"translation":[5,6,7],"scale":[3,1,2])" : "";
        top.push_back(add_mesh(mesh, true, R"(,"name":"Body","skin":0)" + moved));
        return R"("skins":[{"joints":)" + joined(joints) + R"(,"inverseBindMatrices":)" +
               accessor(inverse_binds, "MAT4", 16) + "}],";
    }

    void add_bones() {
        for (std::size_t bone = figure_bones; bone-- > 0;) {
            const Tube& tube = tubes_[bone];
            const Vec3 at = file_point(tube.from);
            std::string& node = nodes_[bone];
            if (tube.parent < 0) {
                node = R"({"translation":)" + text(at) + R"(,"scale":)" + text(Vec3(figure_.bone_scale));
            } else {
                node = R"({"translation":)" +
                       text((at - file_point(tubes_[tube.parent].from)) / figure_.bone_scale);
                children_[tube.parent].push_back(std::to_string(bone));
            }
            if (!figure_.names[bone].empty()) node += R"(,"name":")" + figure_.names[bone] + '"';
            if (!children_[bone].empty()) node += R"(,"children":)" + joined(children_[bone]);
            node += '}';
        }
    }

    std::string clip(int number) {
        struct Bend {
            int bone;
            Vec3 axis;
            double degrees;
        };
        const double more = 10.0 * number;
        const std::array<Bend, 7> bends{{{4, {0, -1, 0}, 90 - more},
                                         {9, {0, 0, 1}, 70 - more},
                                         {10, {0, 1, 0}, 30 + more},
                                         {6, {-1, 0, 0}, 50 - more},
                                         {7, {1, 0, 0}, 70 - more},
                                         {12, {1, 0, 0}, 10 + more},
                                         {13, {1, 0, 0}, 20 + more}}};
        const std::vector<double> shares =
            figure_.zero_length_clips ? std::vector{1.0} : std::vector{0.0, 1.0, 0.0};
        const std::string times = accessor(
            figure_.zero_length_clips ? std::vector{0.0F} : std::vector{0.0F, 0.5F, 1.0F}, "SCALAR", 1);
        std::vector<std::string> samplers, channels;
        for (const Bend& bend : bends) {
            std::vector<float> turns;
            for (const double share : shares) {
                const double half = share * bend.degrees * pi / 360;
                const Vec3 v = file_axis(bend.axis) * std::sin(half);
                for (const double value : {v.x, v.y, v.z, std::cos(half)}) {
                    turns.push_back(static_cast<float>(value));
                }
            }
            channels.push_back(R"({"sampler":)" + std::to_string(samplers.size()) +
                               R"(,"target":{"path":"rotation","node":)" + std::to_string(bend.bone) + "}}");
            samplers.push_back(R"({"input":)" + times + R"(,"output":)" + accessor(turns, "VEC4", 4) + '}');
        }
        const std::string name =
            figure_.named_clips ? R"("name":"move)" + std::to_string(number) + "\"," : "";
        return '{' + name + R"("samplers":)" + joined(samplers) + R"(,"channels":)" + joined(channels) + '}';
    }

    const Figure& figure_;
    std::vector<Tube> tubes_;
    /// By bone.
    std::vector<std::vector<std::string>> children_;
    std::vector<std::string> nodes_, meshes_, accessors_, views_;
    std::string buffer_;
};

}  // namespace

BoneNames bone_names(const std::array<std::string, 3>& trunk, const std::array<std::string, 6>& limbs,
                     const std::string& left, const std::string& right) {
    BoneNames names{trunk[0], trunk[1], trunk[2]};
    for (std::size_t i = 0; i < 2 * limbs.size(); ++i) {
        std::string name = limbs[i % limbs.size()];
        names[trunk.size() + i] = name.replace(name.find('%'), 1, i < limbs.size() ? left : right);
    }
    return names;
}

std::string write_figure(const ScratchFolder& folder, const Figure& figure) {
    return Writer(figure).write(folder);
}

std::string skinned_fbx() {
    return R"(; FBX 7.4.0 project file
FBXHeaderExtension: {
    FBXVersion: 7400
}
GlobalSettings: {
    Properties70: {
        P: "UpAxis", "int", "Integer", "",2
        P: "FrontAxis", "int", "Integer", "",1
        P: "FrontAxisSign", "int", "Integer", "",-1
        P: "CoordAxis", "int", "Integer", "",0
        P: "UnitScaleFactor", "double", "Number", "",1
    }
}
Objects: {
    Geometry: 1, "Geometry::sail", "Mesh" {
        Vertices: *9 { a: -50,0,0,50,0,0,0,0,200 }
        PolygonVertexIndex: *3 { a: 0,1,-3 }
    }
    Model: 2, "Model::sail", "Mesh" { Version: 232 }
    Model: 3, "Model::base", "LimbNode" { Version: 232 }
    Model: 4, "Model::top", "LimbNode" {
        Properties70: { P: "Lcl Translation", "Lcl Translation", "", "A",0,0,100 }
    }
    Deformer: 5, "Deformer::skin", "Skin" { Version: 101 }
    Deformer: 6, "SubDeformer::base", "Cluster" {
        Indexes: *2 { a: 0,1 }
        Weights: *2 { a: 1,1 }
        Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 }
        TransformLink: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 }
    }
    Deformer: 7, "SubDeformer::top", "Cluster" {
        Indexes: *1 { a: 2 }
        Weights: *1 { a: 1 }
        Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,-100,1 }
        TransformLink: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,100,1 }
    }
    AnimationStack: 8, "AnimStack::lean", "" { Version: 100 }
    AnimationLayer: 9, "AnimLayer::base", "" { Version: 100 }
    AnimationCurveNode: 10, "AnimCurveNode::T", "" { Version: 100 }
    AnimationCurve: 11, "AnimCurve::", "" {
        KeyTime: *2 { a: 0,46186158000 }
        KeyValueFloat: *2 { a: 0,50 }
    }
}
Connections: {
    C: "OO",2,0
    C: "OO",3,0
    C: "OO",4,3
    C: "OO",1,2
    C: "OO",5,1
    C: "OO",6,5
    C: "OO",7,5
    C: "OO",3,6
    C: "OO",4,7
    C: "OO",9,8
    C: "OO",10,9
    C: "OP",10,4, "Lcl Translation"
    C: "OP",11,10, "d|X"
}
)";
}

}  // namespace hantei::test
