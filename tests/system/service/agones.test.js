import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Sidecar } from "./support/agones.js";
import { Site, assertSound, until } from "./support/site.js";

async function launch(t, args = [], mischief = undefined) {
  const [site, sidecar] = [new Site(t), await Sidecar.open(t)];
  if (mischief) sidecar.mischief = mischief;
  const server = await site.server(["--agones", ...args], sidecar.env);
  sidecar.ports = server.shards.map((shard, i) => ({ name: `hantei-${i}`, port: Number(shard.split(":")[1]) }));
  const reaches = (state, count) =>
    until(`${state} with ${count} rooms`, () => sidecar.state === state && sidecar.rooms.count === count, 60);
  return { site, sidecar, server, reaches };
}

describe("with Agones", { concurrency: true }, () => {
  test("nothing is said to the sidecar without --agones", async (t) => {
    const sidecar = await Sidecar.open(t);
    const server = await new Site(t).server([], sidecar.env);
    await sleep(1000);
    server.signal("SIGTERM");
    assert.equal(await server.exit, 0);
    assert.deepEqual(sidecar.calls, []);
  });

  test("a server waits for its sidecar, and its tokens then name the public address", async (t) => {
    const { sidecar, server, reaches } = await launch(t, ["--threads", 2, "--max-matches", 3], () => "hang up");
    assert.equal((await server.call("GET", "/readyz")).status, 503);
    sidecar.ports = [
      { name: "hantei-1", port: 7001 },
      { name: "hantei-0", port: 7500 },
    ];
    sidecar.mischief = () => undefined;
    await reaches("Ready", 0);
    await server.get("/readyz");
    assert.equal(sidecar.rooms.capacity, 6);
    assert.equal((await server.call("POST", "/v1/tokens", { match: 2 })).body.server, "127.0.0.1:7500");
    assert.equal((await server.call("POST", "/v1/tokens", { match: 3 })).body.server, "127.0.0.1:7001");
  });

  const faults = ["fail", "slow", "lose the answer", "garble", "hang up"];
  // Every ninth call goes wrong, and so do the first two changes of the counter.
  const unreliable = (calls = 0, changes = ["fail", "lose the answer"]) => (call) =>
    (call.startsWith("PATCH") && changes.shift()) || (++calls % 9 === 0 ? faults[(calls / 9) % faults.length] : "");
  for (const [kind, mischief] of [["good"], ["failing and slow", unreliable()]]) {
    test(`rooms follow the matches, and an empty server is Ready again, with a ${kind} sidecar`, async (t) => {
      const { site, sidecar, server, reaches } = await launch(t, [], mischief);
      await reaches("Ready", 0);
      sidecar.allocate();
      const played = site.play([server.address], { matches: 2, seconds: 60 });
      const [first, second] = await server.playing(2);
      await reaches("Allocated", 2);
      // A room that is allocated meanwhile must outlast those that end.
      sidecar.allocate();
      site.stop("hantei-sim");
      await played;
      for (const { match } of [first, second]) await server.call("DELETE", `/v1/matches/${match}`);
      await reaches("Allocated", 1);
      await sleep(1500);
      assert.equal(sidecar.rooms.count, 1);

      assertSound(await site.play([server.address], { seconds: 2 }));
      const [{ match }] = await server.playing();
      await server.call("DELETE", `/v1/matches/${match}`);
      await reaches("Ready", 0);
      assert.ok(sidecar.calls.filter((call) => call === "POST /health").length > 5);
      assert.deepEqual(sidecar.mistakes, []);
    });
  }

  test("a draining server withdraws its capacity, finishes its match and shuts down", async (t) => {
    const { site, sidecar, server, reaches } = await launch(t);
    await reaches("Ready", 0);
    const played = site.play([server.address], { seconds: 5 });
    await server.playing();
    await reaches("Allocated", 1);
    server.signal("SIGTERM");
    await until("no capacity", () => sidecar.rooms.capacity === 0);
    assert.equal(sidecar.state, "Allocated");
    assertSound(await played);
    assert.equal(await server.exit, 0);
    assert.equal(sidecar.state, "Shutdown");
  });

  test("it can shut down when empty", async (t) => {
    const { site, sidecar, server, reaches } = await launch(t, ["--agones-when-empty", "shutdown"]);
    await reaches("Ready", 0);
    sidecar.allocate();
    assertSound(await site.play([server.address], { seconds: 2 }));
    const [{ match }] = await server.playing();
    await server.call("DELETE", `/v1/matches/${match}`);
    assert.equal(await server.exit, 0);
    assert.equal(sidecar.state, "Shutdown");
  });
});
