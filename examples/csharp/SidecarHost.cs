// A game server with hantei-server beside it. Its clients use no Hantei code: it relays their attacks, each
// with the time that its player was drawing. It shares the sidecar's key, so it mints its own token.
//
//     mono SidecarHost.exe arena.hgame hantei.key 127.0.0.1:40000

using System;
using System.IO;
using System.Threading;
using Hantei;

static class SidecarHost
{
    const uint Player = 1, Shooter = 1, Runner = 2;

    static Vec3 RunnerAt(long tick) => new Vec3(0.08 * Math.Abs(tick % 200 - 100), 0, 9);

    static int Main(string[] args)
    {
        using (var game = new Game(File.ReadAllBytes(args[0]), (level, line) => Console.WriteLine(line)))
        using (var host = new Host(game))
        {
            var terms = new TokenTerms
            {
                Match = 100, GameHash = game.Info.Hash, Role = Role.Host, Deployment = Deployment.Sidecar,
                TimeoutS = 20,
            };
            host.Connection.Open(terms.Mint(File.ReadAllText(args[1]), args[2]), Library.NowNs, timeoutMs: 20000);
            uint rifle = game.Find(GameList.Weapons, "rifle");
            long startNs = Library.NowNs, tickNs = 1000000000 / game.Info.TickHz;

            for (long tick = 1; ; ++tick)
            {
                while (Library.NowNs < startNs + tick * tickNs) Thread.Sleep(1);
                long nowNs = Library.NowNs;
                host.OpenTick(tick, nowNs);
                host.Pose(BodyPose.Create(Shooter, new Vec3(5, 0, 4)));
                host.Pose(BodyPose.Create(Runner, RunnerAt(tick)));
                host.CloseTick();
                if (tick % 32 == 0) RelayShot(host, rifle, tick - 8, nowNs);
                host.Update(nowNs);

                while (host.TryPoll(out MatchEvent next))
                {
                    if (next.Type == MatchEventType.Disconnected) return 1;
                    if (next.Type == MatchEventType.Connected) host.AddPlayer(Player, new[] { Shooter });
                    if (next.Type == MatchEventType.Verdict && Apply(game, next.Verdict)) return 0;
                }
            }
        }
    }

    // Stands in for the game's own netcode: a shot arrives, aimed at where the runner was at `drawnTick`.
    static void RelayShot(Host host, uint weapon, long drawnTick, long nowNs)
    {
        Vec3 eye = new Vec3(5, 1.68, 4), head = RunnerAt(drawnTick) + new Vec3(0, 1.68, 0);
        Relay relay = Relay.Create(Player, rttMs: 80);
        relay.View = drawnTick * Constants.Tick;
        host.TryAttack(Attack.Create(Shooter, weapon, eye, head - eye), relay, nowNs, out _);
    }

    static bool Apply(Game game, Verdict verdict)
    {
        foreach (AttackContact contact in verdict.Contacts)
        {
            if (!contact.Hit) continue;
            string group = game.NameOf(GameList.Groups, contact.Group);
            Console.WriteLine($"hit entity {contact.Entity} in the {group} for {contact.Damage}");
        }
        return verdict.Outcome == Outcome.Hit;
    }
}
