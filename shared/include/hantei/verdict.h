/* Attacks, and what comes back: predictions, verdicts and news of the connection. */
#ifndef HANTEI_VERDICT_H
#define HANTEI_VERDICT_H

#include "hantei/weapon.h"

/* What the sender itself found. The server counts and logs the claims that it disagrees with; a claim never
 * changes a verdict. */
typedef uint32_t hantei_claim;
enum {
    HANTEI_CLAIM_NOTHING = 0,
    /* `claimed_victim` was hit, in `claimed_group`; or with no victim, nobody was. */
    HANTEI_CLAIM_GIVEN = 1,
    /* A client's prediction, when it is an exact one of a shot. */
    HANTEI_CLAIM_PREDICTED = 2
};

typedef struct {
    uint32_t size;
    /* A body that the player owns. */
    hantei_entity attacker;
    uint32_t weapon;
    hantei_claim claim;
    /* Where the attacker's eye is on its own screen; for a weapon that `is_move`, its root. */
    hantei_vec3 origin;
    /* Of any length but zero. */
    hantei_vec3 direction;
    hantei_entity claimed_victim;
    /* Default: HANTEI_NO_INDEX, for any. */
    uint32_t claimed_group;
    /* The game's own, such as the id of an item. The launch and every verdict repeat it. */
    uint64_t tag;
    hantei_values values;
} hantei_attack;

HANTEI_API hantei_status hantei_attack_init(hantei_attack* attack, size_t size);

typedef uint32_t hantei_end_kind;
enum {
    /* It ends with no explosion. */
    HANTEI_CANCEL = 0,
    /* It ends as if its time were up, so a projectile explodes. */
    HANTEI_DETONATE = 1,
    /* From the host only, and only for swings, beams and flames: the attacker is staggered. What it did
     * before this moment on its own screen still counts, under the game's trade rule. */
    HANTEI_INTERRUPT = 2
};

#define HANTEI_ANY UINT32_MAX

/* Ends the live attacks that match every field. The defaults match all, and cancel them. */
typedef struct {
    uint32_t size;
    hantei_end_kind how;
    /* Each is HANTEI_ANY by default. A client ends only its own player's, whatever `player` says. */
    hantei_player player;
    hantei_entity attacker;
    uint32_t weapon;
    uint32_t reserved;
    /* One attack of `player`, or by default 0 for any. */
    uint64_t number;
} hantei_end_def;

HANTEI_API hantei_status hantei_end_def_init(hantei_end_def* end, size_t size);

typedef uint32_t hantei_outcome;
enum {
    /* It is still live: more will follow. */
    HANTEI_PENDING = 0,
    HANTEI_HIT = 1,
    HANTEI_MISS = 2,
    /* It hit nobody, and something stopped it. */
    HANTEI_BLOCKED = 3,
    /* It was not judged, or a swing or projectile was cut short before it hit. */
    HANTEI_REFUSED = 4,
    /* The match that had it is gone, and its verdict with it. The library says this, not the server. */
    HANTEI_UNANSWERED = 5
};

/* docs/verdicts.md explains each. Later versions add more. */
typedef uint32_t hantei_reason;
enum {
    HANTEI_REASON_NONE = 0,
    /* Blocked. */
    HANTEI_REASON_WALL = 1,
    HANTEI_REASON_BLOCKER = 2,
    HANTEI_REASON_GUARD = 3,
    HANTEI_REASON_PARRY = 4,
    HANTEI_REASON_INVULNERABLE = 5,
    HANTEI_REASON_ARMOUR = 6,
    /* A live attack was ended early, with a hit or a miss. */
    HANTEI_REASON_CANCELLED = 8,
    HANTEI_REASON_INTERRUPTED = 9,
    /* Refused. */
    HANTEI_REASON_OLD_EPOCH = 16,
    HANTEI_REASON_FIRE_BELOW_FLOOR = 17,
    HANTEI_REASON_VIEW_BELOW_FLOOR = 18,
    HANTEI_REASON_FIRE_IN_FUTURE = 19,
    HANTEI_REASON_VIEW_AFTER_FIRE = 20,
    HANTEI_REASON_COOLDOWN = 21,
    HANTEI_REASON_VIEW_TOO_OLD = 22,
    HANTEI_REASON_BAD_VIEW = 23,
    HANTEI_REASON_NO_POSE = 24,
    HANTEI_REASON_NOT_OWNER = 25,
    HANTEI_REASON_NO_ATTACKER = 26,
    HANTEI_REASON_DEAD = 27,
    HANTEI_REASON_WEAPON_NOT_HELD = 28,
    HANTEI_REASON_ORIGIN_TOO_FAR = 29,
    HANTEI_REASON_ORIGIN_BEHIND_WALL = 30,
    HANTEI_REASON_TOO_MANY_PARKED = 31,
    HANTEI_REASON_TOO_MANY_LIVE = 32,
    HANTEI_REASON_OUT_OF_BOUNDS = 33,
    HANTEI_REASON_CHARGE_NOT_HELD = 34,
    HANTEI_REASON_NO_AMMO = 35,
    /* A pose refused in a standalone match; also HANTEI_REASON_NOT_OWNER. */
    HANTEI_REASON_POSE_IN_PAST = 48,
    HANTEI_REASON_POSE_IN_FUTURE = 49,
    HANTEI_REASON_POSE_RIG = 50,
    HANTEI_REASON_POSE_SCALE = 51,
    HANTEI_REASON_POSE_BONE_LENGTH = 52,
    HANTEI_REASON_POSE_REACH = 53,
    HANTEI_REASON_POSE_SPEED = 54,
    HANTEI_REASON_POSE_JOINT_SPEED = 55,
    HANTEI_REASON_POSE_RESPAWN = 56,
    HANTEI_REASON_TOO_MANY_BODIES = 57,
    HANTEI_REASON_POSE_PARTS = 58
};
/* Every reason is below this. */
#define HANTEI_REASON_LIMIT 128

/* In snake_case, as in logs and reports; "unknown" for a number that this version does not have. */
HANTEI_API const char* hantei_outcome_name(hantei_outcome outcome);
HANTEI_API const char* hantei_reason_name(hantei_reason reason);

/* Later versions add more. */
typedef uint8_t hantei_contact_kind;
enum {
    /* A capsule that counts. */
    HANTEI_CONTACT_HIT = 0,
    /* Another capsule on a ray's path through a body that it hit. */
    HANTEI_CONTACT_CROSSED = 1,
    /* What ended a pellet, a projectile or a swing. */
    HANTEI_CONTACT_STOPPED = 2,
    /* A wall, a box or armour that a pellet or a blade passed through. */
    HANTEI_CONTACT_PIERCED = 3,
    /* The centre of an explosion, and a body that it reached. */
    HANTEI_CONTACT_EXPLODED = 4,
    HANTEI_CONTACT_SPLASHED = 5,
    /* A body and a hazard. */
    HANTEI_CONTACT_ENTERED = 6,
    HANTEI_CONTACT_STAYED = 7,
    HANTEI_CONTACT_LEFT = 8,
    /* A box or armour that an explosion, or a pulse of a hazard, reached. */
    HANTEI_CONTACT_ABSORBED = 9,
    /* What a projectile bounced off, stuck to, or came to rest on. It goes on. */
    HANTEI_CONTACT_BOUNCED = 10,
    HANTEI_CONTACT_STUCK = 11,
    HANTEI_CONTACT_RESTED = 12,
    /* A guard or a parry that turned a blade from one victim, and did not end the swing. */
    HANTEI_CONTACT_GUARDED = 13
};

/* One thing that an attack touched. */
typedef struct {
    hantei_vec3 point, normal;
    /* The victim's rewound root rotation. */
    hantei_quat facing;
    double distance;
    /* The weapon's damage with the hit group's multiplier, falloff and piercing: what a hit, a box or
     * armour takes. Below zero it heals. */
    double damage;
    /* With the damage layer, in a verdict: what the victim lost, and what it has left. A contact that killed
     * has `dealt` above 0 and `health` 0. */
    double dealt, health;
    hantei_time time;
    /* 0 for the level. */
    hantei_entity entity;
    uint16_t life;
    /* The victim's rewound pose flags. */
    uint16_t flags;
    hantei_contact_kind kind;
    /* Whether it is with a capsule that counts, and is not armour: hit, splashed, entered or stayed. */
    bool hit;
    /* For a move, the index of its hitbox. */
    uint8_t pellet;
    /* Each may be HANTEI_NO_INDEX. */
    uint8_t rig, capsule, group, material;
    /* The capsule or box, as a part of `rig`, or HANTEI_NO_INDEX. */
    uint8_t part;
    /* With the damage layer, in a verdict, for a part that has health: what it has left, and whether this
     * contact broke it. */
    double part_health;
    bool broke;
    uint8_t reserved[7];
} hantei_attack_contact;

/* A verdict or a prediction. A live attack has any number that are HANTEI_PENDING, then one that is final.
 * Each contact is listed exactly once among them. */
typedef struct {
    /* With the player, it names the attack within the match. */
    uint64_t number;
    hantei_player player;
    hantei_entity attacker;
    uint32_t weapon;
    hantei_outcome outcome;
    hantei_reason reason;
    /* The view time that the attack asked for, and the one that it was judged at. */
    hantei_time asked, used;
    const hantei_attack_contact* contacts;
    uint32_t contact_count;
    /* In the first prediction of a ray or a projectile: where each pellet flies, for tracers. */
    const hantei_vec3* pellets;
    uint32_t pellet_count;
    /* The attack asked for a longer rewind than it was given. */
    bool clamped;
    /* A prediction of this attack cannot be exact. */
    bool inexact;
    /* The attack's claim was wrong. */
    bool disputed;
    /* On the final verdict of this client's own attack: it is not what was predicted, bit for bit. */
    bool differs;
    /* This player had no part in the attack. Its contacts' points are rounded to 8 mm and their normals to a
     * few degrees; they have no `facing` or `distance`, and none is HANTEI_CONTACT_CROSSED. */
    bool summary;
    /* The attack's own. `values` has the weapon's where the attack gave none, and in a summary always. */
    uint64_t tag;
    hantei_values values;
} hantei_verdict;

/* An attack that the match has accepted. It comes before any verdict of that attack, and a refused one has
 * none. */
typedef struct {
    uint64_t number;
    hantei_player player;
    hantei_entity attacker;
    uint32_t weapon;
    /* The view time that it is judged from. */
    hantei_time time;
    /* For a player who has no part in the attack, this and `direction` are rounded as in a summary. */
    hantei_vec3 origin;
    /* The aim or, for a single pellet, where its spread sent it. */
    hantei_vec3 direction;
    uint64_t tag;
    /* With the weapon's own where the attack gave none. */
    hantei_values values;
} hantei_launch;

/* Where a live attack is. A projectile has one for each pellet that is still in play. */
typedef struct {
    uint64_t number, tag;
    hantei_player player;
    hantei_entity attacker;
    uint32_t weapon, pellet;
    /* The centre of a projectile, the position of a hazard, or the tip of a blade. */
    hantei_vec3 position;
    /* Of a projectile, in metres per second. */
    hantei_vec3 velocity;
    /* The time that those hold for. */
    hantei_time time;
    /* The body that it is stuck to, lies on or follows, or 0. */
    hantei_entity carrier;
    uint8_t reserved[20];
} hantei_live_attack;

typedef uint32_t hantei_event_type;
enum {
    /* The match has admitted this client or host. */
    HANTEI_EVENT_CONNECTED = 1,
    /* The connection has ended or could not be made; hantei_connection_describe says why. Attacks that await
     * a verdict are kept: connect again, and each gets its verdict or HANTEI_UNANSWERED. */
    HANTEI_EVENT_DISCONNECTED = 2,
    HANTEI_EVENT_VERDICT = 3,
    /* A step of this client's own live attack. */
    HANTEI_EVENT_PREDICTION = 4,
    /* Standalone: `verdict` gives the player, the body as `attacker`, and the reason. At most ten a second
     * are reported for each player. */
    HANTEI_EVENT_POSE_REFUSED = 5,
    /* Standalone: this player now runs, or no longer runs, the shared bodies that its token names. */
    HANTEI_EVENT_BODIES_GAINED = 6,
    HANTEI_EVENT_BODIES_LOST = 7,
    /* `now_ns` went back by over 250 ms, or a client's went forward by time that did not pass in its match.
     * The library has made up for it. */
    HANTEI_EVENT_CLOCK_JUMPED = 8,
    /* The match could not deliver `skipped` verdicts in time. They were on other players' attacks and touched
     * none of this player's bodies, unless the connection has just been lost as `fell_behind`. */
    HANTEI_EVENT_VERDICTS_SKIPPED = 9,
    /* `entity` has entered this client's snapshots, or has left them while it stays in the match: it has
     * become relevant, or has ceased to be or to fit the budget. The scene follows an interpolation delay
     * later. */
    HANTEI_EVENT_BODY_SHOWN = 10,
    HANTEI_EVENT_BODY_WITHHELD = 11,
    /* The host hears of every launch, and a player of those whose attacker is relevant to it. */
    HANTEI_EVENT_LAUNCH = 12
};

/* Later versions add types: ignore those that you do not know. */
typedef struct {
    hantei_event_type type;
    /* Null unless the type has one. */
    const hantei_verdict* verdict;
    /* Zero unless the type is HANTEI_EVENT_VERDICTS_SKIPPED. */
    uint64_t skipped;
    /* Zero unless the type is about one body. */
    hantei_entity entity;
    /* Null unless the type is HANTEI_EVENT_LAUNCH. */
    const hantei_launch* launch;
} hantei_event;

#endif
