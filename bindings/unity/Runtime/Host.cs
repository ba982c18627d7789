using System;
using System.Runtime.InteropServices;

namespace Hantei
{
    public struct HostOptions
    {
        /// <summary>The match runs inside the host, with no connection.</summary>
        public bool Embedded;
        /// <summary>Usually null. If set, it carries one stream of snapshots that hides nothing to every player.</summary>
        public PacketHandler Broadcast;
        /// <summary>Carries snapshots and verdicts to one relayed player, for Client.TryFeed.</summary>
        public PlayerPacketHandler SendToPlayer;
        /// <summary>Takes the recording of an embedded match.</summary>
        public RecordHandler Record;
        /// <summary>Decides the spread of relayed players' weapons. 0 draws one from the system.</summary>
        public ulong Seed;
    }

    /// <summary>
    /// The game server's side, for one thread at a time. Each tick: open it, give every body's pose, close it,
    /// update, and poll the events. None of that allocates.
    /// </summary>
    public sealed unsafe class Host : IDisposable
    {
        readonly Handle handle;

        public Host(Game game, HostOptions options = default(HostOptions))
        {
            handle = new Handle(Native.hantei_host_destroy, game.Handle);
            Callbacks callbacks = handle.Callbacks;
            callbacks.Packet = options.Broadcast;
            callbacks.PlayerPacket = options.SendToPlayer;
            callbacks.Record = options.Record;
            Library.Check(Native.hantei_host_def_init(out HostDef def, (UIntPtr)sizeof(HostDef)));
            def.game = game.Handle.DangerousGetHandle();
            def.embedded = (byte)(options.Embedded ? 1 : 0);
            def.seed = options.Seed;
            def.broadcast = callbacks.PacketPointer;
            def.sendToPlayer = callbacks.PlayerPacketPointer;
            def.record = callbacks.RecordPointer;
            def.user = handle.User;
            handle.Adopt(Native.hantei_host_create(ref def, out IntPtr host), host);
            Library.Check(Native.hantei_host_connection(handle, out IntPtr connection));
            Connection = new Connection(handle, connection);
        }

        public void Dispose()
        {
            handle.Dispose();
            Callbacks.ThrowIfOneThrew();
        }

        public Connection Connection { get; }

        /// <summary>Call it at least once a tick, and also while the game is paused.</summary>
        public void Update(long nowNs) => Library.Check(Native.hantei_host_update(handle, nowNs));

        /// <summary>The same at Library.NowNs.</summary>
        public void Update() => Update(Library.NowNs);

        /// <summary>A tick holds the props, and the bodies that are posed between its opening and its closing.</summary>
        public void OpenTick(long tick, long nowNs) => Library.Check(Native.hantei_host_open_tick(handle, tick, nowNs));

        /// <summary>The same at Library.NowNs.</summary>
        public void OpenTick(long tick) => OpenTick(tick, Library.NowNs);

        /// <summary>No ends means the rest pose.</summary>
        public void Pose(BodyPose pose, ReadOnlySpan<Ends> ends = default(ReadOnlySpan<Ends>))
        {
            fixed (Ends* given = &MemoryMarshal.GetReference(ends))
            {
                pose.ends = given;
                pose.endCount = (uint)ends.Length;
                Library.Check(Native.hantei_host_pose(handle, ref pose));
            }
        }

        /// <summary>One transform per bone, in the order of Game.TryGetBone. They cost less to send than ends.</summary>
        public void Pose(BodyPose pose, BoneSpace space, ReadOnlySpan<Bone> bones)
        {
            fixed (Bone* given = &MemoryMarshal.GetReference(bones))
            {
                pose.bones = given;
                pose.boneCount = (uint)bones.Length;
                pose.boneSpace = space;
                Library.Check(Native.hantei_host_pose(handle, ref pose));
            }
        }

        /// <summary>Takes a prop out of the match, from the open tick on. False if the entity is no prop.</summary>
        public bool TryRemove(uint entity) => Library.Try(Native.hantei_host_remove(handle, entity));

        public void CloseTick() => Library.Check(Native.hantei_host_close_tick(handle));

        /// <summary>By default, the newest closed tick. False for a time outside the history.</summary>
        public bool TryGetScene(out Scene scene, long time = Constants.Now)
        {
            bool isKept = Library.Try(Native.hantei_host_scene(handle, time, out IntPtr found));
            scene = isKept ? new Scene(handle, found) : default(Scene);
            return isKept;
        }

        /// <summary>With the damage layer. False while the match can take no order.</summary>
        public bool TrySetHealth(uint entity, double health) =>
            Library.Try(Native.hantei_host_set_health(handle, entity, health));

        /// <summary>The same for a part. 0 breaks it, and more mends it. False too if it has no health.</summary>
        public bool TrySetPartHealth(uint entity, uint part, double health) =>
            Library.Try(Native.hantei_host_set_part_health(handle, entity, part, health));

        /// <summary>With the damage layer: of a body, or of its part. False if it is gone or has no health.</summary>
        public bool TryGetHealth(uint entity, out double health, uint part = Constants.NoIndex)
        {
            health = 0;
            return Library.Try(Native.hantei_host_health(handle, entity, part, ref health));
        }

        /// <summary>Narrows what the body's attacks may fill in. False if it is not posed, or it cannot be taken now.</summary>
        public bool TrySetBounds(uint entity, uint weapon, WeaponBounds bounds) =>
            Library.Try(Native.hantei_host_set_bounds(handle, entity, weapon, &bounds));

        /// <summary>Gives the body the weapon's own bounds again.</summary>
        public bool TryClearBounds(uint entity, uint weapon) =>
            Library.Try(Native.hantei_host_set_bounds(handle, entity, weapon, null));

        /// <summary>Each of a player's launches spends one round. Until it is set, it is Constants.Unlimited.</summary>
        public bool TrySetAmmo(uint entity, uint weapon, uint rounds) =>
            Library.Try(Native.hantei_host_set_ammo(handle, entity, weapon, rounds));

        /// <summary>Adds to what the match has, which counts the launches that the host has yet to hear of.</summary>
        public bool TryAddAmmo(uint entity, uint weapon, uint rounds) =>
            Library.Try(Native.hantei_host_add_ammo(handle, entity, weapon, rounds));

        /// <summary>The player's client must call Client.TryResetCooldown too.</summary>
        public bool TryResetCooldown(uint entity, uint weapon = Constants.Any) =>
            Library.Try(Native.hantei_host_reset_cooldown(handle, entity, weapon));

        /// <summary>
        /// A display name for the recording: at most Constants.MaxNameBytes of UTF-8, without control characters.
        /// Any other throws. False if it cannot be taken now, as before the host has connected.
        /// </summary>
        public bool TrySetPlayerName(uint player, string name) =>
            Library.Try(Native.hantei_host_set_player_name(handle, player, NameBytes(name)));

        /// <summary>The same for a body. One without a name goes by its player's.</summary>
        public bool TrySetBodyName(uint entity, string name) =>
            Library.Try(Native.hantei_host_set_body_name(handle, entity, NameBytes(name)));

        // A zero would end the C string early, so it becomes another control character, which is refused.
        static byte[] NameBytes(string name) => Library.Utf8(name?.Replace('\0', '\u0001'));

        /// <summary>Overrides the game's relevance. Player 0 is every player. False if it cannot be taken now.</summary>
        public bool TrySetRelevance(uint player, uint entity, Relevance relevance) =>
            Library.Try(Native.hantei_host_set_relevance(handle, player, entity, relevance));

        /// <summary>Sidecar and embedded: admits a player, or changes what it owns.</summary>
        public void AddPlayer(uint player, ReadOnlySpan<uint> entities)
        {
            fixed (uint* owned = &MemoryMarshal.GetReference(entities))
            {
                Library.Check(Native.hantei_host_add_player(handle, player, owned, (uint)entities.Length));
            }
        }

        public void RemovePlayer(uint player) => Library.Check(Native.hantei_host_remove_player(handle, player));

        /// <summary>Takes a packet from a player's sendToHost. False if it is not valid or cannot be taken.</summary>
        public bool TryRelay(uint player, ReadOnlySpan<byte> packet, long nowNs)
        {
            if (packet.IsEmpty) return false;
            fixed (byte* bytes = &MemoryMarshal.GetReference(packet))
            {
                return Library.Try(Native.hantei_host_relay(handle, player, bytes, (UIntPtr)packet.Length, nowNs));
            }
        }

        /// <summary>The same at Library.NowNs.</summary>
        public bool TryRelay(uint player, ReadOnlySpan<byte> packet) => TryRelay(player, packet, Library.NowNs);

        /// <summary>Hands the match an attack that arrived at nowNs. False while it can take no order.</summary>
        /// <param name="pellets">In place of a shotgun's own pattern: one direction per pellet.</param>
        public bool TryAttack(Attack attack, Relay relay, long nowNs, out ulong number,
                              ReadOnlySpan<Vec3> pellets = default(ReadOnlySpan<Vec3>))
        {
            fixed (Vec3* directions = &MemoryMarshal.GetReference(pellets))
            {
                relay.pellets = directions;
                relay.pelletCount = (uint)pellets.Length;
                return Library.Try(Native.hantei_host_attack(handle, ref attack, ref relay, nowNs, out number));
            }
        }

        /// <summary>The same at Library.NowNs.</summary>
        public bool TryAttack(Attack attack, Relay relay, out ulong number,
                              ReadOnlySpan<Vec3> pellets = default(ReadOnlySpan<Vec3>)) =>
            TryAttack(attack, relay, Library.NowNs, out number, pellets);

        /// <summary>As Client.TryCharge, for a player whose client uses no Hantei code.</summary>
        public bool TryCharge(uint attacker, uint weapon, Relay relay, long nowNs) =>
            Library.Try(Native.hantei_host_charge(handle, attacker, weapon, ref relay, nowNs));

        /// <summary>The same at Library.NowNs.</summary>
        public bool TryCharge(uint attacker, uint weapon, Relay relay) => TryCharge(attacker, weapon, relay, Library.NowNs);

        /// <summary>Ends live attacks, of any player and any weapon. False while the match can take no order.</summary>
        public bool TryEnd(EndDef end, long nowNs) => Library.Try(Native.hantei_host_end(handle, ref end, nowNs));

        /// <summary>The same at Library.NowNs.</summary>
        public bool TryEnd(EndDef end) => TryEnd(end, Library.NowNs);

        /// <summary>At the newest snapshot tick.</summary>
        public ReadOnlySpan<LiveAttack> LiveAttacks
        {
            get
            {
                bool isReady = Library.Try(Native.hantei_host_live_attacks(handle, out LiveAttack* attacks, out uint count));
                return isReady ? new ReadOnlySpan<LiveAttack>(attacks, (int)count) : default(ReadOnlySpan<LiveAttack>);
            }
        }

        /// <summary>The times that a player has reported. None of its later attacks may claim earlier ones.</summary>
        public bool TryCommit(Relay relay, long nowNs) => Library.Try(Native.hantei_host_commit(handle, ref relay, nowNs));

        /// <summary>The same at Library.NowNs.</summary>
        public bool TryCommit(Relay relay) => TryCommit(relay, Library.NowNs);

        public Tally TallyOf(uint player)
        {
            Library.Check(Native.hantei_host_tally(handle, player, out Tally* tally));
            return *tally;
        }

        /// <summary>Call it until false, every tick. The event is valid until the next call.</summary>
        public bool TryPoll(out MatchEvent next)
        {
            Library.Check(Native.hantei_host_poll(handle, out MatchEvent* found));
            next = found != null ? *found : default(MatchEvent);
            return found != null;
        }
    }
}
