// What a game fills in. Make each with its Create, which sets the defaults; the C headers explain each field.

using System;

#pragma warning disable 169 // The library reads the fields.

namespace Hantei
{
    /// <summary>A capsule's ends, or the centre and turn of a box on a bone, in root space before the scale.</summary>
    public struct Ends
    {
        public Vec3 A, B;
    }

    public struct Bone
    {
        public Vec3 Position;
        public Quat Rotation;
        public Vec3 Stretch;

        public Bone(Vec3 position, Quat rotation)
        {
            Position = position;
            Rotation = rotation;
            Stretch = new Vec3(1, 1, 1);
        }
    }

    /// <summary>One body at one tick. Its bones, or its capsules' ends, are passed beside it.</summary>
    public unsafe struct BodyPose
    {
        uint size;
        public uint Entity, Parent, Rig;
        public Vec3 Position;
        public Quat Rotation;
        public double Scale;
        internal Ends* ends;
        internal uint endCount;
        /// <summary>One bit for each slot whose weapons the body holds.</summary>
        public uint Weapons;
        /// <summary>Change it at a respawn.</summary>
        public ushort Life;
        public PoseFlags Flags;
        /// <summary>Change it at a teleport.</summary>
        public byte Discontinuity;
        public byte Team;
        fixed byte reserved[2];
        fixed ulong partsOff[2];
        internal Bone* bones;
        internal uint boneCount;
        internal BoneSpace boneSpace;

        /// <summary>No attack or query meets a part that is off.</summary>
        public void SwitchPart(uint part, bool on) =>
            Library.Check(Native.hantei_pose_switch_part(ref this, part, (byte)(on ? 1 : 0)));

        public bool IsPartOff(uint part)
        {
            fixed (ulong* mask = partsOff) return PartMask.Has(mask, part);
        }

        public static BodyPose Create(uint entity, Vec3 position)
        {
            Library.Check(Native.hantei_pose_init(out BodyPose pose, (UIntPtr)sizeof(BodyPose)));
            pose.Entity = entity;
            pose.Position = position;
            return pose;
        }
    }

    /// <summary>What one attack fills in. A negative number stands for the weapon's own.</summary>
    public struct AttackValues
    {
        public double SpreadDegrees, SpeedMps, RangeM, DamageScale, PlayRate, CooldownMs;
        /// <summary>Negative is as long as the weapon has been held.</summary>
        public double ChargeMs;
        public Vec3 AddedVelocity;
    }

    public unsafe struct Attack
    {
        uint size;
        public uint Attacker, Weapon;
        public Claim Claim;
        public Vec3 Origin, Direction;
        public uint ClaimedVictim, ClaimedGroup;
        /// <summary>The game's own. The launch and every verdict repeat it.</summary>
        public ulong Tag;
        /// <summary>Set its fields one by one: in a new AttackValues each is 0, and not the weapon's own.</summary>
        public AttackValues Values;

        public static Attack Create(uint attacker, uint weapon, Vec3 origin, Vec3 direction)
        {
            Library.Check(Native.hantei_attack_init(out Attack attack, (UIntPtr)sizeof(Attack)));
            attack.Attacker = attacker;
            attack.Weapon = weapon;
            attack.Origin = origin;
            attack.Direction = direction;
            return attack;
        }
    }

    /// <summary>Both ends are included.</summary>
    public struct Interval
    {
        public double Low, High;

        public Interval(double low, double high)
        {
            Low = low;
            High = high;
        }
    }

    /// <summary>What a player's attack may fill in. An interval that is not set leaves the weapon's as it is.</summary>
    public unsafe struct WeaponBounds
    {
        uint size, reserved;
        public Interval SpreadDegrees, SpeedMps, RangeM, DamageScale, PlayRate, CooldownMs, AddedSpeedMps;

        public static WeaponBounds Create()
        {
            Library.Check(Native.hantei_bounds_init(out WeaponBounds bounds, (UIntPtr)sizeof(WeaponBounds)));
            return bounds;
        }
    }

    /// <summary>Ends the live attacks that match every field. Each matches all until it is set.</summary>
    public unsafe struct EndDef
    {
        uint size;
        public EndKind How;
        public uint Player, Attacker, Weapon;
        uint reserved;
        /// <summary>One attack of Player, or 0 for any.</summary>
        public ulong Number;

        public static EndDef Create(EndKind how = EndKind.Cancel, ulong number = 0)
        {
            Library.Check(Native.hantei_end_def_init(out EndDef end, (UIntPtr)sizeof(EndDef)));
            end.How = how;
            end.Number = number;
            return end;
        }
    }

    /// <summary>Who made an attack, and when, for a client that uses no Hantei code.</summary>
    public unsafe struct Relay
    {
        uint size;
        /// <summary>0 is the host itself, which is trusted.</summary>
        public uint Player;
        public long Fire, View;
        public double DelayMs, RttMs;
        internal Vec3* pellets;
        internal uint pelletCount;
        uint reserved;
        /// <summary>The number of a live swing, beam or flame, to steer it instead of attacking.</summary>
        public ulong Steers;
        /// <summary>For the host's own attack: the player whose name its launch and verdicts bear, or 0.</summary>
        public uint Credit;

        public static Relay Create(uint player = 0, double rttMs = 0)
        {
            Library.Check(Native.hantei_relay_def_init(out Relay relay, (UIntPtr)sizeof(Relay)));
            relay.Player = player;
            relay.RttMs = rttMs;
            return relay;
        }
    }

    public unsafe struct Filter
    {
        uint size;
        public uint Layers, Ignore;
        byte walls;
        fixed byte reserved[3];

        public bool Walls { get => walls != 0; set => walls = (byte)(value ? 1 : 0); }

        public static Filter Create(uint ignore = 0)
        {
            Library.Check(Native.hantei_filter_init(out Filter filter, (UIntPtr)sizeof(Filter)));
            filter.Ignore = ignore;
            return filter;
        }
    }

    public unsafe struct Address
    {
        byte family;
        fixed byte bytes[16];
        public ushort Port;

        /// <param name="ip">4 or 16 bytes, in network order.</param>
        public Address(ReadOnlySpan<byte> ip, ushort port) : this()
        {
            if (ip.Length != 4 && ip.Length != 16) throw new ArgumentException("4 or 16 bytes", nameof(ip));
            family = (byte)(ip.Length == 4 ? 4 : 6);
            Port = port;
            fixed (byte* to = bytes) ip.CopyTo(new Span<byte>(to, 16));
        }

        /// <summary>Returns how many bytes it wrote: 4 or 16.</summary>
        public int CopyIpTo(Span<byte> ip)
        {
            int length = family == 4 ? 4 : 16;
            fixed (byte* from = bytes) new ReadOnlySpan<byte>(from, length).CopyTo(ip);
            return length;
        }
    }
}
