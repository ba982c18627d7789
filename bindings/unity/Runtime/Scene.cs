using System;

namespace Hantei
{
    /// <summary>The bodies and the level at the time that its client or host was last asked for.</summary>
    public unsafe struct Scene
    {
        readonly Handle owner;
        readonly IntPtr scene;

        internal Scene(Handle owner, IntPtr scene)
        {
            this.owner = owner;
            this.scene = scene;
        }

        /// <summary>The bodies that are there, props included, in rising order.</summary>
        public ReadOnlySpan<uint> Entities
        {
            get
            {
                Check(Native.hantei_scene_entities(Pointer, out uint* entities, out uint count));
                return new ReadOnlySpan<uint>(entities, (int)count);
            }
        }

        IntPtr Pointer => owner?.Part(scene) ?? IntPtr.Zero;

        public bool TryGetBody(uint entity, out Body body)
        {
            bool isFound = Library.Try(Native.hantei_scene_body(Pointer, entity, out Body* found));
            body = isFound ? *found : default(Body);
            GC.KeepAlive(owner);
            return isFound;
        }

        /// <summary>In the order of Game.TryGetBone. None if the body is not there, or was posed by its ends.</summary>
        public ReadOnlySpan<Bone> BonesOf(uint entity, BoneSpace space)
        {
            bool isFound = Library.Try(Native.hantei_scene_bones(Pointer, entity, space, out Bone* bones, out uint count));
            GC.KeepAlive(owner);
            return isFound ? new ReadOnlySpan<Bone>(bones, (int)count) : default(ReadOnlySpan<Bone>);
        }

        public bool Raycast(RaySegment ray, Filter filter, out SceneHit hit)
        {
            Check(Native.hantei_scene_raycast(Pointer, ref ray, ref filter, out SceneHit* found));
            hit = found != null ? *found : default(SceneHit);
            return found != null;
        }

        public bool Cast(Capsule capsule, Vec3 motion, Filter filter, out SceneHit hit)
        {
            Check(Native.hantei_scene_cast(Pointer, ref capsule, ref motion, ref filter, out SceneHit* found));
            hit = found != null ? *found : default(SceneHit);
            return found != null;
        }

        /// <summary>The deepest overlap with each body and each piece of the level, deepest first.</summary>
        public ReadOnlySpan<SceneHit> Overlap(Capsule capsule, Filter filter)
        {
            Check(Native.hantei_scene_overlap(Pointer, ref capsule, ref filter, out SceneHit* hits, out uint count));
            return new ReadOnlySpan<SceneHit>(hits, (int)count);
        }

        /// <summary>The same for a whole body, which must be there.</summary>
        public ReadOnlySpan<SceneHit> Overlap(uint entity, Filter filter)
        {
            Check(Native.hantei_scene_overlap_body(Pointer, entity, ref filter, out SceneHit* hits, out uint count));
            return new ReadOnlySpan<SceneHit>(hits, (int)count);
        }

        /// <summary>The flight of a projectile if every body stayed where it is, with no spread.</summary>
        public ReadOnlySpan<PathPoint> PathOf(Attack attack)
        {
            Check(Native.hantei_scene_path(Pointer, ref attack, out PathPoint* points, out uint count));
            return new ReadOnlySpan<PathPoint>(points, (int)count);
        }

        void Check(Status status)
        {
            Library.Check(status);
            GC.KeepAlive(owner);
        }
    }
}
