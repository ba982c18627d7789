// What the library hands out; the C headers explain each field. A span or a name points into the library's
// memory: read it before the same method is called again, and before its owner is disposed.

using System;

#pragma warning disable 169, 649 // The library fills in the fields.

namespace Hantei
{
    public unsafe struct AttackContact
    {
        public Vec3 Point, Normal;
        public Quat Facing;
        public double Distance, Damage, Dealt, Health;
        public long Time;
        /// <summary>0 for the level.</summary>
        public uint Entity;
        public ushort Life;
        public PoseFlags Flags;
        public ContactKind Kind;
        byte hit;
        public byte Pellet, Rig, Capsule, Group, Material, Part;
        /// <summary>With the damage layer, in a verdict: what a part that has health has left.</summary>
        public double PartHealth;
        byte broke;
        fixed byte reserved[7];

        /// <summary>Whether it is with a capsule that counts, and is not armour.</summary>
        public bool Hit => hit != 0;
        /// <summary>Whether this contact took the last of its part's health.</summary>
        public bool Broke => broke != 0;
    }

    /// <summary>A verdict or a prediction.</summary>
    public unsafe struct Verdict
    {
        public ulong Number;
        public uint Player, Attacker, Weapon;
        public Outcome Outcome;
        public Reason Reason;
        public long Asked, Used;
        AttackContact* contacts;
        uint contactCount;
        Vec3* pellets;
        uint pelletCount;
        byte clamped, inexact, disputed, differs, summary;
        public ulong Tag;
        /// <summary>With the weapon's own where the attack gave none.</summary>
        public AttackValues Values;

        public ReadOnlySpan<AttackContact> Contacts => new ReadOnlySpan<AttackContact>(contacts, (int)contactCount);
        /// <summary>In the first prediction of a ray or a projectile: where each pellet flies.</summary>
        public ReadOnlySpan<Vec3> Pellets => new ReadOnlySpan<Vec3>(pellets, (int)pelletCount);
        public bool Clamped => clamped != 0;
        public bool Inexact => inexact != 0;
        public bool Disputed => disputed != 0;
        /// <summary>On this client's own final verdict: it is not what was predicted, bit for bit.</summary>
        public bool Differs => differs != 0;
        /// <summary>This player had no part in the attack, and is told of its contacts only roughly.</summary>
        public bool Summary => summary != 0;
    }

    /// <summary>An attack that the match has accepted. It comes before any verdict of that attack.</summary>
    public struct Launch
    {
        public ulong Number;
        public uint Player, Attacker, Weapon;
        public long Time;
        public Vec3 Origin, Direction;
        public ulong Tag;
        public AttackValues Values;
    }

    /// <summary>Where a live attack is. A projectile has one for each pellet that is still in play.</summary>
    public unsafe struct LiveAttack
    {
        public ulong Number, Tag;
        public uint Player, Attacker, Weapon, Pellet;
        public Vec3 Position, Velocity;
        public long Time;
        /// <summary>The body that it is stuck to, lies on or follows, or 0.</summary>
        public uint Carrier;
        fixed byte reserved[20];
    }

    public unsafe struct MatchEvent
    {
        public MatchEventType Type;
        Verdict* verdict;
        /// <summary>For VerdictsSkipped: how many of other players' verdicts this client will never hear.</summary>
        public ulong Skipped;
        /// <summary>For BodyShown and BodyWithheld.</summary>
        public uint Entity;
        Launch* launch;

        /// <summary>All zero unless the type has one.</summary>
        public Verdict Verdict => verdict != null ? *verdict : default(Verdict);
        /// <summary>All zero unless the type is Launch.</summary>
        public Launch Launch => launch != null ? *launch : default(Launch);
    }

    public unsafe struct Body
    {
        public uint Entity, Parent, Rig, Weapons;
        public ushort Life;
        public PoseFlags Flags;
        public byte Discontinuity, Team;
        public Vec3 Position;
        public Quat Rotation;
        public double Scale;
        public Vec3 Eye;
        Capsule* capsules;
        uint capsuleCount;
        public long FromTick, ToTick;
        public double Fraction;
        fixed ulong partsOff[2];
        Box* boxes;
        uint boxCount;

        /// <summary>In world space: exactly what an attack is judged against.</summary>
        public ReadOnlySpan<Capsule> Capsules => new ReadOnlySpan<Capsule>(capsules, (int)capsuleCount);
        public ReadOnlySpan<Box> Boxes => new ReadOnlySpan<Box>(boxes, (int)boxCount);

        /// <summary>A part that is off is listed all the same, so that indexes stay.</summary>
        public bool IsPartOff(uint part)
        {
            fixed (ulong* mask = partsOff) return PartMask.Has(mask, part);
        }
    }

    public unsafe struct SceneHit
    {
        public Vec3 Point, Normal;
        /// <summary>For a cast, how far it went. For an overlap, the depth.</summary>
        public double Distance;
        public uint Entity;
        public byte Capsule, Material, Part;
        fixed byte reserved[9];
    }

    public struct PathPoint
    {
        public Vec3 Position;
        /// <summary>Since the launch.</summary>
        public double TimeMs;
    }

    public struct ReadinessInfo
    {
        /// <summary>How long until the body can use the weapon.</summary>
        public double CooldownMs;
        /// <summary>For how long the body has charged it, up to a full charge.</summary>
        public double ChargeMs;
    }

    public unsafe struct ClientInfo
    {
        byte ready;
        public uint Player;
        public long Clock, View;
        ulong* awaited;
        uint awaitedCount;
        /// <summary>How many relevant bodies the newest snapshot left out, to keep within the budget.</summary>
        public uint OverBudget;

        public bool Ready => ready != 0;
        public ReadOnlySpan<ulong> Awaited => new ReadOnlySpan<ulong>(awaited, (int)awaitedCount);
    }

    public struct ConnectionInfo
    {
        public ConnectionState State;
        IntPtr ending;
        public double RttMs;
        public ulong BytesSent, BytesReceived, DatagramsDropped;

        /// <summary>Why it last ended, such as "connection_timed_out". This allocates the string.</summary>
        public string Ending => Library.Text(ending);
    }

    public unsafe struct Tally
    {
        public ulong Attacks, Hits, Clamped, Disputed;
        fixed ulong reasons[Constants.ReasonLimit];

        public ulong CountOf(Reason reason)
        {
            fixed (ulong* counts = reasons) return (uint)reason < Constants.ReasonLimit ? counts[(uint)reason] : 0;
        }
    }

    public struct GameInfo
    {
        IntPtr name;
        public ulong Hash;
        public uint TickHz, SnapshotHz, InterpolationMs, MaxBodies, MaxProps;

        public string Name => Library.Text(name);
    }

    /// <summary>The keys of game.toml. A number that the weapon lacks is 0, but in Values and Bounds -1.</summary>
    public unsafe struct WeaponInfo
    {
        IntPtr name;
        public WeaponKind Kind;
        /// <summary>The bit of BodyPose.Weapons that it needs.</summary>
        public uint Slot;
        public Targets Targets;
        public uint Pellets;
        public double Damage;
        /// <summary>Its own. ChargeMs is the time of a full charge.</summary>
        public AttackValues Values;
        WeaponBounds* bounds;
        public double RadiusM, GravityMps2, DragPerM, LifetimeMs, DurationMs, HitStopMs, DefenceMs;
        public double ExplosionRadiusM, ExplosionDamage;
        byte canSteer, canEnd, isMove;

        public string Name => Library.Text(name);
        public WeaponBounds Bounds => bounds != null ? *bounds : default(WeaponBounds);
        public bool CanSteer => canSteer != 0;
        /// <summary>Whether its player may cancel or detonate a live attack.</summary>
        public bool CanEnd => canEnd != 0;
        public bool IsMove => isMove != 0;
    }

    public struct RigInfo
    {
        IntPtr name;
        public uint CapsuleCount, BoxCount;
        public double Health;
        byte prop;
        /// <summary>Where the character's model lies in root space, as the fit turned and shifted it.</summary>
        public Vec3 ModelPosition;
        public Quat ModelRotation;

        public string Name => Library.Text(name);
        /// <summary>Its bodies stay until they are changed or removed.</summary>
        public bool Prop => prop != 0;
    }

    public struct PartInfo
    {
        IntPtr name;
        public uint Group, Material;
        /// <summary>0 for a part that never breaks.</summary>
        public double Health;
        public double BodyShare;
        byte removable;

        public string Name => Library.Text(name);
        public bool Removable => removable != 0;
    }

    public struct CapsuleInfo
    {
        IntPtr name;
        public Capsule Rest;
        public uint Group, Layers;
        /// <summary>The bones that carry the two ends, or Constants.NoIndex.</summary>
        public uint BoneA, BoneB;

        public string Name => Library.Text(name);
    }

    public struct BoneInfo
    {
        IntPtr name;
        public Vec3 Position;
        public Quat Rotation;
        /// <summary>An earlier bone, or Constants.NoIndex.</summary>
        public uint Parent;

        public string Name => Library.Text(name);
    }
}
