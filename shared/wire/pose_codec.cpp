#include "shared/wire/pose_codec.hpp"

#include <cmath>

namespace hantei {
namespace {

/// Differences of 16-bit values, which wrap.
using Residuals = std::array<std::int16_t, max_values_per_pose>;

using Components = std::array<std::int32_t, 3>;

/// What a pose without a baseline is coded against.
constexpr PoseHead blank_head{.weapons = UINT32_MAX};

/// Visits the fields of two heads that seldom change, with their widths in bits.
void for_each_state(auto& head, const PoseHead& base, const auto& visit) {
    visit(head.parent, base.parent, 32);
    visit(head.weapons, base.weapons, 32);
    visit(head.life, base.life, 16);
    visit(head.scale, base.scale, 16);
    visit(head.flags, base.flags, 16);
    visit(head.discontinuity, base.discontinuity, 8);
    visit(head.rig, base.rig, 8);
    visit(head.team, base.team, 8);
    visit(head.has_parts_off, base.has_parts_off, 1);
    visit(head.form, base.form, 2);
}

Components components(const FixedPoint& p) {
    return {p.x, p.y, p.z};
}

Components components(const FixedRotation& q) {
    return {q.x, q.y, q.z};
}

/// The size of w that would make a unit quaternion of x, y and z.
std::int64_t implied_w(const FixedRotation& q) {
    const double rest = INT16_MAX * INT16_MAX - length_squared(Vec3(q.x, q.y, q.z));
    return static_cast<std::int64_t>(std::sqrt(std::max(rest, 0.0)));
}

/// The width of the widest difference, and then each that is not zero in that many bits.
void write_vector(BitWriter& out, const Components& values, const Components& base) {
    std::array<std::uint64_t, 3> codes;
    std::uint64_t all = 0;
    for (std::size_t i = 0; i < 3; ++i) {
        all |= codes[i] = zigzag(std::int64_t{values[i]} - base[i]);
    }
    if (!out.flag(all != 0)) return;
    const int width = 64 - std::countl_zero(all);
    out.write(static_cast<std::uint64_t>(width - 1), 5);
    for (const std::uint64_t code : codes) {
        if (out.flag(code != 0)) out.write(code, width);
    }
}

Components read_vector(BitReader& in, Components values) {
    if (!in.flag()) return values;
    const int width = static_cast<int>(in.read(5)) + 1;
    for (std::int32_t& value : values) {
        if (in.flag()) value = static_cast<std::int32_t>(value + unzigzag(in.read(width)));
    }
    return values;
}

void write_head(BitWriter& out, const PoseHead& head, const PoseHead& base) {
    bool has_changed = false;
    for_each_state(head, base, [&](auto value, auto before, int) { has_changed |= value != before; });
    if (out.flag(has_changed)) {
        for_each_state(head, base, [&](auto value, auto before, int width) {
            if (out.flag(value != before)) out.write(static_cast<std::uint64_t>(value), width);
        });
    }
    write_vector(out, components(head.position), components(base.position));
    write_vector(out, components(head.rotation), components(base.rotation));
    if (!out.flag(head.rotation.w != base.rotation.w)) return;
    out.flag(head.rotation.w < 0);
    out.signed_code(std::abs(head.rotation.w) - implied_w(head.rotation), 1);
}

PoseHead read_head(BitReader& in, const PoseHead& base) {
    PoseHead head = base;
    if (in.flag()) {
        for_each_state(head, base, [&]<typename Value>(Value& value, Value, int width) {
            if (in.flag()) value = static_cast<Value>(in.read(width));
        });
    }
    const auto position = read_vector(in, components(base.position));
    const auto rotation = read_vector(in, components(base.rotation));
    const auto narrow = [&](std::size_t i) { return static_cast<std::int16_t>(rotation[i]); };
    head.position = {position[0], position[1], position[2]};
    head.rotation = {narrow(0), narrow(1), narrow(2), base.rotation.w};
    if (in.flag()) {
        const int sign = in.flag() ? -1 : 1;
        head.rotation.w =
            static_cast<std::int16_t>(sign * (implied_w(head.rotation) + in.signed_code(-INT16_MIN, 1)));
    }
    return head;
}

/// For each axis, the order of Exp-Golomb code that suits its values: about their mean width. A joint mostly
/// turns about one axis, and so do its neighbours.
std::array<int, 3> orders_for(std::span<const std::int16_t> values, int shift) {
    // The low one spares the count of leading zeros its test for zero.
    const auto width_of = [&](std::size_t i) {
        return 63 - std::countl_zero(2 * zigzag(values[i] >> shift) + 1);
    };
    int moved = 0, x = 0, y = 0, z = 0;
    for (std::size_t i = 0; i < values.size(); i += 3) {
        moved += (values[i] | values[i + 1] | values[i + 2]) != 0 ? 1 : 0;
        x += width_of(i);
        y += width_of(i + 1);
        z += width_of(i + 2);
    }
    const auto order = [&](int widths) { return std::max(4 * widths - moved, 0) / (4 * std::max(moved, 1)); };
    return {order(x), order(y), order(z)};
}

/// Values of one kind, in threes. Poses are often rounded to coarse steps, so the low zeros that all share
/// are left out.
void write_block(BitWriter& out, std::span<const std::int16_t> values) {
    std::uint16_t all = 0;
    for (const std::int16_t value : values) {
        all |= static_cast<std::uint16_t>(value);
    }
    if (values.empty() || !out.flag(all != 0)) return;
    const int shift = std::countr_zero(all);
    const auto orders = orders_for(values, shift);

    const std::size_t start = out.size();
    out.flag(false);
    out.code(static_cast<std::uint64_t>(shift), 0);
    for (const int order : orders) {
        out.code(static_cast<std::uint64_t>(order), 1);
    }
    for (std::size_t i = 0; i < values.size(); i += 3) {
        if (!out.flag((values[i] | values[i + 1] | values[i + 2]) != 0)) continue;
        const auto code_of = [&](std::size_t axis) {
            return static_cast<std::uint16_t>(zigzag(values[i + axis] >> shift));
        };
        out.three_codes({code_of(0), code_of(1), code_of(2)}, orders);
    }
    if (out.size() - start <= 16 * values.size()) return;
    // Noise is shorter as it is.
    out.truncate(start);
    out.flag(true);
    for (const std::int16_t value : values) {
        out.write(static_cast<std::uint16_t>(value), 16);
    }
}

void read_block(BitReader& in, std::span<std::int16_t> values) {
    std::ranges::fill(values, 0);
    if (values.empty() || !in.flag()) return;
    if (in.flag()) {
        for (std::int16_t& value : values) {
            value = static_cast<std::int16_t>(in.read(16));
        }
        return;
    }
    const int shift = in.code_up_to(15, 0);
    const std::array orders{in.code_up_to(15, 1), in.code_up_to(15, 1), in.code_up_to(15, 1)};
    const auto value_of = [&](std::uint64_t code) {
        return static_cast<std::int16_t>(static_cast<std::uint64_t>(unzigzag(code)) << shift);
    };
    for (std::size_t i = 0; i < values.size(); i += 3) {
        if (!in.flag()) continue;
        const auto [x, y, z] = in.three_codes(orders);
        values[i] = value_of(x);
        values[i + 1] = value_of(y);
        values[i + 2] = value_of(z);
    }
}

/// How a pose's values are laid out for coding.
struct Layout {
    /// In the form `ends`, how many capsules it begins with.
    std::size_t capsules;
    /// The sizes of its blocks, of which the last is the mask.
    std::array<std::size_t, 4> blocks;

    Layout(const PoseHead& head, const Rig& rig)
        : capsules(head.form == PoseForm::ends ? rig.capsules.size() : 0) {
        const std::size_t count = value_count(rig, {.form = head.form}),
                          mask = value_count(rig, head) - count;
        const std::size_t first = head.form == PoseForm::ends ? values_per_capsule * capsules
                                                              : std::min(3 * rig.bones.size(), count);
        const std::size_t second = head.form == PoseForm::ends ? count - first : first;
        blocks = {first, second, count - first - second, mask};
    }

    /// Visits each value of the capsules' ends with its place in the code and its place in the pose. They are
    /// coded capsule by capsule. Every later value has the same place in both.
    template <typename Visit>
    void for_each_end_value(const Visit& visit) const {
        for (std::size_t capsule = 0, place = 0; capsule < capsules; ++capsule) {
            for (std::size_t plane = 0; plane < values_per_capsule; ++plane) {
                visit(place++, plane * capsules + capsule);
            }
        }
    }
    [[nodiscard]] std::size_t end_values() const { return values_per_capsule * capsules; }
};

/// The baseline's values that line up with the pose's, which may lack the mask. Any other counts as zero.
std::span<const std::int16_t> base_values(const PoseHead& head, const PoseView* baseline) {
    if (baseline == nullptr || baseline->head.rig != head.rig || baseline->head.form != head.form) return {};
    return baseline->ends;
}

/// Adds `Sign` times the baseline's values, as far as it has any.
template <int Sign>
void add_base(std::span<std::int16_t> values, std::span<const std::int16_t> base) {
    // Compilers turn a loop of a fixed length into one vector instruction.
    constexpr std::size_t run = 8;
    const std::size_t count = std::min(values.size(), base.size());
    std::size_t i = 0;
    for (std::array<std::int16_t, run> sums{}; i + run <= count; i += run) {
        for (std::size_t j = 0; j < run; ++j) {
            sums[j] = static_cast<std::int16_t>(values[i + j] + Sign * base[i + j]);
        }
        std::ranges::copy(sums, &values[i]);
    }
    for (; i < count; ++i) {
        values[i] = static_cast<std::int16_t>(values[i] + Sign * base[i]);
    }
}

}  // namespace

// Both work on a copy of the stream, and are flattened. Its state then stays in registers, where otherwise
// every store of a byte or a value might have changed it.

[[gnu::flatten]] void write_pose(BitWriter& out, const PoseView& pose, const PoseView* baseline,
                                 std::span<const Rig> rigs) {
    BitWriter copy = out;
    write_head(copy, pose.head, baseline != nullptr ? baseline->head : blank_head);
    const Layout layout(pose.head, rigs[pose.head.rig]);
    Residuals residuals, changes;
    std::ranges::copy(pose.ends, residuals.begin());
    add_base<-1>(std::span(residuals).first(pose.ends.size()), base_values(pose.head, baseline));
    std::copy_n(residuals.begin(), layout.end_values(), changes.begin());
    // Each end is predicted from the one before, which is often the same joint or the same sphere.
    layout.for_each_end_value([&](std::size_t place, std::size_t at) { residuals[place] = changes[at]; });
    for (std::size_t place = layout.end_values(); place-- > 3;) {
        residuals[place] = static_cast<std::int16_t>(residuals[place] - residuals[place - 3]);
    }
    std::size_t start = 0;
    for (const std::size_t size : layout.blocks) {
        write_block(copy, std::span(residuals).subspan(std::exchange(start, start + size), size));
    }
    out = copy;
}

[[gnu::flatten]] bool read_pose(BitReader& in, EntityId entity, const PoseView* baseline,
                                std::span<const Rig> rigs, Pose& pose) {
    BitReader copy = in;
    PoseHead& head = pose.head = read_head(copy, baseline != nullptr ? baseline->head : blank_head);
    head.entity = entity;
    if (head.rig >= rigs.size() || !can_have_form(rigs[head.rig], head.form)) return in.require(false);
    const Layout layout(head, rigs[head.rig]);
    Residuals residuals;
    std::size_t count = 0;
    for (const std::size_t size : layout.blocks) {
        read_block(copy, std::span(residuals).subspan(std::exchange(count, count + size), size));
    }
    in = copy;
    pose.ends.assign(residuals.data(), count);
    layout.for_each_end_value([&](std::size_t place, std::size_t at) {
        if (place >= 3) residuals[place] = static_cast<std::int16_t>(residuals[place] + residuals[place - 3]);
        pose.ends[at] = residuals[place];
    });
    add_base<1>(pose.ends, base_values(head, baseline));
    return in.require(static_cast<bool>(check(pose.view(), rigs)));
}

}  // namespace hantei
