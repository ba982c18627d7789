#include "tools/viewer/export/sweep_sketch.hpp"

namespace hantei::viewer {
namespace {

/// A projectile has a row for every step up to this age. After that its rows lie apart by a share of its age.
constexpr double detailed_s = 10, stride_share = 0.005;

void put_capsule(Table& path, double time_s, const Vec3& a, const Vec3& b) {
    path.put(time_s, time_unit_s);
    path.put(a);
    path.put(b);
}

/// The page blends a capsule's ends in straight lines, which would shorten a blade that turns far in one
/// step. This adds rows along the arc from the path's last row.
void put_arc(Table& path, double to_s, const LiveAttack& live, const Game& game) {
    constexpr double max_stride_m = 0.15;
    constexpr int samples = 64;
    auto last = live.blade_at(game, 0);
    if (!last || path.rows() == 0) return;
    const double from_s = path.at(path.rows() - 1, 0) * time_unit_s;
    for (int sample = 1; sample < samples; ++sample) {
        const double share = static_cast<double>(sample) / samples;
        const Capsule blade = live.blade_at(game, share).value();
        if (length(blade.b - last->b) < max_stride_m) continue;
        put_capsule(path, std::lerp(from_s, to_s, share), blade.a, blade.b);
        last = blade;
    }
}

}  // namespace

SweepSketch::SweepSketch(const Game& game, const Weapon& weapon, double zero_s)
    : game_(game), zero_s_(zero_s), is_move_(is_move(weapon)) {
    if (const auto* projectile = std::get_if<ProjectileWeapon>(&weapon.kind))
        pellets_.emplace(game, projectile->radius_m);
}

double SweepSketch::seconds(MatchTime time) const {
    return game_.rules.time.tick_rate.seconds(time - MatchTime{}) - zero_s_;
}

void SweepSketch::on_step(const LiveAttack& live, const History& history) {
    if (pellets_) return pellets_->step(live, history, [this](const auto& stretch) { add(stretch); });
    if (is_move_) return add_strokes(live, history);
    const double time_s = seconds(live.time());
    if (const auto aim = live.held_aim(); aim && aim->length > 0) {
        live.for_each_place(game_, [&](const AttackPlace& place) {
            put_capsule(sweep_.beam, time_s, aim->origin, place.position);
        });
    }
    std::size_t slot = 0;
    live.outline(game_, history, [&](const AttackShape& shape) {
        const auto* capsule = std::get_if<Capsule>(&shape);
        if (slot == sweep_.paths.size()) sweep_.paths.emplace_back(capsule != nullptr ? 7 : 13);
        Table& path = sweep_.paths[slot++];
        if (capsule == nullptr) {
            path.put(time_s, time_unit_s);
            return path.put(std::get<OrientedBox>(shape));
        }
        put_arc(path, time_s, live, game_);
        put_capsule(path, time_s, capsule->a, capsule->b);
    });
}

void SweepSketch::add_strokes(const LiveAttack& live, const History& history) {
    // A track may have many keys to a step. Those this near to the last row get none of their own.
    constexpr double least_stride_m = 0.05;
    const double start_s = seconds(live.last_step_start()), end_s = seconds(live.time());
    std::vector<std::optional<std::pair<double, Capsule>>> skipped(max_hitboxes);
    live.retrace(game_, history, [&](const live::Stroke& stroke) {
        const auto slot =
            static_cast<std::size_t>(std::ranges::find(hitboxes_, stroke.hitbox) - hitboxes_.begin());
        if (slot == hitboxes_.size()) {
            const Capsule first = stroke.at(stroke.first);
            hitboxes_.push_back(stroke.hitbox);
            sweep_.radii_m.push_back(first.radius);
            put_capsule(sweep_.paths.emplace_back(7), std::lerp(start_s, end_s, stroke.first), first.a,
                        first.b);
        }
        Table& path = sweep_.paths[slot];
        const auto drawn = [&](std::size_t column) {
            const std::size_t row = path.rows() - 1;
            return Vec3(path.at(row, column), path.at(row, column + 1), path.at(row, column + 2)) *
                   length_unit_m;
        };
        const Capsule last = stroke.at(stroke.last);
        const double last_s = std::lerp(start_s, end_s, stroke.last);
        skipped[slot] = {last_s, last};
        if (std::max(length(last.a - drawn(1)), length(last.b - drawn(4))) < least_stride_m) return;
        put_capsule(path, last_s, last.a, last.b);
        skipped[slot].reset();
    });
    for (std::size_t slot = 0; slot < hitboxes_.size(); ++slot) {
        if (const auto& row = skipped[slot])
            put_capsule(sweep_.paths[slot], row->first, row->second.a, row->second.b);
    }
}

void SweepSketch::on_verdict(const Verdict& verdict) {
    if (pellets_) pellets_->note(verdict);
}

void SweepSketch::put(std::size_t pellet, const PelletPaths::Point& point) {
    put_capsule(sweep_.paths[pellet], seconds(point.time), point.centre, point.centre);
    skipped_[pellet].reset();
}

void SweepSketch::add(const PelletPaths::Stretch& stretch) {
    const std::size_t pellet = stretch.pellet;
    if (pellet >= sweep_.paths.size()) {
        sweep_.paths.resize(pellet + 1, Table(7));
        skipped_.resize(pellet + 1);
    }
    const Table& path = sweep_.paths[pellet];
    if (path.rows() == 0) put(pellet, stretch.from);
    const std::size_t last = path.rows() - 1;
    const Vec3 drawn = Vec3(path.at(last, 1), path.at(last, 2), path.at(last, 3)) * length_unit_m;
    const auto is_there = [&](const PelletPaths::Point& point) {
        return length(point.centre - drawn) <= length_unit_m;
    };
    const double now_s = seconds(stretch.to.time), age_s = now_s - path.at(0, 0) * time_unit_s;
    const bool is_too_soon =
        age_s > detailed_s && now_s - path.at(last, 0) * time_unit_s < age_s * stride_share;
    if (!stretch.ends_at_corner && (is_there(stretch.to) || is_too_soon)) {
        skipped_[pellet] = stretch.to;
        return;
    }
    // It has lain still until now, and must not be blended from when it came to rest.
    if (skipped_[pellet] && is_there(stretch.from)) put(pellet, stretch.from);
    put(pellet, stretch.to);
}

Sweep SweepSketch::finish() && {
    if (pellets_) pellets_->flush([this](const auto& stretch) { add(stretch); });
    for (std::size_t pellet = 0; pellet < skipped_.size(); ++pellet) {
        if (const Skipped point = skipped_[pellet]) put(pellet, *point);
    }
    return std::move(sweep_);
}

}  // namespace hantei::viewer
