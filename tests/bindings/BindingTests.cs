// BindingTests.exe ARENA PARTS_GAME: runs each public method of this class.

using System;
using System.Collections.Generic;
using System.IO;
using Hantei;
using UnityEngine;
using static Checks;

static class BindingTests
{
    const long TickNs = 15625000;
    const uint Sword = 4, Frag = 7, Bow = 8;
    static readonly Vec3 Eye = new Vec3(5, 1.68, 4);
    static string arenaPath;
    static byte[] baked, bakedWithParts;

    /// <summary>An embedded match, and a client whose packets go through it. The client shoots every frame.</summary>
    sealed class Duel : IDisposable
    {
        public readonly Host Host;
        public readonly Client Client;
        public int Confirmed, RecordedBytes;
        public MatchEvent LastAboutBody;
        public Launch LastLaunch;
        /// <summary>The host's newest final verdict on a weapon other than the rifle. Its contacts are not valid.</summary>
        public Verdict LastOther;
        public long NowNs => tick * TickNs;
        readonly byte[] toHost = new byte[Constants.MaxDatagram];
        public readonly Bone[] Bones = new Bone[15];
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
                    SendToPlayer = (player, packet) => Client.TryFeed(packet, tick * TickNs),
                    Record = (head, body) => RecordedBytes += head.Length + body.Length,
                });
                for (uint i = 0; game.TryGetBone(0, i, out BoneInfo bone); ++i)
                {
                    Bones[i] = new Bone(bone.Position, bone.Rotation);
                    Expect(i == 0 ? bone.Parent == Constants.NoIndex : bone.Parent < i);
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
                Host.Pose(BodyPose.Create(2, new Vec3(tick / 64.0, 0, 8)), BoneSpace.RootSpace, Bones);
                Host.CloseTick();
                Client.Update(nowNs);
                Shoot();
                Host.TryRelay(1, new ReadOnlySpan<byte>(toHost, 0, toHostSize), nowNs);
                toHostSize = 0;
                Host.Update(nowNs);
                while (Host.TryPoll(out MatchEvent news))
                {
                    if (news.Launch.Weapon != 0) LastLaunch = news.Launch;
                    if (news.Verdict.Weapon != 0 && news.Verdict.Outcome != Outcome.Pending) LastOther = news.Verdict;
                }
                while (Client.TryPoll(out MatchEvent next))
                {
                    if (next.Entity != 0) LastAboutBody = next;
                    Verdict verdict = next.Verdict;
                    if (verdict.Outcome == Outcome.Hit && !verdict.Differs && verdict.Contacts[0].Entity == 2) ++Confirmed;
                }
            }
        }

        void Shoot()
        {
            if (!Client.Info.Ready || !Client.TryGetScene(out Scene scene)) return;
            if (!scene.TryGetBody(2, out Body target)) return;
            Expect(scene.Entities.Length == 2 && target.Capsules.Length == 21);
            Expect(scene.BonesOf(2, BoneSpace.WorldSpace).Length == Bones.Length);
            Expect(scene.Raycast(new RaySegment(Eye, target.Eye - Eye, 50), Filter.Create(1), out SceneHit hit));
            Expect(hit.Entity == 2);
            Client.TryAttack(Attack.Create(1, 0, Eye, target.Eye - Eye), out _);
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

    public static void A_client_draws_a_body_by_its_bones_until_the_host_withholds_it()
    {
        using (var duel = new Duel())
        {
            duel.Bones[2].Position.Y = 1.25;
            duel.Run(64);
            Expect(duel.Client.TryGetScene(out Scene scene) && duel.Client.Info.OverBudget == 0);
            Expect(Math.Abs(scene.BonesOf(2, BoneSpace.RootSpace)[2].Position.Y - 1.25) < 0.01);
            Expect(Math.Abs(scene.BonesOf(2, BoneSpace.WorldSpace)[2].Position.Z - 8) < 0.01);

            Expect(duel.Host.TrySetRelevance(1, 2, Relevance.NeverRelevant));
            duel.Run(32);
            Expect(duel.LastAboutBody.Type == MatchEventType.BodyWithheld && duel.LastAboutBody.Entity == 2);
            Expect(duel.Client.TryGetScene(out scene) && scene.BonesOf(2, BoneSpace.RootSpace).IsEmpty);
            Expect(duel.Host.TrySetRelevance(1, 2, Relevance.ByRules));
            duel.Run(32);
            Expect(duel.LastAboutBody.Type == MatchEventType.BodyShown);
        }
    }

    public static void A_display_name_is_taken_unless_it_is_too_long_or_has_a_control_character()
    {
        using (var duel = new Duel())
        {
            Expect(duel.Host.TrySetPlayerName(1, new string('\u00e9', 32)) && duel.Host.TrySetBodyName(2, ""));
            Expect(Throws<HanteiException>(() => duel.Host.TrySetPlayerName(1, new string('\u00e9', 33))).Message.Contains("64 bytes"));
            Expect(Throws<HanteiException>(() => duel.Host.TrySetBodyName(2, "a\0b")).Message.Contains("control"));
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

    public static void A_token_may_be_base64_text()
    {
        using (var game = new Game(baked))
        using (var client = new Client(game))
        {
            byte[] token = new TokenTerms { Match = 1, Player = 1, Entities = new uint[] { 1 } }.Mint(new string('7', 64), "127.0.0.1:9");
            string text = Convert.ToBase64String(token, Base64FormattingOptions.InsertLineBreaks) + "\n";
            // No datagram leaves: this handler takes them.
            Action<string> open = given => client.Connection.Open(System.Text.Encoding.UTF8.GetBytes(given), 0, send: (to, datagram) => { });
            foreach (string wrong in new[] { text.Substring(4), "AAAA" + text, $"\"{text}\"", "{\"error\": \"no\"}" })
            {
                Expect(Throws<HanteiException>(() => open(wrong)).Status == Status.BadData);
            }
            open(text);
            Expect(client.Connection.Info.State == ConnectionState.Connecting);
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

    public static void Rigs_and_parts_are_described_and_found_by_name()
    {
        using (var game = new Game(bakedWithParts))
        {
            Expect(game.Info.MaxProps == 4 && !game.TryGetRig(4, out _) && !game.TryGetPart(1, 3, out _));
            Expect(game.TryGetRig(2, out RigInfo crate) && crate.Name == "crate" && crate.Prop && crate.Health == 50);
            Expect(crate.ModelRotation.W == 1 && crate.ModelPosition.Y == 0);
            Expect(game.TryGetCapsule(1, 0, out CapsuleInfo head) && head.BoneA == 0 && head.BoneB == 0);
            Expect(game.TryGetCapsule(1, 2, out CapsuleInfo arm) && arm.BoneB == Constants.NoIndex);
            Expect(game.TryFindPart(1, "shield", out uint part) && part == Constants.FirstBox + 1);
            Expect(game.TryGetPart(1, Constants.FirstBox + 1, out PartInfo shield) && shield.Name == "shield");
            Expect(shield.Health == 80 && shield.BodyShare == 0.25 && shield.Removable);
            Expect(!game.TryFindPart(1, "tail", out _) && Library.LastError.Contains("head, helmet, arm"));
            Throws<HanteiException>(() => BodyPose.Create(1, new Vec3()).SwitchPart(Constants.NoIndex, false));
        }
    }

    public static void A_helmet_breaks_and_is_switched_off_and_a_prop_stays_until_it_is_removed()
    {
        long tick = 0;
        Client client = null;
        PacketHandler feed = packet => client.TryFeed(packet, tick * TickNs);
        using (var game = new Game(bakedWithParts))
        using (client = new Client(game))
        using (var host = new Host(game, new HostOptions { Embedded = true, Broadcast = feed }))
        {
            BodyPose knight = BodyPose.Create(2, new Vec3(0, 0, 10)), crate = BodyPose.Create(3, new Vec3(5, 0, 0));
            knight.Rig = 1;
            crate.Rig = 2;
            Expect(game.TryFindPart(1, "helmet", out uint helmet));
            Expect(game.TryFindPart(1, "shield", out uint shield));
            var upright = new Quat(0, 0, 0, 1);
            Bone[] bones = { new Bone(new Vec3(0, 1.5, 0), upright), new Bone(new Vec3(1, 1, 0), upright) };
            Action<Action> runTicks = first =>
            {
                for (int i = 0; i < 16; ++i)
                {
                    host.OpenTick(++tick, tick * TickNs);
                    if (i == 0) first?.Invoke();
                    host.Pose(BodyPose.Create(1, new Vec3()));
                    host.Pose(knight, game.EndsFromBones(knight, BoneSpace.RootSpace, bones, new Ends[4]));
                    host.CloseTick();
                    host.Update(tick * TickNs);
                }
            };
            Func<Verdict> shootHead = () =>
            {
                runTicks(null);
                Attack attack = Attack.Create(1, 0, new Vec3(0, 1.6, 0), new Vec3(0, 0, 1));
                Expect(host.TryAttack(attack, Relay.Create(), tick * TickNs, out _));
                Expect(host.TryPoll(out MatchEvent next) && next.Type == MatchEventType.Launch && host.TryPoll(out next));
                return next.Verdict;
            };

            runTicks(() => host.Pose(crate));
            Verdict verdict = shootHead();
            Expect(verdict.Outcome == Outcome.Blocked && verdict.Reason == Reason.Armour);
            AttackContact contact = verdict.Contacts[0];
            Expect(contact.Part == helmet && contact.PartHealth == 10 && !contact.Broke && !contact.Hit);
            Expect(shootHead().Contacts[0].Broke);
            knight.SwitchPart(helmet, false);
            knight.SwitchPart(shield, false);
            Expect(knight.IsPartOff(shield) && shootHead().Contacts[0].Dealt == 40);
            Expect(host.TryGetHealth(2, out double health) && health == 160 && !host.TryGetHealth(2, out _, 0));
            Expect(host.TrySetPartHealth(2, helmet, 5) && host.TryGetHealth(2, out health, helmet) && health == 5);
            Expect(client.TryGetHealth(2, out health, shield) && health == 80);

            Expect(host.TryGetScene(out Scene scene) & scene.TryGetBody(2, out Body body));
            Expect(body.IsPartOff(helmet) && body.IsPartOff(shield) && !body.IsPartOff(0));
            Expect(!body.IsPartOff(Constants.NoIndex) && IsNear(body.Boxes[1].Centre, 1, 1, 10.2));
            var ray = new RaySegment(new Vec3(0, 1.1, 0), new Vec3(1, 0, 0), 9);
            Expect(scene.Raycast(ray, Filter.Create(), out SceneHit hit));
            Expect(game.TryFindPart(2, "lid", out uint lid) && hit.Part == lid);
            runTicks(() => Expect(host.TryRemove(3) && !host.TryRemove(2)));
            Expect(host.TryGetScene(out scene) && !scene.Raycast(ray, Filter.Create(), out _));
        }
    }

    public static void Weapons_are_described()
    {
        using (var game = new Game(baked))
        {
            Expect(game.TryGetWeapon(Frag, out WeaponInfo frag) && !game.TryGetWeapon(99, out _));
            Expect(frag.Name == "frag" && frag.Kind == WeaponKind.Projectile && frag.Slot == Frag);
            Expect(frag.Targets == Targets.Enemies && frag.Values.ChargeMs == 2000 && frag.ExplosionRadiusM == 4);
            Expect(frag.Bounds.SpeedMps.Low == 5 && frag.Bounds.AddedSpeedMps.High == 10 && !frag.CanEnd);
            Expect(game.TryGetWeapon(Sword, out WeaponInfo sword) && sword.CanSteer && sword.CanEnd);
            Expect(Library.NameOf(Reason.NoAmmo) == "no_ammo");
        }
    }

    public static void A_bow_is_drawn_and_its_arrow_follows_its_path_with_no_allocation()
    {
        using (var duel = new Duel())
        {
            // The runtime allocates as it compiles a method for its first call.
            DrawAndLoose(duel);
            long before = GC.GetAllocatedBytesForCurrentThread();
            DrawAndLoose(duel);
            Expect(GC.GetAllocatedBytesForCurrentThread() == before);
            Expect(duel.Client.TryGetScene(out Scene scene));
            Throws<HanteiException>(() => scene.PathOf(Attack.Create(1, 0, Eye, Eye)));
        }
    }

    static void DrawAndLoose(Duel duel)
    {
        duel.Run(128);
        Attack arrow = Attack.Create(1, Bow, Eye, new Vec3(0, 0, -1));
        arrow.Tag = ulong.MaxValue;
        Expect(duel.Client.TryCharge(1, Bow));
        duel.Run(32);
        Expect(duel.Client.TryGetReadiness(1, Bow, out ReadinessInfo readiness));
        Expect(Math.Abs(readiness.ChargeMs - 500) < 2 && readiness.CooldownMs == 0);
        arrow.Values.ChargeMs = readiness.ChargeMs;
        Expect(duel.Client.TryGetScene(out Scene scene));
        PathPoint ahead = scene.PathOf(arrow)[8];
        Expect(duel.Client.TryAttack(arrow, out Verdict prediction) && prediction.Tag == ulong.MaxValue);
        duel.Run(8);

        Launch launch = duel.LastLaunch;
        Expect(launch.Number == prediction.Number && launch.Tag == ulong.MaxValue && IsNear(launch.Origin, 5, 1.68, 4));
        Expect(Math.Abs(launch.Values.ChargeMs - 500) < 2 && launch.Values.SpeedMps == 70);
        LiveAttack live = duel.Client.LiveAttacks[0];
        Expect(live.Weapon == Bow && Math.Abs(live.Velocity.Z + 45.5) < 0.1);
        Expect(Math.Abs(ahead.Position.Z - (4 - 45.5 * ahead.TimeMs / 1000)) < 0.02);
        Expect(Math.Abs(live.Position.Z - (4 - 45.5 / 8)) < 0.05);
        Expect(duel.Host.LiveAttacks.Length == 1 && duel.Host.LiveAttacks[0].Tag == ulong.MaxValue);
    }

    public static void The_host_sets_bounds_and_ammunition_and_resets_cooldowns()
    {
        using (var duel = new Duel())
        {
            Func<double, Reason> lob = speed =>
            {
                Attack frag = Attack.Create(1, Frag, Eye, new Vec3(0, 1, 0));
                frag.Values.SpeedMps = speed;
                duel.Run(16);
                Expect(duel.Client.TryResetCooldown(1));
                Expect(duel.Host.TryResetCooldown(1, Frag) && duel.Client.TryAttack(frag, out _));
                duel.Run(8);
                Expect(duel.Host.TryEnd(EndDef.Create(), duel.NowNs));
                duel.Run(4);
                return duel.LastOther.Reason;
            };
            duel.Run(64);
            WeaponBounds bounds = WeaponBounds.Create();
            bounds.SpeedMps = new Interval(5, 8);
            Expect(duel.Host.TrySetBounds(1, Frag, bounds) && !duel.Host.TrySetBounds(99, Frag, bounds));
            Expect(duel.Host.TrySetAmmo(1, Frag, 1));
            Expect(lob(9) == Reason.OutOfBounds && lob(8) == Reason.Cancelled && lob(8) == Reason.NoAmmo);
            Expect(duel.Host.TryAddAmmo(1, Frag, 1) && duel.Host.TryClearBounds(1, Frag));
            Expect(lob(9) == Reason.Cancelled && duel.LastOther.Values.SpeedMps == 9);
        }
    }

    public static void A_player_cancels_its_swing_and_the_host_attacks_in_its_name()
    {
        using (var duel = new Duel())
        {
            duel.Run(64);
            Expect(duel.Client.TryAttack(Attack.Create(1, Sword, Eye, new Vec3(1, 0, 0)), out Verdict swing));
            duel.Run(4);
            Expect(duel.Client.TryEnd(EndDef.Create(EndKind.Cancel, swing.Number)));
            duel.Run(8);
            Expect(duel.LastOther.Number == swing.Number && duel.LastOther.Reason == Reason.Cancelled);

            Relay relay = Relay.Create();
            relay.Credit = 1;
            Expect(duel.Host.TryAttack(Attack.Create(2, Bow, Eye, Eye), relay, duel.NowNs, out ulong number));
            duel.Run(1);
            Expect((number & Constants.Credited) != 0 && duel.LastLaunch.Number == number && duel.LastLaunch.Player == 1);
        }
    }

    public static void The_host_times_the_charge_of_a_relayed_player()
    {
        using (var duel = new Duel())
        {
            duel.Host.AddPlayer(2, new uint[] { 2 });
            duel.Run(32);
            Expect(duel.Host.TryCharge(2, Bow, Relay.Create(2), duel.NowNs));
            duel.Run(32);
            Attack arrow = Attack.Create(2, Bow, new Vec3(1, 1.68, 8), new Vec3(0, 1, 0));
            Expect(duel.Host.TryAttack(arrow, Relay.Create(2), duel.NowNs, out _));
            duel.Run(1);
            Expect(duel.LastLaunch.Player == 2 && Math.Abs(duel.LastLaunch.Values.ChargeMs - 500) < 2);
        }
    }

    public static void A_game_is_opened_by_its_path()
    {
        using (Game opened = Game.Open(arenaPath), loaded = new Game(baked))
        {
            Expect(opened.Info.Hash == loaded.Info.Hash);
            Expect(opened.TryGetWeapon(opened.Find(GameList.Weapons, "greatsword"), out WeaponInfo sword) && sword.HitStopMs == 50);
        }
        Expect(Throws<HanteiException>(() => Game.Open(arenaPath + ".absent")).Message.Contains(".absent"));
    }

    public static void A_relayed_match_is_played_on_the_default_clock()
    {
        var toHost = new Queue<byte[]>();
        Client client = null;
        var options = new HostOptions { Embedded = true, SendToPlayer = (player, packet) => Expect(client.TryFeed(packet)) };
        using (var game = new Game(baked))
        using (client = new Client(game, packet => toHost.Enqueue(packet.ToArray())))
        using (var host = new Host(game, options))
        {
            host.AddPlayer(1, new uint[] { 1 });
            host.AddPlayer(2, new uint[] { 2 });
            long tick = 0;
            Verdict last = default(Verdict);
            Action<Func<bool>> runUntil = isDone =>
            {
                for (long end = tick + 640; !isDone(); Expect(tick < end))
                {
                    System.Threading.Thread.Sleep(15);
                    host.OpenTick(++tick);
                    host.Pose(BodyPose.Create(1, new Vec3(5, 0, 4)));
                    host.Pose(BodyPose.Create(2, new Vec3(5, 0, 8)));
                    host.CloseTick();
                    client.Update();
                    while (toHost.Count > 0) Expect(host.TryRelay(1, toHost.Dequeue()));
                    host.Update();
                    while (host.TryPoll(out MatchEvent next))
                    {
                        if (next.Type == MatchEventType.Verdict) last = next.Verdict;
                    }
                }
            };
            runUntil(() => client.Info.Ready);
            Expect(host.TryCommit(Relay.Create(2)) && host.TryCharge(2, Bow, Relay.Create(2)));
            Expect(host.TryAttack(Attack.Create(1, Frag, Eye, new Vec3(0, 1, 0)), Relay.Create(), out ulong number));
            Expect(host.TryEnd(EndDef.Create()));
            runUntil(() => last.Number == number && last.Reason == Reason.Cancelled);
        }
    }

    static bool IsNear(Vec3 v, double x, double y, double z) =>
        Math.Abs(v.X - x) + Math.Abs(v.Y - y) + Math.Abs(v.Z - z) < 1e-3;

    static int Main(string[] args)
    {
        arenaPath = args[0];
        baked = File.ReadAllBytes(arenaPath);
        bakedWithParts = File.ReadAllBytes(args[1]);
        return RunAll(typeof(BindingTests));
    }
}
