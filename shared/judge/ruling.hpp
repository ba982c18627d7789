#pragma once

#include "shared/judge/attack.hpp"
#include "shared/judge/reason.hpp"

namespace hantei {

/// Changes whenever the same attack and history could be ruled differently.
inline constexpr std::uint16_t judge_version = 2;

// The numbers of these enums are on the wire and in the C API.

enum class Outcome : std::uint8_t {
    /// A live attack touched something and goes on.
    pending = 0,
    hit = 1,
    /// It touched nothing that could stop it.
    miss = 2,
    /// It hit nobody, and something stopped it.
    blocked = 3,
    /// It was never judged.
    refused = 4,
    /// The match that had it is gone. A client or a host says this, never a match.
    unanswered = 5,
};

enum class ContactKind : std::uint8_t {
    /// A soft capsule that counts.
    hit = 0,
    /// Another capsule on a ray's path through a body that it hit.
    crossed = 1,
    /// What ended a pellet, a projectile or a swing: a wall, a box, armour, or a guarding or invulnerable
    /// body.
    stopped = 2,
    /// A wall, a box or armour that a pellet passed through.
    pierced = 3,
    /// The centre of an explosion.
    exploded = 4,
    /// A body that an explosion reached.
    splashed = 5,
    // A body entered a hazard, was still in it at a pulse, or left it.
    entered = 6,
    stayed = 7,
    left = 8,
    /// A box or armour that an explosion, or a pulse of a hazard, reached.
    absorbed = 9,
    // What a projectile bounced off, stuck to, or came to rest on.
    bounced = 10,
    stuck = 11,
    rested = 12,
};

[[nodiscard]] constexpr const char* name(ContactKind kind) {
    constexpr const char* names[] = {"hit",      "crossed", "stopped", "pierced", "exploded",
                                     "splashed", "entered", "stayed",  "left",    "absorbed",
                                     "bounced",  "stuck",   "rested"};
    return names[static_cast<std::size_t>(kind)];
}

/// Whether the contact is with a soft capsule that counts, which makes the attack a hit.
[[nodiscard]] constexpr bool is_hit(ContactKind kind) {
    return kind == ContactKind::hit || kind == ContactKind::splashed || kind == ContactKind::entered ||
           kind == ContactKind::stayed;
}

/// One thing that an attack touched. The wire carries this same layout, which has no padding, but names a
/// box elsewhere.
struct Contact {
    /// `none` for the level.
    EntityId entity = EntityId::none;
    FixedPoint point{};
    /// How far a pellet or a projectile had come; from an explosion's centre; from a swing's origin.
    float distance_m = 0;
    /// With the hit group's multiplier, falloff and piercing: what a hit, a box or armour takes.
    float damage = 0;
    /// When, in fractions of a tick after the time that the verdict used.
    std::uint32_t delay = 0;
    /// The victim's rewound root rotation.
    FixedRotation facing{0, 0, 0, 32767};
    /// The surface normal of what was touched.
    FixedNormal normal{};
    std::uint16_t life = 0;
    /// The victim's rewound `pose_flags`.
    std::uint16_t flags = 0;
    ContactKind kind = ContactKind::hit;
    std::uint8_t pellet = 0;
    /// The rig that `part` indexes.
    std::uint8_t rig = no_index;
    std::uint8_t part = no_index;
    std::uint8_t group = no_index;
    /// The material of a wall, a box or armour.
    std::uint8_t material = no_index;

    friend bool operator==(const Contact&, const Contact&) = default;
};
static_assert(sizeof(Contact) == 52);

/// Holds every contact that counts in the largest shot or step. `crossed` ones are listed while there is
/// room.
using Contacts = FixedVector<Contact, 512>;

[[nodiscard]] inline bool has_hit(const Contacts& contacts) {
    return std::ranges::any_of(contacts, [](const Contact& contact) { return is_hit(contact.kind); });
}

/// What the judge found in one shot, or in one step of a live attack.
struct Ruling {
    Outcome outcome = Outcome::pending;
    Reason reason = Reason::none;
    /// By pellet, then by time, distance, entity and part.
    Contacts contacts;
};

}  // namespace hantei
