import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { ROOT, Site, assertSound, until } from "./support/site.js";

/** Recordings of 100 kB in the folder, of which match 1 is the oldest. */
function addOldRecordings(site, folder, count) {
  for (let match = 1; match <= count; ++match) {
    const path = site.write(`${folder}/match-${match}-20200101T120000Z.hrec`, "HREC\r\n\x1a\n".padEnd(100_000));
    const time = Date.now() / 1000 - 3600 + match;
    utimesSync(path, time, time);
  }
}

/** The matches whose recordings the log says were deleted for this cause, once it agrees with the metric. */
async function deletions(server, reason, cause) {
  const logged = () => [...server.log.matchAll(new RegExp(`deleted match-(\\d+)-.*${cause}`, "g"))];
  const counted = () => server.metric(`hantei_recordings_deleted_total{reason="${reason}"`);
  await until("the log to agree with the metric", async () => (await counted()) === logged().length);
  return logged().map((found) => Number(found[1]));
}

/** The built-in game with a mesh of scattered triangles high above its arena. */
function bakeLargeLevel(site, triangles) {
  let state = 1;
  const random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  const lines = [];
  for (let i = 0; i < triangles; ++i) {
    const centre = [400 * random(), 100 + 100 * random(), 400 * random()];
    for (let corner = 0; corner < 3; ++corner) lines.push(`v ${centre.map((at) => (at + random()).toFixed(4)).join(" ")}`);
    lines.push("f -3 -2 -1");
  }
  site.write("sky.obj", lines.join("\n"));
  const toml = `${readFileSync(join(ROOT, "games/arena/game.toml"), "utf8")}\n[[level.meshes]]\nfile = "sky.obj"\n`;
  const { status, stderr } = site.run("hantei", ["bake", site.write("large.toml", toml)]);
  assert.equal(status, 0, stderr);
  return site.path("large.hgame");
}

describe("recordings", { concurrency: 2 }, () => {
  test("a large game is stored once, and a download or the simulator's file opens alone", async (t) => {
    const site = new Site(t);
    const game = bakeLargeLevel(site, 40_000);
    const server = await site.server(["--game", game, "--record-dir", site.path("tapes")]);
    assertSound(await site.play([server.address], { matches: 3, seconds: 2, game }));
    const [{ name, match }] = (await server.get("/v1/recordings")).recordings;
    await server.call("DELETE", `/v1/matches/${match}`);
    await until("the end mark", () => !site.replay(site.path(`tapes/${name}`)).cut_short);
    assert.equal(readdirSync(site.path("tapes")).filter((each) => each.endsWith(".hpart")).length, 1);

    const download = await server.get(`/v1/recordings/${name}`);
    const { recordings } = await server.get("/v1/recordings");
    assert.equal(recordings.find((each) => each.name === name).bytes, download.length);
    assertSound(await site.play([], { seconds: 2, game, record: site.path("sim.hrec") }));
    for (const file of [site.write("got.hrec", download), site.path("sim.hrec")]) {
      const { verdicts, identical, cut_short } = site.replay(file);
      assert.ok(verdicts > 0 && identical && !cut_short, file);
    }
  });

  test("each deletion is logged and counted, and the server says how long recordings last", async (t) => {
    const site = new Site(t);
    addOldRecordings(site, "tapes", 200);
    const server = await site.server(["--record-dir", site.path("tapes"), "--record-max-mb", 20]);
    const started = performance.now();
    site.play([server.address], { players: 8, seconds: 60 });
    await until("the estimate", () => /recordings last about \d+ \w+, not the 168 hours/.test(server.log));
    const rate = (await server.metric("hantei_recorded_bytes_total")) / ((performance.now() - started) / 1000);
    const ratio = (await server.metric("hantei_recording_retention_seconds")) / ((0.9 * (20 << 20)) / rate);
    assert.ok(ratio > 0.6 && ratio < 1.6, String(ratio));

    const deleted = await deletions(server, "max_mb", "--record-max-mb");
    assert.ok(deleted.length >= 12);
    assert.deepEqual(deleted, deleted.map((_, i) => i + 1));
    assert.equal(readdirSync(site.path("tapes")).length, 201 - deleted.length);
  });

  for (const options of ["size=1600k", "size=64m,nr_inodes=15"]) {
    test(`a disk of ${options} loses its oldest recordings, and not the new ones`, async (t) => {
      if (spawnSync("unshare", ["-Urm", "true"]).status !== 0) return t.skip("this system allows no user namespace");
      const site = new Site(t);
      addOldRecordings(site, "old", 14);
      mkdirSync(site.path("tapes"));
      // The mount is private to the server's process, and goes with it.
      const mount = `mount -t tmpfs -o ${options} none tapes && cp -p old/* tapes && exec "$0" "$@"`;
      const prelude = `exec unshare -Urm sh -c '${mount}' "$0" "$@"`;
      const server = await site.server(["--record-dir", site.path("tapes")], {}, prelude);
      const report = await site.play([server.address], { players: 12, seconds: 5 });
      assertSound(report);

      const deleted = await deletions(server, "disk_full", "the disk is nearly full");
      assert.ok(deleted.length > 0);
      assert.deepEqual(deleted, deleted.map((_, i) => i + 1));
      assert.equal(await server.metric("hantei_recording_chunks_lost_total"), 0);
      await until("the whole recording", async () => {
        const { name } = (await server.get("/v1/recordings")).recordings.at(-1);
        const replayed = site.replay(site.write("got.hrec", await server.get(`/v1/recordings/${name}`)));
        return replayed.identical && replayed.verdicts === report.attacks;
      });
    });
  }
});
