#pragma once

#include <optional>

#include "shared/world/level.hpp"

struct RTCDeviceTy;
struct RTCSceneTy;

namespace hantei::test {

/// A level's triangles in Embree, with its best tree and its fastest kernel for this CPU.
class EmbreeLevel {
public:
    struct Hit {
        double distance;
        PrimitiveId primitive;
    };

    explicit EmbreeLevel(const LevelShapes& shapes);
    EmbreeLevel(const EmbreeLevel&) = delete;
    EmbreeLevel& operator=(const EmbreeLevel&) = delete;
    ~EmbreeLevel();

    /// One call of rtcIntersect1.
    [[nodiscard]] std::optional<Hit> cast(const Ray& ray) const;

private:
    RTCDeviceTy* device_;
    RTCSceneTy* scene_;
    PrimitiveId first_triangle_;
};

enum class Agreement {
    /// Both miss, or both hit within 1 mm of each other.
    same,
    /// They differ, but the nearer hit is within 1 mm of an edge of its triangle.
    near_edge,
    different,
};

[[nodiscard]] Agreement compare(const Level& level, const EmbreeLevel& embree, const Ray& ray);

}  // namespace hantei::test
