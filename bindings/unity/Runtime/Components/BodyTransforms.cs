using System;
using System.Collections.Generic;
using UnityEngine;

namespace Hantei
{
    /// <summary>A body's root and bones in Unity, with where each was in the last two frames.</summary>
    sealed class BodyTransforms
    {
        struct Placement
        {
            public Vector3 Position;
            public Quaternion Rotation;
        }

        /// <summary>The root, and then the bones in the rig's order, which has parents first.</summary>
        readonly List<Transform> transforms;
        readonly Placement[] before, now;
        readonly Bone[] blended;
        bool hasSample;

        internal BodyTransforms(Transform root, List<Transform> bones)
        {
            transforms = new List<Transform>(bones);
            transforms.Insert(0, root);
            before = new Placement[transforms.Count];
            now = new Placement[transforms.Count];
            blended = new Bone[transforms.Count];
        }

        internal void ForgetSamples() => hasSample = false;

        internal void Sample()
        {
            for (int i = 0; i < now.Length; ++i)
            {
                var sample = new Placement { Position = transforms[i].position, Rotation = transforms[i].rotation };
                before[i] = hasSample ? now[i] : sample;
                now[i] = sample;
            }
            hasSample = true;
        }

        /// <summary>Sets the pose's root to a blend of the last two samples, and returns its bones in world space.</summary>
        internal ReadOnlySpan<Bone> Blend(float fraction, ref BodyPose pose)
        {
            for (int i = 0; i < now.Length; ++i)
            {
                blended[i] = new Bone(Vector3.Lerp(before[i].Position, now[i].Position, fraction).ToHantei(),
                                      Quaternion.Lerp(before[i].Rotation, now[i].Rotation, fraction).ToHantei());
            }
            pose.Position = blended[0].Position;
            pose.Rotation = blended[0].Rotation;
            pose.Scale = transforms[0].lossyScale.y;
            return new ReadOnlySpan<Bone>(blended, 1, blended.Length - 1);
        }

        internal void Place(Body body, ReadOnlySpan<Bone> bones)
        {
            transforms[0].SetPositionAndRotation(body.Position.ToUnity(), body.Rotation.ToUnity());
            if (bones.Length != transforms.Count - 1) return;
            int i = 0;
            foreach (Bone bone in bones)
            {
                transforms[++i].SetPositionAndRotation(bone.Position.ToUnity(), bone.Rotation.ToUnity());
            }
        }
    }
}
