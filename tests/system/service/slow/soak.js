import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Site, assertSound } from "../support/site.js";

const SECONDS = 600;

test("memory and descriptors stay flat for ten minutes of matches and players coming and going", async (t) => {
  const site = new Site(t);
  const server = await site.server(["--threads", 2, "--record-dir", site.path("tapes"), "--record-max-mb", 50]);
  const flags = { matches: 8, players: 6, seconds: SECONDS, "match-seconds": 20, rejoin: 10, rtt: 40, weapon: "all" };
  const played = site.play(server.shards, flags);
  const samples = [];
  for (const end = Date.now() + SECONDS * 1000; Date.now() < end; await sleep(2000)) {
    const mb = (await server.metric("process_resident_memory_bytes")) / 2 ** 20;
    samples.push({ mb, descriptors: await server.metric("process_open_fds") });
  }
  const report = await played;
  assertSound(report);

  // In the first fifth, ended matches pile up to the number that wait for reconnects.
  const peak = (fifth, key) =>
    Math.max(...samples.slice((fifth * samples.length) / 5, ((fifth + 1) * samples.length) / 5).map((s) => s[key]));
  const matches = report.servers.reduce((sum, { matches_begun }) => sum + matches_begun, 0);
  t.diagnostic(`${matches} matches, ${report.rejoins} rejoins, ${report.attacks} attacks`);
  for (const key of ["mb", "descriptors"]) {
    t.diagnostic(`${key}, at most in each fifth: ${[0, 1, 2, 3, 4].map((fifth) => peak(fifth, key).toFixed(1))}`);
  }
  assert.ok(matches >= 200);
  assert.ok(peak(4, "mb") <= 1.05 * peak(1, "mb"));
  assert.ok(peak(4, "descriptors") <= peak(1, "descriptors") + 2);
});
