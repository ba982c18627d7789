#include "tools/assets/even_keys.hpp"

#include <algorithm>
#include <limits>

namespace hantei {
namespace {

using Motion = FunctionRef<Hitbox::Key(double)>;

/// About eight to the shortest span. It is prime, so the probes never keep step with the keys.
constexpr std::size_t probe_spans = 8191;

/// The true motion at one share.
struct Probe {
    double share;
    Hitbox::Key ends;
};

double share_of(std::size_t index, std::size_t spans) {
    return static_cast<double>(index) / static_cast<double>(spans);
}

template <typename KeyAt>
Hitbox::Key blend_at(double share, std::size_t spans, const KeyAt& key_at) {
    const double place = share * static_cast<double>(spans);
    const std::size_t before = std::min(static_cast<std::size_t>(place), spans - 1);
    const Hitbox::Key from = key_at(before), to = key_at(before + 1);
    const double between = place - static_cast<double>(before);
    return {lerp(from.a, to.a, between), lerp(from.b, to.b, between)};
}

/// Nothing if some probe lies farther than `bound_m` from the blend. That probe moves to the front, since it
/// is likely to rule out the next number of spans too, for the cost of two keys.
std::optional<EvenKeys> try_spans(Motion motion, std::size_t spans, double bound_m,
                                  std::vector<Probe>& probes) {
    std::vector<std::optional<Hitbox::Key>> sampled(spans + 1);
    const auto key_at = [&](std::size_t index) {
        std::optional<Hitbox::Key>& key = sampled[index];
        if (!key) key = motion(share_of(index, spans));
        return *key;
    };
    EvenKeys fit;
    for (auto probe = probes.begin(); probe != probes.end(); ++probe) {
        const Hitbox::Key blended = blend_at(probe->share, spans, key_at);
        const double error_m = std::max(length(blended.a - probe->ends.a), length(blended.b - probe->ends.b));
        if (error_m > bound_m) {
            std::rotate(probes.begin(), probe, probe + 1);
            return std::nullopt;
        }
        if (error_m <= fit.error_m) continue;
        fit.error_m = error_m;
        fit.error_share = probe->share;
    }
    for (std::size_t i = 0; i <= spans; ++i) {
        fit.keys.push_back(key_at(i));
    }
    return fit;
}

}  // namespace

EvenKeys fit_even_keys(Motion motion, std::span<const double> corners) {
    std::vector<Probe> probes;
    for (const double share : corners) {
        if (share > 0 && share < 1) probes.push_back({share, motion(share)});
    }
    for (std::size_t i = 1; i < probe_spans; ++i) {
        probes.push_back({share_of(i, probe_spans), motion(share_of(i, probe_spans))});
    }
    // The error does not fall steadily: it is least where the keys land on the corners. So each number is
    // tried.
    for (std::size_t spans = 1; spans < max_track_keys; ++spans) {
        if (auto fit = try_spans(motion, spans, track_tolerance_m, probes)) return *std::move(fit);
    }
    EvenKeys best{.error_m = std::numeric_limits<double>::infinity()};
    for (std::size_t spans = max_track_keys - 1; spans > 0; --spans) {
        if (auto fit = try_spans(motion, spans, best.error_m, probes)) best = *std::move(fit);
    }
    return best;
}

Hitbox::Key blend_keys(std::span<const Hitbox::Key> keys, double share) {
    return blend_at(share, keys.size() - 1, [&](std::size_t index) { return keys[index]; });
}

}  // namespace hantei
