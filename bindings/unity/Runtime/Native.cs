// The C API as it is. Every argument is blittable, so no call copies or allocates.

using System;
using System.Runtime.InteropServices;

#pragma warning disable 169, 649 // The library reads and fills in the fields.

namespace Hantei
{
    unsafe struct GameDef
    {
        uint size;
        internal byte* path, bytes;
        internal UIntPtr byteCount;
        internal IntPtr allocate, release, log, user;
    }

    unsafe struct ConnectionDef
    {
        uint size;
        internal uint timeoutMs;
        internal byte* token;
        internal UIntPtr tokenSize;
        internal IntPtr send, user;
    }

    struct ClientDef
    {
        uint size;
        internal IntPtr game, sendToHost, user;
    }

    struct HostDef
    {
        uint size;
        internal byte embedded;
        internal IntPtr game, broadcast, sendToPlayer, user;
        internal ulong seed;
        internal IntPtr record;
    }

    unsafe struct TokenDef
    {
        uint size;
        internal Role role;
        internal byte* key;
        internal byte** servers;
        internal uint serverCount;
        internal Deployment deployment;
        internal ulong match, gameHash;
        internal uint* entities;
        internal uint entityCount, player, lifetimeS, timeoutS, firstShared, sharedCount, rig;
        internal byte team, rewind;
        fixed byte reserved[2];
    }

    static unsafe class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        // The static library is linked into the app itself.
        const string Name = "__Internal";
#else
        const string Name = "hantei";
#endif
        const CallingConvention Cdecl = CallingConvention.Cdecl;

        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern IntPtr hantei_last_error();
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern IntPtr hantei_version();
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern IntPtr hantei_outcome_name(Outcome outcome);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern IntPtr hantei_reason_name(Reason reason);

        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_capsule_to_capsule(
            ref Capsule capsule, ref Capsule other, out Contact contact);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_capsule_to_plane(
            ref Capsule capsule, ref HalfSpace plane, out Contact contact);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_capsule_raycast(
            ref Capsule capsule, ref RaySegment ray, out Contact contact);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_capsule_from_unity(
            ref UnityCapsule collider, out Capsule capsule);

        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_attack_init(out Attack attack, UIntPtr size);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_bounds_init(out WeaponBounds bounds, UIntPtr size);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_end_def_init(out EndDef end, UIntPtr size);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_filter_init(out Filter filter, UIntPtr size);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_relay_def_init(out Relay relay, UIntPtr size);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_pose_init(out BodyPose pose, UIntPtr size);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_pose_switch_part(ref BodyPose pose, uint part, byte on);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_pose_from_bones(
            ref BodyPose pose, Handle game, BoneSpace space, Bone* bones, uint boneCount, Ends* ends, uint endCapacity);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_token_def_init(out TokenDef def, UIntPtr size);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_token_mint(
            ref TokenDef def, long unixS, byte* token, UIntPtr capacity);

        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_game_def_init(out GameDef def, UIntPtr size);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_game_create(ref GameDef def, out IntPtr game);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern void hantei_game_destroy(IntPtr game);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_game_describe(Handle game, out GameInfo* info);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_game_find(
            Handle game, GameList list, byte[] name, out uint index);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_game_name(
            Handle game, GameList list, uint index, out IntPtr name);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_game_weapon(Handle game, uint weapon, out WeaponInfo* info);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_game_rig(Handle game, uint rig, out RigInfo* info);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_game_part(Handle game, uint rig, uint part, out PartInfo* info);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_game_find_part(Handle game, uint rig, byte[] name, out uint part);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_game_capsule(
            Handle game, uint rig, uint capsule, out CapsuleInfo* info);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_game_bone(Handle game, uint rig, uint bone, out BoneInfo* info);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_game_find_bone(
            Handle game, uint rig, byte[] name, out uint bone);

        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_connection_def_init(out ConnectionDef def, UIntPtr size);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_connection_open(
            IntPtr connection, ref ConnectionDef def, long nowNs);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_connection_close(IntPtr connection);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_connection_receive(
            IntPtr connection, ref Address from, byte* datagram, UIntPtr size, long nowNs);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_connection_describe(IntPtr connection, out ConnectionInfo* info);

        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_scene_entities(IntPtr scene, out uint* entities, out uint count);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_scene_body(IntPtr scene, uint entity, out Body* body);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_scene_bones(
            IntPtr scene, uint entity, BoneSpace space, out Bone* bones, out uint count);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_scene_raycast(
            IntPtr scene, ref RaySegment ray, ref Filter filter, out SceneHit* hit);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_scene_cast(
            IntPtr scene, ref Capsule capsule, ref Vec3 motion, ref Filter filter, out SceneHit* hit);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_scene_overlap(
            IntPtr scene, ref Capsule capsule, ref Filter filter, out SceneHit* hits, out uint count);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_scene_overlap_body(
            IntPtr scene, uint entity, ref Filter filter, out SceneHit* hits, out uint count);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_scene_path(
            IntPtr scene, ref Attack attack, out PathPoint* points, out uint count);

        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_client_def_init(out ClientDef def, UIntPtr size);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_client_create(ref ClientDef def, out IntPtr client);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern void hantei_client_destroy(IntPtr client);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_client_connection(Handle client, out IntPtr connection);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_client_feed(
            Handle client, byte* packet, UIntPtr size, long nowNs);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_client_update(Handle client, long nowNs);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_client_describe(Handle client, out ClientInfo* info);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_client_scene(Handle client, long time, out IntPtr scene);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_client_attack(
            Handle client, ref Attack attack, out Verdict* prediction);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_client_steer(
            Handle client, ulong number, ref Vec3 origin, ref Vec3 direction);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_client_charge(Handle client, uint attacker, uint weapon);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_client_end(Handle client, ref EndDef end);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_client_reset_cooldown(Handle client, uint entity, uint weapon);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_client_readiness(
            Handle client, uint entity, uint weapon, out ReadinessInfo* info);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_client_live_attacks(Handle client, out LiveAttack* attacks, out uint count);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_client_pose(Handle client, ref BodyPose pose);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_client_remove(Handle client, uint entity);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_client_health(Handle client, uint entity, uint part, ref double health);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_client_poll(Handle client, out MatchEvent* next);

        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_def_init(out HostDef def, UIntPtr size);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_create(ref HostDef def, out IntPtr host);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern void hantei_host_destroy(IntPtr host);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_connection(Handle host, out IntPtr connection);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_update(Handle host, long nowNs);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_open_tick(Handle host, long tick, long nowNs);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_pose(Handle host, ref BodyPose pose);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_remove(Handle host, uint entity);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_close_tick(Handle host);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_scene(Handle host, long time, out IntPtr scene);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_set_health(Handle host, uint entity, double health);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_set_part_health(Handle host, uint entity, uint part, double health);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_health(Handle host, uint entity, uint part, ref double health);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_set_bounds(Handle host, uint entity, uint weapon, WeaponBounds* bounds);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_set_ammo(Handle host, uint entity, uint weapon, uint rounds);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_add_ammo(Handle host, uint entity, uint weapon, uint rounds);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_reset_cooldown(Handle host, uint entity, uint weapon);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_set_player_name(Handle host, uint player, byte[] name);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_set_body_name(Handle host, uint entity, byte[] name);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_set_relevance(
            Handle host, uint player, uint entity, Relevance relevance);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_add_player(
            Handle host, uint player, uint* entities, uint count);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_remove_player(Handle host, uint player);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_relay(
            Handle host, uint player, byte* packet, UIntPtr size, long nowNs);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_attack(
            Handle host, ref Attack attack, ref Relay relay, long nowNs, out ulong number);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_charge(
            Handle host, uint attacker, uint weapon, ref Relay relay, long nowNs);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_end(Handle host, ref EndDef end, long nowNs);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_live_attacks(Handle host, out LiveAttack* attacks, out uint count);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_commit(Handle host, ref Relay relay, long nowNs);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_tally(Handle host, uint player, out Tally* tally);
        [DllImport(Name, CallingConvention = Cdecl)]
        internal static extern Status hantei_host_poll(Handle host, out MatchEvent* next);
    }
}
