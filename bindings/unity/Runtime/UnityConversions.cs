#if UNITY_5_3_OR_NEWER
using UnityEngine;

namespace Hantei
{
    /// <summary>Between Unity's types in its left-handed axes, and Hantei's.</summary>
    public static class UnityConversions
    {
        public static Vec3 ToHantei(this Vector3 v) => Geometry.Mirror(Widen(v));
        public static Quat ToHantei(this Quaternion q) => Geometry.Mirror(Widen(q));
        public static Vector3 ToUnity(this Vec3 v) => new Vector3((float)-v.X, (float)v.Y, (float)v.Z);

        public static Quaternion ToUnity(this Quat q) =>
            new Quaternion((float)q.X, (float)-q.Y, (float)-q.Z, (float)q.W);

        /// <summary>The collider's shape now, in world space.</summary>
        public static Capsule ToHantei(this CapsuleCollider collider) => Mirror(Geometry.FromUnity(new UnityCapsule
        {
            Centre = Widen(collider.center),
            Axis = (uint)collider.direction,
            Height = collider.height,
            Radius = collider.radius,
            Position = Widen(collider.transform.position),
            Rotation = Widen(collider.transform.rotation),
            Scale = Widen(collider.transform.lossyScale),
        }));

        static Capsule Mirror(Capsule capsule) =>
            new Capsule(Geometry.Mirror(capsule.A), Geometry.Mirror(capsule.B), capsule.Radius);

        /// <summary>For Game.EndsFromBones, with BoneSpace.WorldSpace.</summary>
        public static Bone ToBone(this Transform bone) =>
            new Bone(bone.position.ToHantei(), bone.rotation.ToHantei());

        static Vec3 Widen(Vector3 v) => new Vec3(v.x, v.y, v.z);
        static Quat Widen(Quaternion q) => new Quat(q.x, q.y, q.z, q.w);
    }
}
#endif
