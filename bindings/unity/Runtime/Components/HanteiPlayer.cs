using System;
using System.Collections.Generic;
using UnityEngine;

namespace Hantei
{
    /// <summary>A player's side. Before other scripts run, it puts every HanteiBody where attacks will be judged against it.</summary>
    [AddComponentMenu("Hantei/Hantei Player"), DefaultExecutionOrder(-32000), DisallowMultipleComponent]
    public sealed class HanteiPlayer : HanteiPeer
    {
        [Tooltip("Which player to be on the Dev Server. It owns the body of the same number.")]
        public uint devPlayer = 1;

        /// <summary>Each attack's prediction as it is made, and each later step of a live attack's.</summary>
        public event Action<Verdict> Predicted;

        /// <summary>For charging, steering and queries. Null while the component is disabled.</summary>
        public Client Client { get; private set; }
        public override Connection Connection => Client?.Connection;

        readonly Dictionary<string, uint> weapons = new Dictionary<string, uint>();

        /// <summary>Attacks what this frame draws. False, with no attack made, when not ready or cooling down.</summary>
        public bool TryAttack(HanteiBody attacker, string weapon, Vector3 origin, Vector3 direction)
        {
            if (Client == null) return false;
            if (!weapons.TryGetValue(weapon, out uint index)) weapons[weapon] = index = Game.Find(GameList.Weapons, weapon);
            Attack attack = Attack.Create(attacker.entity, index, origin.ToHantei(), direction.ToHantei());
            if (!Client.TryAttack(attack, out Verdict prediction)) return false;
            Predicted?.Invoke(prediction);
            return true;
        }

        void OnEnable()
        {
            Begin(devPlayer.ToString());
            Client = new Client(Game);
        }

        void OnDisable()
        {
            Client?.Dispose();
            Client = null;
            weapons.Clear();
            End();
        }

        void Update()
        {
            if (Client == null) return;
            ConnectIfDevTokenCame();
            Client.Update();
            PlaceBodies();
            while (Client != null && Client.TryPoll(out MatchEvent next))
            {
                if (next.Type == MatchEventType.Prediction) Predicted?.Invoke(next.Verdict);
                if (Client != null) Raise(next);
            }
        }

        // An Animator has moved the bones since Update.
        void LateUpdate() => PlaceBodies();

        void PlaceBodies()
        {
            if (Client == null || !Client.TryGetScene(out Scene scene)) return;
            // Backward, since a body that fails leaves the list.
            for (int i = HanteiBody.Enabled.Count - 1; i >= 0; --i)
            {
                HanteiBody body = HanteiBody.Enabled[i];
                bool isOurs = body.peer == null ? HanteiHost.EnabledCount == 0 : body.peer == this;
                if (isOurs && !body.locallyControlled) body.Place(Game, scene);
            }
        }
    }
}
