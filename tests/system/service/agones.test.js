import assert from "node:assert/strict";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Sidecar } from "./support/agones.js";
import { Fleet } from "./support/fleet.js";
import { Site, assertSound, until } from "./support/site.js";

/** `gameServer` overrides members of the sidecar. */
async function launch(t, args = [], gameServer = {}) {
  const [site, sidecar] = [new Site(t), Object.assign(await Sidecar.open(t), gameServer)];
  const server = await site.server(["--agones", ...args], sidecar.env);
  sidecar.route(server);
  const reaches = (state, count) =>
    until(`${state} with ${count} rooms`, () => sidecar.state === state && sidecar.rooms.count === count, 60);
  return { site, sidecar, server, reaches };
}

/** Forwards a port on loopback to a server, as a node's host port does, and gives its number. */
async function forward(t, to) {
  const [host, port] = to.split(":");
  const open = (onMessage) => createSocket("udp4", onMessage).bind(0, "127.0.0.1").unref();
  const flows = new Map();
  const front = open((datagram, from) => {
    if (!flows.has(from.port)) flows.set(from.port, open((reply) => front.send(reply, from.port, from.address)));
    flows.get(from.port).send(datagram, Number(port), host);
  });
  await once(front, "listening");
  t.after(() => [front, ...flows.values()].forEach((socket) => socket.close()));
  return front.address().port;
}

/** Plays a short match on a server that has no other, and ends it. */
async function playOut(site, server) {
  assertSound(await site.play([server.address], { seconds: 2 }));
  const [{ match }] = await server.playing();
  await server.call("DELETE", `/v1/matches/${match}`);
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
    const { sidecar, server, reaches } = await launch(t, ["--threads", 2, "--max-matches", 3], { mischief: () => "hang up" });
    assert.equal((await server.call("GET", "/readyz")).status, 503);
    sidecar.ports = [
      { name: "hantei-1", port: 7001 },
      { name: "hantei-0", port: 7500 },
    ];
    sidecar.mischief = () => undefined;
    await reaches("Ready", 0);
    await server.get("/readyz");
    await until("the capacity", () => sidecar.rooms.capacity === 6);
    assert.equal((await server.call("POST", "/v1/tokens", { match: 2 })).body.server, "127.0.0.1:7500");
    assert.equal((await server.call("POST", "/v1/tokens", { match: 3 })).body.server, "127.0.0.1:7001");
  });

  // The server is on 127.0.0.1, and nothing is sent to the other addresses.
  for (const [kind, named, node] of [
    ["a public name that resolves to its private address", "203.0.113.7", { ExternalDNS: "localhost", ExternalIP: "203.0.113.7" }],
    ["an IPv6 address that the server does not listen on", "203.0.113.7", { ExternalIP: "2001:db8::7 203.0.113.7" }],
    ["a public name alone", "127.0.0.1", { ExternalDNS: "localhost" }],
    ["no public address", "10.0.0.7", { InternalDNS: "localhost" }],
  ]) {
    test(`on a node with ${kind}, tokens name ${named}`, async (t) => {
      const addresses = Object.entries({ InternalIP: "10.0.0.7", ...node }).flatMap(([type, list]) =>
        list.split(" ").map((address) => ({ type, address })),
      );
      const { server, reaches } = await launch(t, [], { addresses });
      await reaches("Ready", 0);
      assert.equal((await server.call("POST", "/v1/tokens", { match: 2 })).body.server.split(":")[0], named);
    });
  }

  test("a backend's token may name the node's private address", async (t) => {
    const addresses = [
      { type: "InternalIP", address: "127.0.0.1" },
      { type: "ExternalIP", address: "203.0.113.7" },
    ];
    const { site, sidecar, server, reaches } = await launch(t, [], { addresses, route() {} });
    // The node's port is not the one that the server has bound.
    sidecar.ports = [{ name: "hantei-0", port: await forward(t, server.address) }];
    await reaches("Ready", 0);
    assertSound(await site.play([`127.0.0.1:${sidecar.ports[0].port}`], { players: 2, seconds: 2 }));
  });

  const faults = ["fail", "slow", "lose the answer", "garble", "hang up"];
  // Every ninth call goes wrong, and so do the first two changes of the counter.
  const unreliable = (calls = 0, changes = ["fail", "lose the answer"]) => (call) =>
    (call.startsWith("PATCH") && changes.shift()) || (++calls % 9 === 0 ? faults[(calls / 9) % faults.length] : "");
  for (const [kind, mischief] of [["good", () => undefined], ["failing and slow", unreliable()]]) {
    test(`rooms follow the matches, and an empty server is Ready again, with a ${kind} sidecar`, async (t) => {
      const { site, sidecar, server, reaches } = await launch(t, [], { mischief });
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

      await playOut(site, server);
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
    await until("Shutdown", () => sidecar.state === "Shutdown");
  });

  test("it can shut down when empty", async (t) => {
    const { site, sidecar, server, reaches } = await launch(t, ["--agones-when-empty", "shutdown"]);
    await reaches("Ready", 0);
    sidecar.allocate();
    await playOut(site, server);
    assert.equal(await server.exit, 0);
    await until("Shutdown", () => sidecar.state === "Shutdown");
  });

  test("a retiring server shows the autoscaler no free room, and shuts down after its match", async (t) => {
    const { site, sidecar, server, reaches } = await launch(t);
    await reaches("Ready", 0);
    sidecar.allocate();
    sidecar.labels["hantei-retiring"] = "true";
    await until("no free room", () => sidecar.rooms.capacity === 1);
    await reaches("Allocated", 1);
    await playOut(site, server);
    assert.equal(await server.exit, 0);
  });

  test("an allocation would succeed at every moment of an upgrade and a scale-down, and no match suffers", async (t) => {
    const site = new Site(t);
    const fleet = new Fleet(t, site);
    const states = () => fleet.pods().map(({ version, sidecar }) => `${version}:${sidecar.state}`).join(" ");
    await until("the fleet", () => fleet.sync().then(() => states() === "1:Ready 1:Ready"), 60);
    const run = (what, isDone) =>
      until(what, async () => {
        await fleet.sync();
        assert.ok(fleet.select(), `no allocation is possible in ${states()}`);
        return isDone();
      }, 90);
    const allocate = () => {
      const pod = fleet.select();
      pod.sidecar.allocate();
      return pod;
    };
    const play = async (pod) => {
      let isOver = false;
      const played = pod.started.then((server) => playOut(site, server)).finally(() => (isOver = true));
      await Promise.all([played, run("a match", () => isOver)]);
    };

    // One old server is full, so that neither it nor its free rooms can hide a gap.
    const full = [allocate(), allocate(), allocate(), allocate()];
    assert.equal(new Set(full).size, 1);
    await run("two spares", () => states() === "1:Allocated 1:Ready 1:Ready");
    fleet.version = 2;
    await run("the rollout", () => states() === "1:Allocated 2:Ready 2:Ready" && full[0].sidecar.labels["hantei-retiring"]);

    // The old server's matches were allocated before the upgrade, and free its rooms as they end.
    const old = await full[0].started;
    const [report] = await Promise.all([site.play([old.address], { matches: 4, players: 2, seconds: 2 }), play(allocate())]);
    assertSound(report);
    const { matches } = await old.get("/v1/matches");
    for (const { match } of matches.slice(1)) await old.call("DELETE", `/v1/matches/${match}`);
    await run("rooms to be freed", () => full[0].sidecar.rooms.count === 1);
    assert.equal(fleet.select().version, 2);
    await old.call("DELETE", `/v1/matches/${matches[0].match}`);

    await run("the scale-down", () => states() === "2:Ready 2:Ready");
    for (const pod of fleet.made) {
      if (!fleet.pods().includes(pod)) assert.equal(await (await pod.started).exit, 0);
      assert.deepEqual(pod.sidecar.mistakes, []);
    }
  });
});
