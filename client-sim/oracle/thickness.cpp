#include "client-sim/oracle/thickness.hpp"

#include <glm/geometric.hpp>

#include <algorithm>

namespace hantei::sim {
namespace {

/// Where the ray runs inside one solid, in metres along it.
struct Stretch {
    double from = 0, to = 0;
    double resistance = 0;
};

struct Face {
    double along = 0;
    bool is_front = false;
    double resistance = 0;
};

/// Walks up to a box or a capsule from both sides.
Stretch through(const Ray& ray, const Pierceable& piece, bool is_grown) {
    const Sphere bounds = bounds_of(piece.solid);
    const double beyond = glm::distance(ray.origin, bounds.centre) + bounds.radius + 1;
    const Window in = approach({ray.origin, ray.direction, beyond}, 0, piece.solid);
    const Window out =
        approach({ray.origin + ray.direction * beyond, -ray.direction, beyond}, 0, piece.solid);
    return {is_grown ? in.early : in.late,
            std::min(beyond - (is_grown ? out.early : out.late), piece.until_m), piece.resistance};
}

/// Pairs the faces as brackets are paired, so that solids inside or across each other stay solid.
void add_meshes(std::vector<Face> faces, double margin_m, std::vector<Stretch>& stretches) {
    std::sort(faces.begin(), faces.end(), [](const Face& a, const Face& b) { return a.along < b.along; });
    std::vector<Face> open;
    const auto add_sheet = [&](const Face& face) { stretches.push_back({face.along, face.along, 0}); };
    for (const Face& face : faces) {
        if (face.is_front) {
            open.push_back(face);
        } else if (open.empty()) {
            add_sheet(face);
        } else {
            const auto is_same = [&](const Face& front) { return front.resistance == face.resistance; };
            const auto same = std::find_if(open.begin(), open.end(), is_same);
            const auto front = same != open.end() ? same : open.begin();
            stretches.push_back({front->along - margin_m, face.along + margin_m, front->resistance});
            open.erase(front);
        }
    }
    std::for_each(open.begin(), open.end(), add_sheet);
}

/// Cuts the line at every end of a stretch, and asks of each cut piece what its middle lies in.
double cost_of(const std::vector<Stretch>& stretches) {
    std::vector<double> cuts;
    for (const Stretch& stretch : stretches) {
        cuts.insert(cuts.end(), {stretch.from, stretch.to});
    }
    std::sort(cuts.begin(), cuts.end());
    double cost_m = 0;
    for (std::size_t i = 1; i < cuts.size(); ++i) {
        const double middle = (cuts[i - 1] + cuts[i]) / 2;
        double resistance = 0;
        for (const Stretch& stretch : stretches) {
            if (stretch.from < middle && middle < stretch.to)
                resistance = std::max(resistance, stretch.resistance);
        }
        cost_m += resistance * (cuts[i] - cuts[i - 1]);
    }
    return cost_m;
}

/// Stretches with no more than `gap_m` between them are one wall.
std::size_t count_walls(std::vector<Stretch> stretches, double gap_m) {
    std::sort(stretches.begin(), stretches.end(), [](auto& a, auto& b) { return a.from < b.from; });
    std::size_t walls = 0;
    double end = -never;
    for (const Stretch& stretch : stretches) {
        if (stretch.from > end + gap_m) ++walls;
        end = std::max(end, stretch.to);
    }
    return walls;
}

}  // namespace

Penetration penetrate(const Ray& ray, std::span<const Pierceable> solids, double margin_m) {
    std::vector<Stretch> stretches;
    std::vector<Face> faces;
    for (const Pierceable& piece : solids) {
        if (std::holds_alternative<Plane>(piece.solid)) return {never, 1};
        if (const auto* face = std::get_if<Triangle>(&piece.solid)) {
            const double along = approach(ray, 0, piece.solid).exact;
            const bool is_front =
                glm::dot(glm::cross(face->b - face->a, face->c - face->a), ray.direction) < 0;
            if (along != never) faces.push_back({along, is_front, piece.resistance});
        } else {
            stretches.push_back(through(ray, piece, margin_m > 0));
        }
    }
    add_meshes(std::move(faces), margin_m, stretches);
    std::erase_if(stretches, [](const Stretch& stretch) { return stretch.from > stretch.to; });
    // Shrinking parts the pieces that adjoin, and they are still one wall.
    return {cost_of(stretches), count_walls(stretches, margin_m > 0 ? 0 : 10 * graze_m)};
}

}  // namespace hantei::sim
