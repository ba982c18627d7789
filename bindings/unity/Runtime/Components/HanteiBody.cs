using System;
using System.Collections.Generic;
using UnityEngine;

namespace Hantei
{
    /// <summary>A character or a prop, on its root. A host reads its transforms, and a player writes them.</summary>
    [AddComponentMenu("Hantei/Hantei Body"), DisallowMultipleComponent]
    public sealed class HanteiBody : MonoBehaviour
    {
        internal static readonly List<HanteiBody> Enabled = new List<HanteiBody>();

        [Tooltip("The body's number, from 1: the same on the host and on every player.")]
        public uint entity = 1;
        [Tooltip("A rig of the game.")]
        public string rig = "humanoid";
        [Tooltip("Follows the rig's bones, which are found by name below this object. Otherwise the rig is at rest.")]
        public bool followBones = true;
        [Tooltip("On a player: the game moves this body itself, so Hantei does not.")]
        public bool locallyControlled;
        [Tooltip("0 is no team.")]
        public byte team;
        [Tooltip("Needed only if a scene has several. By default it is the host, or else the player.")]
        public HanteiPeer peer;

        /// <summary>Set it on the host. A player gets it from its scene, as it does the team.</summary>
        public PoseFlags Flags { get; set; }
        /// <summary>On the host: the vehicle that it rides, or the body that carries it.</summary>
        public HanteiBody Parent { get; set; }
        /// <summary>On a player: false while the body is not in its scene, and its renderers are off.</summary>
        public bool IsShown { get; private set; } = true;

        /// <summary>Holds the life, the discontinuity and the parts that are off between ticks.</summary>
        BodyPose pose;
        Game boundGame;
        string boundRig;
        /// <summary>Null until the body is first bound.</summary>
        BodyTransforms transforms;
        readonly List<Renderer> renderers = new List<Renderer>();

        /// <summary>On the host: begins a new life, with every part on.</summary>
        public void Respawn()
        {
            BodyPose before = pose;
            pose = BodyPose.Create(entity, before.Position);
            pose.Rig = before.Rig;
            pose.Life = (ushort)(before.Life + 1);
            pose.Discontinuity = before.Discontinuity;
            Teleport();
        }

        /// <summary>On the host: call it in the frame of a jump, so that nothing blends across.</summary>
        public void Teleport()
        {
            ++pose.Discontinuity;
            transforms?.ForgetSamples();
        }

        /// <summary>On the host. Game.TryFindPart gives a part's number.</summary>
        public void SwitchPart(uint part, bool on) => pose.SwitchPart(part, on);

        void Awake() => pose = BodyPose.Create(entity, default(Vec3));

        void OnEnable()
        {
            Enabled.Add(this);
            transforms?.ForgetSamples();
        }

        void OnDisable()
        {
            Enabled.Remove(this);
            Show(true);
        }

        internal bool TrySample(Game game)
        {
            if (!TryBind(game)) return false;
            transforms.Sample();
            return true;
        }

        internal bool TryPose(Host host, float fraction)
        {
            pose.Entity = entity;
            pose.Parent = Parent != null ? Parent.entity : 0;
            pose.Team = team;
            pose.Flags = Flags;
            ReadOnlySpan<Bone> bones = transforms.Blend(fraction, ref pose);
            try
            {
                if (bones.IsEmpty) host.Pose(pose);
                else host.Pose(pose, BoneSpace.WorldSpace, bones);
                return true;
            }
            catch (HanteiException mistake) { return Fail(mistake); }
        }

        internal void Place(Game game, Scene scene)
        {
            if (!TryBind(game)) return;
            Show(scene.TryGetBody(entity, out Body body));
            if (!IsShown) return;
            Flags = body.Flags;
            team = body.Team;
            // Bones are in the order of the host's rig, which may not be this one.
            transforms.Place(body, body.Rig == pose.Rig ? scene.BonesOf(entity, BoneSpace.WorldSpace) : default(ReadOnlySpan<Bone>));
        }

        bool TryBind(Game game)
        {
            if (game == boundGame && rig == boundRig) return true;
            try
            {
                pose.Rig = game.Find(GameList.Rigs, rig);
                transforms = new BodyTransforms(transform, followBones ? FindBones(game) : new List<Transform>());
            }
            catch (Exception mistake) when (mistake is HanteiException || mistake is KeyNotFoundException)
            {
                return Fail(mistake);
            }
            boundGame = game;
            boundRig = rig;
            return true;
        }

        List<Transform> FindBones(Game game)
        {
            Transform[] below = GetComponentsInChildren<Transform>(true);
            var bones = new List<Transform>();
            for (uint i = 0; game.TryGetBone(pose.Rig, i, out BoneInfo info); ++i)
            {
                string wanted = info.Name;
                Transform bone = Array.Find(below, candidate => candidate.name == wanted);
                if (bone == null) throw new KeyNotFoundException($"the rig \"{rig}\" has a bone \"{wanted}\", but no object here has that name. Add it, or untick Follow Bones");
                bones.Add(bone);
            }
            return bones;
        }

        void Show(bool isShown)
        {
            if (isShown == IsShown) return;
            IsShown = isShown;
            GetComponentsInChildren(true, renderers);
            foreach (Renderer each in renderers) each.forceRenderingOff = !isShown;
        }

        /// <summary>One body's mistake is logged once, and does not stop the others.</summary>
        bool Fail(Exception mistake)
        {
            Debug.LogError($"The Hantei Body on {name} is now disabled: {mistake.Message}", this);
            enabled = false;
            return false;
        }
    }
}
