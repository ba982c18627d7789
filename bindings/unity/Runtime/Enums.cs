// The constants of the C headers, which explain each.

namespace Hantei
{
    public enum Status
    {
        Ok, InvalidArgument, BadData, NotFound, NotReady, CoolingDown, Full, NotAllowed, SystemError,
    }

    public enum GameList : uint { Rigs, Weapons, Groups, Layers, Materials }

    public enum LogLevel : uint { Info = 1, Warning, Error }

    /// <summary>Rewound with the pose. Bits 8 to 15 are the game's own.</summary>
    [System.Flags]
    public enum PoseFlags : ushort { Dead = 1, Blocking = 2, Invulnerable = 4, Stale = 8, Hidden = 16 }

    public enum BoneSpace : uint { RootSpace, WorldSpace }

    public enum Relevance : uint { ByRules, AlwaysRelevant, NeverRelevant }

    public enum ConnectionState : uint { Disconnected, Connecting, Connected }

    public enum Role : uint { Host = 1, Player, Observer }

    public enum Deployment : uint { Hosted = 1, Sidecar, Standalone }

    public enum Claim : uint { Nothing, Given, Predicted }

    public enum WeaponKind : uint { Ray, Projectile, Melee, Hazard, Explosion }

    public enum Targets : uint { Enemies, Allies, All }

    public enum EndKind : uint { Cancel, Detonate, Interrupt }

    public enum Outcome : uint { Pending, Hit, Miss, Blocked, Refused, Unanswered }

    /// <summary>Why an attack was blocked, ended early or refused, or a pose refused. Later versions add more.</summary>
    public enum Reason : uint
    {
        None, Wall, Blocker, Guard, Parry, Invulnerable, Armour,

        Cancelled = 8, Interrupted,

        OldEpoch = 16, FireBelowFloor, ViewBelowFloor, FireInFuture, ViewAfterFire, Cooldown, ViewTooOld,
        BadView, NoPose, NotOwner, NoAttacker, Dead, WeaponNotHeld, OriginTooFar, OriginBehindWall,
        TooManyParked, TooManyLive, OutOfBounds, ChargeNotHeld, NoAmmo,

        PoseInPast = 48, PoseInFuture, PoseRig, PoseScale, PoseBoneLength, PoseReach, PoseSpeed,
        PoseJointSpeed, PoseRespawn, TooManyBodies, PoseParts,
    }

    public enum ContactKind : byte
    {
        Hit, Crossed, Stopped, Pierced, Exploded, Splashed, Entered, Stayed, Left, Absorbed, Bounced, Stuck, Rested,
        Guarded,
    }

    /// <summary>Later versions add types: ignore those that you do not know.</summary>
    public enum MatchEventType : uint
    {
        Connected = 1, Disconnected, Verdict, Prediction, PoseRefused, BodiesGained, BodiesLost, ClockJumped,
        VerdictsSkipped, BodyShown, BodyWithheld, Launch,
    }

    public static class Constants
    {
        /// <summary>One tick of match time.</summary>
        public const long Tick = 65536;
        /// <summary>In place of a time: the present.</summary>
        public const long Now = long.MinValue;
        public const byte NoIndex = 255;
        /// <summary>In place of a player, an attacker or a weapon: every one.</summary>
        public const uint Any = uint.MaxValue;
        /// <summary>In place of a number of rounds.</summary>
        public const uint Unlimited = uint.MaxValue;
        /// <summary>The bit in the number of an attack that the host credited to a player.</summary>
        public const ulong Credited = 1UL << 40;
        public const int MaxDatagram = 1232;
        public const int MaxCapsules = 80;
        /// <summary>Capsule i of a rig is part i, and box j is part FirstBox + j.</summary>
        public const uint FirstBox = 96;
        public const int MaxBoxes = 16;
        public const int MaxBones = 160;
        public const int MaxPathPoints = 1024;
        public const int MaxOverlaps = 256;
        public const int MaxNameBytes = 64;
        public const int TokenSize = 2048;
        public const int ReasonLimit = 128;
    }
}
