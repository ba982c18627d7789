#include "shared/wire/summary_codec.hpp"

namespace hantei {
namespace {

/// In steps of a position.
constexpr std::int64_t point_step = 64;
constexpr auto max_point = static_cast<std::int64_t>(world_limit_m / position_step_m) / point_step;
/// A normal is scaled so that its largest component is this.
constexpr int normal_steps = 7;
/// Damage and health are mostly small round numbers, which are sent in quarters.
constexpr int most_quarters = 1 << 18;
constexpr std::int64_t max_time = MatchTime::at(max_tick).fractions;

/// An index that may be `no_index`, which becomes 0.
std::uint8_t index_code(std::uint8_t index) {
    return static_cast<std::uint8_t>(index + 1);
}

std::uint8_t read_index(BitReader& in, int order) {
    return static_cast<std::uint8_t>(in.code_up_to(UINT8_MAX, order) - 1);
}

void write_float(BitWriter& out, float value, float likely) {
    if (!out.flag(value != likely)) return;
    const float quarters = 4 * value;
    if (out.flag(quarters >= 0 && quarters <= most_quarters && quarters == std::floor(quarters))) {
        out.code(static_cast<std::uint64_t>(quarters), 8);
    } else {
        out.write(std::bit_cast<std::uint32_t>(value), 32);
    }
}

float read_float(BitReader& in, float likely) {
    if (!in.flag()) return likely;
    return in.flag() ? static_cast<float>(in.code_up_to(most_quarters, 8)) / 4
                     : std::bit_cast<float>(static_cast<std::uint32_t>(in.read(32)));
}

void write_normal(BitWriter& out, const FixedNormal& normal) {
    const int largest = std::max({std::abs(normal.x), std::abs(normal.y), std::abs(normal.z), 1});
    for (const int component : {normal.x, normal.y, normal.z}) {
        out.write(zigzag(round_to<int>(1.0 * normal_steps * component / largest)), 4);
    }
}

FixedNormal read_normal(BitReader& in) {
    Vec3 steps;
    for (int axis = 0; axis < 3; ++axis) {
        steps[axis] = static_cast<double>(unzigzag(in.read(4)));
    }
    return steps == Vec3(0) ? FixedNormal{} : quantise_normal(normalised(steps));
}

/// A direction is its largest axis, that component's sign, and the other two over it in `bits` bits each.
void write_direction(BitWriter& out, const Vec3& direction, int bits) {
    int largest = 0;
    for (int axis = 1; axis < 3; ++axis) {
        if (std::abs(direction[axis]) > std::abs(direction[largest])) largest = axis;
    }
    out.write(static_cast<std::uint64_t>(largest), 2);
    out.flag(direction[largest] < 0);
    for (const int other : {(largest + 1) % 3, (largest + 2) % 3}) {
        const double share = direction[other] / std::abs(direction[largest]);
        out.write(zigzag(round_to<int>(share * ((1 << (bits - 1)) - 1))), bits);
    }
}

FixedDirection read_direction(BitReader& in, int bits) {
    const auto largest = static_cast<int>(in.read(2));
    Vec3 direction(0);
    if (!in.require(largest < 3)) return Aim{}.direction;
    direction[largest] = (in.flag() ? -1 : 1) * ((1 << (bits - 1)) - 1);
    for (const int other : {(largest + 1) % 3, (largest + 2) % 3}) {
        direction[other] = static_cast<double>(unzigzag(in.read(bits)));
    }
    return quantise_direction(direction).value();
}

/// For a tracer, and for a flight that the reader follows.
constexpr int coarse_direction_bits = 11, fine_direction_bits = 16;

using ValueFloats = std::array<float, sizeof(AttackValues) / sizeof(float)>;

}  // namespace

void SummaryCodec::write(BitWriter& out, const Verdict& verdict) {
    const VerdictHead& head = verdict.head;
    const auto player = static_cast<std::uint32_t>(head.player);
    out.code(player, 4);
    out.signed_code(std::int64_t{static_cast<std::uint32_t>(head.attacker)} - player, 0);
    out.code(head.number, 8);
    out.code(head.weapon, 0);
    out.write(static_cast<std::uint64_t>(head.outcome), 3);
    out.code(static_cast<std::uint64_t>(head.reason), 0);
    if (out.flag(head.clamped || head.inexact || head.disputed || head.continued || head.tag != 0)) {
        for (const bool flag :
             {head.clamped, static_cast<bool>(head.inexact), head.disputed, head.continued}) {
            out.flag(flag);
        }
        if (out.flag(head.tag != 0)) {
            out.code(head.tag & UINT32_MAX, 8);
            out.code(head.tag >> 32, 0);
        }
    }
    out.signed_code(head.used.fractions - std::exchange(used_, head.used.fractions), 17);
    out.signed_code((head.used - head.asked).fractions, 0);
    if (out.flag(verdict.launch.has_value())) write_launch(out, verdict);
    out.code(verdict.contacts.size(), 1);
    for (const RuledContact& contact : verdict.contacts) {
        write(out, contact);
    }
}

Verdict SummaryCodec::read(BitReader& in) {
    Verdict verdict;
    VerdictHead& head = verdict.head;
    head.is_summary = true;
    const std::uint32_t player = in.code_up_to(UINT32_MAX, 4);
    head.player = PlayerId{player};
    head.attacker = EntityId{static_cast<std::uint32_t>(player + in.signed_code(UINT32_MAX, 0))};
    head.number = in.code(8);
    head.weapon = in.code_up_to<WeaponIndex>(UINT16_MAX, 0);
    head.outcome = static_cast<Outcome>(in.read(3));
    head.reason = Reason{in.code_up_to<std::uint8_t>(UINT8_MAX, 0)};
    if (in.flag()) {
        head.clamped = in.flag();
        head.inexact = in.flag() ? Inexact::remote : Inexact::exact;
        head.disputed = in.flag();
        head.continued = in.flag();
        if (in.flag()) {
            head.tag = in.code_up_to(UINT32_MAX, 8);
            head.tag |= std::uint64_t{in.code_up_to(UINT32_MAX, 0)} << 32;
        }
    }
    used_ += in.signed_code(2 * max_time, 17);
    if (!in.require(std::abs(used_) <= 2 * max_time)) used_ = 0;
    head.used = {used_};
    head.asked = head.used - Duration{in.signed_code(max_time, 0)};
    if (in.flag()) read_launch(in, verdict);
    for (std::size_t left = in.code_up_to(max_contacts_per_verdict, 1); left > 0; --left) {
        verdict.contacts.push_back(read_contact(in));
    }
    return verdict;
}

void SummaryCodec::write_launch(BitWriter& out, const Verdict& verdict) {
    const Aim& aim = verdict.launch.value();
    write_point(out, aim.origin);
    const bool is_fine = out.flag(is_live(weapons_[verdict.head.weapon]));
    write_direction(out, decode(aim.direction), is_fine ? fine_direction_bits : coarse_direction_bits);
    if (!out.flag(verdict.head.values != AttackValues{})) return;
    const auto given = std::bit_cast<ValueFloats>(verdict.head.values),
               own = std::bit_cast<ValueFloats>(AttackValues{});
    for (std::size_t i = 0; i < given.size(); ++i) {
        write_float(out, given[i], own[i]);
    }
}

void SummaryCodec::read_launch(BitReader& in, Verdict& verdict) {
    const FixedPoint origin = read_point(in);
    verdict.launch = {origin, read_direction(in, in.flag() ? fine_direction_bits : coarse_direction_bits)};
    if (!in.flag()) return;
    auto values = std::bit_cast<ValueFloats>(AttackValues{});
    for (float& value : values) {
        value = read_float(in, value);
    }
    verdict.head.values = std::bit_cast<AttackValues>(values);
}

void SummaryCodec::write_point(BitWriter& out, const FixedPoint& point) {
    const std::array steps{point.x, point.y, point.z};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto rounded = round_to<std::int64_t>(static_cast<double>(steps[axis]) / point_step);
        out.signed_code(rounded - std::exchange(point_[axis], rounded), axis == 1 ? 7 : 11);
    }
}

FixedPoint SummaryCodec::read_point(BitReader& in) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
        point_[axis] += in.signed_code(2 * max_point, axis == 1 ? 7 : 11);
        if (!in.require(std::abs(point_[axis]) <= max_point)) point_[axis] = 0;
    }
    const auto steps = [&](std::size_t axis) { return static_cast<std::int32_t>(point_[axis] * point_step); };
    return {steps(0), steps(1), steps(2)};
}

Contact SummaryCodec::as_its_part(Contact contact) const {
    const bool is_part = contact.rig < rigs_.size() && has_part(rigs_[contact.rig], contact.part);
    contact.group = is_part ? part_of(rigs_[contact.rig], contact.part).group : no_index;
    contact.material = is_part ? part_of(rigs_[contact.rig], contact.part).material : no_index;
    return contact;
}

void SummaryCodec::write(BitWriter& out, const RuledContact& ruled) {
    const Contact& contact = ruled.contact;
    out.code(static_cast<std::uint64_t>(contact.kind), 1);
    out.code(contact.pellet, 0);
    out.code(contact.delay, 0);
    if (out.flag(contact.entity != EntityId::none)) {
        out.code(static_cast<std::uint32_t>(contact.entity), 4);
        out.code(contact.life, 1);
        out.code(contact.flags, 0);
        out.code(index_code(contact.rig), 1);
        out.code(index_code(contact.part), 3);
    }
    if (out.flag(contact != as_its_part(contact))) {
        out.code(index_code(contact.group), 0);
        out.code(index_code(contact.material), 1);
    }
    if (out.flag(contact.damage != 0))
        write_float(out, contact.damage, std::exchange(damage_, contact.damage));
    if (out.flag(ruled.dealt != 0 || ruled.health != 0 || ruled.part != PartDamage{})) {
        const WireHealth health = WireHealth::of(ruled.health);
        write_float(out, ruled.dealt, contact.damage);
        for (const float value : {health.rounded, health.remainder, ruled.part.dealt, ruled.part.health}) {
            write_float(out, value, 0);
        }
    }
    if ((contact.flags & pose_flags::hidden) != 0 && contact.entity != EntityId::none) return;
    write_point(out, contact.point);
    write_normal(out, contact.normal);
}

RuledContact SummaryCodec::read_contact(BitReader& in) {
    RuledContact ruled;
    Contact& contact = ruled.contact;
    contact.kind = ContactKind{in.code_up_to<std::uint8_t>(UINT8_MAX, 1)};
    contact.pellet = in.code_up_to<std::uint8_t>(UINT8_MAX, 0);
    contact.delay = in.code_up_to(UINT32_MAX, 0);
    if (in.flag()) {
        contact.entity = EntityId{in.code_up_to(UINT32_MAX, 4)};
        contact.life = in.code_up_to<std::uint16_t>(UINT16_MAX, 1);
        contact.flags = in.code_up_to<std::uint16_t>(UINT16_MAX, 0);
        contact.rig = read_index(in, 1);
        contact.part = read_index(in, 3);
    }
    contact = as_its_part(contact);
    if (in.flag()) {
        contact.group = read_index(in, 0);
        contact.material = read_index(in, 1);
    }
    if (in.flag()) contact.damage = damage_ = read_float(in, damage_);
    if (in.flag()) {
        ruled.dealt = read_float(in, contact.damage);
        ruled.health = WireHealth{read_float(in, 0), read_float(in, 0)}.sum();
        ruled.part = {read_float(in, 0), read_float(in, 0)};
    }
    if ((contact.flags & pose_flags::hidden) != 0) return ruled;
    contact.point = read_point(in);
    contact.normal = read_normal(in);
    return ruled;
}

}  // namespace hantei
