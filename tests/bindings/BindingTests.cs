// BindingTests.exe GAME: runs each public method of this class.

using System;
using System.Collections.Generic;
using System.IO;
using System.Reflection;
using Hantei;
using UnityEngine;

static class BindingTests
{
    const long TickNs = 15625000;
    static byte[] baked;

    /// <summary>An embedded match, and a client whose packets go through it. The client shoots every frame.</summary>
    sealed class Duel : IDisposable
    {
        public readonly Host Host;
        public readonly Client Client;
        public int Confirmed, RecordedBytes;
        readonly byte[] toHost = new byte[Constants.MaxDatagram];
        readonly Ends[] ends = new Ends[21];
        int toHostSize;
        long tick;

        public Duel()
        {
            using (var game = new Game(baked))
            {
                Client = new Client(game, packet => { packet.CopyTo(toHost); toHostSize = packet.Length; });
                Host = new Host(game, new HostOptions
                {
                    Embedded = true,
                    Broadcast = packet => Client.TryFeed(packet, tick * TickNs),
                    SendToPlayer = (player, packet) => Client.TryFeed(packet, tick * TickNs),
                    Record = (head, body) => RecordedBytes += head.Length + body.Length,
                });
                for (uint i = 0; game.TryGetCapsule(0, i, out CapsuleInfo capsule); ++i)
                {
                    ends[i] = new Ends { A = capsule.Rest.A, B = capsule.Rest.B };
                }
            }
            Host.AddPlayer(1, new uint[] { 1 });
        }

        public void Dispose()
        {
            Client.Dispose();
            Host.Dispose();
        }

        public void Run(int frames)
        {
            while (frames-- > 0)
            {
                long nowNs = ++tick * TickNs;
                Host.OpenTick(tick, nowNs);
                Host.Pose(BodyPose.Create(1, new Vec3(5, 0, 4)));
                Host.Pose(BodyPose.Create(2, new Vec3(tick / 64.0, 0, 8)), ends);
                Host.CloseTick();
                Client.Update(nowNs);
                Shoot();
                Host.TryRelay(1, new ReadOnlySpan<byte>(toHost, 0, toHostSize), nowNs);
                toHostSize = 0;
                Host.Update(nowNs);
                while (Host.TryPoll(out _)) { }
                while (Client.TryPoll(out MatchEvent next))
                {
                    Verdict verdict = next.Verdict;
                    if (verdict.Outcome == Outcome.Hit && !verdict.Differs && verdict.Contacts[0].Entity == 2) ++Confirmed;
                }
            }
        }

        void Shoot()
        {
            if (!Client.Info.Ready || !Client.TryGetScene(out Scene scene)) return;
            Expect(scene.Entities.Length == 2 & scene.TryGetBody(2, out Body target) && target.Capsules.Length == 21);
            var eye = new Vec3(5, 1.68, 4);
            Expect(scene.Raycast(new RaySegment(eye, target.Eye - eye, 50), Filter.Create(1), out SceneHit hit));
            Expect(hit.Entity == 2);
            Client.TryAttack(Attack.Create(1, 0, eye, target.Eye - eye), out _);
        }
    }

    public static void A_frame_that_predicts_and_is_confirmed_allocates_nothing()
    {
        using (var duel = new Duel())
        {
            duel.Run(128);
            int confirmed = duel.Confirmed;
            long before = GC.GetAllocatedBytesForCurrentThread();
            duel.Run(320);
            Expect(GC.GetAllocatedBytesForCurrentThread() == before);
            GC.KeepAlive(new byte[16]);
            Expect(GC.GetAllocatedBytesForCurrentThread() > before);
            Expect(duel.Confirmed >= confirmed + 40 && duel.RecordedBytes > 10000);
            Expect(duel.Host.TallyOf(1).Hits >= (ulong)duel.Confirmed);
        }
    }

    public static void Callbacks_outlive_a_collection_and_the_disposal_of_their_game()
    {
        var lines = new List<string>();
        var game = new Game(baked, (level, line) => lines.Add($"{level} {line}"));
        using (var host = new Host(game))
        {
            game.Dispose();
            GC.Collect();
            GC.WaitForPendingFinalizers();
            Expect(Throws<HanteiException>(host.CloseTick).Status == Status.NotAllowed);
            Expect(string.Join("", lines) == "Error hantei_host_close_tick: no tick is open");
        }
    }

    public static void What_is_disposed_throws_and_so_do_its_parts()
    {
        var duel = new Duel();
        duel.Run(1);
        Expect(duel.Host.TryGetScene(out Scene scene));
        duel.Dispose();
        Throws<ObjectDisposedException>(() => duel.Host.Update(0));
        Throws<ObjectDisposedException>(() => scene.TryGetBody(1, out _));
        Throws<ObjectDisposedException>(duel.Client.Connection.Close);
    }

    public static void A_mistake_throws_and_a_bad_packet_does_not()
    {
        Expect(Throws<HanteiException>(() => new Game(new byte[100])).Status == Status.BadData);
        using (var game = new Game(baked))
        using (var client = new Client(game))
        {
            Expect(Throws<HanteiException>(() => game.Find(GameList.Weapons, "判定")).Message.Contains("\"判定\""));
            Expect(!client.TryFeed(new byte[] { 1, 2, 3 }, 0) && !client.TryFeed(new byte[0], 0));
            Throws<HanteiException>(() => client.TryAttack(default(Attack), out _));
            Expect(game.Info.Name == "arena" && game.NameOf(GameList.Weapons, 99) == null);
        }
    }

    public static void A_handlers_exception_comes_out_of_the_call_that_ran_it()
    {
        using (var game = new Game(baked))
        using (var host = new Host(game, new HostOptions { Broadcast = packet => throw new IOException() }))
        {
            host.OpenTick(64, 0);
            Throws<IOException>(host.CloseTick);
            host.Update(0);
        }
    }

    public static void A_game_that_carries_the_datagrams_is_given_the_tokens_server()
    {
        var sent = new List<string>();
        using (var game = new Game(baked))
        using (var client = new Client(game))
        {
            var terms = new TokenTerms { GameHash = game.Info.Hash, Player = 1, Entities = new uint[] { 1 } };
            client.Connection.Open(terms.Mint(new string('a', 64), "127.0.0.1:7", "[::1]:8"), 0, send: (to, datagram) =>
            {
                var ip = new byte[16];
                sent.Add($"{to.CopyIpTo(ip)} bytes: {ip[0]}..{ip[3]}:{to.Port}");
            });
            client.Update(TickNs);
            Expect(sent[0] == "4 bytes: 127..1:7");
            client.Connection.Receive(new Address(new byte[] { 127, 0, 0, 1 }, 7), new byte[40], TickNs);
            Expect(client.Connection.Info.DatagramsDropped == 1);
        }
    }

    public static void A_body_turned_right_in_Unity_faces_the_same_point_here()
    {
        // A quarter turn about Y takes Unity's forward, +Z, to +X. The snake's head is 0.9 m ahead of its root.
        float half = (float)Math.Sqrt(0.5);
        using (var game = new Game(baked))
        using (var host = new Host(game))
        {
            BodyPose pose = BodyPose.Create(1, new Vector3(2, 0, 3).ToHantei());
            pose.Rotation = new Quaternion(0, half, 0, half).ToHantei();
            pose.Rig = game.Find(GameList.Rigs, "snake");
            host.OpenTick(1, 0);
            host.Pose(pose);
            host.CloseTick();
            Expect(host.TryGetScene(out Scene scene) & scene.TryGetBody(1, out Body body));
            Expect(IsNear(body.Capsules[0].A, -2.9, 0.2, 3) && Math.Abs(body.Capsules[0].A.ToUnity().x - 2.9) < 1e-3);
            Expect(Math.Abs(body.Rotation.ToUnity().y * body.Rotation.ToUnity().w - 0.5) < 1e-3);
        }
    }

    public static void A_capsule_collider_is_scaled_turned_and_mirrored()
    {
        float half = (float)Math.Sqrt(0.5);
        Capsule capsule = new CapsuleCollider
        {
            center = new Vector3(0, 0, 1), direction = 2, height = 2, radius = 0.25f,
            transform = new Transform
            {
                position = new Vector3(10, 1, 0), rotation = new Quaternion(0, half, 0, half),
                lossyScale = new Vector3(1, 2, 3),
            },
        }.ToHantei();
        Expect(capsule.Radius == 0.5 && IsNear(capsule.A + capsule.B, -26, 2, 0));
        Contact contact = Geometry.Raycast(capsule, new RaySegment(new Vec3(0, 1, 0), new Vec3(-1, 0, 0), 50));
        Expect(contact.Hit && IsNear(contact.Point, -10, 1, 0));
    }

    static bool IsNear(Vec3 v, double x, double y, double z) =>
        Math.Abs(v.X - x) + Math.Abs(v.Y - y) + Math.Abs(v.Z - z) < 1e-3;

    static void Expect(bool condition, [System.Runtime.CompilerServices.CallerLineNumber] int line = 0)
    {
        if (!condition) throw new InvalidDataException($"BindingTests.cs:{line} does not hold");
    }

    static T Throws<T>(Action action) where T : Exception
    {
        try { action(); }
        catch (T exception) { return exception; }
        throw new InvalidDataException($"there was no {typeof(T).Name}");
    }

    static int Main(string[] args)
    {
        baked = File.ReadAllBytes(args[0]);
        int failures = 0;
        foreach (MethodInfo test in typeof(BindingTests).GetMethods(BindingFlags.Public | BindingFlags.Static))
        {
            Console.WriteLine(test.Name.Replace('_', ' '));
            try { test.Invoke(null, null); }
            catch (TargetInvocationException failure)
            {
                Console.WriteLine($"FAILED: {failure.InnerException}");
                ++failures;
            }
        }
        return failures;
    }
}
