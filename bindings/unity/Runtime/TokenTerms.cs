using System;

namespace Hantei
{
    /// <summary>A connect token to mint, on the studio's backend. Keep the key out of clients.</summary>
    public sealed class TokenTerms
    {
        public ulong Match, GameHash;
        public Role Role = Role.Player;
        public Deployment Deployment = Deployment.Hosted;
        /// <summary>0 for the host, and otherwise unique in the match.</summary>
        public uint Player;
        public uint[] Entities = Array.Empty<uint>();
        public uint LifetimeS = 30, TimeoutS = 5;
        /// <summary>For a standalone match.</summary>
        public uint FirstShared, SharedCount, Rig;
        public byte Team;
        public bool Rewind = true;

        /// <param name="key">The text of the server's key file.</param>
        /// <param name="servers">Each is HOST:PORT. The holder tries them in order.</param>
        public unsafe byte[] Mint(string key, params string[] servers)
        {
            Library.Check(Native.hantei_token_def_init(out TokenDef def, (UIntPtr)sizeof(TokenDef)));
            def.match = Match;
            def.gameHash = GameHash;
            def.role = Role;
            def.deployment = Deployment;
            def.player = Player;
            def.lifetimeS = LifetimeS;
            def.timeoutS = TimeoutS;
            def.firstShared = FirstShared;
            def.sharedCount = SharedCount;
            def.rig = Rig;
            def.team = Team;
            def.rewind = (byte)(Rewind ? 1 : 0);

            var token = new byte[Constants.TokenSize];
            var starts = new IntPtr[servers.Length];
            fixed (byte* output = token, keyText = Library.Utf8(key), names = Library.Utf8(string.Join("\0", servers)))
            fixed (IntPtr* list = starts)
            fixed (uint* entities = Entities)
            {
                for (int i = 0, offset = 0; i < servers.Length; offset += Library.Utf8(servers[i++]).Length)
                {
                    starts[i] = (IntPtr)(names + offset);
                }
                def.key = keyText;
                def.servers = (byte**)list;
                def.serverCount = (uint)servers.Length;
                def.entities = entities;
                def.entityCount = (uint)Entities.Length;
                long unixS = DateTimeOffset.UtcNow.ToUnixTimeSeconds();
                Library.Check(Native.hantei_token_mint(ref def, unixS, output, (UIntPtr)token.Length));
            }
            return token;
        }
    }
}
