// The server goes on answering, whatever its clients, its pipes and its limits do.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { closeSync, constants, openSync, readFileSync, readdirSync, rmSync, writeSync } from "node:fs";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { hold, stallDownloads, urgentStatuses } from "./support/crowd.js";
import { ADMIN_TOKEN, Site, assertSound, until } from "./support/site.js";

const ALL_WELL = [200, 200, 200, 200];

function makeFifo(path) {
  assert.equal(spawnSync("mkfifo", [path]).status, 0);
  return path;
}

/** A named pipe that is full, and that nobody reads. */
function fullPipe(t, site) {
  const pipe = openSync(makeFifo(site.path("pipe")), constants.O_RDWR | constants.O_NONBLOCK);
  t.after(() => closeSync(pipe));
  assert.throws(() => {
    for (;;) writeSync(pipe, "x".repeat(4096));
  }, /EAGAIN/);
  return site.path("pipe");
}

const exited = (program) => until("the exit", () => program.child.exitCode !== null).then(() => program.child.exitCode);

describe("the admin port", { concurrency: 2 }, () => {
  test("answers beside 200 idle connections and 16 slow downloads, without waiting for any to end", async (t) => {
    const site = new Site(t);
    const server = await site.server(["--record-dir", site.path("tapes")]);
    const downloads = await stallDownloads(t, site, server, 16);
    const idle = await hold(t, server, 200);
    assert.deepEqual(await urgentStatuses(server), ALL_WELL);
    assert.ok(downloads.every(({ status }) => status === 200));
    assert.equal(idle.filter(({ readableEnded }) => readableEnded).length, 0);
    server.signal("SIGTERM");
    assert.equal(await server.exit, 0);
  });

  test("at its limits, turns downloads away and closes idle connections, and still answers", async (t) => {
    const site = new Site(t);
    const server = await site.server(["--record-dir", site.path("tapes")], {}, "ulimit -n 256");
    const downloads = await stallDownloads(t, site, server, 40);
    assert.deepEqual(new Set(downloads.map(({ status }) => status)), new Set([200, 503]));
    await hold(t, server, 300);
    assert.deepEqual(await urgentStatuses(server), ALL_WELL);
    assert.equal((await server.call("POST", "/v1/reload")).status, 200);

    const admitted = downloads.find(({ status }) => status === 200);
    let bytes = 0;
    for await (const piece of admitted) bytes += piece.length;
    assert.ok(bytes > 256 << 20);
  });

  test("mints every token of a burst that is larger than its limit of connections", async (t) => {
    const server = await new Site(t).server([], {}, "ulimit -n 256");
    // The requests queue up whole while the server is paused, and then all arrive at once.
    const head = `POST /v1/tokens HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer ${ADMIN_TOKEN}`;
    server.signal("SIGSTOP");
    const minted = hold(t, server, 300, `${head}\r\nContent-Length: 12\r\n\r\n{"match": 1}`);
    await sleep(500);
    server.signal("SIGCONT");
    assert.deepEqual(new Set((await minted).map(({ status }) => status)), new Set([200]));
  });

  test("takes a body in chunks, up to the same limit", async (t) => {
    const server = await new Site(t).server();
    const post = async (...pieces) => {
      const body = (async function* () {
        for (const piece of pieces) yield Buffer.from(piece);
      })();
      const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
      return (await fetch(`http://${server.admin}/v1/tokens`, { method: "POST", headers, body, duplex: "half" })).status;
    };
    assert.equal(await post('{"mat', 'ch": 7}'), 200);
    assert.equal(await post('{"match": 7}', " ".repeat(9000), " ".repeat(9000)), 413);
    assert.equal(await post(`{"match": ${"[".repeat(8000)}${"]".repeat(8000)}, "player": 1, "team": 1}`), 400);
  });

  test("mints for a free shard when a match's usual one is full, and its tokens agree", async (t) => {
    const site = new Site(t);
    const server = await site.server(["--threads", 2, "--max-matches", 1]);
    const mint = async (match, player = 1) => (await server.call("POST", "/v1/tokens", { match, player })).body;
    site.play([server.shards[0]], { seconds: 60 });
    const [running] = await server.playing();
    assert.equal((await mint(2)).server, server.shards[1]);
    site.stop("hantei-sim");
    await server.call("DELETE", `/v1/matches/${running.match}`);
    assert.equal((await mint(2, 2)).server, server.shards[1]);
    assert.equal((await mint(3)).server, server.shards[0]);

    site.play(server.shards, { matches: 2, seconds: 60 });
    await server.playing(2);
    assert.match((await mint(4)).error, /^server_full/);
  });
});

describe("signals", { concurrency: 2 }, () => {
  for (const signal of ["SIGTERM", "SIGINT"]) {
    test(`${signal} works when standard output is a full pipe`, async (t) => {
      const site = new Site(t);
      const program = site.startServer([], {}, `exec >${fullPipe(t, site)}`);
      const tasks = `/proc/${program.child.pid}/task`;
      const isWriting = (task) => /pipe_write/.test(readFileSync(`${tasks}/${task}/wchan`, "utf8"));
      // Not every kernel names what a thread waits for. The server prints within a second of this line.
      await until("the start", () => program.err.includes("serving"));
      const end = Date.now() + 3000;
      await until("the blocked write", () => Date.now() > end || readdirSync(tasks).some(isWriting));
      program.child.kill(signal);
      assert.equal(await exited(program), 0);
    });

    test(`${signal} works when standard error is a full pipe`, async (t) => {
      const site = new Site(t);
      const server = await site.server([], {}, `exec 2>${fullPipe(t, site)}`);
      assert.deepEqual(await urgentStatuses(server), ALL_WELL);
      server.signal(signal);
      assert.equal(await exited(server.program), 0);
    });
  }

  test("a second SIGTERM ends the matches, even while reloads hang on a file", async (t) => {
    const site = new Site(t);
    const server = await site.server(["--record-dir", site.path("tapes")]);
    const played = site.play([server.address], { seconds: 6 });
    await server.playing();
    rmSync(site.tokenFile);
    makeFifo(site.tokenFile);
    server.signal("SIGHUP");
    server.call("POST", "/v1/reload").catch(() => {});
    assert.deepEqual(await urgentStatuses(server), ALL_WELL);

    server.signal("SIGTERM");
    await until("the drain", async () => (await server.call("GET", "/readyz")).status === 503);
    assert.equal(await server.metric("hantei_matches"), 1);
    server.signal("SIGTERM");
    assert.equal(await exited(server.program), 0);
    assert.ok((await played).endings.server_stopping >= 4);
    const replayed = site.replay(site.path(`tapes/${readdirSync(site.path("tapes"))[0]}`));
    assert.ok(replayed.identical && !replayed.cut_short);
  });
});

describe("the system's limits", { concurrency: 2 }, () => {
  test("matches beyond the descriptors go unrecorded and are counted, and the rest still works", async (t) => {
    const site = new Site(t);
    const server = await site.server(["--record-dir", site.path("tapes")], {}, "ulimit -n 72");
    const played = site.play([server.address], { matches: 16, players: 2, seconds: 4 });
    await until("the matches", async () => (await server.metric("hantei_matches")) === 16);
    await hold(t, server, 100);
    assert.deepEqual(await urgentStatuses(server), ALL_WELL);
    assert.equal((await server.call("POST", "/v1/reload")).status, 200);
    assertSound(await played);

    const unrecorded = await server.metric("hantei_matches_unrecorded_total");
    assert.ok(unrecorded > 0);
    assert.equal(server.log.match(/match \d+ is not recorded.*ulimit -n/g).length, unrecorded);
    assert.equal((await server.get("/v1/recordings")).recordings.length, 16 - unrecorded);
    assert.equal(await server.metric("hantei_recording_chunks_lost_total"), 0);
  });

  test("a low soft limit of descriptors is raised, and too low a hard one is an error", async (t) => {
    const site = new Site(t);
    const server = await site.server([], {}, "ulimit -Sn 40; ulimit -Hn 500");
    assert.equal(await server.metric("process_max_fds"), 500);
    const program = site.startServer([], {}, "ulimit -n 40");
    assert.equal(await program.exit, 1);
    assert.match(program.err, /ulimit -n is 40.*at least/);
  });

  test("the log says so if the kernel caps the socket buffer", async (t) => {
    const server = await new Site(t).server(["--threads", 2]);
    await until("the log", () => server.log.includes("serving"));
    const cap = Number(readFileSync("/proc/sys/net/core/rmem_max", "utf8"));
    assert.deepEqual(server.log.match(/(?<=socket buffer at )\d+/g), cap < 8 << 20 ? [String(cap)] : null);
  });
});
