#include "tools/assets/fit/refine.hpp"

#include <algorithm>

namespace hantei {
namespace {

/// A shot that visibly hits and does not count is this many times worse than one that counts for thin air.
constexpr float miss_cost = 4;
/// How much a region's own silhouette counts beside the whole body's. It keeps a hand's capsule on the hand.
constexpr float own_share = 0.3F;
constexpr float worth_of_air = -1 - own_share;

/// The first step of each pass over the capsules, and the last step of all, as shares of the body's size.
constexpr std::array first_steps{0.012, 0.008, 0.004, 0.002};
constexpr double last_step = 0.001;
constexpr int max_tries_per_step = 4;
/// How far around a capsule the image is read while it moves. Everything further off counts as air.
constexpr double margin_pixels = 8;

/// The outline of a capsule in an image.
class Outline {
public:
    Outline(const DraftCapsule& capsule, const Silhouette& image)
        : a_(image.project(image.pose->end(capsule, 0))),
          b_(image.project(image.pose->end(capsule, 1))),
          radius_(capsule.radius_m * image.pixels_per_m) {
        if (a_.y > b_.y) std::swap(a_, b_);
        const double dx = b_.x - a_.x, dy = std::max(b_.y - a_.y, 1e-9);
        slope_ = dx / dy;
        lean_ = radius_ * dx / std::sqrt(dx * dx + dy * dy);
    }

    /// The first row whose centre is inside, and the one after the last, were the outline `margin` wider.
    [[nodiscard]] std::pair<int, int> rows(double margin = 0) const {
        return {centre_from(a_.y - radius_ - margin), centre_from(b_.y + radius_ + margin)};
    }
    [[nodiscard]] std::pair<int, int> columns(double margin) const {
        return {centre_from(std::min(a_.x, b_.x) - radius_ - margin),
                centre_from(std::max(a_.x, b_.x) + radius_ + margin)};
    }

    /// From where to where it crosses the middle of a row.
    [[nodiscard]] std::pair<double, double> span(int row) const {
        return {edge(row + 0.5, -1), edge(row + 0.5, 1)};
    }

    /// The first pixel whose centre lies past `edge`.
    [[nodiscard]] static int centre_from(double edge) {
        constexpr double outside = 4096;
        return static_cast<int>(std::ceil(std::clamp(edge - 0.5, -outside, outside)));
    }

private:
    /// Of all the discs along the axis, the one that reaches furthest to a side is `lean_` above or below.
    [[nodiscard]] double edge(double y, double side) const {
        const double centre_y = std::min(std::max(y + side * lean_, a_.y), b_.y), rise = y - centre_y;
        return a_.x + (centre_y - a_.y) * slope_ +
               side * std::sqrt(std::max(radius_ * radius_ - rise * rise, 0.0));
    }

    ImagePoint a_, b_;
    double radius_, slope_ = 0, lean_ = 0;
};

/// Per pixel of one image, a bit for each capsule that covers it.
using Cover = std::vector<std::uint64_t>;

void flip(Cover& cover, const Silhouette& image, const DraftCapsule& capsule, std::size_t index) {
    const Outline outline(capsule, image);
    const auto [top, bottom] = outline.rows();
    for (int row = std::max(top, 0); row < std::min(bottom, image.height); ++row) {
        const auto [from, to] = outline.span(row);
        const int end = std::min(Outline::centre_from(to), image.width);
        for (int column = std::max(Outline::centre_from(from), 0); column < end; ++column) {
            cover[row * image.width + column] ^= std::uint64_t{1} << index;
        }
    }
}

/// What covering each pixel near one capsule is worth while the others stay, as sums along the rows. So an
/// outline is scored by two look-ups a row, and the score is continuous.
class WorthMap {
public:
    /// `cover` leaves the capsule out. `mates` are the capsules of its region.
    void fill(const Silhouette& image, const Cover& cover, const DraftCapsule& capsule, std::uint64_t mates) {
        const Outline outline(capsule, image);
        const auto [top, bottom] = outline.rows(margin_pixels);
        const auto [left, right] = outline.columns(margin_pixels);
        top_ = std::clamp(top, 0, image.height);
        left_ = std::clamp(left, 0, image.width);
        height_ = std::clamp(bottom, 0, image.height) - top_;
        width_ = std::clamp(right, 0, image.width) - left_;
        // Each row ends in a spare sum, for `sum_to` to read at the right edge.
        sums_.assign(height_ * (width_ + 2), 0);
        for (int row = 0; row < height_; ++row) {
            float* sum = &sums_[row * (width_ + 2)];
            for (int column = 0; column < width_; ++column) {
                const int pixel = (top_ + row) * image.width + left_ + column;
                const PartSet parts = image.parts[pixel];
                const float to_body = cover[pixel] != 0 ? 0 : parts != 0 ? miss_cost : -1;
                const float to_region = (cover[pixel] & mates) != 0    ? 0
                                        : (parts & capsule.parts) != 0 ? miss_cost
                                                                       : -1;
                sum[column + 1] = sum[column] + to_body + own_share * to_region - worth_of_air;
            }
        }
    }

    [[nodiscard]] double score(const Outline& outline) const {
        double area = 0, above_air = 0;
        const auto [top, bottom] = outline.rows();
        for (int row = top; row < bottom; ++row) {
            const auto [from, to] = outline.span(row);
            area += to - from;
            if (row >= top_ && row < top_ + height_) above_air += sum_to(row, to) - sum_to(row, from);
        }
        return above_air + area * worth_of_air;
    }

private:
    [[nodiscard]] double sum_to(int row, double x) const {
        const double along = std::min(std::max(x - left_, 0.0), static_cast<double>(width_));
        const int column = static_cast<int>(along);
        const float* sum = &sums_[(row - top_) * (width_ + 2) + column];
        return sum[0] + (sum[1] - sum[0]) * (along - column);
    }

    int top_ = 0, left_ = 0, height_ = 0, width_ = 0;
    std::vector<float> sums_;
};

/// The six coordinates of the ends, then the radius.
constexpr int move_count = 7;

DraftCapsule moved(DraftCapsule capsule, int move, double step_m) {
    if (move < 6) {
        capsule.offsets_m[move / 3][move % 3] += step_m;
    } else {
        capsule.radius_m = std::max(capsule.radius_m + step_m / 2, capsule.radius_m / 2);
    }
    return capsule;
}

/// Takes any step that scores higher, and halves the step when none does.
DraftCapsule climb(DraftCapsule capsule, double step_m, double last_step_m,
                   FunctionRef<double(const DraftCapsule&)> score) {
    double best = score(capsule);
    std::array<double, move_count> ways{1, 1, 1, 1, 1, 1, 1};
    const auto improves = [&](int move) {
        for (int side = 0; side < 2; ++side, ways[move] = -ways[move]) {
            const DraftCapsule trial = moved(capsule, move, ways[move] * step_m);
            const double trial_score = score(trial);
            if (trial_score <= best) continue;
            best = trial_score;
            capsule = trial;
            return true;
        }
        return false;
    };
    for (int tries = 1; step_m >= last_step_m; ++tries) {
        bool has_moved = false;
        for (int move = move_count; move-- > 0;) {
            has_moved = improves(move) || has_moved;
        }
        if (has_moved && tries < max_tries_per_step) continue;
        step_m /= 2;
        tries = 0;
    }
    return capsule;
}

class Refiner {
public:
    Refiner(std::vector<DraftCapsule>& capsules, const std::vector<Silhouette>& images)
        : capsules_(capsules), images_(images), maps_(images.size()) {
        for (const Silhouette& image : images) {
            covers_.emplace_back(image.parts.size());
        }
        for (std::size_t i = 0; i < capsules.size(); ++i) {
            flip_everywhere(i);
        }
    }

    void improve(std::size_t index, double step_m, double last_step_m) {
        DraftCapsule& capsule = capsules_[index];
        std::uint64_t mates = 0;
        for (std::size_t i = 0; i < capsules_.size(); ++i) {
            if (capsules_[i].parts == capsule.parts) mates |= std::uint64_t{1} << i;
        }
        flip_everywhere(index);
        for (std::size_t i = 0; i < images_.size(); ++i) {
            maps_[i].fill(images_[i], covers_[i], capsule, mates);
        }
        capsule = climb(capsule, step_m, last_step_m, [this](const DraftCapsule& trial) {
            double sum = 0;
            for (std::size_t i = 0; i < images_.size(); ++i) {
                sum += maps_[i].score(Outline(trial, images_[i]));
            }
            return sum;
        });
        flip_everywhere(index);
    }

private:
    void flip_everywhere(std::size_t index) {
        for (std::size_t i = 0; i < images_.size(); ++i) {
            flip(covers_[i], images_[i], capsules_[index], index);
        }
    }

    std::vector<DraftCapsule>& capsules_;
    const std::vector<Silhouette>& images_;
    std::vector<Cover> covers_;
    std::vector<WorthMap> maps_;
};

}  // namespace

void refine(std::vector<DraftCapsule>& capsules, const std::vector<Silhouette>& images, double size_m,
            FunctionRef<void(double)> progress) {
    Refiner refiner(capsules, images);
    double done = 0;
    for (const double first_step : first_steps) {
        for (std::size_t i = 0; i < capsules.size(); ++i) {
            refiner.improve(i, first_step * size_m, std::max(first_step / 4, last_step) * size_m);
            progress(++done / static_cast<double>(first_steps.size() * capsules.size()));
        }
    }
}

}  // namespace hantei
