using System.Collections.Generic;
using UnityEngine;

namespace Hantei
{
    /// <summary>The game server's side. It samples every HanteiBody after animation, and ticks at the game's tick_hz.</summary>
    [AddComponentMenu("Hantei/Hantei Host"), DefaultExecutionOrder(32000), DisallowMultipleComponent]
    public sealed class HanteiHost : HanteiPeer
    {
        internal static int EnabledCount { get; private set; }

        /// <summary>For health, ammunition and the host's own attacks. Null while the component is disabled.</summary>
        public Host Host { get; private set; }
        public override Connection Connection => Host?.Connection;
        /// <summary>The newest closed tick.</summary>
        public long Tick { get; private set; }

        readonly List<HanteiBody> sampled = new List<HanteiBody>();
        /// <summary>The entities of the newest tick, and of the open one.</summary>
        HashSet<uint> posedBefore = new HashSet<uint>(), posedNow = new HashSet<uint>();
        /// <summary>Game time since the newest tick, in ticks.</summary>
        double ticksDue;

        void OnEnable()
        {
            Begin("host");
            Host = new Host(Game);
            ++EnabledCount;
        }

        void OnDisable()
        {
            if (Host != null) --EnabledCount;
            Host?.Dispose();
            Host = null;
            End();
        }

        void LateUpdate()
        {
            if (Host == null) return;
            ConnectIfDevTokenCame();
            SampleBodies();
            // Frames and ticks do not line up, so each tick blends the samples of the frames on either side of it.
            double frameTicks = (double)Time.deltaTime * Game.Info.TickHz;
            for (ticksDue += frameTicks; ticksDue >= 1; --ticksDue)
            {
                SendTick((float)(1 - (ticksDue - 1) / frameTicks));
            }
            Host.Update();
            while (Host != null && Host.TryPoll(out MatchEvent next)) Raise(next);
        }

        void SampleBodies()
        {
            sampled.Clear();
            // Backward, since a body that fails leaves the list.
            for (int i = HanteiBody.Enabled.Count - 1; i >= 0; --i)
            {
                HanteiBody body = HanteiBody.Enabled[i];
                if ((body.peer == null || body.peer == this) && body.TrySample(Game)) sampled.Add(body);
            }
        }

        /// <param name="fraction">When the tick falls, from 0 at the frame before to 1 at this one.</param>
        void SendTick(float fraction)
        {
            Host.OpenTick(++Tick);
            foreach (HanteiBody body in sampled)
            {
                if (body.enabled && body.TryPose(Host, fraction)) posedNow.Add(body.entity);
            }
            // Other bodies leave by not being posed, but a prop stays until it is removed.
            foreach (uint entity in posedBefore)
            {
                if (!posedNow.Contains(entity)) Host.TryRemove(entity);
            }
            Host.CloseTick();
            HashSet<uint> spare = posedBefore;
            posedBefore = posedNow;
            posedNow = spare;
            posedNow.Clear();
        }
    }
}
