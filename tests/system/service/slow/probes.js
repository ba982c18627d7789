import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { hold, stallDownloads } from "../support/crowd.js";
import { Site } from "../support/site.js";

// The second is beyond the limit of connections. A second is what Kubernetes gives a probe by default.
for (const [idle, limitMs] of [[200, 100], [2000, 1000]]) {
  test(`/livez answers within ${limitMs} ms beside ${idle} idle connections and 16 slow downloads`, async (t) => {
    const site = new Site(t);
    const server = await site.server(["--record-dir", site.path("tapes")]);
    await server.get("/livez");
    const downloads = await stallDownloads(t, site, server, 16);
    const trickle = setInterval(() => downloads.forEach((socket) => socket.read(16_384)), 100);
    t.after(() => clearInterval(trickle));
    const times = [];
    for (let round = 0; round < 5; ++round) {
      const sockets = await hold(t, server, idle);
      for (let probe = 0; probe < 40; ++probe, await sleep(10)) {
        const start = performance.now();
        await server.get("/livez");
        times.push(performance.now() - start);
      }
      for (const socket of sockets) socket.destroy();
    }
    times.sort((a, b) => a - b);
    t.diagnostic(`of ${times.length} probes: median ${times[100].toFixed(1)} ms, worst ${times.at(-1).toFixed(1)} ms`);
    assert.ok(downloads.every(({ status, readableEnded }) => status === 200 && !readableEnded));
    assert.ok(times.at(-1) < limitMs);
  });
}
