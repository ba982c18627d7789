using System;
using System.Runtime.InteropServices;

namespace Hantei
{
    /// <summary>A baked game. Any number of threads may share it.</summary>
    public sealed unsafe class Game : IDisposable
    {
        internal readonly Handle Handle = new Handle(Native.hantei_game_destroy);

        /// <param name="baked">What `hantei bake` wrote.</param>
        /// <param name="log">Serves the game's clients and hosts too, on their threads.</param>
        public Game(ReadOnlySpan<byte> baked, Action<LogLevel, string> log = null) : this(null, baked, log) { }

        /// <summary>Reads the file that `hantei bake` wrote.</summary>
        public static Game Open(string path, Action<LogLevel, string> log = null) =>
            new Game(Library.Utf8(path), default(ReadOnlySpan<byte>), log);

        Game(byte[] utf8Path, ReadOnlySpan<byte> baked, Action<LogLevel, string> log)
        {
            Handle.Callbacks.Log = log;
            Library.Check(Native.hantei_game_def_init(out GameDef def, (UIntPtr)sizeof(GameDef)));
            def.log = Handle.Callbacks.LogPointer;
            def.user = Handle.User;
            fixed (byte* path = utf8Path)
            fixed (byte* bytes = &MemoryMarshal.GetReference(baked))
            {
                def.path = path;
                def.bytes = bytes;
                def.byteCount = (UIntPtr)baked.Length;
                Handle.Adopt(Native.hantei_game_create(ref def, out IntPtr game), game);
            }
        }

        /// <summary>Its clients and hosts go on working.</summary>
        public void Dispose() => Handle.Dispose();

        public GameInfo Info
        {
            get
            {
                Library.Check(Native.hantei_game_describe(Handle, out GameInfo* info));
                return *info;
            }
        }

        /// <summary>This allocates, so keep the index.</summary>
        public uint Find(GameList list, string name)
        {
            Library.Check(Native.hantei_game_find(Handle, list, Library.Utf8(name), out uint index));
            return index;
        }

        /// <summary>Null past the end of the list. This allocates.</summary>
        public string NameOf(GameList list, uint index) =>
            Library.Try(Native.hantei_game_name(Handle, list, index, out IntPtr name)) ? Library.Text(name) : null;

        /// <summary>False past the last weapon.</summary>
        public bool TryGetWeapon(uint index, out WeaponInfo weapon)
        {
            bool isFound = Library.Try(Native.hantei_game_weapon(Handle, index, out WeaponInfo* found));
            weapon = isFound ? *found : default(WeaponInfo);
            return isFound;
        }

        /// <summary>False past the last rig.</summary>
        public bool TryGetRig(uint index, out RigInfo rig)
        {
            bool isFound = Library.Try(Native.hantei_game_rig(Handle, index, out RigInfo* found));
            rig = isFound ? *found : default(RigInfo);
            return isFound;
        }

        /// <summary>False if the rig has no such part. Its boxes start at Constants.FirstBox.</summary>
        public bool TryGetPart(uint rig, uint index, out PartInfo part)
        {
            bool isFound = Library.Try(Native.hantei_game_part(Handle, rig, index, out PartInfo* found));
            part = isFound ? *found : default(PartInfo);
            return isFound;
        }

        /// <summary>False if the rig has no capsule or box of this name. This allocates, so keep the index.</summary>
        public bool TryFindPart(uint rig, string name, out uint index) =>
            Library.Try(Native.hantei_game_find_part(Handle, rig, Library.Utf8(name), out index));

        /// <summary>False past the rig's last capsule.</summary>
        public bool TryGetCapsule(uint rig, uint index, out CapsuleInfo capsule)
        {
            bool isFound = Library.Try(Native.hantei_game_capsule(Handle, rig, index, out CapsuleInfo* found));
            capsule = isFound ? *found : default(CapsuleInfo);
            return isFound;
        }

        /// <summary>False past the last bone that the rig's parts follow.</summary>
        public bool TryGetBone(uint rig, uint index, out BoneInfo bone)
        {
            bool isFound = Library.Try(Native.hantei_game_bone(Handle, rig, index, out BoneInfo* found));
            bone = isFound ? *found : default(BoneInfo);
            return isFound;
        }

        public bool TryFindBone(uint rig, string name, out uint index) =>
            Library.Try(Native.hantei_game_find_bone(Handle, rig, Library.Utf8(name), out index));

        /// <summary>
        /// Works out the ends of the pose's capsules and of its boxes that follow a bone, and returns the slice of
        /// `room` that holds them. Switch parts off first: a bone that only those follow may have any value.
        /// </summary>
        public Span<Ends> EndsFromBones(BodyPose pose, BoneSpace space, ReadOnlySpan<Bone> bones, Span<Ends> room)
        {
            fixed (Bone* from = &MemoryMarshal.GetReference(bones))
            fixed (Ends* to = &MemoryMarshal.GetReference(room))
            {
                Library.Check(Native.hantei_pose_from_bones(
                    ref pose, Handle, space, from, (uint)bones.Length, to, (uint)room.Length));
            }
            return room.Slice(0, (int)pose.endCount);
        }
    }
}
