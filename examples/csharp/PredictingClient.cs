// A player that joins a match, shoots a moving dummy, predicts the result, and is confirmed. The match is
// standalone, so it needs no game server: the player gives the poses of the two bodies that it owns.
//
//     hantei token --key-file hantei.key --server 127.0.0.1:40000 --deployment standalone --entities 1-2 -o token
//     mono PredictingClient.exe arena.hgame token

using System;
using System.IO;
using System.Threading;
using Hantei;

static class PredictingClient
{
    const uint Self = 1, Dummy = 2;

    static int Main(string[] args)
    {
        using (var game = new Game(File.ReadAllBytes(args[0]), (level, line) => Console.WriteLine(line)))
        using (var client = new Client(game))
        {
            uint rifle = game.Find(GameList.Weapons, "rifle");
            client.Connection.Open(File.ReadAllBytes(args[1]), Library.NowNs, timeoutMs: 20000);

            for (int frame = 0; ; ++frame)
            {
                Thread.Sleep(8);
                client.Update(Library.NowNs);
                client.TryPose(BodyPose.Create(Self, new Vec3(5, 0, 4)));
                client.TryPose(BodyPose.Create(Dummy, new Vec3(0.02 * Math.Abs(frame % 400 - 200), 0, 9)));
                Shoot(client, rifle);

                while (client.TryPoll(out MatchEvent next))
                {
                    if (next.Type == MatchEventType.Disconnected) return 1;
                    if (next.Type != MatchEventType.Verdict) continue;
                    if (next.Verdict.Outcome != Outcome.Hit || next.Verdict.Differs) continue;
                    Console.WriteLine("confirmed: a hit, exactly as predicted");
                    return 0;
                }
            }
        }
    }

    // Aims at the dummy's head, as this frame draws it.
    static void Shoot(Client client, uint weapon)
    {
        if (!client.TryGetScene(out Scene scene) || !scene.TryGetBody(Dummy, out Body dummy)) return;
        var eye = new Vec3(5, 1.68, 4);
        if (client.TryAttack(Attack.Create(Self, weapon, eye, dummy.Eye - eye), out Verdict prediction))
        {
            Console.WriteLine($"predicted: {prediction.Outcome}");
        }
    }
}
