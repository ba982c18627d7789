#pragma once

#include "base/core/bit_stream.hpp"
#include "shared/game/game.hpp"
#include "shared/match/verdict.hpp"

namespace hantei {

/// The most bytes that one summary takes.
inline constexpr std::size_t max_summary_bytes = 170 + 88 * max_contacts_per_verdict;

/// Bystanders' verdicts as bits. Those of one packet are coded in turn by one of these, each against the
/// last. Points are rounded to 1/128 m, normals to a few degrees, and a launch's direction to a
/// milliradian or less. docs/snapshots.md specifies the bits.
class SummaryCodec {
public:
    /// The game must outlive it.
    explicit SummaryCodec(const Game& game) : rigs_(game.rigs), weapons_(game.weapons) {}

    /// The verdict must be a summary.
    void write(BitWriter& out, const Verdict& verdict);
    /// Only the form of the bits is checked, and not the indexes or amounts that they hold.
    [[nodiscard]] Verdict read(BitReader& in);

private:
    void write(BitWriter& out, const RuledContact& ruled);
    [[nodiscard]] RuledContact read_contact(BitReader& in);
    void write_launch(BitWriter& out, const Verdict& verdict);
    void read_launch(BitReader& in, Verdict& verdict);
    void write_point(BitWriter& out, const FixedPoint& point);
    [[nodiscard]] FixedPoint read_point(BitReader& in);
    /// The contact with the hit group and the material of its part, or with none.
    [[nodiscard]] Contact as_its_part(Contact contact) const;

    std::span<const Rig> rigs_;
    std::span<const Weapon> weapons_;
    // Of the last verdict or contact that had one.
    std::int64_t used_ = 0;
    std::array<std::int64_t, 3> point_{};
    float damage_ = 0;
};

}  // namespace hantei
