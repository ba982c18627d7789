// For programs that are built with ThreadSanitizer: a site fails its test if one of them reports anything.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Sidecar } from "../support/agones.js";
import { Site, assertSound, until } from "../support/site.js";

test("two shards under load race with no scrape, reload, recording, Agones call or drain", async (t) => {
  const [site, sidecar] = [new Site(t), await Sidecar.open(t)];
  const server = await site.server(["--threads", 2, "--record-dir", site.path("tapes"), "--agones"], sidecar.env);
  sidecar.ports = [0, 1].map((i) => ({ name: `hantei-${i}`, port: Number(server.shards[i].split(":")[1]) }));
  await until("the address from Agones", async () => (await server.call("GET", "/readyz")).status === 200);
  let report;
  const flags = { matches: 4, threads: 2, seconds: 30, "match-seconds": 8, rejoin: 5, weapon: "all" };
  const played = site.play(server.shards, flags).then((got) => (report = got));
  let rounds = 0;
  for (; !report; rounds++, await sleep(50)) {
    await Promise.all([
      ...["/metrics", "/metrics", "/readyz", "/v1/matches", "/v1/recordings"].map((path) => server.get(path)),
      server.call("POST", "/v1/reload"),
      server.call("POST", "/v1/tokens", { match: rounds }),
    ]);
  }
  assertSound(await played);
  server.signal("SIGTERM");
  assert.equal(await server.exit, 0, server.log);
  t.diagnostic(`${report.attacks} attacks and ${2 * rounds} scrapes`);
});
