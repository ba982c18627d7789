using System;
using System.Runtime.InteropServices;

namespace Hantei
{
    /// <summary>
    /// A player or an observer, for one thread at a time. Each frame: feed what arrived, update, draw the
    /// scene, attack, and poll the events. None of that allocates.
    /// </summary>
    public sealed unsafe class Client : IDisposable
    {
        readonly Handle handle;

        /// <param name="sendToHost">For a sidecar or embedded match: carries a packet to Host.TryRelay.</param>
        public Client(Game game, PacketHandler sendToHost = null)
        {
            handle = new Handle(Native.hantei_client_destroy, game.Handle);
            handle.Callbacks.Packet = sendToHost;
            Library.Check(Native.hantei_client_def_init(out ClientDef def, (UIntPtr)sizeof(ClientDef)));
            def.game = game.Handle.DangerousGetHandle();
            def.sendToHost = handle.Callbacks.PacketPointer;
            def.user = handle.User;
            handle.Adopt(Native.hantei_client_create(ref def, out IntPtr client), client);
            Library.Check(Native.hantei_client_connection(handle, out IntPtr connection));
            Connection = new Connection(handle, connection);
        }

        public void Dispose()
        {
            handle.Dispose();
            Callbacks.ThrowIfOneThrew();
        }

        public Connection Connection { get; }

        public ClientInfo Info
        {
            get
            {
                Library.Check(Native.hantei_client_describe(handle, out ClientInfo* info));
                return *info;
            }
        }

        /// <summary>Takes a packet that the host's library made. False if it is not valid.</summary>
        public bool TryFeed(ReadOnlySpan<byte> packet, long nowNs)
        {
            if (packet.IsEmpty) return false;
            fixed (byte* bytes = &MemoryMarshal.GetReference(packet))
            {
                return Library.Try(Native.hantei_client_feed(handle, bytes, (UIntPtr)packet.Length, nowNs));
            }
        }

        /// <summary>The same at Library.NowNs.</summary>
        public bool TryFeed(ReadOnlySpan<byte> packet) => TryFeed(packet, Library.NowNs);

        /// <summary>Begins a frame. Call it at least 30 times a second.</summary>
        public void Update(long nowNs) => Library.Check(Native.hantei_client_update(handle, nowNs));

        /// <summary>The same at Library.NowNs.</summary>
        public void Update() => Update(Library.NowNs);

        /// <summary>By default, the scene to draw this frame and to aim at. False until snapshots have come.</summary>
        public bool TryGetScene(out Scene scene, long time = Constants.Now)
        {
            bool isReady = Library.Try(Native.hantei_client_scene(handle, time, out IntPtr found));
            scene = isReady ? new Scene(handle, found) : default(Scene);
            return isReady;
        }

        /// <summary>False, with no attack made, when not ready, cooling down or awaiting too many.</summary>
        public bool TryAttack(Attack attack, out Verdict prediction)
        {
            bool isMade = Library.Try(Native.hantei_client_attack(handle, ref attack, out Verdict* predicted));
            prediction = isMade ? *predicted : default(Verdict);
            return isMade;
        }

        /// <summary>Begins to hold a weapon that has a charge, which the next attack spends. False until ready.</summary>
        public bool TryCharge(uint attacker, uint weapon) => Library.Try(Native.hantei_client_charge(handle, attacker, weapon));

        /// <summary>Moves a live swing, beam or flame. False once it has ended.</summary>
        public bool TrySteer(ulong number, Vec3 origin, Vec3 direction) =>
            Library.Try(Native.hantei_client_steer(handle, number, ref origin, ref direction));

        /// <summary>Cancels or detonates this player's live attacks. False if it cannot be sent now, or the one named is over.</summary>
        public bool TryEnd(EndDef end) => Library.Try(Native.hantei_client_end(handle, ref end));

        /// <summary>Forgets a cooldown that the host resets too. False until ready.</summary>
        public bool TryResetCooldown(uint entity, uint weapon = Constants.Any) =>
            Library.Try(Native.hantei_client_reset_cooldown(handle, entity, weapon));

        /// <summary>The cooldown left, and the charge so far. False until ready.</summary>
        public bool TryGetReadiness(uint entity, uint weapon, out ReadinessInfo readiness)
        {
            bool isReady = Library.Try(Native.hantei_client_readiness(handle, entity, weapon, out ReadinessInfo* found));
            readiness = isReady ? *found : default(ReadinessInfo);
            return isReady;
        }

        /// <summary>This player's, and those whose launch it has heard, as this frame draws them.</summary>
        public ReadOnlySpan<LiveAttack> LiveAttacks
        {
            get
            {
                bool isReady = Library.Try(Native.hantei_client_live_attacks(handle, out LiveAttack* attacks, out uint count));
                return isReady ? new ReadOnlySpan<LiveAttack>(attacks, (int)count) : default(ReadOnlySpan<LiveAttack>);
            }
        }

        /// <summary>Standalone: an owned body in this frame. No ends means its rest pose. False until ready.</summary>
        public bool TryPose(BodyPose pose, ReadOnlySpan<Ends> ends = default(ReadOnlySpan<Ends>))
        {
            fixed (Ends* given = &MemoryMarshal.GetReference(ends))
            {
                pose.ends = given;
                pose.endCount = (uint)ends.Length;
                return Library.Try(Native.hantei_client_pose(handle, ref pose));
            }
        }

        /// <summary>The same by its bones, in the order of Game.TryGetBone.</summary>
        public bool TryPose(BodyPose pose, BoneSpace space, ReadOnlySpan<Bone> bones)
        {
            fixed (Bone* given = &MemoryMarshal.GetReference(bones))
            {
                pose.bones = given;
                pose.boneCount = (uint)bones.Length;
                pose.boneSpace = space;
                return Library.Try(Native.hantei_client_pose(handle, ref pose));
            }
        }

        /// <summary>Standalone: takes one of the shared bodies, or a prop, out of the match.</summary>
        public bool TryRemove(uint entity) => Library.Try(Native.hantei_client_remove(handle, entity));

        /// <summary>As Host.TryGetHealth, as far as the match has told this client.</summary>
        public bool TryGetHealth(uint entity, out double health, uint part = Constants.NoIndex)
        {
            health = 0;
            return Library.Try(Native.hantei_client_health(handle, entity, part, ref health));
        }

        /// <summary>Call it until false, every frame. The event is valid until the next call.</summary>
        public bool TryPoll(out MatchEvent next)
        {
            Library.Check(Native.hantei_client_poll(handle, out MatchEvent* found));
            next = found != null ? *found : default(MatchEvent);
            return found != null;
        }
    }
}
