using System;
using System.Net;
using System.Threading.Tasks;
using UnityEngine;

namespace Hantei
{
    /// <summary>What a host and a player share: the game, the connection and its events. Each lasts while enabled.</summary>
    public abstract class HanteiPeer : MonoBehaviour
    {
        [Tooltip("What `hantei bake` wrote, renamed to end in .bytes.")]
        public TextAsset gameFile;
        [Tooltip("In the editor and in development builds, it joins the `hantei-server --dev` at this address. Empty it to call OpenConnection yourself.")]
        public string devServer = "127.0.0.1:40000";

        /// <summary>Every event. Its spans are valid only during the call, here and below.</summary>
        public event Action<MatchEvent> EventReceived;
        public event Action Connected;
        /// <summary>Gives the connection's ending. To reconnect, call OpenConnection with a new token.</summary>
        public event Action<string> Disconnected;
        public event Action<Launch> Launched;
        public event Action<Verdict> VerdictReceived;

        /// <summary>Null while the component is disabled, as Connection is.</summary>
        public Game Game { get; private set; }
        public abstract Connection Connection { get; }

        Task<string> devToken;

        /// <param name="token">In base64, from the studio's backend.</param>
        public void OpenConnection(string token)
        {
            if (Connection == null) throw new InvalidOperationException($"{name} must be enabled, with a Game File, to connect");
            devToken = null;
            Connection.Open(token);
        }

        /// <param name="devHolder">"host" or a player's number, as `hantei-server --dev` takes it.</param>
        internal void Begin(string devHolder)
        {
            if (gameFile == null) throw new InvalidOperationException($"{name} needs a Game File: a baked game, renamed to end in .bytes");
            Game = new Game(gameFile.bytes, (level, line) =>
            {
                if (level == LogLevel.Warning) Debug.LogWarning($"Hantei: {line}");
            });
            if (Debug.isDebugBuild && !string.IsNullOrEmpty(devServer))
                devToken = new WebClient { Proxy = null }.DownloadStringTaskAsync($"http://{devServer}/dev/token/{devHolder}");
        }

        internal void End()
        {
            Game?.Dispose();
            Game = null;
            devToken = null;
        }

        internal void ConnectIfDevTokenCame()
        {
            Task<string> request = devToken;
            if (request == null || !request.IsCompleted) return;
            devToken = null;
            if (request.Status == TaskStatus.RanToCompletion) OpenConnection(request.Result);
            else Debug.LogError($"{name} got no token from {devServer}. Is `hantei-server --dev` running? {request.Exception?.GetBaseException().Message}", this);
        }

        internal void Raise(MatchEvent next)
        {
            EventReceived?.Invoke(next);
            // A handler that disables the component frees what the event points to.
            if (Game == null) return;
            switch (next.Type)
            {
                case MatchEventType.Connected: Connected?.Invoke(); break;
                case MatchEventType.Disconnected: Disconnected?.Invoke(Connection.Info.Ending); break;
                case MatchEventType.Launch: Launched?.Invoke(next.Launch); break;
                case MatchEventType.Verdict: VerdictReceived?.Invoke(next.Verdict); break;
            }
        }
    }
}
