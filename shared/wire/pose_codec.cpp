#include "shared/wire/pose_codec.hpp"

namespace hantei {
namespace {

/// Differences of 16-bit values, which wrap.
using Residuals = std::array<std::int16_t, max_values_per_pose>;

/// What a pose without a baseline is coded against.
constexpr PoseHead blank_head{.weapons = UINT32_MAX};

/// In place of a block's order: its values follow in 16 bits each.
constexpr int raw_block = 15;
constexpr int order_classes = 4;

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

std::array<std::int32_t, 3> components(const FixedPoint& p) {
    return {p.x, p.y, p.z};
}

std::array<std::int32_t, 4> components(const FixedRotation& q) {
    return {q.x, q.y, q.z, q.w};
}

/// The width of the widest difference, and then each that is not zero in that many bits.
template <std::size_t Count>
void write_vector(BitWriter& out, const std::array<std::int32_t, Count>& values,
                  const std::array<std::int32_t, Count>& base) {
    std::array<std::uint64_t, Count> codes;
    std::uint64_t all = 0;
    for (std::size_t i = 0; i < Count; ++i) {
        all |= codes[i] = zigzag(std::int64_t{values[i]} - base[i]);
    }
    if (!out.flag(all != 0)) return;
    const int width = 64 - std::countl_zero(all);
    out.write(static_cast<std::uint64_t>(width - 1), 5);
    for (const std::uint64_t code : codes) {
        if (out.flag(code != 0)) out.write(code, width);
    }
}

template <std::size_t Count>
std::array<std::int32_t, Count> read_vector(BitReader& in, std::array<std::int32_t, Count> values) {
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
    head.rotation = {narrow(0), narrow(1), narrow(2), narrow(3)};
    return head;
}

/// The order of Exp-Golomb code that suits three values.
int order_for(const std::int16_t* triple, int shift) {
    const std::uint64_t sum =
        zigzag(triple[0] >> shift) + zigzag(triple[1] >> shift) + zigzag(triple[2] >> shift);
    return 63 - std::countl_zero(sum / 4 + 1);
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
    std::array<std::uint8_t, max_values_per_pose / 3> orders;
    int highest = 0;
    for (std::size_t i = 0; i < values.size(); i += 3) {
        highest =
            std::max<int>(highest, orders[i / 3] = static_cast<std::uint8_t>(order_for(&values[i], shift)));
    }
    const int lowest = std::max(highest - 2 * (order_classes - 1), 0);

    const std::size_t start = out.size();
    out.write(static_cast<std::uint64_t>(lowest), 4);
    out.code(static_cast<std::uint64_t>(shift), 0);
    for (std::size_t i = 0; i < values.size(); i += 3) {
        if (!out.flag((values[i] | values[i + 1] | values[i + 2]) != 0)) continue;
        const int order_class = std::max(orders[i / 3] - lowest, 0) / 2;
        out.write(static_cast<std::uint64_t>(order_class), 2);
        for (const std::int16_t value : values.subspan(i, 3)) {
            out.signed_code(value >> shift, lowest + 2 * order_class);
        }
    }
    if (out.size() - start <= 16 * values.size()) return;
    out.truncate(start);
    out.write(raw_block, 4);
    for (const std::int16_t value : values) {
        out.write(static_cast<std::uint16_t>(value), 16);
    }
}

void read_block(BitReader& in, std::span<std::int16_t> values) {
    std::ranges::fill(values, 0);
    if (values.empty() || !in.flag()) return;
    const auto lowest = static_cast<int>(in.read(4));
    if (lowest == raw_block) {
        for (std::int16_t& value : values) {
            value = static_cast<std::int16_t>(in.read(16));
        }
        return;
    }
    const int shift = in.code_up_to(15, 0);
    for (std::size_t i = 0; i < values.size(); i += 3) {
        if (!in.flag()) continue;
        const int order = lowest + 2 * static_cast<int>(in.read(2));
        for (std::int16_t& value : values.subspan(i, 3)) {
            value = static_cast<std::int16_t>(static_cast<std::uint64_t>(unzigzag(in.code(order))) << shift);
        }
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

    /// Where the value that is coded at this place lies in the pose: the ends go capsule by capsule.
    [[nodiscard]] std::size_t source_of(std::size_t place) const {
        if (!is_end(place)) return place;
        return place % values_per_capsule * capsules + place / values_per_capsule;
    }
    [[nodiscard]] bool is_end(std::size_t place) const { return place < values_per_capsule * capsules; }
};

/// The baseline's values that line up with the pose's, which may lack the mask. Any other counts as zero.
std::span<const std::int16_t> base_values(const PoseHead& head, const PoseView* baseline) {
    if (baseline == nullptr || baseline->head.rig != head.rig || baseline->head.form != head.form) return {};
    return baseline->ends;
}

}  // namespace

void write_pose(BitWriter& out, const PoseView& pose, const PoseView* baseline, std::span<const Rig> rigs) {
    write_head(out, pose.head, baseline != nullptr ? baseline->head : blank_head);
    const Layout layout(pose.head, rigs[pose.head.rig]);
    const auto base = base_values(pose.head, baseline);
    Residuals residuals;
    for (std::size_t place = 0; place < pose.ends.size(); ++place) {
        const std::size_t at = layout.source_of(place);
        residuals[place] = static_cast<std::int16_t>(pose.ends[at] - (at < base.size() ? base[at] : 0));
    }
    // Each end is predicted from the one before, which is often the same joint or the same sphere.
    for (std::size_t place = values_per_capsule * layout.capsules; place-- > 3;) {
        residuals[place] = static_cast<std::int16_t>(residuals[place] - residuals[place - 3]);
    }
    std::size_t start = 0;
    for (const std::size_t size : layout.blocks) {
        write_block(out, std::span(residuals).subspan(std::exchange(start, start + size), size));
    }
}

bool read_pose(BitReader& in, EntityId entity, const PoseView* baseline, std::span<const Rig> rigs,
               Pose& pose) {
    PoseHead& head = pose.head = read_head(in, baseline != nullptr ? baseline->head : blank_head);
    head.entity = entity;
    if (!in.require(head.rig < rigs.size() && can_have_form(rigs[head.rig], head.form))) return false;
    const Layout layout(head, rigs[head.rig]);
    Residuals residuals, values;
    std::size_t count = 0;
    for (const std::size_t size : layout.blocks) {
        read_block(in, std::span(residuals).subspan(std::exchange(count, count + size), size));
    }
    const auto base = base_values(head, baseline);
    for (std::size_t place = 0; place < count; ++place) {
        if (place >= 3 && layout.is_end(place))
            residuals[place] = static_cast<std::int16_t>(residuals[place] + residuals[place - 3]);
        const std::size_t at = layout.source_of(place);
        values[at] = static_cast<std::int16_t>(residuals[place] + (at < base.size() ? base[at] : 0));
    }
    pose.ends.assign(values.data(), count);
    return in.require(static_cast<bool>(check(pose.view(), rigs)));
}

}  // namespace hantei
