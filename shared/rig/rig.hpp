#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "shared/geometry/shapes.hpp"
#include "shared/rig/part_bits.hpp"

namespace hantei {

inline constexpr std::size_t max_capsules_per_set = 64;
/// Boxes that follow a bone count too. The limit comes from the wire: a pose must fit one datagram.
inline constexpr std::size_t max_capsules_per_rig = 80;
inline constexpr std::size_t max_boxes_per_rig = 16;
inline constexpr std::size_t max_parts_per_rig = max_capsules_per_rig + max_boxes_per_rig;
inline constexpr std::size_t max_bones_per_rig = 2 * max_capsules_per_rig;

/// One bit per layer of the game. An attack tests the capsules that share a layer with it.
using LayerMask = std::uint32_t;

inline constexpr std::uint8_t no_bone = 255;
inline constexpr double finest_turn_steps = 32767;

/// A bone of the game's skeleton that a part follows.
struct RigBone {
    /// The bone's name, as the model spells it.
    std::string name;
    /// The bone's transform at rest, in root space.
    Vec3 position{0};
    Quat rotation;
    /// An earlier bone that carries this one. Poses are sent relative to it, which is what makes them small.
    std::uint8_t parent = no_bone;
    /// How many steps a half turn of it has. `set_precision` sets it.
    double turn_steps = finest_turn_steps;
    /// How far from it the furthest point of a part lies that is anchored to it. `set_precision` sets it.
    double lever_m = 0;
};

/// Ties one end of a capsule, or the centre of a box, to a bone. Without a bone it stays where it is at rest.
struct Anchor {
    /// Index into the rig's bones.
    std::uint8_t bone = no_bone;
    /// From the bone's origin along its axes, in metres whatever the model's unit or the bone's scale.
    Vec3 offset_m{0};
};

/// The keys that capsules and boxes share.
struct PartRules {
    /// With the damage layer: the part breaks once it has taken this much.
    std::optional<double> health = std::nullopt;
    /// The share of the part's damage that its body's health takes. `body_share_of` gives the default.
    std::optional<double> body_share = std::nullopt;
    /// Whether a player in a standalone match may switch this part of its own body off.
    bool removable = false;

    friend bool operator==(const PartRules&, const PartRules&) = default;
};

struct RigCapsule {
    std::string name;
    double radius_m = 0;
    /// Index into the game's hit groups.
    std::uint8_t group = 0;
    LayerMask layers = 0;
    /// The ends at rest, in root space.
    Vec3 a{0}, b{0};
    Anchor anchor_a, anchor_b;
    /// Index into the game's materials. A capsule that has one is armour.
    std::uint8_t material = no_index;
    PartRules rules{};
};

/// A run of a rig's capsules that serves one purpose, such as damage or hazards.
struct CapsuleSet {
    std::string name;
    std::uint8_t first = 0;
    std::uint8_t count = 0;
};

/// A box that stops attacks: a door's leaf, a lift's floor, a shield, a crate.
struct RigBox {
    /// At rest, in root space.
    OrientedBox shape;
    /// Index into the game's materials.
    std::uint8_t material = 0;
    /// It may be empty.
    std::string name{};
    /// Index into the game's hit groups, if it is in one.
    std::uint8_t group = no_index;
    /// A box with a bone moves and turns with it.
    Anchor anchor{};
    PartRules rules{};

    [[nodiscard]] bool follows_bone() const { return anchor.bone != no_bone; }
};

/// What a body can plausibly do, at scale 1.
struct RigLimits {
    /// The root's top speed. It also widens the tolerance on an attack's origin.
    double speed_mps = 10;
    // The limits below apply only to poses that come from players.
    /// The top speed of a capsule's end, in root space.
    double joint_speed_mps = 40;
    /// The bounds on a capsule's length, as shares of its length at rest.
    double min_bone_share = 0.7;
    double max_bone_share = 1.2;
    /// The bounds on a pose's scale.
    double min_scale = 1;
    double max_scale = 1;
};

/// The shape of one kind of body. Root space has +Y up, and a body faces +Z.
struct Rig {
    std::string name;
    /// The hitboxes, in the order of a pose's ends. The sets partition them.
    std::vector<RigCapsule> capsules;
    std::vector<CapsuleSet> sets;
    std::vector<RigBox> boxes;
    /// The capsule whose middle is the eye. The eye of a rig without capsules is its root.
    std::uint8_t eye = 0;
    /// How far from the root an end can lie. It sets the step of the ends: see `end_step_m`.
    double reach_m = 3;
    RigLimits limits;
    std::vector<RigBone> bones;
    /// With the damage layer: the health of a new life, in place of the game's.
    std::optional<double> health = std::nullopt;
    /// Whether its bodies are props, which stay until they are changed or removed.
    bool is_prop = false;
    /// The game's `precision_m`, as `set_precision` has set it.
    double precision_m = 0;
    /// The transform from the space of the character's model to root space. Only engines use it.
    Vec3 model_position{0};
    Quat model_rotation{};
};

/// How far above the root its capsules reach at rest, in metres.
[[nodiscard]] inline double top_of(const Rig& rig) {
    double top_m = 0;
    for (const RigCapsule& capsule : rig.capsules) {
        top_m = std::max(top_m, std::max(capsule.a.y, capsule.b.y) + capsule.radius_m);
    }
    return top_m;
}

}  // namespace hantei
