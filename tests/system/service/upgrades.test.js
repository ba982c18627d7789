import assert from "node:assert/strict";
import { copyFileSync, readdirSync } from "node:fs";
import { describe, test } from "node:test";
import { Site, assertSound, until } from "./support/site.js";

describe("under load", { concurrency: 2 }, () => {
  test("a change of damage and a rolling replacement of two servers kick nobody", async (t) => {
    const site = new Site(t);
    const [before, after] = [site.bake("before.hgame", 25), site.bake("after.hgame", 40)];
    const served = site.write("games/arena.hgame", "");
    copyFileSync(before, served);
    const start = () => site.server(["--game", site.path("games")]);
    const old = await Promise.all([start(), start()]);
    const addresses = old.map(({ address }) => address);
    const loads = [site.play(addresses, { matches: 2, seconds: 10, game: before, rejoin: 4 })];
    await Promise.all(old.map((server) => server.playing()));

    copyFileSync(after, served);
    assert.equal((await old[0].call("POST", "/v1/reload")).status, 200);
    old[1].signal("SIGHUP");
    await until("the reload", async () => (await old[1].get("/v1/games")).games.length === 2);
    loads.push(site.play(addresses, { matches: 2, seconds: 5, game: after }));
    for (const server of old) {
      const [first, second] = await server.playing(2);
      assert.notEqual(first.game, second.game);
    }

    // The matchmaker still tries the old server first.
    for (const server of old) {
      const successor = await start();
      server.signal("SIGTERM");
      await until("the drain", async () => (await server.call("GET", "/readyz")).status === 503);
      loads.push(site.play([server.address, successor.address], { seconds: 2, game: after }));
    }
    const reports = await Promise.all(loads);
    reports.forEach(assertSound);
    for (const { servers } of reports.slice(2)) {
      assert.deepEqual([servers[0].matches_begun, servers[1].matches_begun], [0, 1]);
    }
    assert.deepEqual(await Promise.all(old.map(({ exit }) => exit)), [0, 0]);
    t.diagnostic(`${reports.reduce((sum, { attacks }) => sum + attacks, 0)} attacks`);
  });

  test("when one of three servers is killed, the others lose nothing and take its matches", async (t) => {
    const site = new Site(t);
    const servers = await Promise.all([site.server(), site.server(), site.server()]);
    const played = site.play(
      servers.map(({ address }) => address),
      { matches: 6, threads: 2, seconds: 8 },
    );
    const doomed = await servers[0].playing(2);
    servers[0].signal("SIGKILL");
    const resumed = (await servers[1].playing(4)).map(({ match }) => match);
    assert.ok(doomed.every(({ match }) => resumed.includes(match)));

    const report = await played;
    const [killed, heir, other] = report.servers;
    assert.deepEqual([killed.matches_lost, heir.matches_resumed], [2, 2]);
    assert.deepEqual([heir.lost, heir.matches_lost, other.lost, other.matches_lost, report.duplicated], [0, 0, 0, 0, 0]);
    t.diagnostic(JSON.stringify(report.servers));
  });

  test("a drain's deadline tells the clients, and leaves whole recordings", async (t) => {
    const site = new Site(t);
    const server = await site.server(["--drain-deadline", 1, "--record-dir", site.path("tapes")]);
    const played = site.play([server.address], { seconds: 4 });
    await server.playing();
    server.signal("SIGTERM");
    await until("the refusal", async () => (await server.call("POST", "/v1/tokens", { match: 2 })).status === 503);
    assert.equal(await server.exit, 0);
    assert.equal((await played).endings.server_stopping, 4);
    const [tape] = readdirSync(site.path("tapes"));
    const replayed = site.replay(site.path(`tapes/${tape}`));
    assert.ok(replayed.verdicts > 0 && replayed.identical && !replayed.cut_short);
  });

  test("a reload that fails changes nothing, and one that works changes the key", async (t) => {
    const site = new Site(t);
    const game = site.bake("games/a.hgame", 30);
    const server = await site.server(["--game", site.path("games")]);
    const games = await server.get("/v1/games");
    const oldKey = site.path("old.key");
    copyFileSync(site.key, oldKey);
    site.write("key", site.run("hantei", ["key"]).stdout);
    site.bake("games/b.hgame", 40);
    site.write("games/c.hgame", "half a file");
    assert.match((await server.call("POST", "/v1/reload")).body.error, /c\.hgame/);
    assert.deepEqual(await server.get("/v1/games"), games);
    assert.equal(await server.metric("hantei_reload_failures_total"), 1);
    assertSound(await site.play([server.address], { seconds: 1, game, "key-file": oldKey }));

    copyFileSync(game, site.path("games/c.hgame"));
    assert.equal((await server.call("POST", "/v1/reload")).body.games.length, 2);
    assertSound(await site.play([server.address], { seconds: 1, game }));
  });

  test("a full server refuses new players by name, and keeps serving the old", async (t) => {
    const site = new Site(t);
    const limited = async (limit) => {
      const server = await site.server(limit);
      const played = site.play([server.address], { seconds: 13 });
      await server.playing();
      const late = await site.play([server.address], { seconds: 1 });
      assert.match(late.complaint, /server_full/);
      assertSound(await played);
    };
    await Promise.all([limited(["--max-matches", 1]), limited(["--max-sessions", 4])]);
  });
});
