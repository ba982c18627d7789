// ComponentTests.exe ARENA DEV_SERVER: runs each public method of this class, on the stand-ins for Unity.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using Hantei;
using UnityEngine;
using static Checks;

static class ComponentTests
{
    static TextAsset arena;
    static string devServer;

    static HanteiHost OfflineHost() => new HanteiHost { gameFile = arena, devServer = "" };

    static HanteiBody Plain(uint entity, float x, float z, string rig = "grunt") =>
        new HanteiBody { entity = entity, rig = rig, transform = new Transform { position = new Vector3(x, 0, z) } };

    /// <summary>A humanoid with a renderer, and an object for each bone. They all start at the origin.</summary>
    static HanteiBody Character(uint entity, HanteiPeer peer)
    {
        var root = new Transform();
        root.Attached.Add(new Renderer());
        for (uint i = 0; peer.Game.TryGetBone(0, i, out BoneInfo bone); ++i)
        {
            // In reverse, so that only a search by name finds them.
            root.Attached.Insert(0, new Transform { name = bone.Name });
        }
        return new HanteiBody { entity = entity, peer = peer, transform = root };
    }

    static Transform BoneOf(HanteiBody body, string name) => (Transform)body.transform.Attached.Single(each => each.name == name);

    /// <summary>Stands the character at (x, 0, z), with its head 0.3 m further along Unity's +X than at rest.</summary>
    static void Lean(HanteiBody body, float x, float z)
    {
        body.transform.position = new Vector3(x, 0, z);
        for (uint i = 0; body.peer.Game.TryGetBone(0, i, out BoneInfo bone); ++i)
        {
            float lean = bone.Name == "head" ? 0.3f : 0;
            BoneOf(body, bone.Name).position = new Vector3(x + lean - (float)bone.Position.X, (float)bone.Position.Y, z);
        }
    }

    static bool TryGetBody(HanteiHost host, uint entity, out Body body, long time = Constants.Now)
    {
        Expect(host.Host.TryGetScene(out Scene scene, time));
        return scene.TryGetBody(entity, out body);
    }

    public static void A_host_ticks_evenly_at_any_frame_rate_and_samples_after_animation()
    {
        foreach (int fps in new[] { 25, 60, 144 })
        {
            using (var scene = new UnityScene())
            {
                HanteiHost host = scene.Add(OfflineHost());
                HanteiBody runner = scene.Add(Plain(2, 0, 9));
                scene.Animate = () => runner.transform.position.x += 6.4f * Time.deltaTime;
                for (int frame = 0; frame < fps; ++frame) scene.Frame(1f / fps);
                scene.Frame(0.001f);
                scene.Frame(0);
                Expect(host.Tick == 64);
                for (int tick = 50; tick <= 64; ++tick)
                {
                    Expect(TryGetBody(host, 2, out Body body, tick * Constants.Tick) && Math.Abs(body.Position.X + 0.1 * tick) < 1e-3);
                }
            }
        }
    }

    public static void Nothing_blends_across_a_respawn_and_it_mends_the_parts()
    {
        using (var scene = new UnityScene())
        {
            HanteiHost host = scene.Add(OfflineHost());
            HanteiBody zombie = scene.Add(Plain(2, 0, 9, "zombie"));
            zombie.SwitchPart(2, false);
            zombie.Flags = PoseFlags.Dead;
            scene.Frame(1 / 32f);
            Expect(TryGetBody(host, 2, out Body before) && before.IsPartOff(2) && before.Flags == PoseFlags.Dead);
            zombie.transform.position.x = 10;
            zombie.Respawn();
            scene.Frame(1 / 32f);
            Expect(TryGetBody(host, 2, out Body after, 3 * Constants.Tick) && after.Position.X == -10 && !after.IsPartOff(2));
            Expect(after.Life == before.Life + 1 && after.Discontinuity != before.Discontinuity && after.Rig == before.Rig);
        }
    }

    public static void A_disabled_body_or_prop_leaves_the_match()
    {
        using (var scene = new UnityScene())
        {
            HanteiHost host = scene.Add(OfflineHost());
            HanteiBody[] bodies = { scene.Add(Plain(2, 0, 9)), scene.Add(Plain(3, 4, 9, "crate")) };
            foreach (bool isThere in new[] { true, false, true })
            {
                foreach (HanteiBody body in bodies) body.enabled = isThere;
                scene.Frame(0.1f);
                Expect(bodies.All(body => TryGetBody(host, body.entity, out _) == isThere));
            }
        }
    }

    public static void A_wrong_body_is_named_once_and_the_others_go_on()
    {
        using (var scene = new UnityScene())
        {
            HanteiHost host = scene.Add(OfflineHost());
            scene.Add(Plain(1, 0, 9, "dragon")).name = "Boss";
            scene.Add(Plain(2, 0, 9));
            scene.Add(Plain(3, 0, 9, "humanoid")).name = "Boneless";
            scene.Add(Plain(0, 0, 9)).name = "Nobody";
            scene.Add(Plain(4, 0, 9, "humanoid")).followBones = false;
            scene.Frame(0.1f);
            scene.Frame(0.1f);
            Expect(Debug.Errors.Count == 3 && TryGetBody(host, 2, out _) && TryGetBody(host, 4, out _));
            Expect(Debug.Errors.Any(line => line.Contains("Boss") && line.Contains("dragon")));
            Expect(Debug.Errors.Any(line => line.Contains("Boneless") && line.Contains("pelvis")));
            Expect(Throws<InvalidOperationException>(() => scene.Add(new HanteiPlayer())).Message.Contains("Game File"));
            scene.Frame(0.1f);
        }
    }

    public static void A_host_s_frame_allocates_nothing()
    {
        using (var scene = new UnityScene())
        {
            Lean(scene.Add(Character(2, scene.Add(OfflineHost()))), 0, 9);
            scene.Frame(0.1f);
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int frame = 0; frame < 50; ++frame) scene.Frame(0.02f);
            Expect(GC.GetAllocatedBytesForCurrentThread() == before && Debug.Errors.Count == 0);
        }
    }

    public static void Only_a_development_build_asks_for_a_token_and_a_refusal_is_logged()
    {
        using (var scene = new UnityScene())
        {
            Debug.isDebugBuild = false;
            HanteiPlayer shipped = scene.Add(new HanteiPlayer { gameFile = arena, devServer = devServer, devPlayer = 7 });
            Debug.isDebugBuild = true;
            scene.Add(new HanteiPlayer { gameFile = arena, devServer = devServer, devPlayer = 0 });
            PlayUntil(scene, () => Debug.Errors.Count > 0);
            int frames = 0;
            PlayUntil(scene, () => ++frames > 30);
            Expect(Debug.Errors.Single().Contains("400") && shipped.Connection.Info.State == ConnectionState.Disconnected);
        }
    }

    public static void A_player_hits_the_bone_that_it_draws_through_a_real_server()
    {
        using (var scene = new UnityScene())
        {
            HanteiHost host = scene.Add(new HanteiHost { gameFile = arena, devServer = devServer });
            HanteiPlayer player = scene.Add(new HanteiPlayer { gameFile = arena, devServer = devServer });
            HanteiBody runner = scene.Add(Character(2, host)), drawn = scene.Add(Character(2, player));
            scene.Add(Plain(1, -5, 4));
            HanteiBody self = scene.Add(new HanteiBody { rig = "grunt", peer = player, locallyControlled = true });
            Transform head = BoneOf(drawn, "head");
            double seconds = 0;
            scene.Animate = () =>
            {
                Lean(runner, -5 + 2 * (float)Math.Sin(2 * (seconds += Time.deltaTime)), 9);
                // The player's own Animator, which Hantei must override.
                head.position = new Vector3(0, 0, 0);
            };

            int connections = 0, launches = 0;
            List<Outcome> predictions = new List<Outcome>(), verdicts = new List<Outcome>();
            var groups = new List<string>();
            host.Connected += () => ++connections;
            host.Launched += launch => ++launches;
            host.VerdictReceived += verdict =>
                groups.AddRange(verdict.Contacts.ToArray().Where(contact => contact.Hit).Select(contact => host.Game.NameOf(GameList.Groups, contact.Group)));
            player.Predicted += prediction => predictions.Add(prediction.Outcome);
            player.VerdictReceived += verdict => verdicts.Add(verdict.Outcome);
            PlayUntil(scene, () =>
            {
                if (drawn.IsShown && drawn.transform.position.z > 8)
                {
                    Expect(Math.Abs(head.position.x - drawn.transform.position.x - 0.3) < 0.02);
                    Vector3 eye = new Vector3(-5, 1.65f, 4), at = head.position;
                    player.TryAttack(self, "rifle", eye, new Vector3(at.x - eye.x, at.y + 0.17f - eye.y, at.z - eye.z));
                }
                return verdicts.Count(outcome => outcome == Outcome.Hit) >= 5 && groups.Count >= 5;
            });
            Expect(predictions.All(outcome => outcome == Outcome.Hit) && groups.All(group => group == "head"));
            Expect(connections == 1 && launches >= 5 && predictions.Count >= 5 && self.transform.position.z == 0);

            runner.enabled = false;
            PlayUntil(scene, () => !drawn.IsShown);
            Expect(drawn.transform.Attached.OfType<Renderer>().Single().forceRenderingOff && Debug.Errors.Count == 0);
        }
    }

    /// <summary>Plays frames in real time, for at most 30 s.</summary>
    static void PlayUntil(UnityScene scene, Func<bool> isDone)
    {
        for (long startNs = Library.NowNs, lastNs = startNs; !isDone(); )
        {
            Thread.Sleep(8);
            long nowNs = Library.NowNs;
            Expect(nowNs - startNs < 30e9);
            scene.Frame((nowNs - lastNs) / 1e9f);
            lastNs = nowNs;
        }
    }

    static int Main(string[] args)
    {
        arena = new TextAsset { bytes = File.ReadAllBytes(args[0]) };
        devServer = args[1];
        return RunAll(typeof(ComponentTests));
    }
}
